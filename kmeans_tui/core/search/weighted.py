"""A small table whose rows each stand for several rows of a large one."""

from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.distances import direct_squared, lift_centers, lift_rows
from kmeans_tui.core.points import EVERY_ROW, VERY_WIDE, Points


class Weighted:
    """(m, d) `rows`, and how much weight each stands for.

    `hidden_wcss` is the spread inside pooled rows, which every clustering of them carries.
    """

    def __init__(self, rows: Floats, weights: Floats, hidden_wcss: float = 0.0) -> None:
        self.rows = rows
        self.weights = weights
        self.hidden_wcss = hidden_wcss
        self.m, self.d = len(rows), int(rows.shape[1])
        self.total_square = float(weights @ squared_norms(rows))
        self._lifted: dict[Any, Floats] = {}

    @classmethod
    def of(cls, points: Points, numbers: Ints, weights: Floats) -> Weighted:
        """Some rows of a table. Very wide ones are held only once, in float32."""
        if points.d < VERY_WIDE:
            return cls(points.rows(numbers), weights)
        lifted = np.empty((len(numbers), points.d + 2), np.float32)
        for start in range(0, len(numbers), points.block):
            part = slice(start, start + points.block)
            lifted[part] = points.lifted(numbers[part])
        table = cls(lifted[:, :-2], weights)
        table._lifted[np.float32] = lifted.T
        return table

    def as_centers(self, numbers: Ints) -> Floats:
        return self.rows[numbers].astype(float, copy=False)

    def weighted_sums(self, distances: Floats) -> Floats:
        """Of (b, m) distances, in their own type, since converting them would cost more."""
        sums: Floats = distances @ self.weights.astype(distances.dtype)
        return sums

    def product_type(self, slack: float) -> type[np.floating[Any]] | None:
        """The cheapest type in which matrix products give a WCSS to within `slack`, if any does."""
        rounding = 2e-7 * self.total_square
        if rounding < slack and rounding > 1e-25:
            return np.float32
        if 1e-15 * self.total_square < slack:
            return np.float64
        return None

    def lifted(self, dtype: Any) -> Floats:
        """The rows as the columns of a (d + 2, m) array of [x, 1, |x|²]."""
        if dtype not in self._lifted:
            self._lifted[dtype] = lift_rows(self.rows, np.empty((self.d + 2, self.m), dtype).T).T
        return self._lifted[dtype]

    def squared_distances(self, centers: Floats, slack: float, part: slice = EVERY_ROW) -> Floats:
        """(k, m) distances, in the cheapest way that leaves a WCSS good to within `slack`."""
        dtype = self.product_type(slack)
        if dtype is None:
            return direct_squared(centers, self.rows[part])
        squared: Floats = lift_centers(centers, dtype) @ self.lifted(dtype)[:, part]
        return squared

    def totals(self, members: Floats) -> Floats:
        """For each row of 0s and 1s in `members`: the weighted sum of its rows, then its weight."""
        loads = np.column_stack([self.rows * self.weights[:, None], self.weights])
        totals: Floats = members @ loads.astype(members.dtype)
        return totals
