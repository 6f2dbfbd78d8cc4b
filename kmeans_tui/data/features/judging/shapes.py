"""What a column's values call for: comparing by ratio, holding back wild values, a shared scale."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.statistics import (
    is_whole,
    mean_and_deviation,
    ordered_sample,
    present,
    skewness,
    without_extremes,
)
from kmeans_tui.data.table import Column

SKEWED = 1.25
# Ratios say something new only if large values are at least this many times small ones.
WIDE_RATIO = 5
# A value is wild if it lies this many deviations out, and has no company there.
FAR = 4.5
# Company is this many rows, itself included, within a quarter of its distance from the middle.
SMALLEST_GROUP = 5
FEWEST_IN_A_BATTERY = 3
LONGEST_SCALE_OF_ITEMS = 255
FEWEST_IN_A_SERIES = 12
# In a series that shares a unit, no column spreads more than this many times the typical one.
LIKE_SPREAD = 8
SHORTEST_EMBEDDING = 48


def is_skewed_amount(ordered: Floats) -> bool:
    """Whether sorted values are amounts with a long tail. A few refunds below zero may be there."""
    bulk = without_extremes(ordered)
    are_amounts = ordered[len(ordered) // 20] >= 0 and bulk[-1] >= WIDE_RATIO * knee_of(bulk)
    return bool(are_amounts and skewness(bulk) > SKEWED)


def by_ratio(values: Floats, knee: float) -> Floats:
    return np.asarray(np.copysign(np.log1p(np.abs(values, dtype=float) / knee), values))


def knee_of(ordered: Floats) -> float:
    """The size below which amounts count as small. It scales with the unit, so logs do not."""
    positive = ordered[ordered > 0]
    return float(positive[len(positive) // 10]) if len(positive) else 1.0


def tame_limits(values: Floats) -> tuple[float, float]:
    """The range to hold values to: it cuts off the wild ones, and no others."""
    middle, deviation = mean_and_deviation(without_extremes(ordered_sample(values)))
    if not math.isfinite(deviation):
        return -math.inf, math.inf
    return -_upper_limit(-values, -middle, deviation), _upper_limit(values, middle, deviation)


def _upper_limit(values: Floats, middle: float, deviation: float) -> float:
    fence, highest = middle + FAR * deviation, float(values.max())
    if highest <= fence:
        return fence
    tail = np.sort(values[values > middle + 0.75 * FAR * deviation])
    distances = tail - middle
    company = distances.searchsorted(1.25 * distances, "right")
    company -= distances.searchsorted(0.75 * distances)
    tame = tail[(company >= SMALLEST_GROUP) | (tail <= fence)]
    return float(tame[-1] if len(tame) else values[values <= fence].max())


@dataclass(frozen=True)
class SharedUnit:
    """Columns that plainly measure in one unit."""

    names: tuple[str, ...]
    limits: tuple[float, float] | None
    """The scale that they are all on, if they are items or pixels."""
    knee: float | None
    """Set if most of them are skewed amounts, which are then all compared by ratio."""


def shared_units(columns: Mapping[str, Floats]) -> list[SharedUnit]:
    """Batteries of whole numbers on one scale, and long numbered series of a like spread."""
    bulks = {}
    for name, values in columns.items():
        if len(values := present(values)):
            bulks[name] = without_extremes(ordered_sample(values[:: len(values) // 2000 + 1]))
    found = _batteries({name: bulk for name, bulk in bulks.items() if is_whole(bulk)})
    taken = {name for each in found for name in each.names}
    return found + _series({name: bulk for name, bulk in bulks.items() if name not in taken})


def embedding_columns(features: Sequence[Column]) -> frozenset[str]:
    """Vectors, and long numbered series of fractions on both sides of zero."""
    found = {each.name for each in features if each.vectors is not None}
    families: dict[str, dict[str, Floats]] = defaultdict(dict)
    for each in features:
        if each.numbers is not None:
            families[stem_of(each.name)][each.name] = each.numbers[:20]
    for heads in families.values():
        if len(heads) >= SHORTEST_EMBEDDING:
            values = present(np.concatenate(list(heads.values())))
            if not is_whole(values) and values.min() < 0:
                found.update(heads)
    return frozenset(found)


def stem_of(name: str) -> str:
    """A name without its numbers: `cc1_miles` and `cc2_miles` are of one family."""
    return re.sub(r"\d+", "", name).lower()


def _batteries(bulks: Mapping[str, Floats]) -> list[SharedUnit]:
    ranges = {name: (float(bulk[0]), float(bulk[-1])) for name, bulk in bulks.items()}
    batteries: list[SharedUnit] = []
    while True:
        scales = Counter(
            (low, high)
            for low, high in ranges.values()
            if low <= 1 and 2 <= high - low <= LONGEST_SCALE_OF_ITEMS
        )
        common = [scale for scale, times in scales.most_common(1) if times >= FEWEST_IN_A_BATTERY]
        if not common:
            return batteries
        low, high = common[0]
        stems = {stem_of(name) for name in ranges if ranges[name] == common[0]}
        # A pixel at the edge never gets bright, but its name puts it with the others.
        names = tuple(
            name
            for name, (least, most) in ranges.items()
            if (least, most) == common[0]
            or (stem_of(name) in stems and low <= least and most <= high)
        )
        batteries.append(SharedUnit(names, (low, high), _common_knee(names, bulks)))
        for name in names:
            del ranges[name]


def _series(bulks: Mapping[str, Floats]) -> list[SharedUnit]:
    families = defaultdict(list)
    for name in bulks:
        families[stem_of(name)].append(name)
    series = []
    for names in families.values():
        if len(names) < FEWEST_IN_A_SERIES:
            continue
        with np.errstate(all="ignore"):
            spreads = np.array([bulks[name].std() for name in names])
        if 0 < spreads.max() <= LIKE_SPREAD * np.quantile(spreads, 0.25):
            series.append(SharedUnit(tuple(names), None, _common_knee(names, bulks)))
    return series


def _common_knee(names: Sequence[str], bulks: Mapping[str, Floats]) -> float | None:
    some = [bulks[name] for name in names[:: len(names) // 100 + 1]]
    pooled = np.sort(np.concatenate(some))
    return knee_of(pooled) if is_skewed_amount(pooled) else None
