"""Choosing a workbook's sheet and spelling out its cells. This runs in a process of its own."""

import io
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Bools
from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.guess.body import HEAD_ROWS, Body, filled, tally
from kmeans_tui.data.read.spelling import spelled_duration
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Remark
from kmeans_tui.text import listing, nearest_hint

# A cover sheet may hold a few numbers too. From this many on, they are a table.
FEWEST_NUMBERS = 6


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    all_names: list[str]
    columns: list[list[str | None]]
    true_numbers: Bools
    """(columns, rows)."""


def named(title: str, what: str, names: list[str], wanted: str) -> str:
    for name in [wanted] if wanted in names else names:
        if name.casefold() == wanted.casefold():
            return name
    hint = nearest_hint(wanted, names) or f" It has {listing(names)}."
    raise InputError(f"{title} has no {what} named {wanted}.{hint}")


def choice_note(what: str, name: str, names: list[str]) -> tuple[str, ...]:
    if len(names) == 1:
        return ()
    return (Remark.of(f"Read {what} {name} of {listing(names)}", "sheet", "{} picks another"),)


def read_sheet(title: str, content: bytes, wanted: str | None) -> Sheet:
    """The first visible sheet with a table of numbers; failing that, the one with most numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if not names:
        raise InputError(f"{title} has no sheets.")
    tried = []
    for about in sheets:
        if wanted is None or about.name == named(title, "sheet", names, wanted):
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            numbers = min(_count_numbers(sheet), FEWEST_NUMBERS)
            tried.append((numbers, about.visible == SheetVisibleEnum.Visible, sheet))
            if tried[-1][:2] == (FEWEST_NUMBERS, True):
                break
    sheet = max(tried, key=lambda each: each[:2])[2]
    if sheet.end is None:
        raise InputError(f"{title} has no rows of data.")
    require_room_for(sheet.height, sheet.width)
    cells = list(zip(*sheet.to_python(skip_empty_area=False, preserve_errors=True), strict=True))
    cells = cells[sheet.start[1] if sheet.start else 0 :]
    true_numbers = np.array([[type(cell) in (int, float) for cell in column] for column in cells])
    return Sheet(
        sheet.name, book.sheet_names, [_spelled_column(column) for column in cells], true_numbers
    )


def _count_numbers(sheet: Any) -> int:
    """In the first rows of its table, apart from a row counter."""
    if sheet.end is None:
        return 0
    head = [[_spelled(cell) or "" for cell in row] for row in sheet.to_python(nrows=HEAD_ROWS)]
    if not (rows := [row for row in head if filled(row)]):
        return 0
    columns = [[row[i] for row in rows] for i in Body(rows).numeric]
    if columns and ",1,2,3,4," in f",{','.join(columns[0])},":
        del columns[0]
    return sum(tally(cells)[0] for cells in columns)


def _spelled_column(cells: tuple[Any, ...]) -> list[str | None]:
    """A sheet gives midnight as a bare date, even among other times of day."""
    if datetime in set(map(type, cells)):
        cells = tuple(
            datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells
        )
    return list(map(_spelled, cells))


def _spelled(cell: Any) -> str | None:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if isinstance(cell, str):
        return cell or None
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, timedelta):
        return spelled_duration(cell // timedelta(microseconds=1) * 1000)
    if isinstance(cell, datetime | time) and cell.microsecond:
        return str(cell).rstrip("0")
    # An error, such as #DIV/0!, has its text as its value.
    return str(getattr(cell, "value", cell))
