"""Would each cluster be found again in another draw of the data? (Hennig's bootstrap Jaccard.)"""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums
from kmeans_tui.core.assess.scores import best_overlaps, cross_table, rows_of_every_cluster
from kmeans_tui.core.axes import WIDEST_EXACT, narrowed
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run
from kmeans_tui.core.threads import single_threaded_blas

MOST_RESAMPLES, FEWEST_RESAMPLES = 20, 2
MOST_ROWS, FEWEST_ROWS = 10_000, 2000
MOST_CELLS = 2_000_000
MOST_AXES, FEWEST_AXES = 32, 16
# Rows × clusters × resamples.
MOST_WORK = 5_000_000
# If so many resamples in a row find every cluster again all but exactly, the rest are spared.
ENOUGH_IF_EXACT = 5
MOST_ITERATIONS = 30


def stability(points: Points, result: Result, seed: int) -> Floats:
    """For each cluster, its mean overlap with its best match after resampling, from 0 to 1."""
    count = min(max(MOST_CELLS // points.d, FEWEST_ROWS), MOST_ROWS)
    numbers = rows_of_every_cluster(result, max(count, 10 * result.k), seed, points.weights)
    original, weights = result.labels[numbers], points.masses_of(numbers)
    resamples = min(max(MOST_WORK // (len(numbers) * result.k), FEWEST_RESAMPLES), MOST_RESAMPLES)
    rng = np.random.default_rng(seed)
    overlaps = []
    with single_threaded_blas:
        axes = min(max(2 * result.k, FEWEST_AXES), MOST_AXES)
        table = Points(narrowed(_rows_of(points, numbers), axes))
        masses = np.bincount(original, weights, result.k)
        centers = group_sums(table.values, original, result.k, weights)[masses > 0]
        centers /= masses[masses > 0, None]
        for repeat in range(resamples):
            drawn = rng.integers(table.n, size=table.n)
            resampled = Points(table.values[drawn], None if weights is None else weights[drawn])
            again = _clustered_again(resampled, centers, repeat)
            labels = table.labels(table.inward(again.centers))
            shared = cross_table(original, labels, (result.k, again.k), weights)
            overlaps.append(best_overlaps(shared))
            if len(overlaps) == ENOUGH_IF_EXACT and np.min(overlaps) > 0.99:
                break
    return np.asarray(np.mean(overlaps, axis=0))


def _rows_of(points: Points, numbers: Ints) -> Floats:
    """Wide rows come in single precision, which halves their memory."""
    if points.d <= WIDEST_EXACT:
        return points.rows(numbers)
    rows = np.empty((len(numbers), points.d), np.float32)
    for start in range(0, len(numbers), 64):
        rows[start : start + 64] = points.rows(numbers[start : start + 64])
    return rows


def _clustered_again(resampled: Points, centers: Floats, seed: int) -> Result:
    """The better of a quick search and Lloyd from the original centers.

    A quick search alone can miss the optimum, which is no fault of the clusters.
    """
    k = resampled.distinct_rows(len(centers))
    nearby = Run(resampled, k, centers[:k], max_iter=MOST_ITERATIONS).result()
    searched = Run(resampled, k, seed=seed, max_iter=MOST_ITERATIONS, thorough=False).result()
    return min(nearby, searched, key=lambda each: each.wcss)
