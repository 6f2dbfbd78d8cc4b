"""One clustering for each K."""

from collections.abc import Iterator, Sequence

from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run
from kmeans_tui.core.threads import in_parallel

# On less data the time goes to Python itself, and threads only get in each other's way.
LEAST_CELLS_FOR_THREADS = 500_000


def sweep_results(points: Points, ks: Sequence[int], seed: int, max_iter: int) -> Iterator[Result]:
    """The best clustering for each K that the data has enough distinct rows for, in order."""
    distinct = points.distinct_rows(max(ks))
    # If none is possible, the smallest goes ahead so as to raise the error that says why.
    possible = [k for k in ks if k <= distinct] or [min(ks)]

    def best(k: int) -> Result:
        return Run(points, k, "auto", seed, max_iter).result()

    if points.values.size < LEAST_CELLS_FOR_THREADS or len(possible) < 3:
        return map(best, possible)
    return in_parallel(best, possible)
