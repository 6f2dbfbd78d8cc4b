"""Arrow's file and stream formats. Feather is the first of these under another name."""

import io
import re
from pathlib import Path

import polars as pl

from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.formats.columnar import grid_of_scan
from kmeans_tui.data.read.grid import Grid, unreadable
from kmeans_tui.data.read.isolated import LibraryError, call_isolated
from kmeans_tui.settings.reading import Reading

# So many bytes are tried out in a process of their own. A larger file has its start tried.
MOST_TRIED = 256 << 20


def read(file: File, reading: Reading) -> Grid:
    is_stream = not file.head.startswith(b"ARROW1")
    stored = file.read() if is_stream else file.path_or_bytes()
    # The child cannot open the temporary copy of a pipe.
    if isinstance(stored, Path) and stored.is_relative_to("/dev/fd"):
        stored = file.read()
    try:
        call_isolated(__name__, "try_out", stored, is_stream, file.size > MOST_TRIED)
    except LibraryError as error:
        raise unreadable(file.title, "an Arrow file", error) from None
    # The schema comes first in the file, and holds what pandas noted as plain JSON.
    noted = re.search(rb'\{"index_columns": \[[^\]]*\]', file.head)
    pandas_metadata = noted[0].decode(errors="replace") + "}" if noted else ""
    return grid_of_scan(_scan(stored, is_stream), pandas_metadata)


def try_out(stored: Path | bytes, is_stream: bool, is_long: bool) -> None:
    """Polars trusts the lengths in an Arrow file, and aborts if one of them is absurd."""
    scan = _scan(stored, is_stream)
    (scan.head(1000) if is_long else scan).collect()


def _scan(stored: Path | bytes, is_stream: bool) -> pl.LazyFrame:
    if isinstance(stored, Path):
        return pl.scan_ipc(stored.absolute(), glob=False)
    return pl.read_ipc_stream(io.BytesIO(stored)).lazy() if is_stream else pl.scan_ipc(stored)
