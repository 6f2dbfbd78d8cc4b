"""On a tiny table: move a center elsewhere, let the rest adjust, and keep it if WCSS falls.

Here thousands of single moves cost next to nothing. They find the exact optimum that a reader
can check against a textbook, and each is simple enough to follow by hand.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.search.moves import FEWEST_MOVES, Moves
from kmeans_tui.core.search.trials import Trials, race, try_centers
from kmeans_tui.core.search.weighted import Weighted

TINY_ROWS = 400
TINY_COLUMNS = 16
CELLS_PER_ROUND = 100_000
MOST_MOVES = 64
MOST_ROUNDS = 400
# Rounds without a gain before giving up.
PATIENCE = 20
# These are shares of the best WCSS.
SAME_WCSS = 1e-5
DIFFERENT_CENTERS = 0.05


@dataclass(eq=False)
class _Optimum:
    wcss: float
    centers: Floats
    visits: int = 0


def is_tiny(data: Weighted) -> bool:
    return data.m < TINY_ROWS and data.d <= TINY_COLUMNS


def relocations(data: Weighted, centers: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """The centers after each accepted move, once the others have adjusted."""
    count = int(np.clip(CELLS_PER_ROUND // (data.m * len(centers)), FEWEST_MOVES, MOST_MOVES))
    optima = [_Optimum(float(try_centers(data, centers[None], 0).wcss[0]), centers)]
    failures = 0
    for _ in range(MOST_ROUNDS):
        best = optima[0]
        if failures >= PATIENCE or best.wcss == 0:
            return
        slack = SAME_WCSS * best.wcss
        base = _next_base(optima, failures, float(data.weights.sum()))
        base.visits += 1
        trials = race(data, Moves(data, base.centers, slack, rng).mixed(count), best.wcss, slack)
        _remember(optima, trials)
        if optima[0] is not best:
            yield trials.centers[0]
        failures = 0 if trials.wcss[0] < best.wcss - 2 * slack else failures + 1


def _next_base(optima: list[_Optimum], failures: int, mass: float) -> _Optimum:
    """The best, or by turns a near miss, so as to reach what is two moves away."""
    best = optima[0]
    if failures % 4 == 1:
        return min(optima, key=lambda rival: rival.visits)
    if failures % 4 == 3:
        for rival in optima:
            if not rival.visits:
                displacement = pairwise_squared(best.centers, rival.centers).min(axis=0).mean()
                if displacement * mass > DIFFERENT_CENTERS * best.wcss:
                    return rival
    return best


def _remember(optima: list[_Optimum], trials: Trials) -> None:
    for wcss, centers in zip(trials.wcss[:12].tolist(), trials.centers, strict=False):
        if all(abs(wcss - known.wcss) > SAME_WCSS * known.wcss for known in optima):
            optima.append(_Optimum(wcss, centers))
    optima.sort(key=lambda optimum: optimum.wcss)
    del optima[30:]
