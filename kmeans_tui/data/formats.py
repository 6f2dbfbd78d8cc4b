"""One reader for each format. Content tells them apart: names mislead, and pipes have none."""

import io
import re
import zipfile
from collections.abc import Iterator

import numpy as np
import polars as pl

from kmeans_tui.data.columns import Grid, build_table
from kmeans_tui.data.delimited import read_delimited, to_utf8
from kmeans_tui.data.layout import HEAD_ROWS, find_layout
from kmeans_tui.data.limits import MEMORY_PER_BYTE, require_memory, require_room_for
from kmeans_tui.data.table import Table
from kmeans_tui.settings import Reading
from kmeans_tui.text import listing, nearest_hint

CELLS_PER_BATCH = 1_000_000
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"')
_NOT_FINITE = re.compile(rb'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')


def read_table(title: str, content: bytes, reading: Reading) -> Table:
    try:
        return build_table(title, _grid(title, content, reading), reading.decimal)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise _unreadable(title, "a table", error) from None


def _unreadable(title: str, what: str, error: BaseException) -> ValueError:
    cause = str(error).partition("\n")[0][:200].rstrip(".")
    return ValueError(f"{title} cannot be read as {what}: {cause}.")


def _grid(title: str, content: bytes, reading: Reading) -> Grid:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(title, content, reading)
    if (content.startswith(b"PAR1") and not content[:64].isascii()) or content.endswith(b"\0PAR1"):
        lazy = pl.scan_parquet(io.BytesIO(content))
        require_room_for(lazy.select(pl.len()).collect().item(), len(lazy.collect_schema()))
        return _typed(lazy.collect())
    if content.startswith(b"\x93NUMPY"):
        return _typed(_array(title, content))
    text, notes = to_utf8(title, content, reading.encoding)
    if json_start := _JSON.match(text):
        return _typed(_records(title, text, is_array=bool(json_start[1])))
    return read_delimited(title, text, reading, notes)


def _slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    return frame.iter_slices(max(1000, CELLS_PER_BATCH // max(1, frame.width)))


def _typed(frame: pl.DataFrame) -> Grid:
    """A format that stores records: every row is data."""
    return Grid(frame.columns, lambda: _slices(frame), frame.height, is_tidy=True)


def _records(title: str, text: bytes, is_array: bool) -> pl.DataFrame:
    # Python's own json module writes these, though JSON has no such words.
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_FINITE.sub(lambda found: found[1] or b"null", text)
    read = pl.read_json if is_array else pl.read_ndjson
    try:
        return read(io.BytesIO(text.replace(b"\r", b"\n")), infer_schema_length=None)
    except pl.exceptions.PolarsError as error:
        raise _unreadable(title, "JSON, with an object for each row", error) from None


def _array(title: str, content: bytes) -> pl.DataFrame:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # A damaged header fails in many ways.
        raise _unreadable(title, "an array of numbers", error) from None
    if array.ndim == 1 and array.dtype.names:
        columns = {name: array[name] for name in array.dtype.names}
    elif array.ndim in (1, 2) and array.size:
        require_room_for(len(array), array.size // len(array))
        table = array.reshape(len(array), -1)
        columns = {f"column_{i}": column for i, column in enumerate(table.T, 1)}
    else:
        raise ValueError(f"{title} holds an array of shape {array.shape}, which is not a table.")
    if any(each.dtype.kind not in "biufU" or each.ndim > 1 for each in columns.values()):
        raise ValueError(f"{title} holds values of type {array.dtype}, not real numbers.")
    return pl.DataFrame(
        {name: each.astype(each.dtype.newbyteorder("=")) for name, each in columns.items()}
    )


def _workbook(title: str, content: bytes, reading: Reading) -> Grid:
    import fastexcel

    try:
        if content.startswith(b"PK"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            require_memory(unpacked * MEMORY_PER_BYTE)
        book = fastexcel.read_excel(content)
        names = _sheets_to_try(title, book.sheet_names, reading.sheet)
        candidates = []
        for name in names:
            cells = _cells(
                book.load_sheet(name, header_row=None, dtypes="string").to_polars(),
                book.load_sheet(name, header_row=None, dtypes="float").to_polars(),
            )
            require_room_for(*cells.shape)
            head = [[cell or "" for cell in row] for row in cells.head(HEAD_ROWS).iter_rows()]
            layout = find_layout(head, reading.header)
            candidates.append((layout.numeric_share, name, cells, layout))
            if layout.numeric_share >= 0.5 and cells.height - layout.first_row >= 10:
                break
    except (fastexcel.FastExcelError, zipfile.BadZipFile, NotImplementedError) as error:
        raise _unreadable(title, "a workbook", error) from None
    if not candidates:
        raise ValueError(f"{title} has no sheets.")
    # A cover sheet may hold a few numbers too, so short of a clear table the fullest one wins.
    _, name, cells, layout = max(candidates, key=lambda each: each[0] * min(each[2].height, 10))
    notes = list(layout.notes)
    if len(book.sheet_names) > 1 and not reading.sheet:
        notes.append(f"Read sheet {name} of {listing(book.sheet_names)}; --sheet picks another.")
    body = cells.slice(layout.first_row)
    return Grid(layout.headings, lambda: _slices(body), body.height, tuple(notes))


def _sheets_to_try(title: str, names: list[str], wanted: str | None) -> list[str]:
    if wanted is None:
        return names
    if found := [name for name in names if name.casefold() == wanted.casefold()]:
        return found
    hint = nearest_hint(wanted, names) or f" It has {listing(names)}."
    raise ValueError(f"{title} has no sheet named {wanted}.{hint}")


def _cells(texts: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """A sheet as text. Its text is rounded to nine places, so full numbers are put back."""
    return pl.select(
        pl.when(text.cast(pl.Float64, strict=False) != number)
        .then(number.cast(pl.String))
        .otherwise(text.cast(pl.String))
        .alias(text.name)
        for text, number in zip(texts, numbers, strict=True)
    )
