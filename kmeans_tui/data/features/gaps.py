"""Rows with gaps: where they lie, judged by the features that they do have."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, spaced_sample
from kmeans_tui.core.threads import over_blocks

MOST_DONORS = 1000
FEWEST_DONORS = 20
CELLS_PER_BLOCK = 1 << 19


@dataclass(frozen=True, eq=False)
class Gaps:
    rows: Ints
    """The rows of a scaled matrix that have gaps."""
    is_known: Bools
    """(those rows, dimensions)."""

    @classmethod
    def of(cls, scaled: Floats, has_gap: Bools) -> Gaps:
        rows = np.flatnonzero(has_gap)
        return cls(rows, ~np.isnan(scaled[rows]))

    def nearest(self, scaled: Floats, others: Floats) -> Ints:
        """For each row with gaps, the nearest of `others` in the dimensions that it has."""
        middle = np.median(others, axis=0)
        others = others - middle
        squares = others * others

        def of_block(part: slice) -> Ints:
            is_known = self.is_known[part]
            known = np.where(is_known, scaled[self.rows[part]] - middle, 0)
            return np.asarray((is_known @ squares.T - 2 * known @ others.T).argmin(axis=1))

        block = max(64, CELLS_PER_BLOCK // max(others.shape))
        return np.concatenate([np.empty(0, np.intp), *over_blocks(of_block, len(self.rows), block)])

    def distances(self, scaled: Floats, centers: Floats) -> Floats:
        """To a center for each of the rows, as if the unknown dimensions were like the known."""
        offsets = np.where(self.is_known, scaled[self.rows] - centers, 0)
        return np.asarray(np.sqrt((offsets * offsets).sum(axis=1) / self.is_known.mean(axis=1)))

    def fill_in(self, scaled: Floats) -> None:
        """Complete each row from the most like of some complete ones, so that it can be drawn
        and can help to place the centers. A mean would pile all such rows up in the middle.
        """
        if not len(self.rows):
            return
        complete = np.setdiff1d(np.arange(len(scaled)), self.rows, assume_unique=True)
        if len(complete) >= min(FEWEST_DONORS, len(self.rows)):
            donors = scaled[complete[spaced_sample(len(complete), MOST_DONORS)]].astype(float)
        else:
            # A handful of complete rows cannot speak for many more, so the means stand in.
            known = np.maximum((~np.isnan(scaled)).sum(axis=0), 1)
            donors = (np.nansum(scaled, axis=0, dtype=float) / known)[None]
        self.borrow_from(scaled, donors)

    def borrow_from(self, scaled: Floats, donors: Floats) -> None:
        borrowed = donors[self.nearest(scaled, donors)]
        scaled[self.rows] = np.where(self.is_known, scaled[self.rows], borrowed)
