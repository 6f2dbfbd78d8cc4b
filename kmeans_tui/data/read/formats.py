"""One reader for each format. Content tells them apart: names mislead, and pipes have none."""

import io
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.columns import Grid, build_table, slices, unreadable
from kmeans_tui.data.read.delimited import read_delimited
from kmeans_tui.data.read.encoding import to_utf8
from kmeans_tui.data.read.sheets import read_workbook
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

_JSON = re.compile(rb'\s*(?:(?:```|//|#)[^\n]*+\n\s*+)*+(\[\s*)?\{\s*"')
_NOT_FINITE = re.compile(rb'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')


def read_table(
    title: str, content: bytes, reading: Reading, marks_before: Mapping[str, str]
) -> Table:
    try:
        return build_table(title, _grid(title, content, reading), reading.decimal, marks_before)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise unreadable(title, "a table", error) from None


def _grid(title: str, content: bytes, reading: Reading) -> Grid:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(title, content, reading)
    if reading.sheet:
        raise InputError(f"{title} is not a workbook, so it has no sheets: leave out --sheet.")
    if (content.startswith(b"PAR1") and not content[:64].isascii()) or content.endswith(b"\0PAR1"):
        lazy = pl.scan_parquet(io.BytesIO(content))
        require_room_for(lazy.select(pl.len()).collect().item(), len(lazy.collect_schema()))
        return _typed(lazy.collect())
    if content.startswith(b"\x93NUMPY"):
        return _typed(_array(title, content))
    if content.endswith(b"\n\x1a"):  # The end-of-file mark of DOS.
        content = content[:-1]
    text, notes = to_utf8(title, content, reading.encoding)
    if json_start := _JSON.match(text):
        return _typed(_records(title, text, is_array=bool(json_start[1])))
    return read_delimited(title, text, reading, notes)


def _typed(frame: pl.DataFrame) -> Grid:
    """A format that stores records: every row is data."""
    return Grid(frame.columns, lambda: slices(frame), frame.height, is_tidy=True)


def _records(title: str, text: bytes, is_array: bool) -> pl.DataFrame:
    # Python's own json module writes these, though JSON has no such words.
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_FINITE.sub(lambda found: found[1] or b"null", text)
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    read = pl.read_json if is_array else pl.read_ndjson
    with suppress(pl.exceptions.PolarsError):
        return read(io.BytesIO(text), infer_schema_length=None)
    # Polars gives up on a column of mixed types, where one bad cell must only be missing.
    rows = _json_rows(title, text, is_array)
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame(
        [pl.Series(name, [_as_cell(row.get(name)) for row in rows], pl.String) for name in names]
    )


def _json_rows(title: str, text: bytes, is_array: bool) -> list[dict[str, Any]]:
    rows: list[Any] = []
    for line, part in enumerate([text] if is_array else text.split(b"\n")):
        try:
            rows += json.loads(part) if is_array else [json.loads(part)] if part.strip() else []
        except (ValueError, RecursionError) as error:
            line += getattr(error, "lineno", 1)
            raise InputError(f"Line {line:,} of {title} is not valid JSON.") from None
    if not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{title} must hold a JSON object for each row.")
    return rows


def _as_cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _array(title: str, content: bytes) -> pl.DataFrame:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # A damaged header fails in many ways.
        raise unreadable(title, "an array of numbers", error) from None
    if array.ndim == 1 and array.dtype.names:
        columns = {name: array[name] for name in array.dtype.names}
    elif array.ndim in (1, 2) and array.size:
        require_room_for(len(array), array.size // len(array))
        table = array.reshape(len(array), -1)
        columns = {f"column_{i}": column for i, column in enumerate(table.T, 1)}
    else:
        raise InputError(f"{title} holds an array of shape {array.shape}, which is not a table.")
    if any(each.dtype.kind not in "biufU" or each.ndim > 1 for each in columns.values()):
        raise InputError(f"{title} holds values of type {array.dtype}, not real numbers.")
    return pl.DataFrame(
        {name: each.astype(each.dtype.newbyteorder("=")) for name, each in columns.items()}
    )
