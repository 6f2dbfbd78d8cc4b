"""Several rough clusterings of a small weighted table, improved side by side.

They only rank ideas. An answer always comes from `Lloyd`, on every row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, group_sums, squared_norms
from kmeans_tui.core.distances import SCREENED_CELLS, direct_squared, least_scores, lift_centers
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import check_cancelled, over_even_blocks

# Every WCSS here is good to about this share.
PRECISION = 1e-4
MOMENTUM = 0.5
# A clustering goes on descending while this many more gains like its last would make it a rival.
HOPE = 4
# It must be able to join so many leaders of its stack, and gain this share of WCSS each time.
LEADERS = 3
LEAST_GAIN = 1e-3
MOST_LAPS = 20
# With fewer multiplications than this in a block, threads only get in each other's way.
LEAST_WORK_FOR_THREADS = 8_000_000
MOST_CLUSTERS_BY_PRODUCT = 64
# Of the rows that change cluster, so many values are copied at a time.
MOST_MOVED_CELLS = 1 << 18
# What is left of a cluster's weight may be all rounding below this share of it.
LEAST_REMAINDER = 1e-6


class Clusterings(NamedTuple):
    """A stack of b clusterings of m rows into k clusters."""

    centers: Floats
    """(b, k, d): the mean of each cluster."""
    masses: Floats
    """(b, k)"""
    wcss: Floats
    """(b,)"""
    labels: Ints
    """(b, m)"""
    distances: Floats
    """(b, m): squared, from each row to the center that it chose, before that moved."""

    def pick(self, which: Ints | Bools | slice) -> Clusterings:
        return Clusterings._make(field[which] for field in self)

    def joined(self, *others: Clusterings) -> Clusterings:
        return Clusterings._make(map(np.concatenate, zip(self, *others, strict=True)))


def nearest_centers(
    data: Weighted, centers: Floats, about: float, before: Clusterings | None = None
) -> tuple[Ints, Floats]:
    """(b, m) labels and squared distances, for a (b, k, d) stack whose WCSS is near `about`.

    Given the clusterings `before`, a row also leaves its cluster when that pays only once the two
    centers have followed it (Hartigan's rule), which Lloyd's algorithm cannot see.
    """
    b, k, d = centers.shape
    flat = centers.reshape(b * k, d)
    dtype = data.product_type(PRECISION * about)
    lifted = None if dtype is None else lift_centers(flat, dtype)

    def choose(part: slice) -> tuple[Ints, Floats]:
        if lifted is None:
            scores = direct_squared(flat, data.rows[part]).reshape(b, k, -1)
        else:
            scores = (lifted @ data.lifted(dtype)[:, part]).reshape(b, k, -1)
        if before is None:
            return least_scores(scores)
        former, width = before.labels[:, part], scores.shape[2]
        clusters = former + np.arange(0, b * k, k)[:, None]
        weights = data.weights[part].astype(scores.dtype)
        # A row pulls its own center towards it, so it is really further off than it looks.
        others = before.masses.astype(scores.dtype).take(clusters) - weights
        np.maximum(others, weights + np.finfo(scores.dtype).tiny, out=others)
        own = clusters * width + np.arange(width)
        staying = np.abs(scores.take(own))
        scores.ravel()[own] = staying + staying * (2 * weights / others)
        labels, distances = least_scores(scores)
        return labels, np.where(labels == former, staying, distances)

    blocks = _in_blocks(choose, data, b * k)
    labels, distances = blocks[0] if len(blocks) == 1 else map(np.hstack, zip(*blocks, strict=True))
    least = float(data.weighted_sums(distances).min()) + data.hidden_wcss
    if dtype and least < about / 10 and data.product_type(PRECISION * least) != dtype:
        # So small a WCSS may be all rounding.
        return nearest_centers(data, centers, least, before)
    return labels, distances


def iterate(
    data: Weighted, centers: Floats, about: float, before: Clusterings | None = None
) -> Clusterings:
    """Assign the rows to each set of `centers`, and take the means."""
    labels, distances = nearest_centers(data, centers, about, before)
    if before is None:
        totals = _totals(data, labels, centers.shape[1], distances.dtype)
    else:
        totals = _changed_totals(data, labels, before)
    masses = totals[..., -1:]
    means = np.divide(totals[..., :-1], masses, out=centers.copy(), where=masses > 0)
    gains = (masses[..., 0] * squared_norms(means - centers)).sum(axis=1)
    wcss = np.maximum(data.weighted_sums(distances) - gains, 0) + data.hidden_wcss
    return Clusterings(means, masses[..., 0], wcss, labels, distances)


def descend(data: Weighted, centers: Floats, about: float, rival: float) -> tuple[Clusterings, int]:
    """Iterate on each of a stack while it gains, and may yet beat `rival` and most of the others.

    They come back in no particular order, with how many iterations that took in all.
    """
    running, spent = iterate(data, centers, about), len(centers)
    finished: list[Clusterings] = []
    for _ in range(MOST_LAPS):
        overshot = running.centers + MOMENTUM * (running.centers - centers)
        ahead = iterate(data, overshot, float(running.wcss.min()), running)
        spent += len(centers)
        if len(centers) > LEADERS:
            rival = min(rival, np.sort(ahead.wcss)[LEADERS - 1])
        gains = running.wcss - ahead.wcss
        goes_on = (gains > LEAST_GAIN * ahead.wcss) & (ahead.wcss - HOPE * gains < rival)
        centers = running.centers
        if not goes_on.all():
            finished += [ahead.pick((gains > 0) & ~goes_on), running.pick(gains <= 0)]
            ahead, centers = ahead.pick(goes_on), centers[goes_on]
        running = ahead
        if not len(centers):
            break
    return running.joined(*finished), spent


def far_rows(data: Weighted, distances: Floats, count: int, rng: np.random.Generator) -> Ints:
    """For each of b clusterings, `count` different rows, drawn by weight and squared distance."""
    # Each row waits a random time, the shorter the greater its odds. The first to come are taken.
    waits = rng.standard_exponential(distances.shape, np.float32) + 1e-8
    speeds = distances * data.weights.astype(distances.dtype) / waits
    fastest: Ints = speeds.argpartition(-count, axis=1)[:, -count:]
    return np.sort(fastest, axis=1)


def spread_out(data: Weighted, b: int, k: int, about: float, rng: np.random.Generator) -> Ints:
    """(b, k) row numbers, drawn as by k-means++, but in rounds that each double their number."""
    chosen = latest = draw(data.weights, b, rng)[:, None]
    distances: Floats = np.full((b, data.m), np.inf, np.float32)
    while (count := chosen.shape[1]) < k:
        distances = np.minimum(distances, nearest_centers(data, data.rows[latest], about)[1])
        latest = far_rows(data, distances, min(count, k - count), rng)
        chosen = np.concatenate([chosen, latest], axis=1)
    return chosen


def _in_blocks[Answer](
    work: Callable[[slice], Answer], data: Weighted, centers: int
) -> list[Answer]:
    """A block's scores take little memory, or it has enough rows for a wide product to run well."""
    block = max(256, 4 * min(data.d, 256), SCREENED_CELLS // centers)
    if block * centers * data.d >= LEAST_WORK_FOR_THREADS:
        return over_even_blocks(work, data.m, block, centers * data.d)
    check_cancelled()
    return [work(slice(at, min(at + block, data.m))) for at in range(0, data.m, block)]


def _totals(data: Weighted, labels: Ints, k: int, dtype: np.dtype[Any]) -> Floats:
    """(b, k, d + 1): each cluster's weighted sum of rows, then its weight."""
    b = len(labels)
    clusters = labels + np.arange(0, b * k, k)[:, None]
    if k > MOST_CLUSTERS_BY_PRODUCT:
        sums = [group_sums(data.rows, each, k, data.weights) for each in labels]
        masses = [np.bincount(each, data.weights, k) for each in labels]
        return np.dstack([sums, masses])
    lifted = data.lifted(dtype.type)

    def add_up(part: slice) -> Floats:
        width = part.stop - part.start
        members = np.zeros((b * k, width), dtype)
        members.ravel()[clusters[:, part] * width + np.arange(width)] = data.weights[part]
        sums: Floats = members @ lifted[:-1, part].T
        return sums

    totals: Floats = np.sum(_in_blocks(add_up, data, b * k), axis=0, dtype=float)
    return totals.reshape(b, k, -1)


def _changed_totals(data: Weighted, labels: Ints, before: Clusterings) -> Floats:
    """The same from the few rows that have changed cluster since `before`."""
    b, k, _ = before.centers.shape
    (changed,) = (labels != before.labels).ravel().nonzero()
    copies, movers = np.divmod(changed, data.m)
    clusters = np.stack([labels.take(changed), before.labels.take(changed)]) + copies * k
    totals = np.dstack([before.centers * before.masses[..., None], before.masses])
    block = max(32, MOST_MOVED_CELLS // data.d)
    for start in range(0, len(movers), block):
        part = slice(start, start + block)
        loads = data.loads(movers[part])
        change = group_sums(np.concatenate([loads, -loads]), clusters[:, part].ravel(), b * k)
        totals += change.reshape(b, k, -1)
    masses = totals[..., -1]
    masses[masses <= LEAST_REMAINDER * before.masses] = 0
    return totals
