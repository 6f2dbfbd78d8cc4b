"""One measure of how telling a column is, which treats numbers and categories alike.

Numbers are first cut into bands of equal count, which makes them categories. The strength is then
the share of the uncertainty about a row's cluster that knowing its category removes, less what
the same column removes from shuffled clusters (adjusted mutual information).
"""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints

# Shuffled, a small table gives a different figure each time, so it gets several shuffles.
SHUFFLED_ROWS = 4000
MOST_SHUFFLES = 10


class Grouping:
    """The clusters of the used rows, against which columns are counted."""

    def __init__(self, labels: Ints, k: int, weights: Floats | None) -> None:
        self.labels, self.k, self.weights = labels, k, weights
        rng = np.random.default_rng(0)
        times = min(max(SHUFFLED_ROWS // len(labels), 1), MOST_SHUFFLES)
        self._shuffles = [rng.permutation(labels) for _ in range(times)]

    def tables(self, codes: Ints, levels: int) -> Floats:
        """From (columns, rows) codes, each column's (k, levels) weight of rows."""
        return self._tables(self.labels, codes, levels)

    def strengths(self, codes: Ints, tables: Floats) -> Floats:
        """From 0 to 1, for each column."""
        levels = tables.shape[2]
        shuffled = (self._tables(labels, codes, levels) for labels in self._shuffles)
        left_by_chance = np.mean([_uncertainty_left(each) for each in shuffled], axis=0)
        removed = left_by_chance - _uncertainty_left(tables)
        return np.asarray((removed / np.maximum(left_by_chance, 1e-9)).clip(0, 1))

    def _tables(self, labels: Ints, codes: Ints, levels: int) -> Floats:
        cells = labels + np.arange(0, len(codes) * self.k, self.k)[:, None]
        cells *= levels
        cells += codes
        weights = None if self.weights is None else np.tile(self.weights, len(codes))
        tables = np.bincount(cells.ravel(), weights, len(codes) * self.k * levels)
        return tables.astype(float, copy=False).reshape(len(codes), self.k, levels)


def _uncertainty_left(tables: Floats) -> Floats:
    """The entropy of the cluster, given the level."""
    by_level = tables.sum(axis=1, keepdims=True)
    odds = np.divide(tables, by_level, out=np.ones_like(tables), where=tables > 0)
    return np.asarray(-(tables * np.log(odds)).sum(axis=(1, 2)) / by_level.sum(axis=(1, 2)))
