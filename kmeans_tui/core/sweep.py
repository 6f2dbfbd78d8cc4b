"""One clustering for each K."""

from collections.abc import Callable, Iterator, Sequence

from kmeans_tui.core.assess.scores import Score, score
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run, require_distinct_rows
from kmeans_tui.core.start import Method
from kmeans_tui.core.threads import in_parallel

# On less data the time goes to Python itself, and threads only get in each other's way.
LEAST_CELLS_FOR_THREADS = 500_000


def sweep_results(
    points: Points, ks: Sequence[int], init: Method, seed: int, max_iter: int
) -> Iterator[Result]:
    return _for_each_k(points, ks, lambda k: Run(points, k, init, seed, max_iter).result())


def sweep_scores(
    points: Points, ks: Sequence[int], init: Method, seed: int, max_iter: int
) -> Iterator[Score]:
    """The same clusterings, scored and then let go, since labels take much memory."""
    return _for_each_k(
        points, ks, lambda k: score(points, Run(points, k, init, seed, max_iter).result(), seed)
    )


def _for_each_k[Answer](
    points: Points, ks: Sequence[int], work: Callable[[int], Answer]
) -> Iterator[Answer]:
    """In order, for each K that the data has enough distinct rows for."""
    require_distinct_rows(points, min(ks))
    distinct = points.distinct_rows(max(ks))
    possible = [k for k in ks if k <= distinct]
    if points.values.size < LEAST_CELLS_FOR_THREADS or len(possible) < 3:
        return map(work, possible)
    return in_parallel(work, possible)
