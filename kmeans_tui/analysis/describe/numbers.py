"""Profiles of columns of numbers. They are worked out many at a time, since there may be 10,000."""

import re
from collections.abc import Iterator, Mapping, Set
from itertools import pairwise

import numpy as np

from kmeans_tui.analysis.describe.profile import NumberProfile
from kmeans_tui.analysis.describe.strength import Grouping
from kmeans_tui.core.arrays import Bools, Floats, Ints, spaced_sample
from kmeans_tui.core.threads import in_parallel
from kmeans_tui.data.features.judging.roles import words_of

CELLS_AT_ONCE = 150_000
SAMPLED_ROWS = 5000
MOST_BANDS = 16
SKEWED = 1.0
# With no name to go by, small skewed numbers are more often rates than amounts.
LEAST_AMOUNT = 100
# What it makes sense to add up, and what it does not however skewed it is.
_AMOUNT = re.compile(
    r"\b(amount|amt|mnt|spend(ing)?|spent|sales|revenue|charges|purchases?|orders|total|income"
    r"|payments?|costs?|profit|quantity|balance)\b"
)
_RATE = re.compile(
    r"\b(rate|ratio|freq(uency)?|pct|prc|percent(age)?|share|per|age|mort(ality)?|avg|average|mean"
    r"|median|score|index|price|limit|density|inflation|gdpp|year|days|duration|time|sd)\b|%"
)
_YEAR = re.compile(r"\b(year|yr|born|birth)\b")


