"""What each column of a grid of cells holds, and its numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.decimals import Spellings, settle_decimals
from kmeans_tui.data.footer import footer_rows
from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.spelling import DATE, are_missing, readings
from kmeans_tui.data.table import Batches, Column, Kind, Table, unique_names
from kmeans_tui.text import count

# A column with a larger share of unreadable cells is text that happens to hold numbers.
MOST_UNREADABLE = 0.2
LAST_ROWS = 12


@dataclass(frozen=True)
class Grid:
    """The cells under a header, as a reader found them."""

    headings: list[str]
    batches: Batches
    most_rows: int
    notes: tuple[str, ...] = ()
    separator: str | None = None
    is_tidy: bool = False
    """True if it cannot have blank rows or a footer."""


@dataclass(eq=False)
class _Scan:
    """One column, as it is read batch by batch."""

    numbers: Floats
    spellings: Spellings = field(default_factory=Spellings)
    words: int = 0
    word_rows: list[int] = field(default_factory=list)
    """The rows of the last few words, in case they turn out to be in a footer."""
    examples: list[str] = field(default_factory=list)
    is_dates: bool = False

    def add(self, cells: pl.Series, plain: pl.Series, start: int) -> None:
        self.is_dates = cells.dtype.is_temporal()
        if plain.null_count() < len(plain):
            self.spellings.see_plain(cells, start)
        self.numbers[start : start + len(cells)] = plain.to_numpy()
        if plain.null_count() == cells.null_count():
            return
        if cells.dtype != pl.String:
            self.words += len(cells) - cells.null_count()
            return
        rows = (plain.is_null() & cells.is_not_null()).arg_true()
        rows = rows.filter(~are_missing(cells.gather(rows)))
        # Most text has no digit, and need not go through the slow ways of reading a number.
        maybe = rows.filter(
            cells.gather(rows).str.contains(r"^\D{0,6}\d[^a-df-zA-DF-Z:/]*\D{0,4}$")
        )
        if len(maybe):
            spelled = self.spellings.see(readings(cells.gather(maybe)), maybe.to_numpy() + start)
            rows = rows.filter(~rows.is_in(maybe.filter(spelled).implode()))
        self.words += len(rows)
        self.word_rows = (self.word_rows + [start + row for row in rows.tail(LAST_ROWS)])[
            -LAST_ROWS:
        ]
        if len(self.examples) < 20:
            self.examples += cells.gather(rows.head(20)).to_list()

    def column(self, name: str, heading: str, keep: Bools) -> Column:
        numbers = self.numbers[: len(keep)]
        numbers = numbers if keep.all() else numbers[keep]
        numbers[np.isinf(numbers)] = np.nan
        found = len(numbers) - np.count_nonzero(np.isnan(numbers))
        words = self.words - sum(not keep[row] for row in self.word_rows) + self.spellings.misfits
        kind: Kind
        if not found and not words:
            kind = "empty"
        elif found and words <= max(1, MOST_UNREADABLE * (found + words)):
            kind = "numbers"
        elif self.is_dates or 2 * _matches(self.examples, DATE) > len(self.examples):
            kind = "dates or times"
        else:
            kind = "text mixed with numbers" if found > words / 10 else "text"
        example = self.examples[0] if self.examples else self.spellings.misfit_example
        return Column(name, heading, kind, numbers if found else None, words, example[:40])


def build_table(title: str, grid: Grid, decimal: str | None) -> Table:
    require_room_for(0, len(grid.headings))
    names = unique_names(grid.headings)
    scans = [_Scan(np.empty(grid.most_rows)) for _ in names]
    keep = np.ones(grid.most_rows, bool)
    last_rows: list[tuple[int, tuple[object, ...]]] = []
    rows = 0
    for batch in grid.batches():
        check_cancelled()
        plain = batch.select(_as_float(i, dtype) for i, dtype in enumerate(batch.dtypes))
        for scan, cells, numbers in zip(scans, batch, plain, strict=True):
            scan.add(_as_text(cells), numbers, rows)
        if not grid.is_tidy:
            filled = _filled_rows(batch, plain)
            keep[rows : rows + batch.height] = filled
            ending = np.flatnonzero(filled)[-LAST_ROWS:].tolist()
            last_rows += zip([rows + row for row in ending], batch[ending].rows(), strict=True)
        rows += batch.height
    keep = keep[:rows]

    spelled = {name: scan.spellings for name, scan in zip(names, scans, strict=True)}
    marks = settle_decimals(spelled, [scan.words for scan in scans], grid.separator, decimal)
    for scan, mark in zip(scans, marks, strict=True):
        scan.spellings.fill_in(scan.numbers[:rows], mark)
    footer = footer_rows(last_rows[-LAST_ROWS:], [scan.numbers[:rows] for scan in scans])
    keep[footer] = False
    notes = [f"Skipped {count(len(footer), 'row')} of totals or notes below the table."]
    if not keep.any():
        raise ValueError(f"{title} has no rows of data.")

    columns = [
        scan.column(name, heading, keep)
        for scan, name, heading in zip(scans, names, grid.headings, strict=True)
    ]
    # Separators at the end of every line are not columns.
    while len(columns) > 1 and columns[-1].kind == "empty" and not columns[-1].heading.strip():
        columns.pop()
    kept_names = names[: len(columns)]

    def batches() -> Iterator[pl.DataFrame]:
        start = 0
        for batch in grid.batches():
            cells = pl.DataFrame(dict(zip(kept_names, batch, strict=False)))
            yield cells.filter(keep[start : start + batch.height])
            start += batch.height

    all_notes = (*grid.notes, *(notes if footer else ()))
    return Table(title, int(keep.sum()), tuple(columns), batches, all_notes)


def _as_float(index: int, dtype: pl.DataType) -> pl.Expr:
    cells = pl.nth(index)
    if dtype == pl.String or dtype.is_numeric():
        return cells.cast(pl.Float64, strict=False)
    return pl.repeat(None, pl.len(), dtype=pl.Float64).alias(f"\0{index}")


def _as_text(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String) if cells.dtype in (pl.Categorical, pl.Enum) else cells


def _filled_rows(batch: pl.DataFrame, plain: pl.DataFrame) -> Bools:
    if any(not column.null_count() for column in plain):
        return np.ones(batch.height, bool)
    filled = pl.any_horizontal(pl.all().str.strip_chars().str.len_bytes() > 0).fill_null(False)
    return batch.select(filled).to_series().to_numpy()


def _matches(cells: list[str], pattern: str) -> int:
    return int(pl.Series(cells, dtype=pl.String).str.strip_chars().str.contains(pattern).sum())
