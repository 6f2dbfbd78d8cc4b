"""Is k-means the wrong tool? It is where the rows form separate shapes that it cuts across."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import group_sums
from kmeans_tui.core.assess.choice.noise import quick_fit
from kmeans_tui.core.assess.choice.valleys import find_valleys
from kmeans_tui.core.assess.scores import adjusted_rand_index, cross_table
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points

MOST_PIECES = 24
ROWS_IN_A_PIECE = 20
# A valley this deep is an empty gap.
EMPTY = 0.85
LEAST_SHARE = 0.1


@dataclass(frozen=True)
class Shapes:
    count: int
    possible: float
    """How well straight borders between the shapes' own centers agree with the shapes."""
    found: float
    """How well k-means does, with so many clusters. Both are adjusted Rand indices."""


def find_shapes(table: Points) -> Shapes | None:
    """Cut the rows into small pieces, and join those with no empty gap between them.

    None unless that leaves two or more large shapes, each of several pieces.
    """
    pieces = table.distinct_rows(min(MOST_PIECES, table.n // ROWS_IN_A_PIECE))
    if pieces < 6:
        return None
    cut = quick_fit(table, pieces)
    # A sparse piece, out where the shapes trail off, can reach from one to the next.
    is_dense = (cut.sizes >= np.median(cut.sizes) / 2)[cut.labels]
    rows, labels = table.values[is_dense], np.unique(cut.labels[is_dense], return_inverse=True)[1]
    valleys = find_valleys(rows, np.ones(len(rows)), labels)
    shapes = valleys.joined(int(labels.max()) + 1, valleys.depths >= EMPTY)[labels]
    is_large = np.bincount(shapes) >= LEAST_SHARE * len(rows)
    count, is_inside = int(is_large.sum()), is_large[shapes]
    if count < 2 or 3 * count > pieces or is_inside.mean() < 1 - LEAST_SHARE:
        return None
    rows, shapes = rows[is_inside], np.unique(shapes[is_inside], return_inverse=True)[1]
    centers = group_sums(rows, shapes, count) / np.bincount(shapes)[:, None]
    nearest = pairwise_squared(rows, centers).argmin(axis=1)
    possible, found = (
        adjusted_rand_index(cross_table(shapes, each, (count, count)))
        for each in (nearest, quick_fit(Points(rows), count).labels)
    )
    return Shapes(count, possible, found)