def number_profiles(
    columns: Mapping[str, Floats], dates: Set[str], features: Set[str], grouping: Grouping
) -> Iterator[NumberProfile]:
    """`columns` has the used rows of each. Those in `dates` are in days since 1970."""
    names = list(columns)
    by_cluster = grouping.labels.astype(np.uint16).argsort(kind="stable")
    at_once = max(1, CELLS_AT_ONCE // max(len(by_cluster), 2 * MOST_BANDS * grouping.k))

    def of_some(start: int) -> list[NumberProfile]:
        some = names[start : start + at_once]
        with np.errstate(all="ignore"):
            figures = _Figures(
                np.array([columns[name] for name in some], float), grouping, by_cluster
            )
            return [figures.profile(i, n, n in features, n in dates) for i, n in enumerate(some)]

    for profiles in in_parallel(of_some, range(0, len(names), at_once)):
        yield from profiles


class _Figures:
    """Of (columns, rows) values, which are put in order of cluster in place."""

    def __init__(self, values: Floats, grouping: Grouping, by_cluster: Ints) -> None:
        self._is_known = ~np.isnan(values)
        sample = np.sort(values[:, spaced_sample(values.shape[1], SAMPLED_ROWS)], axis=1)
        codes, levels = _bands(values, self._is_known, sample)
        tables = grouping.tables(codes, levels)
        self._strengths = grouping.strengths(codes, tables)
        self._differences = _rank_differences(tables[:, :, :-1])

        self._lowest, self._highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        self._is_whole = ((sample == np.floor(sample)) | np.isnan(sample)).all(axis=1)
        sizes = np.bincount(grouping.labels, minlength=grouping.k)
        self._edges = np.append(0, sizes.cumsum())
        self._weights = None if grouping.weights is None else grouping.weights[by_cluster]
        values[:] = values.take(by_cluster, axis=1)
        self._grouped = values
        self._mass, self._means, self._spreads, skews = self._moments()
        # Where half the rows have one value, every median is that value, and says nothing.
        quartiles = _quantiles(sample, np.array([0.25, 0.5, 0.75]))
        has_middle = (quartiles[:, 0] < quartiles[:, 1]) & (quartiles[:, 1] < quartiles[:, 2])
        self._skews = skews
        self._medians = self._medians_of(np.flatnonzero((np.abs(skews) > SKEWED) & has_middle))

    def profile(self, i: int, name: str, is_feature: bool, is_date: bool) -> NumberProfile:
        words, means, medians = words_of(name), self._means[i], self._medians.get(i)
        typical = means if medians is None else medians
        # An arrow must never point against the figures that stand beside it.
        agrees = np.sign(typical[:-1] - typical[-1]) == np.sign(self._differences[i])
        is_amount = bool(_AMOUNT.search(words)) or (
            self._skews[i] > SKEWED and means[-1] >= LEAST_AMOUNT
        )
        parts = None
        if (
            is_amount
            and self._lowest[i] >= 0
            and not is_date
            and not _RATE.search(f"{words} {name}")
        ):
            totals = np.nan_to_num(means[:-1] / means[-1] * self._mass[i])
            parts = totals / totals.sum() if totals.sum() > 0 else None
        low, high = self._lowest[i], self._highest[i]
        is_year = (
            self._is_whole[i] and high <= 2100 and low >= (1000 if _YEAR.search(words) else 1900)
        )
        return NumberProfile(
            name,
            is_feature,
            "date" if is_date else "number",
            float(self._strengths[i]),
            np.where(agrees, self._differences[i], 0),
            means,
            self._spreads[i],
            medians,
            parts,
            bool(is_year and not _AMOUNT.search(words)),
        )

    def _moments(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Weight by cluster; means and deviations by cluster and in all; and skewness."""
        is_known = ~np.isnan(self._grouped)
        weights = is_known * (1.0 if self._weights is None else self._weights)
        # Shifted and shrunk, so that squares neither overflow nor lose the differences.
        low, reach = self._lowest[:, None], (self._highest - self._lowest)[:, None]
        reach = np.where(reach > 0, reach, 1)
        # In place, since a column may have millions of rows.
        values = self._grouped - low
        values /= reach
        values[~is_known] = 0
        mass, sums = self._sums(weights), self._sums(values * weights)
        means = sums / mass
        overall = sums.sum(axis=1, keepdims=True) / mass.sum(axis=1, keepdims=True)
        squares = np.nan_to_num(means).repeat(np.diff(self._edges), axis=1)
        squares -= values
        squares *= squares
        squares *= weights
        variances = self._sums(squares) / mass
        values -= overall
        weights *= np.square(values, out=squares)
        variance = weights.sum(axis=1) / mass.sum(axis=1)
        skews = np.einsum("ij,ij->i", weights, values) / mass.sum(axis=1) / variance**1.5
        spreads = np.sqrt(np.column_stack([variances, variance])) * reach
        return mass, np.hstack([means, overall]) * reach + low, spreads, np.nan_to_num(skews)

    def _sums(self, grouped: Floats) -> Floats:
        is_filled = np.diff(self._edges) > 0
        sums = np.zeros((len(grouped), len(is_filled)))
        sums[:, is_filled] = np.add.reduceat(grouped, self._edges[:-1][is_filled], axis=1)
        return sums

    def _medians_of(self, which: Ints) -> dict[int, Floats]:
        if not len(which):
            return {}
        values = self._grouped[which]
        parts = [*(slice(*ends) for ends in pairwise(self._edges)), slice(None)]
        medians = [
            _row_medians(values[:, part], None if self._weights is None else self._weights[part])
            for part in parts
        ]
        return dict(zip(which.tolist(), np.array(medians).T, strict=True))


def _row_medians(values: Floats, weights: Floats | None) -> Floats:
    if not values.size:
        return np.full(len(values), np.nan)
    each = np.arange(len(values))
    if weights is None:
        ordered, known = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
        below, above = np.maximum(known - 1, 0) // 2, known // 2
    else:
        order = values.argsort(axis=1)
        ordered = np.take_along_axis(values, order, axis=1)
        running = np.where(np.isnan(ordered), 0, weights[order]).cumsum(axis=1)
        half = running[:, -1:] / 2
        below, above = (running >= half).argmax(axis=1), (running > half).argmax(axis=1)
    return np.asarray(ordered[each, below] / 2 + ordered[each, above] / 2)


def _quantiles(ordered: Floats, shares: Floats) -> Floats:
    """Of each sorted row, whose NaNs come last."""
    known = (~np.isnan(ordered)).sum(axis=1, keepdims=True)
    return np.take_along_axis(ordered, (shares * known).astype(np.intp), axis=1)


def _bands(values: Floats, is_known: Bools, sample: Floats) -> tuple[Ints, int]:
    """Each value's band, from low to high, and how many there are. The last is for gaps."""
    bands = int(min(max(np.sqrt(values.shape[1] / 2), 3), MOST_BANDS))
    edges = _quantiles(sample, np.arange(1, bands) / bands)
    codes = np.zeros(values.shape, np.uint8)
    for edge in edges.T:
        codes += values > edge[:, None]
    # Where most rows have the highest value, no row is above any edge near it.
    top = np.fmax.reduce(values, axis=1, keepdims=True)
    codes[(values == top) & (top == edges[:, -1:])] = bands - 1
    codes[~is_known] = bands
    return codes, bands + 1


def _rank_differences(tables: Floats) -> Floats:
    """From (columns, k, bands) weights: each cluster's mean rank, in deviations of all ranks."""
    shares = tables.sum(axis=1) / tables.sum(axis=(1, 2))[:, None]
    ranks = shares.cumsum(axis=1) - shares / 2 - 0.5
    deviations = np.sqrt((shares * ranks * ranks).sum(axis=1, keepdims=True))
    means = (tables @ ranks[:, :, None])[:, :, 0] / tables.sum(axis=2)
    return np.asarray(np.nan_to_num(means / deviations, posinf=0, neginf=0))
