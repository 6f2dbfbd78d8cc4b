"""A Parquet file, or a folder of them as Spark and DuckDB write it."""

import io
from dataclasses import replace
from pathlib import Path

import polars as pl

from kmeans_tui.data.read.file import File, files_in
from kmeans_tui.data.read.formats import intervals
from kmeans_tui.data.read.formats.columnar import grid_of_scan
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.data.read.isolated import panics_muted
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import listing


@panics_muted()
def read(file: File, reading: Reading) -> Grid:
    stored = file.path_or_bytes()
    if isinstance(stored, Path) and file.is_folder:
        paths = _parquet_files(stored)
        scan = pl.scan_parquet(paths, glob=False, hive_partitioning=True, missing_columns="insert")
        grid = grid_of_scan(scan, pl.read_parquet_metadata(paths[0]).get("pandas", ""))
        return replace(grid, extras="a part of the folder's table")
    source = stored.absolute() if isinstance(stored, Path) else stored
    with io.BytesIO(stored) if isinstance(stored, bytes) else stored.open("rb") as opened:
        metadata = pl.read_parquet_metadata(opened)
    scan = pl.scan_parquet(source, glob=False)
    names = intervals.intervals_in(scan) if file.size <= intervals.LARGEST_FILE else []
    if names:
        scan = intervals.scan_as_text(file.read(), names)
    grid = grid_of_scan(scan, metadata.get("pandas", ""))
    if names and not grid.extras:
        grid = replace(grid, extras=f"the type of its column {listing(names)}")
    has_own_metadata = set(metadata) - {"ARROW:schema"}
    return replace(
        grid, formats=("parquet",), metadata={key: metadata[key] for key in has_own_metadata}
    )


def _parquet_files(folder: Path) -> list[Path]:
    paths = files_in(folder)
    if not paths:
        raise InputError(f"{folder} is a folder without Parquet files: name a file in it.")
    return paths
