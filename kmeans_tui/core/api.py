"""The public functions. They validate; the rest of the core computes."""

from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from kmeans_tui.core.checks import as_matrix, whole_number
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result, Step
from kmeans_tui.core.run import Run
from kmeans_tui.core.start import Method, parse_start
from kmeans_tui.core.sweep import sweep_results
from kmeans_tui.errors import InputError

MAX_K = 1000


def fit(
    points: ArrayLike,
    k: int,
    init: str | ArrayLike = "auto",
    seed: int = 0,
    max_iter: int = 300,
    weights: ArrayLike | None = None,
) -> Result:
    """Cluster (n, d) `points` into `k` groups. The points are neither scaled nor modified.

    `init` is "auto" (search for the best clustering), or the start of one textbook run:
    "k-means++", "random", "rows:5,13,24" or a (k, d) array.
    `weights` gives each row a weight of zero or more, as if it were repeated so many times.
    Bad input raises ValueError.
    """
    return _run(points, k, init, seed, max_iter, weights).result()


def steps(
    points: ArrayLike,
    k: int,
    init: str | ArrayLike = "auto",
    seed: int = 0,
    max_iter: int = 300,
    weights: ArrayLike | None = None,
) -> Iterator[Step]:
    """The run that `fit` makes, a step at a time. The last step is its answer."""
    return iter(_run(points, k, init, seed, max_iter, weights))


def sweep(
    points: ArrayLike,
    ks: Iterable[int] = range(1, 11),
    seed: int = 0,
    max_iter: int = 300,
    weights: ArrayLike | None = None,
) -> list[Result]:
    """What `fit` gives for each K. Values of K above the number of distinct rows are left out."""
    if not isinstance(ks, Iterable):
        raise InputError(f"The values of K must be a sequence such as range(1, 11), not {ks!r}.")
    checked = [whole_number(k, "K", 1, MAX_K) for k in ks]
    if not checked:
        raise InputError("The sweep needs at least one value of K.")
    return list(
        sweep_results(Points(points, weights), checked, Method.AUTO, *_limits(seed, max_iter))
    )


def _limits(seed: int, max_iter: int) -> tuple[int, int]:
    return whole_number(seed, "The seed", 0), whole_number(max_iter, "The iteration limit", 0)


def _run(
    points: ArrayLike,
    k: int,
    init: str | ArrayLike,
    seed: int,
    max_iter: int,
    weights: ArrayLike | None,
) -> Run:
    k = whole_number(k, "K", 1, MAX_K)
    start = parse_start(init) if isinstance(init, str) else as_matrix(init, "starting centers")
    return Run(Points(points, weights), k, start, *_limits(seed, max_iter))
