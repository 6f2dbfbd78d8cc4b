"""Replacing rows that lie close together by their mean, which weighs as much as they do.

Each pool gathers around one row, its founder. Founders are drawn in rounds, and each round goes
where rows are worst served. The first few cut the rows into regions, and a later founder is
measured only against the rows of its own region.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, group_sums, squared_norms
from kmeans_tui.core.distances import SCREENED_CELLS, least_scores
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import check_cancelled

# Attending to one more region takes about as long as measuring this many distances.
DISTANCES_PER_REGION = 100_000
# The spread within the pools is measured to about this share.
PRECISION = 1e-3
# Offsets are taken so many values at a time, since fresh memory would cost more than they do.
CELLS_AT_A_TIME = 1 << 15


def pooled(
    points: Points, numbers: Ints, weights: Floats, pools: int, rng: np.random.Generator
) -> tuple[Weighted, Ints]:
    """Up to so many pools of the rows with these `numbers`, and the number of each founder."""
    count = math.ceil(math.sqrt(len(numbers) * pools / DISTANCES_PER_REGION))
    first_founders = np.unique(draw(weights, count, rng))
    regions = points.nearest(points.rows(numbers[first_founders]), numbers).labels
    # From here on, rows go by their places in order of region.
    order = regions.astype(np.uint16).argsort(kind="stable")
    data = Weighted.of(points, numbers[order], weights[order])
    founders, labels = (order == first_founders[:, None]).argmax(axis=1), regions[order]
    edges = labels.searchsorted(np.arange(len(founders) + 1))
    distances = _squared_offsets(data, founders, labels)
    while len(founders) < 0.9 * pools and (spread := float(data.weights @ distances)) > 0:
        more = min(max(len(founders) + 8, pools // 8), pools - len(founders))
        # The tails have their pools by the last rounds, and the dense middle needs more of its own.
        needs = distances if len(founders) < 0.4 * pools else np.sqrt(distances)
        new = np.unique(draw(data.weights * needs, more, rng))
        chosen, to_new = _nearest_in_region(data, edges, new, PRECISION * spread)
        labels = np.where(to_new < distances, chosen + len(founders), labels)
        distances = np.minimum(distances, to_new)
        founders = np.concatenate([founders, new])
        left = float(data.weights @ distances)
        if data.product_type(PRECISION * left) is not data.product_type(PRECISION * spread):
            # So small a spread may be all rounding, which would hide badly served rows.
            distances = _squared_offsets(data, founders, labels)
    means, is_used = _means(data, founders, labels)
    return means, numbers[order[founders[is_used]]]


def _nearest_in_region(data: Weighted, edges: Ints, new: Ints, slack: float) -> tuple[Ints, Floats]:
    """For each row, which of the rows `new` is nearest in its region, and its squared distance."""
    check_cancelled()
    chosen, distances = np.zeros(data.m, np.intp), np.full(data.m, np.inf)
    centers, firsts = data.rows[new], new.searchsorted(edges).tolist()
    for (start, stop), (first, last) in zip(pairwise(edges), pairwise(firsts), strict=True):
        if first == last:
            continue
        # Where most rows are alike, one region can hold nearly all of them.
        block = max(256, SCREENED_CELLS // (last - first))
        for at in range(start, stop, block):
            part = slice(at, min(at + block, stop))
            scores = data.squared_distances(centers[first:last], slack, part)
            found, distances[part] = least_scores(scores)
            chosen[part] = found + first
    distances[new] = 0
    return chosen, distances


def _offsets(data: Weighted, founders: Ints, labels: Ints) -> Iterator[tuple[slice, Floats]]:
    """Rows less their founders, some at a time. These keep their precision however far out."""
    origins, block = data.rows[founders], max(len(founders), CELLS_AT_A_TIME // data.d)
    for start in range(0, data.m, block):
        part = slice(start, start + block)
        yield part, data.rows[part] - origins.take(labels[part], axis=0)


def _squared_offsets(data: Weighted, founders: Ints, labels: Ints) -> Floats:
    return np.concatenate([squared_norms(some) for _, some in _offsets(data, founders, labels)])


def _means(data: Weighted, founders: Ints, labels: Ints) -> tuple[Weighted, Bools]:
    """The pools that have any rows, and which of the founders those belong to."""
    origins = data.rows[founders]
    sums, spread = np.zeros(origins.shape), 0.0
    for part, offsets in _offsets(data, founders, labels):
        sums += group_sums(offsets, labels[part], len(founders), data.weights[part])
        spread += float(data.weights[part] @ squared_norms(offsets))
    masses = np.bincount(labels, data.weights, len(founders)).astype(float)
    is_used = masses > 0
    masses = masses[is_used]
    shifts = sums[is_used] / masses[:, None]
    hidden = max(spread - float(masses @ squared_norms(shifts)), 0.0)
    return Weighted(origins[is_used] + shifts, masses, hidden), is_used
