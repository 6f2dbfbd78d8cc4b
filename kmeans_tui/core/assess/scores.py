"""How good a clustering is, and how well it agrees with another."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample, squared_norms
from kmeans_tui.core.distances import lift_centers, lift_rows
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.threads import over_blocks, single_threaded_blas

LARGEST_EXACT_SILHOUETTE = 5000
SAMPLED_ROWS = 2000
FEWEST_SAMPLED_ROWS = 400
# Distances between all pairs cost rows² × columns, so wide tables use fewer rows.
MOST_PRODUCTS = 1_000_000_000
CELLS_PER_BLOCK = 1 << 17
SAMPLED_MEMBERS = 10
FEWEST_SAMPLED_MEMBERS = 4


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
    shares: Floats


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
        result.shares,
    )


def between_squares(points: Points, centers: Floats, shares: Floats) -> float:
    """The part of the total sum of squares that the clusters explain."""
    offsets = centers - centers[0]
    offsets -= shares @ offsets
    mass = points.n if points.weights is None else points.weights.sum()
    return float(mass * (shares @ squared_norms(offsets)))


def calinski_harabasz(points: Points, result: Result) -> float | None:
    count = float(points.n)
    if points.weights is not None:
        # Weights that average less than one are proportions, not counts of rows.
        count = float(max(points.weights.sum(), np.count_nonzero(points.weights)))
    if result.k == 1 or result.k >= count or result.wcss == 0:
        return None
    between = between_squares(points, result.centers, result.shares)
    ratio = between / result.wcss * (count - result.k) / (result.k - 1)
    return ratio if np.isfinite(ratio) else None


def rows_of_every_cluster(
    result: Result, count: int, seed: int, weights: Floats | None = None
) -> Ints:
    """About `count` rows, sorted by cluster, with some from even the smallest cluster.

    Rows without weight are passed over.
    """
    numbers = np.arange(len(result.labels)) if weights is None else np.flatnonzero(weights)
    labels = result.labels if weights is None else result.labels[numbers]
    rows = spaced_sample(len(labels), count, seed)
    members_each = min(max(2 * count // result.k, FEWEST_SAMPLED_MEMBERS), SAMPLED_MEMBERS)
    wanted = np.minimum(result.sizes, members_each)
    is_short = np.bincount(labels[rows], minlength=result.k) < wanted
    if is_short.any():
        spare = np.random.default_rng(seed).permutation(np.flatnonzero(is_short[labels]))
        spare = spare[labels[spare].argsort(kind="stable")]
        places = np.arange(len(spare)) - labels[spare].searchsorted(labels[spare])
        rows = np.concatenate([rows[~is_short[labels[rows]]], spare[places < members_each]])
    return numbers[rows[labels[rows].argsort(kind="stable")]]


def silhouettes(points: Points, result: Result, seed: int) -> Silhouettes | None:
    """Exact on a small table, from a seeded sample on a large one; None where undefined.

    A row of weight 3 counts as three rows in the same place.
    """
    numbers = rows_of_every_cluster(result, _rows_to_compare(points), seed, points.weights)
    clusters, starts, own = np.unique(
        result.labels[numbers], return_index=True, return_inverse=True
    )
    weights = np.ones(len(numbers)) if points.weights is None else points.weights[numbers]
    masses = np.add.reduceat(weights, starts)
    companions = masses[own] - np.minimum(weights, 1)
    if len(clusters) < 2 or not companions.any():
        return None
    lifted = np.empty((len(numbers), points.d + 2))
    block = min(64, max(16, CELLS_PER_BLOCK // points.d))
    for start in range(0, len(numbers), block):
        part = slice(start, start + block)
        lift_rows(points.rows(numbers[part]), lifted[part])
    rows = lifted[:, :-2]

    def of_block(part: slice) -> Floats:
        distances = lift_centers(rows[part], float) @ lifted.T
        each = np.arange(len(distances))
        distances[each, each + part.start] = 0
        np.sqrt(np.abs(distances, out=distances), out=distances)
        if points.weights is not None:
            distances *= weights
        sums = np.add.reduceat(distances, starts, axis=1)
        within = sums[each, own[part]] / np.maximum(companions[part], 1e-300)
        sums[each, own[part]] = np.inf
        outside = (sums / masses).min(axis=1)
        larger = np.maximum(np.maximum(within, outside), 1e-300)
        scores: Floats = np.where(companions[part] > 0, (outside - within) / larger, 0.0)
        return scores

    with single_threaded_blas:
        values = np.concatenate(over_blocks(of_block, len(rows), block))
    by_cluster = np.zeros(result.k)
    by_cluster[clusters] = np.add.reduceat(values * weights, starts) / masses
    counted = points.n if points.weights is None else np.count_nonzero(points.weights)
    mean = float(by_cluster @ result.shares)
    return Silhouettes(values, clusters[own], mean, by_cluster, bool(len(numbers) < counted))


def _rows_to_compare(points: Points) -> int:
    affordable = max(math.isqrt(MOST_PRODUCTS // points.d), FEWEST_SAMPLED_ROWS)
    if points.n <= min(LARGEST_EXACT_SILHOUETTE, 2 * affordable):
        return int(points.n)
    return min(SAMPLED_ROWS, affordable)


def cross_table(
    these: Ints, those: Ints, shape: tuple[int, int], weights: Floats | None = None
) -> NDArray[Any]:
    """How many rows, or how much weight, each pair of labels has."""
    pairs = these.astype(np.intp) * shape[1] + those
    return np.bincount(pairs, weights, shape[0] * shape[1]).reshape(shape)


def best_overlaps(table: NDArray[Any]) -> Floats:
    """For each row of a cross table, its Jaccard overlap with the column that matches best."""
    either = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return np.asarray((table / np.maximum(either, 1e-300)).max(axis=1))


def adjusted_rand_index(table: Ints) -> float:
    """Agreement in a cross table: 1 is perfect, 0 is what chance gives."""

    def pairs(counts: Ints) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    both, rows, columns = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    by_chance = rows * columns / max(pairs(table.sum(keepdims=True)), 1)
    most = (rows + columns) / 2
    return 1.0 if most == by_chance else (both - by_chance) / (most - by_chance)
