"""Arrow's file and stream formats. Feather is the first of these under another name."""

import io
import re
from pathlib import Path

import polars as pl

from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.formats.columnar import grid_of_scan
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.settings.reading import Reading


def read(file: File, reading: Reading) -> Grid:
    if not file.head.startswith(b"ARROW1"):
        return grid_of_scan(pl.read_ipc_stream(io.BytesIO(file.read())).lazy())
    stored = file.path_or_bytes()
    scan = pl.scan_ipc(stored.absolute() if isinstance(stored, Path) else stored, glob=False)
    # The schema comes first in the file, and holds what pandas noted as plain JSON.
    noted = re.search(rb'\{"index_columns": \[[^\]]*\]', file.head)
    return grid_of_scan(scan, noted[0].decode(errors="replace") + "}" if noted else "")
