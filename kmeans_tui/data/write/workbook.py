"""Writing xlsx, with text as text and numbers as numbers."""

import io
import traceback
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, repeat, zip_longest
from math import isfinite
from typing import Any, BinaryIO

import polars as pl
from rich.cells import cell_len

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.flat import as_text
from kmeans_tui.data.table import Column
from kmeans_tui.data.write.atomic import scratch_folder
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.data.write.numbers import plain_numbers
from kmeans_tui.errors import InputError

type Cell = str | float | None
type Sheets = Mapping[str, Sequence[Sequence[Cell]]]
"""Further sheets by name. The first row of each is its header."""

SHEET_CELL_LENGTH = 32_767
WIDEST_COLUMN = 60
ROWS_MEASURED = 200


class _Exact(float):
    """xlsxwriter formats a number to 16 digits, and a double can need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def write_workbook(
    first: Labelled, parts: Iterable[Labelled], file: BinaryIO, name: str, sheets: Sheets
) -> None:
    """The rows go in the first sheet, called `name`. `parts` includes the `first`."""
    import xlsxwriter

    with scratch_folder() as scratch, ExitStack() as cleanup:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        # By way of memory, since a zip file that meets a full disk fails again as it is freed.
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(packed, options)
        cleanup.callback(_close_scratch_files, book)
        rows = _Sheet(book, name, first.headings)
        for part in parts:
            for batch in part.batches():
                _add_batch(rows, batch, part.table.columns)
        rows.finish(has_filter=True)
        for title, (header, *others) in sheets.items():
            sheet = _Sheet(book, title, header)
            for cells in others:
                sheet.add(cells)
            sheet.finish(has_filter=False)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            cause = error.args[0]
            # This frees the unfinished zip file while its memory is still open.
            traceback.clear_frames(cause.__traceback__)
            raise cause from None
    file.write(packed.getbuffer())


def _close_scratch_files(book: Any) -> None:
    """A file that a full disk has left open would print a second error as it is freed."""
    for sheet in book.worksheets():
        for scratch_file in (sheet.fh, sheet.row_data_fh):
            with suppress(OSError):
                scratch_file.close()


class _Sheet:
    def __init__(self, book: Any, name: str, header: Sequence[Cell]) -> None:
        self._sheet = book.add_worksheet(name)
        self._bold = book.add_format({"bold": True})
        self._places = {n: book.add_format({"num_format": "0." + "0" * n}) for n in range(1, 21)}
        self._widths: dict[int, int] = {}
        self._row = 0
        self.add(header)

    def add(self, cells: Sequence[Cell], numbers: Sequence[str | None] = ()) -> None:
        """Where `numbers` spells a number, that takes the place of the cell."""
        check_cancelled()
        style = self._bold if self._row == 0 else None
        for column, (cell, number) in enumerate(zip_longest(cells, numbers)):
            if number is not None:
                self._sheet.write_number(self._row, column, _Exact(number), self._style_of(number))
            elif isinstance(cell, str):
                if len(cell) > SHEET_CELL_LENGTH:
                    raise InputError(
                        f"Row {self._row} has a cell too long for a sheet: write .csv instead."
                    )
                self._sheet.write_string(self._row, column, cell, style)
            elif cell is not None and isfinite(cell):
                self._sheet.write_number(self._row, column, _Exact(cell), style)
            if self._row < ROWS_MEASURED and cell is not None:
                width = (
                    cell_len(cell[:WIDEST_COLUMN])
                    if isinstance(cell, str)
                    else min(len(str(cell)), 11)
                )
                self._widths[column] = max(width, self._widths.get(column, 0))
        self._row += 1

    def finish(self, has_filter: bool) -> None:
        self._sheet.freeze_panes(1, 0)
        # The margin leaves room for the filter's arrow.
        for column, width in self._widths.items():
            self._sheet.set_column(column, column, min(max(width + 3, 8), WIDEST_COLUMN))
        if has_filter:
            self._sheet.autofilter(0, 0, self._row - 1, max(self._widths))

    def _style_of(self, number: str) -> Any:
        """A format keeps the last zero of 1.50 in view."""
        decimals = number.partition(".")[2]
        return (
            self._places[len(decimals)] if decimals.endswith("0") and decimals.isdigit() else None
        )


def _add_batch(sheet: _Sheet, batch: pl.DataFrame, columns: Sequence[Column]) -> None:
    cells, numbers = zip(
        *map(_for_sheet, batch, chain(columns, repeat(None)), strict=False), strict=True
    )
    for row, spelled in zip(zip(*cells, strict=True), zip(*numbers, strict=True), strict=True):
        sheet.add(row, spelled)


def _for_sheet(cells: pl.Series, column: Column | None) -> tuple[list[Cell], list[str | None]]:
    """The cells, and the spelling of those that are text but go in as numbers."""
    none: list[str | None] = [None] * len(cells)
    # A sheet shows 15 digits and has no infinity, so other numbers are judged as text.
    is_double = cells.dtype == pl.Float64 and cells.is_finite().all()
    if is_double or (cells.dtype.is_integer() and (cells.cast(pl.Float64).abs() < 1e15).all()):
        return cells.to_list(), none
    texts = as_text(cells)
    if cells.dtype.is_numeric():
        return texts.to_list(), plain_numbers(texts).to_list()
    if column and column.kind == "numbers" and not column.is_typed:
        return texts.to_list(), plain_numbers(texts, column).to_list()
    return texts.to_list(), none
