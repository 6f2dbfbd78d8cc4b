"""From batches of cells to a table: what each column holds, and which rows are data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.read.grid import Batch, Grid
from kmeans_tui.data.read.guess.decimals import Evidence, find_marks
from kmeans_tui.data.read.guess.totals import find_totals, is_note
from kmeans_tui.data.read.held import HeldCells, slices
from kmeans_tui.data.read.scan import TextScan
from kmeans_tui.data.read.spelling import DATE, are_missing
from kmeans_tui.data.read.vectors import vectors_in, without_infinities
from kmeans_tui.data.table import Column, Kind, Origin, Table, unique_names
from kmeans_tui.settings.reading import Reading, Remark
from kmeans_tui.text import count, listing, shortened

# A column with a larger share of unreadable cells is text that happens to hold numbers.
MOST_UNREADABLE = 0.2
MOST_FOOTNOTES = 60


@dataclass(frozen=True)
class Context:
    """What is known before the rows are read."""

    title: str
    grid: Grid
    reading: Reading
    origin: Origin
    marks: Mapping[str, str]
    """The decimal marks that the columns had in another file."""
    like: Sequence[Column] = ()
    """The columns of an earlier part of the same file, whose kinds and marks still hold."""
    first_row: int = 0
    sums: Mapping[str, float] = field(default_factory=dict)
    """What each column adds up to in the earlier parts."""
    is_last: bool = True
    is_whole: bool = True


class _Cells:
    """One pass over the batches."""

    def __init__(self, batches: Iterable[Batch], expected_rows: int, context: Context) -> None:
        self.batches: list[Batch] = []
        self.heights: list[int] = []
        self.pieces: dict[int, list[pl.Series]] = {}
        """By column, its cells, unless they are numbers as text, which are costly to keep."""
        self.texts: dict[int, int] = {}
        """By column of text, its place in the scan."""
        filled: list[Bools] = [np.empty(0, bool)]
        self.scan = TextScan(0, 0)
        for batch in batches:
            columns = batch.frame.get_columns()
            if not self.batches:
                at = [
                    i
                    for i, each in enumerate(columns)
                    if each.dtype in (pl.String, pl.Categorical, pl.Enum)
                ]
                self.texts = {column: place for place, column in enumerate(at)}
                self.scan = TextScan(len(at), expected_rows)
            filled += self._scan(batch, [columns[i] for i in self.texts])
            if not self.batches:
                self.pieces = {i: [] for i in range(len(columns)) if self._is_worth_keeping(i)}
            for i, pieces in self.pieces.items():
                pieces.append(columns[i])
            self.batches.append(batch)
            self.heights.append(batch.frame.height)
            batch.shrink()
        # Only among lines, as opposed to records, is a blank row no row at all.
        self.keep = (
            np.concatenate(filled) if context.grid.lines else np.ones(sum(self.heights), bool)
        )

    def _scan(self, batch: Batch, texts: list[pl.Series]) -> list[Bools]:
        filled, start = [], 0
        if texts and batch.frame.height:
            for frame in slices(pl.DataFrame(texts)):
                check_cancelled()
                stop, exact = start + frame.height, batch.true_numbers
                columns = [
                    each if each.dtype == pl.String else each.cast(pl.String) for each in frame
                ]
                filled.append(
                    self.scan.add(columns, None if exact is None else exact[:, start:stop])
                )
                start = stop
        return filled

    def _is_worth_keeping(self, column: int) -> bool:
        return (
            column not in self.texts
            or 5 * self.scan.evidence(self.texts[column]).words > self.scan.rows
        )


def build_table(context: Context, batches: Iterable[Batch], expected_rows: int) -> Table:
    """The table may have no rows."""
    grid, names = context.grid, unique_names(context.grid.headings)
    cells = _Cells(batches, expected_rows, context)
    marks = _decimal_marks(context, cells, names)
    columns = [_column(i, names[i], marks.get(names[i]), cells, context) for i in range(len(names))]
    guesses_rows = context.reading.totals != "data"
    everything = HeldCells(cells.batches, cells.heights, np.ones(len(cells.keep), bool), names)
    measures = [
        each
        for each in columns
        if each.numbers is not None and each.kind != "text" and not each.value_labels
    ]
    footnotes = {}
    if guesses_rows and measures and grid.lines and context.is_last:
        footnotes = _footnotes(everything, measures, cells.keep)
    totals = _totals(measures, cells, context) if guesses_rows and measures else []
    cells.keep[list(footnotes)] = False
    set_aside = everything.take([*totals, *footnotes]) if totals or footnotes else None
    columns = [_finished(each, set_aside, totals, cells.keep) for each in columns]
    if context.like:
        columns = [
            _like(each, model, int(cells.keep.sum()))
            for each, model in zip(columns, context.like, strict=True)
        ]
    # Separators at the end of every line are not columns.
    while context.is_whole and len(columns) > 1 and _is_blank(columns[-1]):
        columns.pop()

    held = HeldCells(cells.batches, cells.heights, cells.keep, names[: len(columns)])
    total_rows = (np.cumsum(cells.keep)[totals] - 1).tolist() if totals else []
    comments = sum(batch.comments for batch in cells.batches)
    labels = [cells.scan.labels.get(row) for row in totals]
    notes = _notes(
        context, dict(zip(total_rows, labels, strict=True)), list(footnotes.values()), comments
    )
    origin = context.origin
    if (comments or footnotes) and not origin.extras:
        origin = replace(origin, extras="its comments or footnotes")
    has_commas = any(each.decimal_mark == "comma" and each.kind == "numbers" for each in columns)
    decimal = ("comma" if has_commas else "point") if grid.lines else None
    return Table(
        context.title,
        int(cells.keep.sum()),
        tuple(columns),
        held.batches,
        (*grid.notes, *notes) if not context.like else tuple(notes),
        totals=tuple(total_rows),
        origin=origin,
        plan=replace(
            grid.plan,
            decimal=context.reading.decimal or decimal,
            totals=context.reading.totals or "auto",
        ),
        cells_at=held.take,
    )


def _decimal_marks(context: Context, cells: _Cells, names: Sequence[str]) -> dict[str, str | None]:
    """Settle the mark of each column of text, and complete the scan's numbers with it."""
    scan, told = cells.scan, context.reading.decimal
    evidence = {names[i]: scan.evidence(place) for i, place in cells.texts.items()}
    marks: dict[str, str | None] = {name: told for name in evidence if told}
    marks |= {each.name: each.decimal_mark for each in context.like if each.decimal_mark}
    unsettled = {name: each for name, each in evidence.items() if name not in marks}
    marks |= find_marks(unsettled, context.grid.plan.separator, context.marks)
    scan.apply_commas(np.array([marks[name] == "comma" for name in evidence], bool))
    for batch in cells.batches:
        if batch.true_numbers is not None:
            _agree_with_sheet(batch, batch.true_numbers, marks, evidence)
    return marks


