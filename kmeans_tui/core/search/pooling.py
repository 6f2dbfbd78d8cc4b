"""Replacing rows that lie close together by their mean, which weighs as much as they do.

Each pool gathers around one row, its founder. Founders are drawn in rounds, and each round goes
where rows are worst served. The first few cut the rows into regions, and a later founder is
measured only against the rows of its own region.
"""

import math
from itertools import pairwise

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, group_sums, squared_norms
from kmeans_tui.core.distances import least_scores
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import check_cancelled

# Attending to one more region takes about as long as measuring this many distances.
DISTANCES_PER_REGION = 100_000
# The spread within the pools is measured to about this share.
PRECISION = 1e-3
# Rows are added up so many values at a time, since fresh memory costs more than the sums.
CELLS_AT_A_TIME = 1 << 15


def pooled(
    points: Points, numbers: Ints, weights: Floats, pools: int, rng: np.random.Generator
) -> tuple[Weighted, Ints]:
    """Up to so many pools of the rows with these `numbers`, and the number of each founder."""
    regions = math.ceil(math.sqrt(len(numbers) * pools / DISTANCES_PER_REGION))
    founders = np.unique(draw(weights, regions, rng))
    found = points.nearest(points.rows(numbers[founders]), numbers)
    order = found.labels.astype(np.uint16).argsort(kind="stable")
    data = Weighted.of(points, numbers[order], weights[order])
    founders = (order == founders[:, None]).argmax(axis=1)
    labels = found.labels[order].astype(np.intp)
    edges = labels.searchsorted(np.arange(len(founders) + 1))
    distances = np.square(found.near[order], dtype=float)
    while len(founders) < 0.9 * pools and (spread := float(data.weights @ distances)) > 0:
        more = min(max(len(founders) + 8, pools // 8), pools - len(founders))
        # The tails have their pools by the last rounds, and the dense middle needs more of its own.
        needs = distances if len(founders) < 0.4 * pools else np.sqrt(distances)
        new = np.unique(draw(data.weights * needs, more, rng))
        chosen, to_new = _nearest_in_region(data, edges, new, distances, spread)
        labels = np.where(to_new < distances, chosen + len(founders), labels)
        distances = np.minimum(distances, to_new)
        founders = np.concatenate([founders, new])
    means, is_used = _means(data, labels, founders)
    return means, numbers[order[founders[is_used]]]


def _nearest_in_region(
    data: Weighted, edges: Ints, new: Ints, former: Floats, spread: float
) -> tuple[Ints, Floats]:
    """For each row, which of the rows `new` is nearest in its region, and its squared distance."""
    check_cancelled()
    chosen, distances = np.zeros(data.m, np.intp), np.full(data.m, np.inf)
    centers, firsts = data.rows[new], new.searchsorted(edges).tolist()
    for (start, stop), (first, last) in zip(pairwise(edges), pairwise(firsts), strict=True):
        if first < last:
            region = slice(start, stop)
            scores = data.squared_distances(centers[first:last], PRECISION * spread, region)
            found, distances[region] = least_scores(scores)
            chosen[region] = found + first
    distances[new] = 0
    left = float(data.weights @ np.minimum(former, distances))
    is_finer = data.product_type(PRECISION * left) is not data.product_type(PRECISION * spread)
    if left < spread and is_finer:
        # So small a spread may be all rounding.
        return _nearest_in_region(data, edges, new, former, left)
    return chosen, distances


def _means(data: Weighted, labels: Ints, founders: Ints) -> tuple[Weighted, Bools]:
    """The pools that have any rows, and which of the founders those belong to."""
    origins = data.rows[founders]
    sums, spread = np.zeros(origins.shape), 0.0
    block = max(len(founders), CELLS_AT_A_TIME // data.d)
    for start in range(0, data.m, block):
        part = slice(start, start + block)
        # Measured from one of its own rows, a pool keeps its precision however far out it is.
        offsets = data.rows[part] - origins.take(labels[part], axis=0)
        sums += group_sums(offsets, labels[part], len(founders), data.weights[part])
        spread += float(data.weights[part] @ squared_norms(offsets))
    masses = np.bincount(labels, data.weights, len(founders)).astype(float)
    is_used = masses > 0
    masses = masses[is_used]
    shifts = sums[is_used] / masses[:, None]
    hidden = max(spread - float(masses @ squared_norms(shifts)), 0.0)
    return Weighted(origins[is_used] + shifts, masses, hidden), is_used
