"""The public functions. They validate; the rest of the core computes."""

from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from kmeans_tui.core.assess.advice import Advice, advised_sweep
from kmeans_tui.core.checks import MAX_K, as_matrix, whole_number
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result, Step
from kmeans_tui.core.run import Run
from kmeans_tui.core.start import Method, parse_start
from kmeans_tui.core.sweep import sweep_results
from kmeans_tui.errors import InputError

__all__ = ["Advice", "Result", "Step", "choose_k", "fit", "steps", "sweep"]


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
    checked = _values_of_k(ks)
    return list(
        sweep_results(Points(points, weights), checked, Method.AUTO, *_limits(seed, max_iter))
    )


def choose_k(
    points: ArrayLike,
    ks: Iterable[int] | None = None,
    seed: int = 0,
    weights: ArrayLike | None = None,
) -> Advice:
    """Which K to use for (n, d) `points`, and how sure that is. The points are not scaled.

    The advice has `useful_k`, `structure` ("distinct", "overlapping" or "none"), `suggested_k`
    (which is 1 with no structure) and `reason`. With no `ks` it looks as far as the data calls for.
    """
    checked = None if ks is None else sorted(set(_values_of_k(ks)))
    *_, finished = advised_sweep(Points(points, weights), checked, Method.AUTO, *_limits(seed, 300))
    assert finished.advice is not None
    return finished.advice


def _values_of_k(ks: Iterable[int]) -> list[int]:
    if not isinstance(ks, Iterable):
        raise InputError(f"The values of K must be a sequence such as range(1, 11), not {ks!r}.")
    checked = [whole_number(k, "K", 1, MAX_K) for k in ks]
    if not checked:
        raise InputError("The sweep needs at least one value of K.")
    return checked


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
