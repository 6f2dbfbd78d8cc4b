"""What the rows of each cluster add up to."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums


@dataclass(slots=True)
class Totals:
    """For each of K clusters. Totals of separate rows can be added, and taken away again."""

    sums: Floats
    """(k, d) weighted sums of the rows."""
    masses: Floats
    """The sum of their weights."""
    sizes: Ints
    """How many rows there are."""
    weighty: Ints
    """How many of them weigh more than nothing. A cluster with none is empty."""

    @classmethod
    def of(cls, rows: Floats, labels: Ints, k: int, weights: Floats | None) -> Totals:
        return cls.counted(group_sums(rows, labels, k, weights), labels, weights)

    @classmethod
    def counted(cls, sums: Floats, labels: Ints, weights: Floats | None) -> Totals:
        """The totals of rows whose `sums` are known already."""
        k = len(sums)
        sizes = np.bincount(labels, None, k)
        if weights is None:
            return cls(sums, sizes.astype(float), sizes, sizes)
        masses = np.bincount(labels, weights, k).astype(float)
        return cls(sums, masses, sizes, np.bincount(labels[weights > 0], None, k))

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            self.sums + other.sums,
            self.masses + other.masses,
            self.sizes + other.sizes,
            self.weighty + other.weighty,
        )

    def __sub__(self, other: Totals) -> Totals:
        return Totals(
            self.sums - other.sums,
            self.masses - other.masses,
            self.sizes - other.sizes,
            self.weighty - other.weighty,
        )

    def reordered(self, order: Ints) -> Totals:
        return Totals(self.sums[order], self.masses[order], self.sizes[order], self.weighty[order])

    def means(self, centers: Floats) -> Floats:
        """Each cluster's mean. An empty cluster keeps its place in `centers`."""
        occupied = self.weighty[:, None] > 0
        return np.divide(self.sums, self.masses[:, None], out=centers.copy(), where=occupied)

    def largest_first(self) -> Ints:
        """The clusters' numbers in order of weight. Those that differ only by rounding tie."""
        return (-self.shares.round(12)).argsort(kind="stable")

    @property
    def shares(self) -> Floats:
        """Each cluster's part of all the weight."""
        masses = np.where(self.weighty > 0, self.masses, 0.0)
        shares: Floats = masses / masses.sum()
        return shares
