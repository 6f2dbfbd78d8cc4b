"""Several rough clusterings of a small weighted table, improved side by side.

They only rank ideas. An answer always comes from `Lloyd`, on every row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums, squared_norms
from kmeans_tui.core.distances import (
    SCREENED_CELLS,
    direct_squared,
    greatest_in_each_row,
    least_scores,
    lift_centers,
)
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import check_cancelled, over_even_blocks

# Every WCSS here is good to about this share.
PRECISION = 1e-4
MOMENTUM = 0.7
# A clustering goes on descending while this many more gains like its last would make it a rival.
HOPE = 2
# It must be able to join so many leaders of its stack, and gain this share of WCSS each time.
LEADERS = 3
LEAST_GAIN = 2e-3
MOST_LAPS = 20
# With fewer multiplications than this in an iteration, threads only get in each other's way.
LEAST_WORK_FOR_THREADS = 30_000_000
MOST_CLUSTERS_BY_PRODUCT = 32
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

    def pick(self, which: Ints) -> Clusterings:
        return Clusterings._make([field.take(which, axis=0) for field in self])

    def first(self, count: int) -> Clusterings:
        return Clusterings._make([field[:count] for field in self])

    def joined(self, *others: Clusterings) -> Clusterings:
        return Clusterings._make(map(np.concatenate, zip(self, *others, strict=True)))


def nearest_centers(
    data: Weighted, centers: Floats, about: float, before: Clusterings | None = None
) -> tuple[Ints, Floats, Floats]:
    """(b, m) labels and squared distances, and their (b,) weighted sums.

    The (b, k, d) stack of `centers` is expected to have a WCSS near `about`.

    Given the clusterings `before`, a row also leaves its cluster when that pays only once the two
    centers have followed it (Hartigan's rule), which Lloyd's algorithm cannot see.
    """
    b, k, d = centers.shape
    # With every clustering's first center first, the least of k scores is one long operation.
    flat = centers.swapaxes(0, 1).reshape(k * b, d)
    dtype = data.product_type(PRECISION * about)
    lifted = None if dtype is None else lift_centers(flat, dtype)

    def choose(part: slice) -> tuple[Ints, Floats]:
        if lifted is None:
            scores = direct_squared(flat, data.rows[part]).reshape(k, -1)
        else:
            scores = (lifted @ data.lifted(dtype)[:, part]).reshape(k, -1)
        if before is None:
            labels, distances = least_scores(scores)
        else:
            labels, distances = _reconsidered(
                scores, before.labels[:, part], before.masses, data.weights[part]
            )
        return labels.reshape(b, -1), distances.reshape(b, -1)

    blocks = _in_blocks(choose, data, b * k)
    labels, distances = blocks[0] if len(blocks) == 1 else map(np.hstack, zip(*blocks, strict=True))
    wcss = data.weighted_sums(distances)
    least = float(wcss.min()) + data.hidden_wcss
    if dtype and least < about / 10 and data.product_type(PRECISION * least) != dtype:
        # So small a WCSS may be all rounding.
        return nearest_centers(data, centers, least, before)
    return labels, distances, wcss


def _reconsidered(
    scores: Floats, former: Ints, masses: Floats, weights: Floats
) -> tuple[Ints, Floats]:
    """Like `least_scores`, for rows that mostly stay in their (b, m) `former` clusters."""
    k, columns = scores.shape
    labels = former.astype(np.intp).ravel()
    own = labels * columns
    own += np.arange(columns)
    distances = np.abs(scores.take(own))
    scores.ravel()[own] = np.inf
    # A row pulls its own center towards it, so it is really further off than it looks.
    lightness = (2 / np.maximum(masses, 1e-30)).astype(scores.dtype)
    pulls = lightness.take(former + np.arange(0, masses.size, k)[:, None])
    pulls *= weights.astype(scores.dtype)
    pulls += 1
    (movers,) = (np.minimum.reduce(scores) < distances * pulls.ravel()).nonzero()
    labels[movers], distances[movers] = least_scores(scores.take(movers, axis=1))
    return labels, distances


def iterate(
    data: Weighted, centers: Floats, about: float, before: Clusterings | None = None
) -> Clusterings:
    """Assign the rows to each set of `centers`, and take the means."""
    labels, distances, wcss = nearest_centers(data, centers, about, before)
    if before is None:
        sums, masses = _totals(data, labels, centers.shape[1], distances.dtype)
    else:
        sums, masses = _changed_totals(data, labels, before)
    means = np.divide(sums, masses[..., None], out=centers.copy(), where=masses[..., None] > 0)
    gains = np.vecdot(masses, squared_norms(means - centers))
    # After a long move, the difference may be all rounding. The next iteration will know better.
    wcss = np.maximum(wcss - gains, PRECISION * wcss) + data.hidden_wcss
    return Clusterings(means, masses, wcss, labels, distances)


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
            has_gained = gains > 0
            finished.append(ahead.pick((has_gained & ~goes_on).nonzero()[0]))
            if not has_gained.all():
                finished.append(running.pick((~has_gained).nonzero()[0]))
            ahead, centers = ahead.pick(goes_on.nonzero()[0]), centers[goes_on]
        running = ahead
        if not len(centers):
            break
    return running.joined(*finished), spent


def far_rows(data: Weighted, distances: Floats, count: int, rng: np.random.Generator) -> Ints:
    """For each of b clusterings, `count` different rows, drawn by weight and squared distance."""
    # Priority sampling: the rows whose odds are greatest once each is divided by a random number.
    priorities = rng.random(distances.shape, np.float32)
    priorities += 1e-8
    np.divide(data.weights.astype(np.float32), priorities, out=priorities)
    return np.sort(greatest_in_each_row(distances * priorities, count), axis=1)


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
    if data.m * centers * data.d >= LEAST_WORK_FOR_THREADS:
        return over_even_blocks(work, data.m, block, centers * data.d)
    check_cancelled()
    return [work(slice(at, min(at + block, data.m))) for at in range(0, data.m, block)]


def _totals(data: Weighted, labels: Ints, k: int, dtype: np.dtype[Any]) -> tuple[Floats, Floats]:
    """Each cluster's weighted sum of rows as (b, k, d), and its weight as (b, k)."""
    b = len(labels)
    if k > MOST_CLUSTERS_BY_PRODUCT:
        sums = [group_sums(data.rows, each, k, data.weights) for each in labels]
        return np.array(sums), np.array([np.bincount(each, data.weights, k) for each in labels])
    clusters = labels + np.arange(0, b * k, k)[:, None]
    lifted = data.lifted(dtype.type)

    def add_up(part: slice) -> Floats:
        width = part.stop - part.start
        members = np.zeros((b * k, width), dtype)
        members.ravel()[clusters[:, part] * width + np.arange(width)] = data.weights[part]
        sums: Floats = members @ lifted[:-1, part].T
        return sums

    totals = np.sum(_in_blocks(add_up, data, b * k), axis=0, dtype=float).reshape(b, k, -1)
    return totals[..., :-1], totals[..., -1]


def _changed_totals(data: Weighted, labels: Ints, before: Clusterings) -> tuple[Floats, Floats]:
    """The same from the few rows that have changed cluster since `before`."""
    b, k, d = before.centers.shape
    (changed,) = (labels != before.labels).ravel().nonzero()
    sums, masses = before.centers * before.masses[..., None], before.masses.copy()
    block = max(32, MOST_MOVED_CELLS // d)
    for start in range(0, len(changed), block):
        some = changed[start : start + block]
        copies, movers = np.divmod(some, data.m)
        weights = data.weights.take(movers)
        loads = data.rows.take(movers, axis=0) * weights[:, None]
        for of, add in (labels, np.add), (before.labels, np.subtract):
            clusters = copies * k + of.take(some)
            add.at(masses.ravel(), clusters, weights)
            add(sums, group_sums(loads, clusters, b * k).reshape(b, k, d), out=sums)
    masses[masses <= LEAST_REMAINDER * before.masses] = 0
    return sums, masses
