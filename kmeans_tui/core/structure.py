"""Are there clusters at all? K-means cuts up any cloud, so ask what it makes of a cloud without.

The reference is an evenly filled box with the data's own variances along its principal axes, as
in the gap statistic. Of all shapes with one peak, a box is about the easiest to cluster, so data
that clearly beats it has real groups. So has data with a valley between two centers, which finds
the small group beside a large one that the box misses.
"""

from functools import cached_property

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.core.points import Points
from kmeans_tui.core.projection import principal_components
from kmeans_tui.core.run import Run
from kmeans_tui.core.scores import silhouettes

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
        rows = min(self._points.n, max(2000, 60 * k))
        expected = self._unexplained(k, rows, 2)
        if unexplained < 0.6 * expected.min() or unexplained > expected.max():
            return bool(unexplained < expected.min())
        expected = np.append(expected, self._unexplained(k, rows, 6))
        typical = expected.mean()
        needed = MARGIN * min(typical, 1 - typical) + 2.5 * expected.std(ddof=1)
        return bool(typical - unexplained > needed)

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
        return bool(result.wcss / _total(sample) < 0.8 * self._unexplained(FINE_K, sample.n, 1)[0])

    def _unexplained(self, k: int, rows: int, repeats: int) -> Floats:
        leading = self._shares[:MOST_AXES]
        boxes = self._rng.random((repeats, rows, len(leading)))
        boxes -= boxes.mean(axis=1, keepdims=True)
        boxes *= np.sqrt(leading) / boxes.std(axis=1, keepdims=True)
        left = np.array(
            [Run(box, k, thorough=False).result().wcss / _total(box) for box in map(Points, boxes)]
        )
        return np.asarray(1 - (1 - left) * leading.sum())

    @cached_property
    def _shares(self) -> Floats:
        return principal_components(self._points).shares


def _total(points: Points) -> float:
    return float(points.n * points.values.var(axis=0).sum())


def has_valley(points: Points, centers: Floats, seed: int) -> bool:
    """Whether the rows, seen along the line between two neighbouring centers, thin out midway."""
    # With few rows for each column, some line always shows a gap.
    if points.n < 25 * points.d:
        return False
    rows = points.rows(spaced_sample(points.n, max(2000, 200_000 // points.d), seed))
    # Whole numbers leave gaps that mean nothing, so each value is smeared over its column's step.
    steps = np.diff(np.sort(rows, axis=0), axis=0)
    step = np.min(steps, axis=0, where=steps > 0, initial=np.inf)
    rows += np.where(np.isfinite(step), step, 0) * np.random.default_rng(seed).uniform(
        -0.5, 0.5, rows.shape
    )
    centers = points.inward(centers)
    gaps = direct_squared(centers, centers)
    gaps[gaps == 0] = np.inf
    stations = np.linspace(0, 1, 9)
    for center, neighbour, gap in zip(centers, gaps.argmin(axis=1), gaps.min(axis=1), strict=True):
        along = np.sort((rows - center) @ (centers[neighbour] - center) / gap)
        counts = along.searchsorted(stations + 0.125) - along.searchsorted(stations - 0.125)
        peak, valley = min(counts[0], counts[-1]), counts.min()
        if valley < 0.75 * peak and peak - valley > 4.5 * np.sqrt(peak + valley):
            return True
    return False
