"""Where the centers begin."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.checks import as_matrix
from kmeans_tui.core.distances import lift_centers
from kmeans_tui.core.points import Points, row_keys
from kmeans_tui.core.start import FromRows, Method, Start
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.errors import InputError

# The same for every K, so that with one seed a larger K adds to the same starting centers.
CANDIDATES = 6


def draw(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """`count` indices, each in proportion to its odds."""
    running = odds.cumsum(dtype=float)
    drawn: Ints = running[:-1].searchsorted(rng.random(count) * running[-1], side="right")
    return drawn


def kmeans_plus_plus(points: Points, k: int, rng: np.random.Generator) -> Ints:
    """Greedy k-means++: each center is the best of a few rows drawn by squared distance."""
    weights = points.masses
    mass = np.ones(points.n) if weights is None else weights
    nearest = np.full(points.n, np.inf)

    def cost_with(options: Floats, part: slice) -> Floats:
        costs: Floats = np.minimum(options @ points.lifted(part).T, nearest[part]) @ mass[part]
        return costs

    def add_center(center: Floats, part: slice) -> None:
        np.minimum(nearest[part], squared_norms(points.rows(part) - center), out=nearest[part])

    chosen = [rng.integers(points.n) if weights is None else draw(weights, 1, rng)[0]]
    for _ in range(k - 1):
        points.map(partial(add_center, points.inward(points.values[chosen[-1]])))
        candidates = draw(nearest * mass, CANDIDATES, rng)
        costs = sum(points.map(partial(cost_with, lift_centers(points.rows(candidates), "f4"))))
        # Equally good rows are common, and rounding must not be what picks between them.
        least = np.min(costs)
        chosen.append(candidates[np.argmax(costs <= least + 1e-4 * abs(least))])
    return np.array(chosen)


def odds_of_next_center(points: Points, centers: Floats, rows: Ints) -> Floats:
    """The chance that one k-means++ draw picks each of `rows`, once `centers` are chosen.

    `centers` is (j, d) in the caller's coordinates, such as the first j of a start step, and j may
    be 0. The chances of all the table's rows sum to 1, or to 0 if every row lies on a center.
    """
    odds: Floats = np.ones(points.n)
    if len(centers):
        chosen = points.inward(centers)
        odds = points.squared_distances(chosen, points.labels(chosen))
    if points.masses is not None:
        odds *= points.masses
    chances: Floats = odds[rows] / (odds.sum() or 1.0)
    return chances


def random_rows(points: Points, k: int, rng: np.random.Generator) -> Ints:
    """K rows that differ in value. With one seed, a larger K adds to the same rows."""
    chosen: dict[bytes, int] = {}
    batch = 64
    odds = None if points.masses is None else points.masses.copy()
    while len(chosen) < k:
        check_cancelled()
        if odds is None:
            numbers: Ints = rng.integers(points.n, size=batch)
        else:
            numbers = draw(odds, batch, rng)
            # Or a few heavy rows would be drawn again and again, and the light ones never.
            odds[numbers] = 0
        for key, number in zip(row_keys(points.rows(numbers)), numbers.tolist(), strict=True):
            chosen.setdefault(key, number)
        batch = min(2 * batch, points.block)
    return np.array(list(chosen.values())[:k])


def starting_centers(points: Points, k: int, init: Start, rng: np.random.Generator) -> Floats:
    """The (k, d) start of a textbook run, in the coordinates of `points`."""
    if init is Method.RANDOM or init is Method.RANDOM_THEN_SEARCH:
        return points.rows(random_rows(points, k, rng))
    if isinstance(init, Method):
        return points.rows(kmeans_plus_plus(points, k, rng))
    if isinstance(init, FromRows):
        return _given_rows(points, k, init.numbers)
    return _given_centers(points, k, init)


def _given_rows(points: Points, k: int, numbers: Sequence[int]) -> Floats:
    if len(numbers) != k:
        raise InputError(f"K={k} needs {k} starting rows, but {len(numbers)} were given.")
    if max(numbers) >= points.n:
        raise InputError(f"There is no row {max(numbers)}: rows count from 0 to {points.n - 1}.")
    return points.rows(np.array(numbers))


def _given_centers(points: Points, k: int, given: ArrayLike) -> Floats:
    centers = as_matrix(given, "starting centers")
    if centers.shape != (k, points.d):
        raise InputError(
            f"The start must be {k} centers of {points.d} values each, "
            f"not {len(centers)} of {centers.shape[1]}."
        )
    centers = points.inward(centers)
    if not (np.abs(centers) < 1e17).all():
        raise InputError("The starting centers must be finite, and within reach of the data.")
    return centers
