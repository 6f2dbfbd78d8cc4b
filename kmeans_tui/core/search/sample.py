"""Shrinking a large table for the search: draw rows by importance, then pool neighbours."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums, spaced_sample, squared_norms
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points, label_type, row_keys
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import check_cancelled

LARGEST_UNSAMPLED = 2000
ROWS_PER_CENTER = 1000
MOST_DRAWN_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows drawn from the table, and the same rows pooled with their neighbours."""

    drawn: Weighted
    pooled: Weighted
    founders: Floats
    """For each pool, the real row that it gathered around."""

    @property
    def is_whole_table(self) -> bool:
        return self.pooled is self.drawn


def sample_for(points: Points, k: int, seed: int) -> Sample:
    """A sample fine enough for K clusters. Nearby values of K share one."""
    detail = 16
    while detail < k:
        detail += detail // 2
    return points.remember((detail, seed), lambda: _sample(points, detail, seed))


def _sample(points: Points, detail: int, seed: int) -> Sample:
    # Pools blur more in more dimensions, so there are more of them.
    pools = detail * (20 if points.d <= 3 or detail > 100 else 32)
    masses = np.ones(points.n) if points.masses is None else points.masses
    if np.count_nonzero(masses) <= max(LARGEST_UNSAMPLED, pools):
        (weighty,) = masses.nonzero()
        whole = Weighted(points.rows(weighty), masses[weighty])
        return Sample(whole, whole, whole.rows)
    rng = np.random.default_rng([seed, detail])
    all_regions, importance = _survey(points, detail, rng)
    (weighty,) = masses.nonzero()
    importance *= masses
    importance += 1e-30
    numbers, weights = _draw(
        importance[weighty], min(ROWS_PER_CENTER * detail, MOST_DRAWN_ROWS), rng
    )
    numbers = weighty[numbers]
    by_region = all_regions[numbers].argsort(kind="stable")
    numbers, weights = numbers[by_region], weights[by_region]
    regions = all_regions[numbers]
    # Scaling each region to its true size removes most of the luck of the draw.
    true_sizes = np.bincount(all_regions, masses, detail)
    importance = importance[numbers] * weights
    weights *= masses[numbers]
    weights *= true_sizes[regions] / np.bincount(regions, weights)[regions]
    founders, _ = _draw(importance, pools, rng)
    return _pool(Weighted(points.rows(numbers), weights), regions, founders)


def _survey(points: Points, detail: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Every row's region in a rough clustering, and its importance: far rows count most."""
    few = points.rows(spaced_sample(points.n, 32 * detail, int(rng.integers(1 << 32))))
    rough = few[rng.integers(len(few), size=detail // 4)]
    for _ in range(3):
        distances = pairwise_squared(rough, few).min(axis=0)
        rough = np.concatenate([rough, few[draw(distances, detail // 4, rng)]])
    distinct = {key: number for number, key in enumerate(row_keys(rough))}
    rough = rough[list(distinct.values())]
    regions = np.empty(points.n, label_type(detail))
    importance = np.empty(points.n, np.float32)

    def survey(part: slice) -> None:
        regions[part], distances, _ = points.nearest(rough, part)
        importance[part] = distances * distances

    points.map(survey)
    # Half the odds go to all rows equally. The few that are certain anyway do not count in that.
    importance += 1e-30
    importance += _share(importance, 8 * detail) * 8 * detail / points.n
    return regions, importance


def _draw(importance: Floats, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """About `count` distinct indices, and the weights that make sums over them unbiased."""
    if len(importance) <= count:
        return np.arange(len(importance)), np.ones(len(importance))
    share = _share(importance, count)
    (numbers,) = (rng.random(len(importance), np.float32) * share < importance).nonzero()
    return numbers, np.maximum(share / importance[numbers].astype(float), 1)


def _share(importance: Floats, count: int) -> float:
    """The importance that earns one of `count` draws, given that no row can take two."""
    share = float(importance.sum(dtype=float)) / count
    while (capped := float(np.minimum(importance, share).sum(dtype=float)) / count) < 0.8 * share:
        share = capped
    return capped


def _pool(drawn: Weighted, regions: Ints, founders: Ints) -> Sample:
    """Gather the rows, which come sorted by region, around the nearest founder in their region."""
    rows, weights = drawn.rows, drawn.weights
    edges = np.flatnonzero(np.diff(regions.astype(int), prepend=-1, append=-1))
    founders = np.union1d(founders, edges[:-1])
    labels = np.empty(len(rows), np.intp)
    spans = zip(pairwise(edges), pairwise(founders.searchsorted(edges)), strict=True)
    for (start, stop), (first, last) in spans:
        check_cancelled()
        # Measured from one of its own rows, a region keeps its precision however far out it is.
        local = rows[start:stop] - rows[start]
        seats = local[founders[first:last] - start]
        block = max(256, (1 << 20) // len(seats))
        for at in range(0, len(local), block):
            closeness = local[at : at + block] @ seats.T
            closeness -= squared_norms(seats) / 2
            labels[start:stop][at : at + block] = first + closeness.argmax(axis=1)
    pool_weights = np.bincount(labels, weights, len(founders)).astype(float)
    used = pool_weights > 0
    offsets = rows - rows[founders].take(labels, axis=0)
    shifts = group_sums(offsets, labels, len(founders), weights)[used] / pool_weights[used, None]
    hidden = weights @ squared_norms(offsets) - pool_weights[used] @ squared_norms(shifts)
    seats = rows[founders[used]]
    return Sample(
        drawn, Weighted(seats + shifts, pool_weights[used], max(float(hidden), 0.0)), seats
    )
