"""How good a clustering is, and how well it agrees with another."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.distances import lift_centers, lifted64
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.threads import over_blocks, single_threaded_blas

LARGEST_EXACT_SILHOUETTE = 5000
SAMPLED_ROWS = 2000
FEWEST_SAMPLED_MEMBERS = 10
CLEAR = 0.65


@dataclass(frozen=True, eq=False)
class Score:
    """One K of a sweep. A score is None where it is undefined."""

    k: int
    wcss: float
    calinski_harabasz: float | None
    silhouette: float | None
    silhouette_is_estimate: bool
    centers: Floats
    sizes: Ints
    clear_clusters: int
    """How many have at least three rows and a good silhouette of their own."""


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The silhouette of some or all rows, which come sorted by cluster."""

    values: Floats
    labels: Ints
    mean: float
    by_cluster: Floats
    is_estimate: bool


def score(points: Points, result: Result, seed: int) -> Score:
    found = silhouettes(points, result, seed)
    return Score(
        result.k,
        result.wcss,
        calinski_harabasz(points, result),
        found.mean if found else None,
        bool(found and found.is_estimate),
        result.centers,
        result.sizes,
        int(((found.by_cluster >= CLEAR) & (result.sizes >= 3)).sum()) if found else 0,
    )


def between_squares(centers: Floats, sizes: Ints) -> float:
    """The part of the total sum of squares that the clusters explain."""
    offsets = centers - centers[0]
    offsets -= np.average(offsets, axis=0, weights=sizes)
    return float(sizes @ (offsets * offsets).sum(axis=1))


def calinski_harabasz(points: Points, result: Result) -> float | None:
    if not 1 < result.k < points.n or result.wcss == 0:
        return None
    between = between_squares(result.centers, result.sizes)
    ratio = between / result.wcss * (points.n - result.k) / (result.k - 1)
    return ratio if np.isfinite(ratio) else None


def rows_of_every_cluster(result: Result, count: int, seed: int) -> Ints:
    """About `count` rows, sorted by cluster, with some from even the smallest cluster."""
    labels = result.labels
    rows = spaced_sample(len(labels), count, seed)
    wanted = np.minimum(result.sizes, FEWEST_SAMPLED_MEMBERS)
    for cluster in np.flatnonzero(np.bincount(labels[rows], minlength=result.k) < wanted):
        members = np.flatnonzero(labels == cluster)
        rows = np.union1d(rows, members[spaced_sample(len(members), wanted[cluster], seed)])
    return rows[labels[rows].argsort(kind="stable")]


def silhouettes(points: Points, result: Result, seed: int) -> Silhouettes | None:
    """Exact on a small table, from a seeded sample on a large one; None where undefined."""
    if not 1 < np.count_nonzero(result.sizes) < points.n:
        return None
    is_estimate = points.n > LARGEST_EXACT_SILHOUETTE
    numbers = rows_of_every_cluster(result, SAMPLED_ROWS if is_estimate else points.n, seed)
    clusters, starts, own, counts = np.unique(
        result.labels[numbers], return_index=True, return_inverse=True, return_counts=True
    )
    rows = points.rows(numbers)
    lifted = lifted64(rows).T.copy()

    def of_block(part: slice) -> Floats:
        distances = lift_centers(rows[part], float) @ lifted
        each = np.arange(len(distances))
        distances[each, each + part.start] = 0
        np.sqrt(np.abs(distances, out=distances), out=distances)
        sums = np.add.reduceat(distances, starts, axis=1)
        companions = counts[own[part]] - 1
        within = sums[each, own[part]] / np.maximum(companions, 1)
        sums[each, own[part]] = np.inf
        outside = (sums / counts).min(axis=1)
        larger = np.maximum(np.maximum(within, outside), 1e-300)
        return np.where(companions > 0, (outside - within) / larger, 0.0)

    with single_threaded_blas:
        values = np.concatenate(over_blocks(of_block, len(rows), 64))
    by_cluster = np.zeros(result.k)
    by_cluster[clusters] = np.add.reduceat(values, starts) / counts
    mean = float(np.average(by_cluster, weights=result.sizes))
    return Silhouettes(values, clusters[own], mean, by_cluster, is_estimate)


def cross_table(these: Ints, those: Ints, shape: tuple[int, int]) -> Ints:
    """How many rows have each pair of labels."""
    pairs = these.astype(np.intp) * shape[1] + those
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)


def best_overlaps(table: Ints) -> Floats:
    """For each row of a cross table, its Jaccard overlap with the column that matches best."""
    either = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return np.asarray((table / np.maximum(either, 1)).max(axis=1))


def adjusted_rand_index(table: Ints) -> float:
    """Agreement in a cross table: 1 is perfect, 0 is what chance gives."""

    def pairs(counts: Ints) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    both, rows, columns = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    by_chance = rows * columns / max(pairs(table.sum(keepdims=True)), 1)
    most = (rows + columns) / 2
    return 1.0 if most == by_chance else (both - by_chance) / (most - by_chance)
