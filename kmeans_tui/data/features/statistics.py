"""Plain statistics of one column, with or without row weights."""

from functools import lru_cache

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample

SAMPLED_VALUES = 20_000


def present(values: Floats) -> Floats:
    is_missing = np.isnan(values)
    return values[~is_missing] if is_missing.any() else values


def mean_and_deviation(values: Floats, weights: Floats | None = None) -> tuple[float, float]:
    """Safe for values whose squares would overflow or vanish, and exact for a constant."""
    with np.errstate(all="ignore"):
        shifted = np.subtract(values, values[0], dtype=float)
        reach = float(max(shifted.max(), -shifted.min())) or 1.0
        shifted /= reach
        mean = shifted.mean() if weights is None else np.average(shifted, weights=weights)
        shifted -= mean
        if weights is None:
            variance = np.einsum("i,i->", shifted, shifted) / len(values)
        else:
            variance = np.average(shifted * shifted, weights=weights)
        return float(float(values[0]) + mean * reach), float(np.sqrt(variance) * reach)


def median(values: Floats, weights: Floats | None = None) -> float:
    """With whole weights, that of the repeated values."""
    if weights is None:
        return float(np.median(values))
    order = values.argsort()
    running = weights[order].cumsum()
    below, above = (int(running.searchsorted(running[-1] / 2, side)) for side in ("left", "right"))
    return float(values[order[below]] / 2 + values[order[min(above, len(order) - 1)]] / 2)


def quantile(values: Floats, share: float, weights: Floats | None = None) -> float:
    """The least value that this share of the rows does not exceed."""
    if weights is not None and not weights.any():
        weights = None
    return float(np.quantile(values, share, method="inverted_cdf", weights=weights))


def ordered_sample(values: Floats, weights: Floats | None = None) -> Floats:
    """Enough of the values to judge their shape, sorted. Heavier rows occur more often."""
    if weights is None:
        some = values if len(values) <= SAMPLED_VALUES else values[_spaced(len(values))]
        return np.sort(some).astype(float, copy=False)
    running = weights.cumsum()
    count = round(min(max(float(running[-1]), len(values)), SAMPLED_VALUES))
    drawn = running.searchsorted((np.arange(count) + 0.5) / count * running[-1])
    return np.sort(values[drawn]).astype(float)


@lru_cache(4)
def _spaced(rows: int) -> Ints:
    return spaced_sample(rows, SAMPLED_VALUES)


def without_extremes(ordered: Floats) -> Floats:
    """Sorted values with the outer percent, or in a short column the outer two, pulled in."""
    pulled = max(min(2, len(ordered) // 10), len(ordered) // 100)
    return np.asarray(ordered.clip(ordered[pulled], ordered[-1 - pulled]))


def skewness(values: Floats) -> float:
    mean, deviation = mean_and_deviation(values)
    if not 0 < deviation < np.inf:
        return 0.0
    scores = (values - mean) / deviation
    return float((scores * scores * scores).mean())


def is_whole(values: Floats) -> bool:
    # The first few settle it for most columns, at no cost.
    return all((part == np.floor(part)).all() for part in (values[:50], values))


def few_distinct(values: Floats, most: int) -> Floats | None:
    """The distinct values in order, if there are no more than `most`."""
    if len(np.unique(values[: 10 * most])) > most:
        return None
    distinct = np.unique(values)
    return distinct if len(distinct) <= most else None
