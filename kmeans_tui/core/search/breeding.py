"""The search: a few good clusterings are kept, and bred with each other.

A child starts with the centers of both its parents and a few new ones, and then merges clusters
until K are left. So in every part of the data it keeps whichever parent served that part better.
Crossing by merging is Fränti's idea, and adding centers to take others away is Fritzke's.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.search.descent import (
    PRECISION,
    Clusterings,
    descend,
    far_rows,
    iterate,
    spread_out,
)
from kmeans_tui.core.search.merging import merged
from kmeans_tui.core.search.weighted import Weighted

# New centers in a child, as a share of K.
NEW_CENTERS = 0.25
# How far chance may bend the choice of merges: the deviation of a logarithm, times K.
LUCK = 10.0

# These are shares of WCSS.
GAIN_WORTH_SHOWING = 0.02
GAIN_WORTH_A_GENERATION = 3e-3
SAME_WCSS = 2e-5
# Clusterings are twins if their rows' distances differ by less than this share of one cluster's.
TWINS = 0.04
# Among many centers, the errors of a sample mostly cancel, so fewer rivals get a runoff.
CENTERS_IN_A_RUNOFF = 40

# Work is counted in multiplications. A distance costs one for each column, and this many more.
WORK_PER_DISTANCE = 32
UNNOTICED_WORK = 4e9
# Groups that lie very far apart must be measured by plain differences, not by matrix products.
SLOWNESS_OF_DIFFERENCES = 20
ITERATIONS_PER_PARENT = 30
MOST_PARENTS = 6
# With a small K a child makes only a few choices, each worth much, so it takes many children.
CENTERS_IN_A_GENERATION = 200
MOST_CHILDREN = 32
# In a whole generation, which bounds its memory.
MOST_CENTER_CELLS = 200_000
# Settling this many rows of the table takes about as long as a few generations.
ROWS_PER_EXTRA_TRY = 200_000
MOST_TRIES = 4
FEWEST_TRIES = 2
# Strangers that reach the same best are a sign that it is the best: a few, or most of many.
SOME_AGREEING = 3
MANY_AGREEING = 7


@dataclass(frozen=True)
class Effort:
    """How hard to look. It follows from the size of the data, never from the clock."""

    parents: int
    children: int
    """In each generation."""
    tries: int
    """Generations in a row that may bring no gain."""
    iterations: float
    """Over the sample, by all clusterings together. Only the first generation may exceed them."""

    @classmethod
    def fitting(cls, data: Weighted, start: Clusterings, table_rows: int) -> Effort:
        """About a tenth of a second, and as much again as two passes over the whole table."""
        k = start.centers.shape[1]
        rows = UNNOTICED_WORK / (k * (data.d + WORK_PER_DISTANCE)) + 2 * table_rows
        iterations = rows / data.m
        if data.product_type(PRECISION * float(start.wcss[0])) is None:
            iterations /= SLOWNESS_OF_DIFFERENCES
        affordable = min(iterations / ITERATIONS_PER_PARENT, MOST_CENTER_CELLS / (k * data.d))
        parents = int(np.clip(affordable, 1, MOST_PARENTS))
        wanted = min(CENTERS_IN_A_GENERATION / k, affordable)
        children = int(np.clip(wanted, parents, MOST_CHILDREN))
        tries = min(FEWEST_TRIES + table_rows // ROWS_PER_EXTRA_TRY, MOST_TRIES)
        return cls(parents, children, tries, iterations)


QUICK = Effort(parents=1, children=3, tries=0, iterations=0)


class Search:
    """The best clusterings of `data` so far, best first, beginning with one `start`."""

    def __init__(
        self, data: Weighted, start: Clusterings, effort: Effort, rng: np.random.Generator
    ) -> None:
        self._data = data
        self._kept = start
        self._effort = effort
        self._rng = rng
        self._k = start.centers.shape[1]
        self._iterations = 0.0

    def improvements(self) -> Iterator[Clusterings]:
        """The best clustering, each time that it is much better than the last, and at the end."""
        shown = self._best
        for _ in self._generations():
            if self._best < (1 - GAIN_WORTH_SHOWING) * shown:
                shown = self._best
                yield self._kept.first(1)
        if self._best < (1 - SAME_WCSS) * shown:
            yield self._kept.first(1)

    @property
    def finalists(self) -> Clusterings:
        """The best few, which all differ."""
        return self._kept.first(1 + CENTERS_IN_A_RUNOFF // self._k)

    @property
    def _best(self) -> float:
        return float(self._kept.wcss[0])

    def _can_afford(self, iterations: float) -> bool:
        return self._best > 0 and self._iterations + iterations < self._effort.iterations

    def _generations(self) -> Iterator[None]:
        if self._best == 0:
            return
        # The first children have no parents, only twice as many centers as they may keep.
        seeds = min(2 * self._k, self._data.m)
        rows = spread_out(self._data, self._effort.children, seeds, self._best, self._rng)
        wcss = self._raise(self._data.as_centers(rows), rival=2 * self._best)
        failures = self._failures_implied_by(wcss)
        generation = self._iterations
        while failures < self._effort.tries and self._can_afford(generation):
            yield
            before = self._best
            self._raise(self._crossed(), rival=float(self._kept.wcss[-1]))
            failures = 0 if self._best < (1 - GAIN_WORTH_A_GENERATION) * before else failures + 1

    def _failures_implied_by(self, wcss: Floats) -> int:
        """How many generations without a gain the agreement of the first children is worth."""
        agreeing = np.count_nonzero(wcss <= (1 + GAIN_WORTH_A_GENERATION) * self._best)
        if agreeing >= max(MANY_AGREEING, len(wcss) / 2):
            return self._effort.tries
        return 1 if agreeing >= SOME_AGREEING else 0

    def _crossed(self) -> Floats:
        """For each child: the centers of two parents, which may be the same, and some new ones."""
        kept, children = self._kept, self._effort.children
        mothers = np.arange(children) % len(kept.wcss)
        fathers = self._rng.integers(len(kept.wcss), size=children)
        count = 1 + int(NEW_CENTERS * self._k)
        new = far_rows(self._data, kept.distances[mothers], count, self._rng)
        centers = [kept.centers[mothers], self._data.as_centers(new)]
        if len(kept.wcss) > 1:
            centers.append(kept.centers[fathers])
        return np.concatenate(centers, axis=1)

    def _raise(self, centers: Floats, rival: float) -> Floats:
        """Make a child of each of a stack of too many centers, and keep the best. Returns WCSS."""
        crowded = iterate(self._data, centers, self._best)
        self._iterations += crowded.masses.size / self._k
        # Most children merge nearly as is cheapest, and a few boldly, or all would end alike.
        boldness = self._rng.random((len(centers), 1)) ** 2
        luck = self._rng.lognormal(0, boldness * LUCK / self._k, crowded.masses.shape)
        least = min(self._best, float(crowded.wcss.min()))
        dtype = self._data.product_type(PRECISION * least)
        children = merged(crowded.centers, crowded.masses, self._k, dtype, luck)
        settled, iterations = descend(self._data, children, self._best, rival)
        self._iterations += iterations
        everyone = self._kept.joined(settled)
        self._kept = everyone.pick(self._best_of_each_kind(everyone))
        return settled.wcss

    def _best_of_each_kind(self, stack: Clusterings) -> Ints:
        """Best first. Twins would breed nothing new, and leave no room for a true rival."""
        lengths = np.sqrt(stack.distances * self._data.weights)
        overlaps = lengths @ lengths.T
        own = overlaps.diagonal()
        are_twins = (own + own[:, None] - 2 * overlaps <= TWINS * own.min() / self._k).tolist()
        chosen: list[int] = []
        for each in stack.wcss.argsort(kind="stable").tolist():
            if not any(are_twins[each][other] for other in chosen):
                chosen.append(each)
        return np.array(chosen[: self._effort.parents])
