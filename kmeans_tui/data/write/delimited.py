"""Writing CSV and TSV: every cell as it came, unless a spreadsheet would run it."""

import codecs
import gzip
import io
from collections.abc import Container, Iterable
from typing import BinaryIO

import polars as pl

from kmeans_tui.data.flat import flat
from kmeans_tui.data.read.spelling import FORMULA, readings
from kmeans_tui.data.table import Table
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.text import count, printable


def write_text(
    first: Labelled,
    parts: Iterable[Labelled],
    file: BinaryIO | gzip.GzipFile,
    separator: str,
    on_screen: bool = False,
) -> list[str]:
    """Returns notes. `parts` includes the `first`."""

    def write(batch: pl.DataFrame, harmless: Container[int] = ()) -> int:
        columns, guarded = _guarded([flat(column) for column in batch], harmless)
        # Polars would report a failure of the file itself, such as a closed pipe, as its own.
        written = io.BytesIO()
        pl.DataFrame(columns).write_csv(written, include_header=False, separator=separator)
        text = written.getvalue()
        if on_screen:
            text = "\n".join(map(printable, text.decode().split("\n"))).encode()
        file.write(text)
        return guarded

    # Excel takes a file for UTF-8 only if it has this mark.
    if first.table.origin.has_byte_order_mark and not on_screen:
        file.write(codecs.BOM_UTF8)
    header = {
        str(i): pl.Series([text or None], dtype=pl.String) for i, text in enumerate(first.headings)
    }
    guarded = write(pl.DataFrame(header))
    for part in parts:
        harmless = _only_numbers(part.table)
        guarded += sum(write(batch, harmless) for batch in part.batches())
    if not guarded:
        return []
    return [f"Put an apostrophe before {count(guarded, 'cell')} that a spreadsheet would run."]


def _only_numbers(table: Table) -> set[int]:
    """The columns that need no search for formulas. The label of a total may stand in any."""
    if table.totals:
        return set()
    return {
        i for i, each in enumerate(table.columns) if each.kind == "numbers" and not each.unreadable
    }


def _guarded(columns: list[pl.Series], harmless: Container[int]) -> tuple[list[pl.Series], int]:
    """With an apostrophe before each formula, and how many there were."""
    texts = {
        i: each for i, each in enumerate(columns) if i not in harmless and each.dtype == pl.String
    }
    guarded = len(_formulas(pl.concat(texts.values(), rechunk=False))) if texts else 0
    for i, column in texts.items():
        if guarded and len(rows := _formulas(column)):
            columns[i] = column.clone().scatter(rows, "'" + column.gather(rows))
    return columns, guarded


def _formulas(cells: pl.Series) -> pl.Series:
    """The rows whose cell a spreadsheet would run. A signed number is not one."""
    rows = cells.str.contains(f"^(?:{FORMULA})").arg_true()
    rows = rows.filter(cells.gather(rows).cast(pl.Float64, strict=False).is_null())
    if len(rows):
        point, comma = readings(cells.gather(rows)).values()
        rows = rows.filter(point.is_null() & comma.is_null())
    return rows
