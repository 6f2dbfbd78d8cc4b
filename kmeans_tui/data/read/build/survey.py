"""One pass over a table's batches, which gathers all that is needed to make its columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.flat import by_position
from kmeans_tui.data.read.build.held import HeldCells, slices
from kmeans_tui.data.read.build.scan import TextScan
from kmeans_tui.data.read.grid import Batch

_TEXT_TYPES = pl.String, pl.Categorical, pl.Enum


class Survey:
    def __init__(
        self,
        batches: Iterable[Batch],
        expected_rows: int,
        with_points: Collection[int],
        with_suffixes: Collection[int],
    ) -> None:
        """The columns `with_points` are known to have a decimal point, and those `with_suffixes`
        to have a unit such as cm, which is read from their cells later.
        """
        self._with_points, self._with_suffixes = with_points, with_suffixes
        self.batches: list[Batch] = []
        self.scan = TextScan(0, 0)
        self.places: dict[int, int] = {}
        """By column of text, its place in the scan."""
        self._heights: list[int] = []
        self._filled: list[Bools] = [np.empty(0, bool)]
        self._pieces: dict[int, list[pl.Series]] = {}
        for batch in batches:
            self._add(batch, expected_rows)

    @property
    def rows(self) -> int:
        return sum(self._heights)

    def filled_rows(self) -> Bools:
        """Which rows have anything in them, in a table whose columns are all text."""
        return np.concatenate(self._filled)

    def cells_of(self, column: int) -> pl.Series | None:
        """None for numbers that are written as text, which are costly to keep."""
        pieces = self._pieces.get(column)
        return pl.concat(pieces, rechunk=False) if pieces else None

    def held(self, keep: Bools, names: Sequence[str]) -> HeldCells:
        return HeldCells(self.batches, self._heights, keep, names)

    def apply_marks(self, marks: Mapping[int, str | None]) -> None:
        """Complete the numbers, now that the decimal mark of each column of text is known."""
        self.scan.apply_commas(np.array([marks[i] == "comma" for i in self.places], bool))
        for batch in self.batches:
            for i, mark in marks.items():
                if mark == "comma" and batch.true_numbers is not None:
                    # A sheet's true numbers were spelled with a point, unlike the cells around.
                    cells, are_true = batch.frame.to_series(i), pl.Series(batch.true_numbers[i])
                    respelled = cells.str.replace(".", ",", literal=True)
                    batch.frame = batch.frame.with_columns(respelled.zip_with(are_true, cells))

    def _add(self, batch: Batch, expected_rows: int) -> None:
        batch.frame = by_position(batch.frame)
        columns, is_first = batch.frame.get_columns(), not self.batches
        if is_first:
            texts = [i for i, column in enumerate(columns) if column.dtype in _TEXT_TYPES]
            self.places = {column: place for place, column in enumerate(texts)}
            self.scan = TextScan(len(texts), expected_rows)
            for column in self.places.keys() & self._with_points:
                self.scan.assume_point(self.places[column])
        if self.places and batch.frame.height:
            self._scan([columns[i] for i in self.places], batch.true_numbers)
        if is_first:
            self._pieces = {i: [] for i in range(len(columns)) if not self._spells_numbers(i)}
        for i, pieces in self._pieces.items():
            pieces.append(columns[i])
        self.batches.append(batch)
        self._heights.append(batch.frame.height)
        batch.shrink()

    def _scan(self, texts: list[pl.Series], true_numbers: Bools | None) -> None:
        start = 0
        for frame in slices(pl.DataFrame(texts)):
            check_cancelled()
            stop = start + frame.height
            columns = [each if each.dtype == pl.String else each.cast(pl.String) for each in frame]
            are_true = None if true_numbers is None else true_numbers[:, start:stop]
            self._filled.append(self.scan.add(columns, are_true))
            start = stop

    def _spells_numbers(self, column: int) -> bool:
        place = self.places.get(column)
        if place is None or column in self._with_suffixes:
            return False
        return 5 * self.scan.evidence(place).words <= self.scan.rows