def _agree_with_sheet(
    batch: Batch,
    true_numbers: Bools,
    marks: dict[str, str | None],
    evidence: Mapping[str, Evidence],
) -> None:
    """A sheet's true numbers are spelled with a point, which must not clash with the mark."""
    for i, (name, seen) in enumerate(evidence.items()):
        if marks[name] != "comma":
            continue
        if not (seen.only_comma or seen.either or seen.three_decimals):
            marks[name] = "point"
            continue
        cells = batch.frame.to_series(i)
        respelled = cells.str.replace(".", ",", literal=True).zip_with(
            pl.Series(true_numbers[i]), cells
        )
        batch.frame = batch.frame.with_columns(respelled)


def _column(index: int, name: str, mark: str | None, cells: _Cells, context: Context) -> Column:
    """With every row in it, and a kind that is provisional where the cells are text."""
    grid, pieces = context.grid, cells.pieces.get(index)
    heading = grid.headings[index]
    series = pl.concat(pieces, rechunk=False) if pieces else None
    column = Column(
        name,
        heading,
        "empty",
        value_labels=grid.value_labels.get(heading),
        is_typed=index in grid.typed,
        is_row_names=heading in grid.row_names,
        cells=series,
    )
    if series is not None and (vectors := vectors_in(series)) is not None:
        return replace(column, kind="vectors", vectors=vectors)
    if index in cells.texts:
        place = cells.texts[index]
        evidence = cells.scan.evidence(place)
        misfits = evidence.only_comma if mark != "comma" else cells.scan.only_with_points(place)
        example = cells.scan.examples.get(place, "")
        if misfits and not example:
            example = f"a number without the decimal {mark or 'point'}"
        column = replace(
            column,
            numbers=cells.scan.numbers(place),
            unreadable=evidence.words + misfits,
            example=example[:40],
            decimal_mark=mark,
        )
    elif series is not None and series.dtype.is_numeric():
        floats = series if series.dtype == pl.Float32 else series.cast(pl.Float64)
        column = replace(column, numbers=without_infinities(floats.to_numpy()))
    elif series is not None:
        column = replace(column, unreadable=len(series) - series.null_count())
    return _with_kind(column)


def _with_kind(column: Column) -> Column:
    numbers, words = column.numbers, column.unreadable
    found = 0 if numbers is None else len(numbers) - np.count_nonzero(np.isnan(numbers))
    kind: Kind
    if not found and not words:
        kind = "empty"
    elif found and words <= max(1, MOST_UNREADABLE * (found + words)):
        kind = "numbers"
    elif _holds_dates(column):
        kind = "dates or times"
    else:
        kind = "text mixed with numbers" if found > words / 10 else "text"
    return replace(column, kind=kind, numbers=numbers if found else None)


