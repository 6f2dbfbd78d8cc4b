"""Are there clusters at all? K-means cuts up any cloud, so ask what it makes of a cloud without.

The reference is an evenly filled box with the data's own variances along its principal axes, as
in the gap statistic. Of all shapes with one peak, a box is about the easiest to cluster, so data
that clearly beats it has real groups. So has data with a valley between two centers, which finds
the small group beside a large one that the box misses.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.assess.projection import principal_components
from kmeans_tui.core.assess.scores import silhouettes
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.core.points import Points
from kmeans_tui.core.run import Run

MOST_AXES = 24
# Covers shapes that are a little easier than a box, such as a sheared one.
MARGIN = 0.08
FINE_K = 64
CLEAR_SILHOUETTE = 0.42


class Reference:
    """Structureless stand-ins for one table."""

    def __init__(self, points: Points, seed: int) -> None:
        self._points = points
        self._rng = np.random.default_rng(seed)

    def is_beaten_by(self, k: int, unexplained: float) -> bool:
        """Whether leaving this share of the total sum of squares with K clusters shows groups."""
        rows = min(self._points.n, max(2500, 60 * k))
        # Long tails along separate columns beat a box, but not themselves with columns shuffled.
        stand_ins = [self._boxes, self._shuffles] if self.is_skewed else [self._boxes]
        return all(_is_clearly_below(unexplained, partial(each, k, rows)) for each in stand_ins)

    def hides_many_clusters(self) -> bool:
        """Whether groups appear at a K far above the usual range."""
        if self._points.n < 15 * FINE_K:
            return False
        sample = Points(self._points.rows(spaced_sample(self._points.n, 50 * FINE_K)))
        if sample.distinct_rows(4 * FINE_K) < 4 * FINE_K:
            return False
        result = Run(sample, FINE_K, thorough=False).result()
        found = silhouettes(sample, result, seed=0)
        if not found or found.mean < CLEAR_SILHOUETTE:
            return False
        return bool(result.wcss / _total(sample) < 0.8 * self._boxes(FINE_K, sample.n, 1)[0])

    def _boxes(self, k: int, rows: int, repeats: int) -> Floats:
        """The share that K clusters leave unexplained, in each of some stand-ins."""
        leading = self._shares[:MOST_AXES]
        boxes = self._rng.random((repeats, rows, len(leading)))
        boxes -= boxes.mean(axis=1, keepdims=True)
        boxes *= np.sqrt(leading) / boxes.std(axis=1, keepdims=True)
        return np.asarray(1 - (1 - _shares_left(boxes, k)) * leading.sum())

    def _shuffles(self, k: int, rows: int, repeats: int) -> Floats:
        sample = self._points.rows(spaced_sample(self._points.n, rows))
        return _shares_left([self._rng.permuted(sample, axis=0) for _ in range(repeats)], k)

    @cached_property
    def _shares(self) -> Floats:
        return principal_components(self._points).shares

    @cached_property
    def is_skewed(self) -> bool:
        sample = self._points.rows(spaced_sample(self._points.n, 2000))
        sample -= sample.mean(axis=0)
        skews = ((sample / np.maximum(sample.std(axis=0), 1e-100)) ** 3).mean(axis=0)
        return bool(np.median(np.abs(skews)) > 1)


def _is_clearly_below(unexplained: float, draw: Callable[[int], Floats]) -> bool:
    expected = draw(2)
    if unexplained < 0.6 * expected.min() or unexplained > expected.max():
        return bool(unexplained < expected.min())
    expected = np.append(expected, draw(6))
    typical = expected.mean()
    needed = MARGIN * min(typical, 1 - typical) + 2.5 * expected.std(ddof=1)
    return bool(typical - unexplained > needed)


def _shares_left(tables: Iterable[Floats], k: int) -> Floats:
    return np.array(
        [
            Run(each, each.distinct_rows(k), thorough=False).result().wcss / _total(each)
            for each in map(Points, tables)
        ]
    )


def _total(points: Points) -> float:
    return float(points.n * points.values.var(axis=0).sum()) or 1.0


def has_valley(points: Points, centers: Floats, seed: int) -> bool:
    """Whether the rows, seen along the line between some two centers, thin out midway."""
    # With few rows for each column, some line always shows a gap.
    if points.n < 25 * points.d:
        return False
    rows = points.rows(spaced_sample(points.n, max(2000, 100_000 // points.d), seed))
    # Whole numbers leave gaps that mean nothing, so each value is smeared over its column's step.
    steps = np.diff(np.sort(rows, axis=0), axis=0)
    step = np.min(steps, axis=0, where=steps > 0, initial=np.inf)
    rows += np.where(np.isfinite(step), step, 0) * np.random.default_rng(seed).uniform(
        -0.5, 0.5, rows.shape
    )
    centers = points.inward(centers)
    gaps = direct_squared(centers, centers)
    gaps[gaps == 0] = np.inf
    pairs = {*enumerate(gaps.argmin(axis=1).tolist()), *combinations(range(min(len(gaps), 8)), 2)}
    for one, other in pairs:
        along = (rows - centers[one]) @ (centers[other] - centers[one]) / gaps[one, other]
        # Rows in each of nine windows, a quarter of the way wide, from one center to the other.
        eighths = np.bincount((8 * along + 2).clip(0, 11).astype(int), minlength=12)[1:11]
        counts = eighths[:-1] + eighths[1:]
        peak, valley = min(counts[0], counts[-1]), counts.min()
        if valley < 0.75 * peak and peak - valley > 4.5 * np.sqrt(peak + valley):
            return True
    return False
