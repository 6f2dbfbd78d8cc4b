"""What one column holds."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.data.flat import as_text
from kmeans_tui.data.read.build.survey import Survey
from kmeans_tui.data.read.build.units import Unit, Units
from kmeans_tui.data.read.build.vectors import vectors_in, without_infinities
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.data.read.spelling import DATE, UNIT, are_missing, readings
from kmeans_tui.data.table import Column, Kind

# A column with a larger share of unreadable cells is text that happens to hold numbers.
MOST_UNREADABLE = 0.2


def make_column(
    survey: Survey, grid: Grid, index: int, name: str, mark: str | None, unit: Unit
) -> Column:
    """With every row in it, blank or not."""
    heading, cells = grid.headings[index], survey.cells_of(index)
    column = Column(
        name,
        heading,
        "empty",
        value_labels=grid.value_labels.get(heading),
        is_typed=index in grid.typed,
        is_row_names=heading in grid.row_names,
        cells=cells,
    )
    if cells is not None and (vectors := vectors_in(cells)) is not None:
        return replace(column, kind="vectors", vectors=vectors)
    if index in survey.places:
        scan, place = survey.scan, survey.places[index]
        seen = scan.evidence(place)
        misfits = scan.only_with_points(place) if mark == "comma" else seen.only_comma
        misfit = f"a number without the decimal {mark or 'point'}" if misfits else ""
        column = replace(
            column,
            numbers=scan.numbers(place),
            unreadable=seen.words + misfits,
            example=scan.examples.get(place, misfit)[:40],
            decimal_mark=mark,
        )
        column = _in_one_unit(column, scan.units, place, unit)
        column = _without_suffix(column, unit)
    elif cells is not None and cells.dtype.is_numeric():
        floats = cells if cells.dtype == pl.Float32 else cells.cast(pl.Float64)
        column = replace(column, numbers=without_infinities(floats.to_numpy()))
    elif cells is not None:
        column = replace(column, unreadable=len(cells) - cells.null_count())
    return _with_kind(column)


def with_only_data(
    column: Column, keep: Bools, totals: list[int], set_aside: pl.DataFrame | None
) -> Column:
    """With just the rows to `keep`, and no numbers for totals. `set_aside` has their cells."""
    if column.vectors is not None:
        cells = None if column.cells is None else column.cells.filter(keep)
        return replace(column, vectors=_kept(column.vectors, keep), cells=cells)
    numbers, unreadable = column.numbers, column.unreadable
    if numbers is not None:
        if totals:
            numbers = numbers if numbers.flags.writeable else numbers.copy()
            numbers[totals] = np.nan
        numbers = _kept(numbers, keep)
        if set_aside is not None and unreadable:
            # A label such as "Total" is no unreadable number.
            texts = as_text(set_aside.get_column(column.name))
            point, comma = readings(texts).values()
            unreadable -= int((~are_missing(texts) & point.is_null() & comma.is_null()).sum())
    cells = None if column.cells is None else column.cells.filter(keep)
    return _with_kind(replace(column, numbers=numbers, unreadable=max(0, unreadable), cells=cells))


def as_in_first_part(column: Column, model: Column, rows: int) -> Column:
    """Of the kind that the column has in the first part, whatever this part happens to hold."""
    numbers, vectors = column.numbers, column.vectors
    if model.numbers is not None and numbers is None:
        numbers = np.full(rows, np.nan)
    if model.vectors is not None:
        length = model.vectors.shape[1]
        if vectors is None and column.cells is not None:
            vectors = vectors_in(column.cells, length)
        if vectors is None or vectors.shape[1] != length:
            vectors = np.full((rows, length), np.nan, model.vectors.dtype)
    return replace(column, kind=model.kind, numbers=numbers, vectors=vectors)


def _in_one_unit(column: Column, units: Units, place: int, unit: Unit) -> Column:
    """With the numbers that are in some other unit than the rest as unreadable."""
    if column.numbers is None:
        return column
    rows, example = units.strays(place, column.numbers, unit)
    column.numbers[rows] = np.nan
    unreadable = column.unreadable + len(rows)
    return replace(column, unreadable=unreadable, example=column.example or example)


def _without_suffix(column: Column, unit: Unit) -> Column:
    """As numbers, if the cells are numbers followed by the column's unit, as in "5.1 cm"."""
    if unit.suffix:
        assert column.cells is not None
        return _read_with_suffix(column, column.cells, unit.suffix) or column
    if unit.suffix is None and column.cells is not None and (suffix := _suffix_of(column.example)):
        read = _read_with_suffix(column, column.cells, suffix)
        if read and not read.unreadable:
            unit.suffix = suffix
            return read
    if column.numbers is not None:
        unit.suffix = ""
    return column


def _suffix_of(cell: str) -> str:
    found = re.fullmatch(r"\s*[-+]?[\d.,]+( ?)([^\d\s.,:][^\s]{0,7})\s*", cell)
    if not found or not UNIT.fullmatch(found[2]):
        return ""
    # A single letter straight after a number makes a code, such as 10A.
    return found[2] if found[1] or not re.fullmatch(r"\w", found[2]) else ""


def _read_with_suffix(column: Column, cells: pl.Series, suffix: str) -> Column | None:
    """None if the numbers depend on a decimal mark that is not known."""
    cells = cells.cast(pl.String).str.strip_chars()
    by_mark = readings(cells.str.strip_suffix(suffix))
    point, comma = by_mark["point"], by_mark["comma"]
    if point.count() != comma.count() or point.equals(comma):
        numbers = max(point, comma, key=pl.Series.count)
    elif column.decimal_mark:
        numbers = by_mark[column.decimal_mark]
    else:
        return None
    words = cells.filter(numbers.is_null() & ~are_missing(cells))
    return replace(
        column,
        numbers=without_infinities(numbers.to_numpy()),
        unreadable=len(words),
        example=words[0][:40] if len(words) else "",
    )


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


def _kept(numbers: Floats, keep: Bools) -> Floats:
    """In place where that is allowed, since a column may be a view that keeps others alive."""
    if keep.all():
        return numbers
    kept = numbers[keep]
    if not numbers.flags.writeable:
        return kept
    numbers[: len(kept)] = kept
    return numbers[: len(kept)]
