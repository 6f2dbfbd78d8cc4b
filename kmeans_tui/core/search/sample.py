"""Shrinking a large table for the search: draw rows by importance, then pool neighbours."""

from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points, row_keys
from kmeans_tui.core.search.breeding import UNNOTICED_WORK, WORK_PER_DISTANCE
from kmeans_tui.core.search.descent import spread_out
from kmeans_tui.core.search.importance import draw_by_importance, every_row
from kmeans_tui.core.search.narrowing import Narrowed
from kmeans_tui.core.search.pooling import pooled
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import kmeans_plus_plus

LARGEST_UNSAMPLED = 2000
FEWEST_AXES = 96
# A table is narrowed only if it has this many times as many columns as it would keep.
LEAST_NARROWING = 3
# For each center that the sample must be able to place.
MOST_ROWS = 1000
FEWEST_ROWS = 16
ROWS_IF_BLURRED = 150
FEWEST_POOLS = 24
# Coarse pools hide much of what splitting a dense cloud would gain.
FEWEST_POOLS_IN_ALL = 500
MOST_ROWS_IN_A_POOL = 40
# Rows that fill about seven dimensions or more have no near neighbours to be pooled with.
MOST_BLUR = 0.35
MOST_CELLS_SEEDED_ONE_AT_A_TIME = 4_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """What the search works on."""

    data: Weighted
    founders: Ints
    """For each row of `data`, the number of the real row that it is, or that it gathered around."""
    draws: int
    """How many real rows went into it."""
    is_whole_table: bool = False
    narrowed: Narrowed | None = None
    """What the rows were drawn from, if not from the table itself."""

    @classmethod
    def of(cls, points: Points, numbers: Ints, masses: Floats) -> Sample:
        return cls(Weighted.of(points, numbers, masses), numbers, len(numbers))

    def narrow(self, centers: Floats) -> Floats:
        """From the coordinates of the table to those of `data`."""
        return self.narrowed.narrow(centers) if self.narrowed else centers

    def widen(self, centers: Floats) -> Floats:
        return self.narrowed.widen(centers) if self.narrowed else centers

    def starting_rows(self, k: int, rng: np.random.Generator) -> Ints:
        """K real rows by k-means++. Except on a small table, many are drawn at once."""
        data = self.data
        if self.is_whole_table and data.m * k * data.d <= MOST_CELLS_SEEDED_ONE_AT_A_TIME:
            chosen = kmeans_plus_plus(Points(data.rows, data.weights), k, rng)
        else:
            chosen = spread_out(data, 1, k, data.total_square, rng)[0]
        return self.founders.take(chosen)


def sample_for(points: Points, k: int, seed: int) -> Sample:
    """A sample fine enough for K clusters. Nearby values of K share one."""
    detail = 10
    while detail < k:
        detail += detail // 2
    return points.remember((detail, seed), lambda: _sample(points, detail, seed))


def _sample(points: Points, detail: int, seed: int) -> Sample:
    weighty = points.n if points.masses is None else int(np.count_nonzero(points.masses))
    if weighty <= max(LARGEST_UNSAMPLED, FEWEST_ROWS * detail):
        return replace(_without_copies(points, *every_row(points)), is_whole_table=True)
    width = max(FEWEST_AXES, detail)
    if points.d >= LEAST_NARROWING * width:
        narrowed = points.remember(
            (Narrowed, width, seed), lambda: Narrowed(points, width, np.random.default_rng(seed))
        )
        sample = _sample(narrowed.points, detail, seed)
        sample.data.hidden_wcss += narrowed.lost_wcss
        return replace(sample, narrowed=narrowed)
    rng = np.random.default_rng([seed, detail])
    # Pooling measures every drawn row against every pool. It may cost half what the search may.
    distances = (UNNOTICED_WORK / (points.d + WORK_PER_DISTANCE) + points.n * detail) / 2
    pools = max(FEWEST_POOLS_IN_ALL, FEWEST_POOLS * detail)
    count = min(MOST_ROWS * detail, int(distances / pools))
    # With few clusters, what pools hide can decide between two clusterings.
    is_blurred = pools == FEWEST_POOLS_IN_ALL and _blur_of_pools(points) > MOST_BLUR
    if is_blurred:
        count = min(count, ROWS_IF_BLURRED * detail)
    if is_blurred or min(count, weighty) < 2 * pools:
        count = max(count, FEWEST_ROWS * detail)
        # To leave out only a few rows would save little, and make every weight a guess.
        count = weighty if 2 * count > weighty else count
        return _without_copies(points, *draw_by_importance(points, count, rng, detail))
    numbers, masses = draw_by_importance(points, count, rng, detail)
    pools = max(pools, min(len(numbers) // MOST_ROWS_IN_A_POOL, int(distances / count)))
    data, founders = pooled(points, numbers, masses, pools, rng)
    return Sample(data, founders, len(numbers))


def _blur_of_pools(points: Points) -> float:
    """A typical row's squared distance to the nearest of 500 others, over that to one of ten.

    It is near 0 for rows on a line or a plane, and nears 1 as they fill more dimensions.
    """
    few = spaced_sample(points.n, FEWEST_POOLS_IN_ALL + 50)
    rows = points.rows(np.random.default_rng(0).permutation(few))
    distances = pairwise_squared(rows[:FEWEST_POOLS_IN_ALL], rows[FEWEST_POOLS_IN_ALL:])
    among_ten = distances.reshape(10, -1, distances.shape[1]).min(axis=0)
    return float(np.median(among_ten.min(axis=0)) / (np.median(among_ten) or 1))


def _without_copies(points: Points, numbers: Ints, masses: Floats) -> Sample:
    """Equal rows become one heavy row. Apart, each would hold the others in their cluster."""
    keys = [
        hash(key)
        for start in range(0, len(numbers), points.block)
        for key in row_keys(points.rows(numbers[start : start + points.block]))
    ]
    first_with = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
    firsts, groups = np.unique([first_with[key] for key in keys], return_inverse=True)
    distinct = Sample.of(points, numbers[firsts], np.bincount(groups, masses).astype(float))
    return replace(distinct, draws=len(numbers))
