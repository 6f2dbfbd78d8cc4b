"""What each column of a grid of cells holds, and its numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.decimals import Spellings, settle_decimals
from kmeans_tui.data.read.spelling import DATE, MAYBE_NUMBER, are_missing
from kmeans_tui.data.read.summaries import NumberedRow, summary_rows
from kmeans_tui.data.table import Batches, Column, Kind, Table, unique_names
from kmeans_tui.errors import InputError

# A column with a larger share of unreadable cells is text that happens to hold numbers.
MOST_UNREADABLE = 0.2
LAST_ROWS = 40
CELLS_PER_BATCH = 1_000_000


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
    stored_as_text: pl.DataFrame | None = None
    """The cells again, but null where a workbook holds a true number, which has no spelling."""


def slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    return frame.iter_slices(max(1000, CELLS_PER_BATCH // max(1, frame.width)))


def unreadable(title: str, what: str, error: BaseException) -> InputError:
    cause = str(error).partition("\n")[0][:200].rstrip(".")
    return InputError(f"{title} cannot be read as {what}: {cause}.")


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

    def add(self, cells: pl.Series, spelled: pl.Series, plain: pl.Series, start: int) -> None:
        self.is_dates = cells.dtype.is_temporal()
        if plain.null_count() < len(plain):
            self.spellings.see_plain(spelled, start)
        self.numbers[start : start + len(cells)] = plain.to_numpy()
        if plain.null_count() == cells.null_count():
            return
        if cells.dtype != pl.String:
            self.words += len(cells) - cells.null_count()
            return
        rows = (plain.is_null() & cells.is_not_null()).arg_true()
        rows = rows.filter(~are_missing(cells.gather(rows)))
        # Most text has no digit, and need not go through the slow ways of reading a number.
        maybe = rows.filter(cells.gather(rows).str.contains(MAYBE_NUMBER))
        if len(maybe):
            are_numbers = self.spellings.see(cells.gather(maybe), maybe.to_numpy() + start)
            rows = rows.filter(~rows.is_in(maybe.filter(are_numbers).implode()))
        self.words += len(rows)
        self.word_rows = (self.word_rows + [start + row for row in rows.tail(LAST_ROWS)])[
            -LAST_ROWS:
        ]
        if len(self.examples) < 20:
            self.examples += cells.gather(rows.head(20)).to_list()

    def has_numbers(self, rows: int) -> bool:
        """More than a stray one, such as a footnote's among names."""
        return bool(not self.words or 2 * np.isfinite(self.numbers[:rows]).sum() > self.words)

    def column(self, name: str, heading: str, keep: Bools, mark: str | None) -> Column:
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
        return Column(name, heading, kind, numbers if found else None, words, example[:40], mark)


def build_table(
    title: str, grid: Grid, decimal: str | None, marks_before: Mapping[str, str]
) -> Table:
    require_room_for(0, len(grid.headings))
    names = unique_names(grid.headings)
    scans = [_Scan(np.empty(grid.most_rows)) for _ in names]
    keep = np.ones(grid.most_rows, bool)
    first_rows: list[NumberedRow] = []
    last_rows: list[NumberedRow] = []
    rows = 0
    for batch in grid.batches():
        check_cancelled()
        plain = batch.select(_as_float(i, dtype) for i, dtype in enumerate(batch.dtypes))
        texts = grid.stored_as_text
        texts = batch if texts is None else texts.slice(rows, batch.height)
        for scan, cells, spelled, numbers in zip(scans, batch, texts, plain, strict=True):
            scan.add(_as_text(cells), spelled, numbers, rows)
        if not grid.is_tidy:
            filled = _filled_rows(batch, plain)
            keep[rows : rows + batch.height] = filled
            (numbered,) = filled.nonzero()
            for edge, at in (first_rows, numbered[:1]), (last_rows, numbered[-LAST_ROWS:]):
                edge += zip((rows + at).tolist(), map(batch.row, at.tolist()), strict=True)
        rows += batch.height
    keep = keep[:rows]

    spellings = {name: scan.spellings for name, scan in zip(names, scans, strict=True)}
    words = [scan.words for scan in scans]
    marks = settle_decimals(spellings, words, grid.separator, decimal, marks_before)
    for scan, mark in zip(scans, marks, strict=True):
        scan.spellings.fill_in(scan.numbers[:rows], mark or "point")
    columns_of_numbers = [scan.numbers[:rows] for scan in scans if scan.has_numbers(rows)]
    with np.errstate(all="ignore"):
        summaries, notes = summary_rows(first_rows[:1], last_rows[-LAST_ROWS:], columns_of_numbers)
    keep[summaries] = False
    if not keep.any():
        raise InputError(f"{title} has no rows of data.")

    columns = [
        scan.column(name, heading, keep, mark)
        for scan, name, heading, mark in zip(scans, names, grid.headings, marks, strict=True)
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

    return Table(title, int(keep.sum()), tuple(columns), batches, (*grid.notes, *notes))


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
