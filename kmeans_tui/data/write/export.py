"""Writing a labelled table, whole or part by part, in the format that the file's name asks for."""

import gzip
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from kmeans_tui.data.limits import require_disk
from kmeans_tui.data.table import Table
from kmeans_tui.data.write.atomic import atomic_file, export_format
from kmeans_tui.data.write.delimited import write_text
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.data.write.parquet import write_parquet
from kmeans_tui.data.write.protect import protect_input
from kmeans_tui.data.write.workbook import Sheets, write_workbook
from kmeans_tui.text import count

# The size of an export is foretold by writing about this many of its cells.
SAMPLE_CELLS = 50_000


def export(
    labelled: Labelled | Iterable[Labelled], path: Path, force: bool, sheets: Sheets | None = None
) -> list[str]:
    """Write the file, and return sentences on what was done. Only a workbook takes `sheets`."""
    first, parts = _first_and_all(labelled)
    check_export(first.table, first.table.rows, path)
    rows, notes = 0, first.notes

    def counted() -> Iterator[Labelled]:
        nonlocal rows
        for part in parts:
            rows += part.table.rows
            export_format(path, rows)
            yield part

    with atomic_file(path, force) as file:
        notes += _write(first, counted(), path, file, sheets or {})
    return [f"Wrote {count(rows, 'row')} to {path}.", *notes]


def write_delimited(
    labelled: Labelled | Iterable[Labelled], file: BinaryIO, on_screen: bool = False
) -> list[str]:
    """CSV to a stream. Returns notes. If it goes `on_screen`, control codes are spelled out."""
    first, parts = _first_and_all(labelled)
    return first.notes + write_text(first, parts, file, ",", on_screen)


def check_export(table: Table, rows: int, path: Path) -> None:
    """Before the work, refuse an export of `rows` rows like those of `table` that must fail."""
    form = export_format(path, rows)
    protect_input(table.origin, path, is_table=True)
    is_a_device = path.exists() and not path.is_file()
    if rows * len(table.columns) < 20 * SAMPLE_CELLS or is_a_device or not path.parent.is_dir():
        return
    width = sum(1 if each.vectors is None else each.vectors.shape[1] for each in table.columns)
    head = next(table.batches()).head(max(20, SAMPLE_CELLS // width))
    sample = replace(table, rows=head.height, batches=lambda: iter([head]))
    distances = np.random.default_rng(0).random(head.height)
    labelled = Labelled(
        sample, np.ones(head.height, bool), np.zeros(head.height, np.int32), distances
    )
    written = io.BytesIO()
    # A workbook is slow to write and a wide Parquet file is mostly its footer; packed text is near.
    is_alike = form != "xlsx" and (form != "parquet" or width < 100)
    _write(labelled, [labelled], path if is_alike else path.with_name("sample.csv.gz"), written, {})
    # Text that may become numbers waits in a temporary file, until its last row has been seen.
    is_spooled = (
        form == "parquet" and rows > table.rows and not all(each.is_typed for each in table.columns)
    )
    copies = 2 if is_spooled else 1
    require_disk(path.resolve().parent, copies * written.tell() * rows / head.height)


def _first_and_all(labelled: Labelled | Iterable[Labelled]) -> tuple[Labelled, Iterator[Labelled]]:
    parts = iter([labelled] if isinstance(labelled, Labelled) else labelled)
    first = next(parts)
    return first, chain([first], parts)


def _write(
    first: Labelled, parts: Iterable[Labelled], path: Path, file: BinaryIO, sheets: Sheets
) -> list[str]:
    form = export_format(path)
    if form == "parquet":
        write_parquet(first, parts, file, path.resolve().parent)
        return []
    if form == "xlsx":
        is_in_place = first.table.origin.includes(path)
        # Over the input go only our columns, so that the same command can be given again.
        name = first.table.plan.sheet if is_in_place else None
        write_workbook(first, parts, file, name or "labelled", {} if is_in_place else sheets)
        return []
    separator = "\t" if form == "tsv" else ","
    if path.suffix.lower() != ".gz":
        return write_text(first, parts, file, separator)
    with gzip.GzipFile("", "wb", 3, file) as packed:
        return write_text(first, parts, packed, separator)
