"""A wide table on its leading principal axes, where a clustering is found much more quickly.

K centers span fewer than K dimensions, so with at least K axes little is lost that a clustering
could use (Drineas and others, 2004). The answer is always settled on the table itself.
"""

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample, squared_norms
from kmeans_tui.core.axes import leading_axes
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.refine import sketched_labels
from kmeans_tui.core.search.importance import draw_by_importance

ROWS_FOR_AXES = 1200
ROWS_FOR_LOSS = 100
REGIONS = 12


class Narrowed:
    """`points` has the rows and weights of `table`, in `width` columns."""

    def __init__(self, table: Points, width: int, rng: np.random.Generator) -> None:
        # Drawn by importance, so that a few far rows get the axes that they deserve.
        numbers, masses = draw_by_importance(table, ROWS_FOR_AXES, rng, REGIONS)
        rows = table.rows(numbers)
        self._middle = masses @ rows / masses.sum()
        rows -= self._middle
        rows *= np.sqrt(masses / masses.max())[:, None]
        rows = rows.astype(table.values.dtype, copy=False)
        self._axes = leading_axes(rows, width)
        self._middle -= self._axes @ (self._middle @ self._axes)
        values = np.empty((table.n, width), rows.dtype)
        table.map(lambda part: np.matmul(table.rows_as_stored(part), self._axes, out=values[part]))
        self.points = Points(values, table.masses)
        # On other rows, since the axes suit those that they were found on too well.
        few = spaced_sample(table.n, ROWS_FOR_LOSS)
        losses = squared_norms(table.rows(few) - self.widen(self.points.rows(few)))
        self.lost_wcss = table.weighted_sum(losses, few) * table.n / len(few)
        """Roughly the spread along the other axes, which every clustering here leaves."""

    def narrow(self, centers: Floats) -> Floats:
        return self.points.inward(centers @ self._axes)

    def widen(self, centers: Floats) -> Floats:
        wide: Floats = self.points.outward(centers) @ self._axes.T + self._middle
        return wide

    def settled(self, table: Points, centers: Floats) -> Lloyd:
        """A run on the table itself, from the clusters that narrow `centers` come to rest with."""
        labels = sketched_labels(self.points, centers)
        totals = table.totals(labels, len(centers))
        return Lloyd(table, totals.means(self.widen(centers)), like=(labels, totals))
