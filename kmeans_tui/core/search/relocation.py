"""Escaping local optima: move a center elsewhere, let the rest adjust, keep it if WCSS falls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.search.moves import FEWEST_MOVES, Moves
from kmeans_tui.core.search.sample import Sample
from kmeans_tui.core.search.trials import Trials, race, try_centers

CELLS_PER_ROUND = 100_000
MOST_ROUNDS = 400
MOST_FINALISTS = 6
# These are shares of the best WCSS.
SAME_WCSS = 1e-5
CLOSE_WCSS = 0.08
DIFFERENT_CENTERS = 0.05
SHARP_POOLS = 0.03
BLURRY_POOLS = 0.15


@dataclass(frozen=True)
class Effort:
    """How hard to look. It follows from the size of the data, never from the clock."""

    moves: int
    """Tried at once in each round."""
    tolerance: float
    """The share of WCSS below which a gain is not worth following."""
    patience: int
    """Rounds without a gain before giving up."""
    stubborn: bool
    """Use all that patience even if no rival comes close."""


def _effort(sample: Sample, wcss: float, sizes: Floats, thorough: bool) -> Effort:
    pooled, k = sample.pooled, len(sizes)
    m, d = pooled.rows.shape
    affordable = max(FEWEST_MOVES, CELLS_PER_ROUND // (m * k))
    if not thorough:
        return Effort(min(affordable, 12), 2e-3, 2, stubborn=False)
    # Which outliers share a center is a puzzle with many answers, far apart and nearly as good.
    has_strays = bool(sizes.min() < sizes.mean() / 100)
    if sample.is_whole_table:
        patience = 20 if m * k < 20_000 else 8
        return Effort(min(affordable, 64), SAME_WCSS, patience, m < 300 or has_strays)
    # The final pass over a large table costs so much that more rounds go unnoticed.
    doublings = int(np.clip(math.log2(pooled.weights.sum() * d / 2e5), 0, 6))
    blurry = pooled.hidden_wcss > BLURRY_POOLS * wcss
    patience = 2 + doublings + max(3 * blurry, 6 * has_strays)
    return Effort(min(affordable, 18), 1e-3, patience, has_strays or (blurry and k < 8))


@dataclass(eq=False)
class _Optimum:
    wcss: float
    centers: Floats
    visits: int = 0


class Search:
    """The best clustering of a sample so far, and the near misses that were met on the way."""

    def __init__(
        self, sample: Sample, centers: Floats, rng: np.random.Generator, thorough: bool
    ) -> None:
        self._sample = sample
        self._rng = rng
        pooled = sample.pooled
        first = try_centers(pooled, centers[None], SAME_WCSS * pooled.hidden_wcss)
        self._effort = _effort(sample, float(first.wcss[0]), first.sizes[0], thorough)
        self._optima = [_Optimum(float(first.wcss[0]), centers)]

    def relocations(self) -> Iterator[Trials]:
        """Each accepted move, once the other centers have adjusted."""
        data, effort = self._sample.pooled, self._effort
        failures = 0
        for _ in range(MOST_ROUNDS):
            best = self._optima[0]
            if failures >= effort.patience or best.wcss == 0:
                return
            slack = effort.tolerance * best.wcss
            moves = Moves(data, self._next_base(failures), slack, self._rng)
            trials = race(data, moves.mixed(effort.moves), best.wcss, slack)
            self._remember(trials)
            if self._optima[0] is not best:
                yield trials.pick(slice(1))
            if trials.wcss[0] < best.wcss - 2 * slack:
                failures = 0
            elif effort.stubborn or len(self._finalists(CLOSE_WCSS * best.wcss, 2)) > 1:
                failures += 1
            else:
                # Nothing else comes close, which is how a clear answer looks.
                failures += max(2, effort.patience // 2)

    def winner(self) -> Floats:
        """The best centers. Pooling blurs close calls, so those are decided on the drawn rows."""
        wcss = self._optima[0].wcss
        blur = (self._sample.pooled.hidden_wcss - SHARP_POOLS * wcss) / 6
        stack = np.stack([rival.centers for rival in self._finalists(blur, MOST_FINALISTS)])
        if len(stack) > 1:
            stack = race(self._sample.drawn, stack, wcss, wcss * self._effort.tolerance / 4).means
        winner: Floats = stack[0]
        return winner

    def _next_base(self, failures: int) -> Floats:
        """The best, or by turns a near miss, so as to reach what is two moves away."""
        base = best = self._optima[0]
        if failures % 4 == 1:
            base = min(self._optima, key=lambda rival: rival.visits)
        elif failures % 4 == 3:
            unvisited = [rival for rival in self._optima if not rival.visits]
            base = next(iter(self._unlike(best, unvisited)), best)
        base.visits += 1
        return base.centers

    def _remember(self, trials: Trials) -> None:
        for wcss, centers in zip(trials.wcss[:12].tolist(), trials.centers, strict=False):
            if all(abs(wcss - known.wcss) > SAME_WCSS * known.wcss for known in self._optima):
                self._optima.append(_Optimum(wcss, centers))
        self._optima.sort(key=lambda optimum: optimum.wcss)
        del self._optima[30:]

    def _finalists(self, margin: float, most: int) -> list[_Optimum]:
        """The best, and rivals within `margin` of it that really are other clusterings."""
        best, *others = self._optima
        finalists, rivals = [best], [each for each in others if each.wcss <= best.wcss + margin]
        while len(finalists) < most and (rivals := self._unlike(finalists[-1], rivals)):
            finalists.append(rivals.pop(0))
        return finalists

    def _unlike(self, one: _Optimum, rivals: list[_Optimum]) -> list[_Optimum]:
        if not rivals:
            return []
        theirs = np.concatenate([rival.centers for rival in rivals])
        displacements = pairwise_squared(one.centers, theirs).min(axis=0).reshape(len(rivals), -1)
        costs = displacements.mean(axis=1) * self._sample.pooled.weights.sum()
        return list(compress(rivals, costs > DIFFERENT_CENTERS * one.wcss))
