"""Showing a better clustering as a change to the one before it."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.distances import pairwise_squared


def matched(before: Floats, after: Floats) -> tuple[Ints, tuple[int, ...]]:
    """For each center `before`, the number of its counterpart `after`. Also, which ones jumped.

    Old and new centers that are each other's nearest are paired, round after round. Whatever is
    left after the first round has jumped. If nothing has, the one that moved furthest is named.
    """
    distances = pairwise_squared(before, after)
    old, new = np.arange(len(before)), np.arange(len(after))
    order = np.empty_like(new)
    jumped = None
    while len(old):
        left = distances[np.ix_(old, new)]
        partners = left.argmin(axis=1)
        mutual = left.argmin(axis=0)[partners] == np.arange(len(old))
        order[old[mutual]] = new[partners[mutual]]
        old, new = old[~mutual], np.delete(new, partners[mutual])
        if jumped is None:
            jumped = tuple(old.tolist())
    return order, jumped or furthest_moved(before, after[order])


def furthest_moved(before: Floats, after: Floats) -> tuple[int]:
    return (int(squared_norms(after - before).argmax()),)
