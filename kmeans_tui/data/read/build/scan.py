"""The numbers in columns of text, gathered batch by batch.

The columns of a batch are laid end to end and read as one, so that a table of ten thousand
columns costs no more than a narrow one with as many cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.data.limits import MEMORY_PER_CELL, require_memory
from kmeans_tui.data.read.build.units import Units
from kmeans_tui.data.read.guess.decimals import Evidence
from kmeans_tui.data.read.guess.totals import LABEL
from kmeans_tui.data.read.spelling import MAYBE_NUMBER, MISSING_CELL, are_missing, readings

# After this many cells that can only have a decimal point, a column's plain cells are not counted.
ENOUGH_POINTS = 1000
# With more labelled rows than this, "Total" is one of a column's categories.
MOST_LABELS = 2_000
_THREE_DECIMALS = r"^[-+]?[1-9]\d{0,2}\.\d{3}$"
_WORTH_A_LOOK = "|".join(f"(?:{each})" for each in (MAYBE_NUMBER, MISSING_CELL, LABEL))
_SORTS = "only_point", "only_comma", "either", "three_decimals", "small_wholes", "words"


@dataclass(frozen=True, eq=False)
class _ByMark:
    """Cells whose value depends on the decimal mark. Until it is known, it is a point."""

    columns: Ints
    rows: Ints
    with_comma: Floats


class TextScan:
    def __init__(self, width: int, expected_rows: int) -> None:
        self.rows = 0
        self.labels: dict[int, str] = {}
        """By row, a cell that may mark the row as a total."""
        self.examples: dict[int, str] = {}
        """By column, its first word."""
        self.units = Units()
        self.has_numbers = np.zeros(width, bool)
        # The part that belongs to a column without numbers is never touched, and takes no memory.
        self._numbers = np.empty((width, expected_rows))
        self._counts = {sort: np.zeros(width, np.int64) for sort in _SORTS}
        self._lost = np.zeros(width, np.int64)
        self._by_mark: list[_ByMark] = []

    def add(self, columns: Sequence[pl.Series], true_numbers: Bools | None) -> Bools:
        """Returns which rows have anything in them."""
        height, cells = len(columns[0]), pl.concat(columns, rechunk=False)
        plain = cells.cast(pl.Float64, strict=False)
        values = plain.to_numpy(writable=True)
        is_filled = plain.is_not_null().to_numpy(writable=True)
        is_open = is_filled & np.repeat(self._counts["only_point"] < ENOUGH_POINTS, height)
        if true_numbers is not None:
            is_open &= ~true_numbers.ravel()
        if is_open.any():
            self._count_plain(cells, is_open, values, height)
        if plain.null_count() > cells.null_count():
            is_word = ~is_filled & cells.is_not_null().to_numpy()
            is_filled |= is_word
            # Most text is plainly a word, and one look is enough to tell.
            at = np.flatnonzero(is_word)
            at = at[cells.filter(is_word).str.contains(_WORTH_A_LOOK).to_numpy()]
            texts = cells.gather(at)
            is_filled[at] = texts.str.contains(r"\S").to_numpy()
            is_word[at] = self._read_spelled(texts, at, values, height)
            self._note_words(cells, is_word, at[is_word[at]], height)
        values[np.isinf(values)] = np.nan
        self._store(values.reshape(-1, height))
        filled_rows: Bools = np.logical_or.reduce(is_filled.reshape(-1, height))
        return filled_rows

    def assume_point(self, column: int) -> None:
        """Spare the counting, in a column whose mark is known."""
        self._counts["only_point"][column] = ENOUGH_POINTS

    def evidence(self, column: int) -> Evidence:
        return Evidence(**{sort: int(counts[column]) for sort, counts in self._counts.items()})

    def apply_commas(self, has_comma: Bools) -> None:
        """Read the columns that turn out to have a decimal comma with one."""
        for cells in self._by_mark:
            chosen = has_comma[cells.columns]
            self._numbers[cells.columns[chosen], cells.rows[chosen]] = cells.with_comma[chosen]
            np.add.at(self._lost, cells.columns[chosen & np.isnan(cells.with_comma)], 1)
        self._by_mark.clear()

    def only_with_points(self, column: int) -> int:
        """How many of its cells were lost by reading it with a decimal comma."""
        return int(self._lost[column])

    def numbers(self, column: int) -> Floats | None:
        return self._numbers[column, : self.rows] if self.has_numbers[column] else None

    def _count(self, sort: str, at: Ints, height: int) -> None:
        self._counts[sort] += np.bincount(at // height, minlength=len(self.has_numbers))

    def _remember(self, at: Ints, with_comma: Floats, height: int) -> None:
        columns, rows = np.divmod(at, height)
        self._by_mark.append(
            _ByMark(columns.astype(np.int16), (rows + self.rows).astype(np.int32), with_comma)
        )

    def _count_plain(self, cells: pl.Series, is_open: Bools, values: Floats, height: int) -> None:
        """Take note of what the cells that a machine reads as they stand say about the mark."""
        has_point = cells.str.contains(".", literal=True).fill_null(False).to_numpy()
        is_small_whole = is_open & ~has_point & (values < 1000) & (values > -1000)
        self._counts["small_wholes"] += np.count_nonzero(is_small_whole.reshape(-1, height), axis=1)
        dotted = np.flatnonzero(is_open & has_point)
        is_unclear = cells.gather(dotted).str.contains(_THREE_DECIMALS).to_numpy()
        self._count("only_point", dotted[~is_unclear], height)
        unclear = dotted[is_unclear]
        self._count("three_decimals", unclear, height)
        self._remember(unclear, np.round(values[unclear] * 1000), height)

    def _read_spelled(self, texts: pl.Series, at: Ints, values: Floats, height: int) -> Bools:
        """Read the cells that are numbers as people write them. Returns which ones are words."""
        point, comma = (each.to_numpy() for each in readings(texts).values())
        as_point, as_comma = np.isfinite(point), np.isfinite(comma)
        self._count("only_point", at[as_point & ~as_comma], height)
        self._count("only_comma", at[as_comma & ~as_point], height)
        self._count("either", at[as_point & as_comma & (point != comma)], height)
        differ = (as_point | as_comma) & (point != comma)
        self._remember(at[differ], comma[differ], height)
        values[at] = point
        is_word: Bools = ~(as_point | as_comma)
        columns, rows = np.divmod(at[~is_word], height)
        self.units.add(texts.filter(~is_word), columns, rows + self.rows)
        is_word[is_word] = ~are_missing(texts.filter(is_word)).to_numpy()
        return is_word

    def _note_words(self, cells: pl.Series, is_word: Bools, suspects: Ints, height: int) -> None:
        by_column = is_word.reshape(-1, height)
        counts = np.count_nonzero(by_column, axis=1)
        for column in np.flatnonzero((counts > 0) & (self._counts["words"] == 0)).tolist():
            self.examples[column] = cells[column * height + int(by_column[column].argmax())]
        self._counts["words"] += counts
        if len(self.labels) <= MOST_LABELS:
            at = suspects[cells.gather(suspects).str.contains(LABEL).to_numpy()]
            for row, label in zip(
                (at % height + self.rows).tolist(), cells.gather(at), strict=True
            ):
                self.labels.setdefault(row, label.strip())

    def _store(self, values: Floats) -> None:
        start, stop = self.rows, self.rows + values.shape[1]
        if stop > self._numbers.shape[1]:
            require_memory(stop * self.has_numbers.sum() * MEMORY_PER_CELL)
            smaller, self._numbers = self._numbers, np.empty((len(values), stop * 3 // 2))
            for column in np.flatnonzero(self.has_numbers):
                self._numbers[column, :start] = smaller[column, :start]
        has_numbers = (
            self.has_numbers | ~np.isnan(values).all(axis=1) | (self._counts["only_comma"] > 0)
        )
        self._numbers[has_numbers & ~self.has_numbers, :start] = np.nan
        self._numbers[has_numbers, start:stop] = (
            values if has_numbers.all() else values[has_numbers]
        )
        self.has_numbers, self.rows = has_numbers, stop
