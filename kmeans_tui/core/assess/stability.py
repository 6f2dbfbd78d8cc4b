"""Would each cluster be found again in another draw of the data? (Hennig's bootstrap Jaccard.)"""

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.scores import best_overlaps, cross_table, rows_of_every_cluster
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run

RESAMPLES = 20
MOST_ROWS = 10_000


def stability(points: Points, result: Result, seed: int) -> Floats:
    """For each cluster, its mean overlap with its best match after resampling, from 0 to 1."""
    numbers = rows_of_every_cluster(result, max(MOST_ROWS, 20 * result.k), seed)
    original, table = result.labels[numbers], Points(points.rows(numbers))
    rng = np.random.default_rng(seed)
    overlaps = np.zeros(result.k)
    for repeat in range(RESAMPLES):
        resampled = Points(table.values[rng.integers(table.n, size=table.n)])
        k = resampled.distinct_rows(result.k)
        again = Run(resampled, k, seed=repeat, thorough=False).result()
        if k == result.k:
            # A quick search can miss the optimum, which is no fault of the clusters.
            nearby = Run(resampled, k, points.inward(result.centers)).result()
            again = min(again, nearby, key=lambda each: each.wcss)
        shared = cross_table(original, table.labels(table.inward(again.centers)), (result.k, k))
        overlaps += best_overlaps(shared)
    return overlaps / RESAMPLES
