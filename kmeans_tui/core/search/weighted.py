"""A small table whose rows each stand for several rows of a large one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kmeans_tui.core.arrays import Floats, squared_norms
from kmeans_tui.core.distances import direct_squared, lift_centers, lifted64
from kmeans_tui.core.points import EVERY_ROW, Points


@dataclass(frozen=True, eq=False)
class Weighted:
    """(m, d) `rows`, and how many rows each stands for."""

    rows: Floats
    weights: Floats
    hidden_wcss: float = 0.0
    """The spread inside pooled rows, which every clustering of them carries."""

    def squared_distances(self, centers: Floats, slack: float, part: slice = EVERY_ROW) -> Floats:
        """(k, m) distances, in the cheapest way that leaves a WCSS good to within `slack`."""
        scale = self._total_square
        if slack > 2e-7 * scale > 1e-25:
            return lift_centers(centers, np.float32) @ self._lifted32[:, part]
        if slack > 1e-15 * scale:
            return lift_centers(centers, np.float64) @ self._lifted[:, part]
        return direct_squared(centers, self.rows[part])

    def totals(self, members: Floats, part: slice = EVERY_ROW) -> Floats:
        """For each row of 0s and 1s in `members`: the weighted sum of its rows, then its weight."""
        return members @ (self._loads32 if members.dtype == np.float32 else self._loads)[part]

    @cached_property
    def as_points(self) -> Points:
        return Points(self.rows, self.weights)

    @cached_property
    def _total_square(self) -> float:
        return float(self.weights @ squared_norms(self.rows))

    @cached_property
    def _lifted(self) -> Floats:
        return lifted64(self.rows).T.copy()

    @cached_property
    def _lifted32(self) -> Floats:
        return self._lifted.astype(np.float32)

    @cached_property
    def _loads(self) -> Floats:
        return np.column_stack([self.rows * self.weights[:, None], self.weights])

    @cached_property
    def _loads32(self) -> Floats:
        return self._loads.astype(np.float32)
