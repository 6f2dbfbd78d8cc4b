"""Writing a labelled table, in the format that the file's name asks for."""

import gzip
import io
from pathlib import Path
from typing import BinaryIO

import polars as pl

from kmeans_tui.data.limits import MEMORY_PER_CELL, require_memory
from kmeans_tui.data.read.spelling import readings
from kmeans_tui.data.write.atomic import atomic_file, export_format
from kmeans_tui.data.write.labelled import Labelled, flat
from kmeans_tui.data.write.protect import protect_input
from kmeans_tui.data.write.workbook import write_workbook
from kmeans_tui.errors import InputError
from kmeans_tui.text import count, printable

_FORMULA = r"^(?:[\t\r]|\s*[-+=@][\s\S])"


def export(labelled: Labelled, path: Path, force: bool) -> list[str]:
    """Write the file, and return sentences on what was done."""
    form = export_format(path, labelled.table.rows)
    protect_input(labelled.table.origin, path, is_table=True)
    notes = _naming_notes(labelled)
    with atomic_file(path, force) as file:
        if form == "parquet":
            _write_parquet(labelled, file)
        elif form == "xlsx":
            write_workbook(labelled, file)
        elif path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 3, file) as packed:
                notes = write_delimited(labelled, packed, form)
        else:
            notes = write_delimited(labelled, file, form)
    return [f"Wrote {count(labelled.table.rows, 'row')} to {path}.", *notes]


def write_delimited(
    labelled: Labelled, file: BinaryIO | gzip.GzipFile, form: str = "csv", on_screen: bool = False
) -> list[str]:
    """Returns notes. If the text goes `on_screen`, control codes in it are spelled out."""
    header = pl.DataFrame([[text or None] for text in labelled.headings], orient="col")
    guarded = 0

    def write(batch: pl.DataFrame) -> None:
        nonlocal guarded
        columns = []
        for column in map(flat, batch):
            formulas = _formulas(column)
            guarded += len(formulas)
            if len(formulas):
                column = column.clone().scatter(formulas, "'" + column.gather(formulas))
            columns.append(column)
        separator = "\t" if form == "tsv" else ","
        text = pl.DataFrame(columns).write_csv(include_header=False, separator=separator)
        file.write(("\n".join(map(printable, text.split("\n"))) if on_screen else text).encode())

    write(header)
    for batch in labelled.batches():
        write(batch)
    note = f"Put an apostrophe before {count(guarded, 'cell')} that a spreadsheet would run."
    return _naming_notes(labelled) + [note] * bool(guarded)


def _naming_notes(labelled: Labelled) -> list[str]:
    renamed = [name for name in labelled.new_columns if name[-1].isdigit()]
    return [f"The table's own columns are kept, so ours are {', '.join(renamed)}."] * bool(renamed)


def _formulas(column: pl.Series) -> pl.Series:
    """The rows whose cell a spreadsheet would run. A signed number is not one."""
    if column.dtype != pl.String:
        return pl.Series(dtype=pl.UInt32)
    rows = column.str.contains(_FORMULA).arg_true()
    rows = rows.filter(column.gather(rows).cast(pl.Float64, strict=False).is_null())
    if len(rows):
        point, comma = readings(column.gather(rows)).values()
        rows = rows.filter(point.is_null() & comma.is_null())
    return rows


def _write_parquet(labelled: Labelled, file: BinaryIO) -> None:
    # Every cell is held at once: as text, as a number and packed.
    require_memory(labelled.table.rows * len(labelled.headings) * 2 * MEMORY_PER_CELL)
    frame = pl.concat(labelled.batches())
    # By way of memory, since Polars would report a full disk as a fault of its own.
    packed = io.BytesIO()
    try:
        pl.DataFrame(list(map(_typed_if_exact, frame))).write_parquet(packed)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Parquet cannot hold this table, so write .csv: {error}") from None
    file.write(packed.getbuffer())


def _typed_if_exact(column: pl.Series) -> pl.Series:
    """Text as numbers, if the numbers would be written the same: 0001 and 1.50 stay text."""
    if column.dtype == pl.String and column.null_count() < len(column):
        for dtype in pl.Int64, pl.Float64:
            typed = column.cast(dtype, strict=False)
            if typed.null_count() == column.null_count():
                again = typed.cast(pl.String)
                if ((again == column) | (again == column + ".0")).all():
                    return typed
    return column