def _holds_dates(column: Column) -> bool:
    if column.cells is None:
        sample = pl.Series([column.example])
    elif column.cells.dtype == pl.String:
        sample = column.cells.drop_nulls().head(100)
    else:
        return column.cells.dtype.is_temporal()
    sample = sample.filter(~are_missing(sample)).str.strip_chars()
    return 2 * sample.str.contains(DATE).sum() > len(sample)


def _totals(measures: Sequence[Column], cells: _Cells, context: Context) -> list[int]:
    numbers = [each.numbers for each in measures if each.numbers is not None]
    before = np.array([context.sums.get(each.name, 0) for each in measures])
    return find_totals(numbers, cells.scan.labels, before)


def _footnotes(everything: HeldCells, measures: Sequence[Column], keep: Bools) -> dict[int, str]:
    """The first cell of each, by row."""
    start = max(0, len(keep) - 1000)
    has_numbers = np.zeros(len(keep) - start, bool)
    for column in measures:
        if column.numbers is not None:
            has_numbers |= ~np.isnan(column.numbers[start:])
    if not has_numbers.any():
        return {}
    last = start + int(np.flatnonzero(has_numbers)[-1])
    rows = (last + 1 + np.flatnonzero(keep[last + 1 :])).tolist()[:MOST_FOOTNOTES]
    if not rows:
        return {}
    is_double_spaced = last > 1 and not keep[last - 1] and not keep[max(0, last - 3)]
    notes: dict[int, str] = {}
    for row, cells in zip(rows, everything.take(rows).iter_rows(), strict=True):
        texts = [cell.strip() for cell in cells if cell and cell.strip()]
        is_set_apart = row - 1 in notes or not (keep[row - 1] or is_double_spaced)
        if is_note(texts, len(cells), is_set_apart):
            notes[row] = texts[0]
    return notes


def _finished(
    column: Column, set_aside: pl.DataFrame | None, totals: list[int], keep: Bools
) -> Column:
    """Without the rows that are not the table's, and with no numbers for its totals."""
    numbers, vectors, cells = column.numbers, column.vectors, column.cells
    if set_aside is not None and column.unreadable and numbers is not None:
        # A label such as "Total" is no unreadable number.
        texts = set_aside.get_column(column.name).cast(pl.String)
        words = (~are_missing(texts) & ~texts.str.contains(r"^[\W\d]*$")).sum()
        column = replace(column, unreadable=max(0, column.unreadable - int(words)))
    if totals and numbers is not None:
        numbers = numbers if numbers.flags.writeable else numbers.copy()
        numbers[totals] = np.nan
    if not keep.all():
        numbers, vectors = (
            None if each is None else _kept(each, keep) for each in (numbers, vectors)
        )
        cells = None if cells is None else cells.filter(keep)
    elif set_aside is None:
        return column
    column = replace(column, numbers=numbers, vectors=vectors, cells=cells)
    return column if vectors is not None else _with_kind(column)


def _kept(numbers: Floats, keep: Bools) -> Floats:
    """In place where that is allowed, since a column may be a view that keeps others alive."""
    kept = numbers[keep]
    if not numbers.flags.writeable:
        return kept
    numbers[: len(kept)] = kept
    return numbers[: len(kept)]


def _like(column: Column, model: Column, rows: int) -> Column:
    """Of the kind that the column has in the first part, whatever this part happens to hold."""
    numbers, vectors = column.numbers, column.vectors
    if model.numbers is not None and numbers is None:
        numbers = np.full(rows, np.nan)
    if model.vectors is not None and (
        vectors is None or vectors.shape[1] != model.vectors.shape[1]
    ):
        vectors = np.full((rows, model.vectors.shape[1]), np.nan, model.vectors.dtype)
    return replace(column, kind=model.kind, numbers=numbers, vectors=vectors)


def _is_blank(column: Column) -> bool:
    return not column.heading.strip() and column.kind == "empty"


def _notes(
    context: Context, totals: Mapping[int, str | None], footnotes: Sequence[str], comments: int
) -> list[str]:
    notes: list[str] = []
    if comments:
        notes.append(f"Skipped {count(comments, 'comment line')}.")
    if totals:
        named = [
            shortened(label) if label else f"row {context.first_row + row}"
            for row, label in totals.items()
        ]
        fact = (
            f"Took {count(len(totals), 'row')} for totals, which get no cluster ({listing(named)})"
        )
        notes.append(Remark.of(fact, "totals", "{} data clusters them too"))
    if footnotes:
        lines, first = count(len(footnotes), "line"), shortened(footnotes[0], 40)
        fact = f'Skipped {lines} under the table, starting with "{first}"'
        notes.append(Remark.of(fact, "totals", "{} data keeps them as rows"))
    return notes
