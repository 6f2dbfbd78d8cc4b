"""Writing xlsx, with text as text and numbers as numbers."""

import io
from typing import BinaryIO

import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.write.atomic import scratch_folder
from kmeans_tui.data.write.labelled import Labelled, flat
from kmeans_tui.errors import InputError

SHEET_CELL_LENGTH = 32_767
_PLAIN_NUMBER = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20})?(?:[eE][-+]?\d\d?)?$"


def write_workbook(labelled: Labelled, file: BinaryIO) -> None:
    import xlsxwriter

    is_numeric = [column.kind == "numbers" for column in labelled.table.columns] + [False] * 3
    with scratch_folder() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        # By way of memory, since a zip file that meets a full disk fails again as it is freed.
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(packed, options)
        sheet = book.add_worksheet("labelled")
        sheet.freeze_panes(1, 0)
        places = {n: book.add_format({"num_format": "0." + "0" * n}) for n in range(1, 21)}

        def write(row: int, column: int, cell: object, as_number: bool = False) -> None:
            if not isinstance(cell, str):
                sheet.write_number(row, column, cell)
            elif as_number:
                # A format keeps the last zero of 1.50 in view.
                decimals = cell.partition(".")[2]
                shown = decimals.endswith("0") and decimals.isdigit()
                sheet.write_number(
                    row, column, float(cell), places[len(decimals)] if shown else None
                )
            elif len(cell) > SHEET_CELL_LENGTH:
                raise InputError(f"Row {row} has a cell too long for a sheet: write .csv instead.")
            else:
                sheet.write_string(row, column, cell)

        for column, heading in enumerate(labelled.headings):
            write(0, column, heading)
        row = 0
        for batch in labelled.batches():
            columns = [_for_sheet(column) for column in batch]
            numbers = [
                _are_plain_numbers(cells.cast(pl.String)) & numeric
                for cells, numeric in zip(columns, is_numeric, strict=False)
            ]
            for cells, flags in zip(
                zip(*columns, strict=True), zip(*numbers, strict=True), strict=True
            ):
                check_cancelled()
                row += 1
                for column, (cell, as_number) in enumerate(zip(cells, flags, strict=True)):
                    if cell is not None:
                        write(row, column, cell, as_number)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getbuffer())


def _for_sheet(column: pl.Series) -> pl.Series:
    """A sheet keeps 15 digits and no infinity, so other numbers are judged as text."""
    too_long = column.dtype.is_integer() and (column.cast(pl.Float64).abs() >= 1e15).any()
    is_double = column.dtype == pl.Float64 and column.is_finite().all()
    fits = is_double or (column.dtype.is_integer() and not too_long)
    return column if fits else flat(column).cast(pl.String)


def _are_plain_numbers(cells: pl.Series) -> pl.Series:
    """Those that a sheet's number holds without loss. Seventeen digits spell any double."""
    digits = cells.str.replace_all(r"[eE].*|\D", "").str.strip_chars("0").str.len_bytes()
    return cells.str.contains(_PLAIN_NUMBER) & (digits <= 17)
