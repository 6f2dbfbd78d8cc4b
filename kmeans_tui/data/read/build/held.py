"""The cells of a table that has been read, for whoever wants them again."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools
from kmeans_tui.data.read.grid import Batch

CELLS_PER_BATCH = 1_000_000


def slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """In pieces of about a million cells, each item of a list counting as one."""
    if frame.height <= 500:
        return iter([frame])
    nested = [column for column in frame if column.dtype.is_nested()]
    width = frame.width + sum(int(each.estimated_size()) // 8 // frame.height for each in nested)
    return frame.iter_slices(max(500, CELLS_PER_BATCH // max(1, width)))


class HeldCells:
    """Batches, of whose rows only those to `keep` belong to the table."""

    def __init__(
        self, batches: Sequence[Batch], heights: Sequence[int], keep: Bools, names: Sequence[str]
    ) -> None:
        self._batches, self._keep, self._names = batches, keep, names
        self._starts = np.cumsum([0, *heights])
        self._positions = None if keep.all() else np.flatnonzero(keep)

    def batches(self) -> Iterator[pl.DataFrame]:
        for batch, start in zip(self._batches, self._starts, strict=False):
            frame = self._named(batch.cells())
            keep = self._keep[start : start + frame.height]
            if keep.any():
                yield from slices(frame if keep.all() else frame.filter(keep))

    def take(self, rows: Sequence[int]) -> pl.DataFrame:
        at = np.array(rows) if self._positions is None else self._positions[list(rows)]
        owners = np.searchsorted(self._starts, at, side="right") - 1
        wanted = [
            (self._batches[owner], (at[owners == owner] - self._starts[owner]).tolist())
            for owner in np.unique(owners)
        ]
        in_file_order = self._named(self._batches[0].take(wanted))
        return in_file_order[owners.argsort(kind="stable").argsort()]

    def _named(self, frame: pl.DataFrame) -> pl.DataFrame:
        frame = frame.clone()
        while frame.width > len(self._names):
            frame.drop_in_place(frame.columns[-1])
        frame.columns = list(self._names)
        return frame
