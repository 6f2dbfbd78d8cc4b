"""Ideas for the search: ways to move centers that Lloyd's algorithm would never find."""

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import draw

FEWEST_MOVES = 5


class Moves:
    """Makes (count, k, d) stacks of one set of centers, each copy changed in its own way."""

    def __init__(
        self, data: Weighted, centers: Floats, slack: float, rng: np.random.Generator
    ) -> None:
        self._data = data
        self._centers = centers
        self._slack = slack
        self._rng = rng
        distances = data.squared_distances(centers, slack)
        self._labels = distances.argmin(axis=0)
        self._nearest = np.maximum(distances.min(axis=0), 0)
        self._costs = self._nearest * data.weights
        self._sizes = np.bincount(self._labels, data.weights, len(centers)) + 1e-30

    def mixed(self, count: int) -> Floats:
        promising = max(FEWEST_MOVES, count // 3)
        transfers = (count - promising) // 2
        leaps = count - promising - transfers
        kinds = (self._promising, promising), (self._leaps, leaps), (self._transfers, transfers)
        return np.concatenate([make(number) for make, number in kinds if number > 0])

    def _promising(self, count: int) -> Floats:
        """One of the least useful centers goes to one of the places where it gains most."""
        data, centers, k = self._data, self._centers, len(self._centers)
        places = data.rows[np.unique(draw(self._costs, 2 * count + k, self._rng))]
        savings = self._nearest - data.squared_distances(places, self._slack)
        best_places = places[(np.minimum(-savings, 0) @ data.weights).argsort(kind="stable")]
        # Without its center, a cluster merges with a neighbour. This is Ward's cost of that.
        merging = pairwise_squared(centers, centers) / (1 / self._sizes + 1 / self._sizes[:, None])
        merging.flat[:: k + 1] = np.inf
        ranks = (self._rng.geometric(0.4, count) - 1) % k
        ranks[0] = 0
        movers = merging.min(axis=1).argsort(kind="stable")[ranks]
        stack = self._copies(count)
        stack[np.arange(count), movers] = best_places[np.arange(count) % len(places)]
        return stack

    def _leaps(self, count: int) -> Floats:
        """One center or a few, any at all, go to rows that are badly served."""
        copies = np.concatenate([np.arange(count), self._rng.integers(count, size=3 * count // 2)])
        movers = self._rng.integers(len(self._centers), size=len(copies))
        stack = self._copies(count)
        stack[copies, movers] = self._data.rows[draw(self._costs, len(copies), self._rng)]
        return stack

    def _transfers(self, count: int) -> Floats:
        """A knot of rows goes to another cluster, where Hartigan's rule says that costs least."""
        data, centers, sizes = self._data, self._centers, self._sizes
        hubs = np.unique(draw(self._costs, 6 * count, self._rng))
        each, donors = np.arange(len(hubs)), self._labels[hubs]
        reach = self._nearest[hubs] * self._rng.random(len(hubs))
        distances = data.squared_distances(data.rows[hubs], self._slack)
        knots = (distances <= reach[:, None]) & (self._labels == donors[:, None])
        knots[each, hubs] = True
        totals = data.totals(knots.astype(distances.dtype)).astype(float)
        mass = totals[:, -1:]
        means = totals[:, :-1] / mass
        left_behind = np.maximum(sizes[donors, None] - mass, 0.5 * data.weights.min())

        gaps = pairwise_squared(means, centers)
        saving = gaps[each, donors][:, None] * sizes[donors, None] / left_behind
        change = mass * (gaps * sizes / (sizes + mass) - saving)
        change[each, donors] = np.inf
        # Many hubs find the same knot, which is worth only one trial.
        _, cheapest = np.unique(change, return_index=True)
        knot, taker = np.unravel_index(cheapest[:count], change.shape)

        stack = self._copies(len(knot))
        copy, donor, means, mass = np.arange(len(knot)), donors[knot], means[knot], mass[knot]
        stack[copy, donor] -= (means - centers[donor]) * mass / left_behind[knot]
        stack[copy, taker] += (means - centers[taker]) * mass / (sizes[taker, None] + mass)
        return stack

    def _copies(self, count: int) -> Floats:
        return self._centers[None].repeat(count, axis=0)
