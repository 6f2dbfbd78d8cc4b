"""Making a table: its columns, and which of its rows are data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kmeans_tui.core.arrays import Bools
from kmeans_tui.data.read.build.columns import as_in_first_part, make_column, with_only_data
from kmeans_tui.data.read.build.held import HeldCells
from kmeans_tui.data.read.build.scan import MOST_LABELS
from kmeans_tui.data.read.build.survey import Survey
from kmeans_tui.data.read.build.units import Unit
from kmeans_tui.data.read.grid import Batch, Grid
from kmeans_tui.data.read.guess.decimals import find_marks
from kmeans_tui.data.read.guess.totals import find_totals, is_note
from kmeans_tui.data.read.spelling import is_missing, is_number
from kmeans_tui.data.table import DISTANCE_COLUMN, Column, Origin, Table, unique_names
from kmeans_tui.settings.reading import Reading, Remark
from kmeans_tui.text import count, listing, shortened

# Totals and footnotes are judged by the first so many columns of numbers.
COLUMNS_JUDGED = 30
MOST_FOOTNOTES = 200
# These columns have no say in it, so that an export has the totals that its source had.
_ADDED_BY_AN_EXPORT = re.compile(rf"(?:cluster|{DISTANCE_COLUMN})(?:_\d+)?")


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
    units: dict[int, Unit] = field(default_factory=lambda: defaultdict(Unit))
    """By column. All the parts of a file share it."""
    first_row: int = 0
    sums: Mapping[str, float] = field(default_factory=dict)
    """What each column adds up to in the earlier parts."""
    is_last: bool = True
    is_whole: bool = True


@np.errstate(all="ignore")
def build_table(context: Context, batches: Iterable[Batch], expected_rows: int) -> Table:
    """The table may have no rows."""
    grid, names = context.grid, unique_names(context.grid.headings)
    with_points = [i for i, each in enumerate(context.like) if each.decimal_mark == "point"]
    with_suffixes = {i for i, unit in context.units.items() if unit.suffix}
    survey = Survey(batches, expected_rows, with_points, with_suffixes)
    marks = _decimal_marks(context, survey, names)
    survey.apply_marks(marks)
    columns = [
        make_column(survey, grid, i, name, marks.get(i), context.units[i])
        for i, name in enumerate(names)
    ]

    # Only among lines, as opposed to records, is a blank row no row at all.
    keep = survey.filled_rows() if grid.lines else np.ones(survey.rows, bool)
    every_row = survey.held(np.ones(survey.rows, bool), names)
    totals, footnotes = _totals_and_footnotes(context, survey, columns, every_row, keep)
    keep[list(footnotes)] = False
    rows = int(keep.sum())
    set_aside = every_row.take([*totals, *footnotes]) if totals or footnotes else None
    if totals or rows < len(keep):
        columns = [with_only_data(each, keep, totals, set_aside) for each in columns]
    if context.like:
        pairs = zip(columns, context.like, strict=True)
        columns = [as_in_first_part(each, model, rows) for each, model in pairs]
    # Separators at the end of every line are not columns.
    while context.is_whole and len(columns) > 1 and _is_blank(columns[-1]):
        columns.pop()

    positions = (np.cumsum(keep)[totals] - 1).tolist() if totals else []
    labels = [
        survey.scan.labels.get(row) or _name_in(cells) or f"row {context.first_row + at}"
        for row, at, cells in zip(
            totals, positions, () if set_aside is None else set_aside.iter_rows(), strict=False
        )
    ]
    comments = sum(batch.comments for batch in survey.batches)
    notes = _notes(labels, list(footnotes.values()), comments)
    origin = context.origin
    if (comments or footnotes) and not origin.extras:
        origin = replace(origin, extras="its comments or footnotes")
    held = survey.held(keep, names[: len(columns)])
    return Table(
        context.title,
        rows,
        tuple(columns),
        held.batches,
        notes if context.like else (*grid.notes, *notes),
        totals=tuple(positions),
        origin=origin,
        plan=_full_plan(context, columns),
        cells_at=held.take,
    )


def _decimal_marks(context: Context, survey: Survey, names: Sequence[str]) -> dict[int, str | None]:
    """By column of text."""
    evidence = {names[i]: survey.scan.evidence(place) for i, place in survey.places.items()}
    marks: dict[str, str | None] = {
        each.name: each.decimal_mark for each in context.like if each.decimal_mark
    }
    if context.reading.decimal:
        marks = dict.fromkeys(evidence, context.reading.decimal)
    unsettled = {name: each for name, each in evidence.items() if name not in marks}
    marks |= find_marks(unsettled, context.grid.plan.separator, context.marks)
    is_sheet = any(batch.true_numbers is not None for batch in survey.batches)
    for name, seen in evidence.items():
        hangs_on_the_mark = seen.either or seen.three_decimals
        # Once such cells have been read with a point, a later part must not read them otherwise.
        if hangs_on_the_mark and not marks[name] and not context.is_whole:
            marks[name] = "point"
        # A column of a sheet's true numbers has no comma, whatever the other columns have.
        if is_sheet and marks[name] and not (hangs_on_the_mark or seen.only_comma):
            marks[name] = "point"
    return {i: marks[names[i]] for i in survey.places}


def _totals_and_footnotes(
    context: Context, survey: Survey, columns: Sequence[Column], cells: HeldCells, keep: Bools
) -> tuple[list[int], dict[int, str]]:
    measures = [
        (each.name, each.numbers)
        for each in columns
        if not _ADDED_BY_AN_EXPORT.fullmatch(each.name)
        if each.numbers is not None and each.kind != "text" and not each.value_labels
    ][:COLUMNS_JUDGED]
    if not measures or context.reading.totals == "data":
        return [], {}
    lacks_numbers = np.ones(len(keep), bool)
    for _, numbers in measures:
        lacks_numbers &= np.isnan(numbers)
    start, stop = int(lacks_numbers.argmin()), len(keep) - int(lacks_numbers[::-1].argmin())
    labels = {
        row - start: label for row, label in survey.scan.labels.items() if start <= row < stop
    }
    before = np.array([context.sums.get(name, 0.0) for name, _ in measures])
    totals = find_totals(
        [numbers[start:stop] for _, numbers in measures],
        labels if len(labels) <= MOST_LABELS else {},
        before,
    )
    has_footnotes = context.grid.lines and context.is_last
    return [start + row for row in totals], _footnotes(cells, keep, stop) if has_footnotes else {}


def _footnotes(cells: HeldCells, keep: Bools, start: int) -> dict[int, str]:
    """The first cell of each, by row. From `start` on, no row has a number."""
    rows = (start + np.flatnonzero(keep[start:]))[:MOST_FOOTNOTES].tolist()
    is_double_spaced = start > 3 and not keep[start - 2] and not keep[start - 4]
    notes: dict[int, str] = {}
    for row, line in zip(rows, cells.take(rows).iter_rows() if rows else (), strict=True):
        texts = [cell.strip() for cell in line if cell and cell.strip()]
        is_set_apart = row - 1 in notes or not (keep[row - 1] or is_double_spaced)
        if texts and is_note(texts, len(line), is_set_apart):
            notes[row] = texts[0]
    return notes


def _name_in(cells: Sequence[object]) -> str:
    texts = (cell.strip() for cell in cells if isinstance(cell, str))
    return next((text for text in texts if not is_missing(text) and not is_number(text)), "")


def _is_blank(column: Column) -> bool:
    return not column.heading.strip() and column.kind == "empty"


def _full_plan(context: Context, columns: Sequence[Column]) -> Reading:
    decimal = context.reading.decimal
    if not decimal and context.grid.lines:
        has_commas = any(
            each.decimal_mark == "comma" and each.kind == "numbers" for each in columns
        )
        decimal = "comma" if has_commas else "point"
    return replace(context.grid.plan, decimal=decimal, totals=context.reading.totals or "auto")


def _notes(totals: Sequence[str], footnotes: Sequence[str], comments: int) -> tuple[str, ...]:
    notes: list[str] = []
    if comments:
        notes.append(f"Skipped {count(comments, 'comment line')}.")
    if totals:
        named = listing([shortened(label) for label in totals], 8)
        fact = f"Took {count(len(totals), 'row')} for totals, with no cluster ({named})"
        notes.append(Remark.of(fact, "totals", "{} data clusters every row"))
    if footnotes:
        lines, first = count(len(footnotes), "line"), shortened(footnotes[0], 40)
        fact = f'Skipped {lines} under the table, starting with "{first}"'
        notes.append(Remark.of(fact, "totals", "{} data keeps every line"))
    return tuple(notes)
