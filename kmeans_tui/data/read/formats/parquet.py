"""A Parquet file, or a folder of them as Spark and DuckDB write it."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from kmeans_tui.data.read.file import File, files_in
from kmeans_tui.data.read.formats.columnar import grid_of_scan
from kmeans_tui.data.read.formats.intervals import intervals_in, with_intervals
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.data.read.isolated import panics_muted
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading


@panics_muted()
def read(file: File, reading: Reading) -> Grid:
    stored = file.path_or_bytes()
    if isinstance(stored, Path) and file.is_folder:
        paths = _parquet_files(stored)
        scan = pl.scan_parquet(paths, glob=False, hive_partitioning=True, missing_columns="insert")
        grid = _grid_of(scan, paths, pl.read_parquet_metadata(paths[0]))
        return replace(grid, extras="a part of the folder's table")
    source = stored.absolute() if isinstance(stored, Path) else stored
    with io.BytesIO(stored) if isinstance(stored, bytes) else stored.open("rb") as opened:
        metadata = pl.read_parquet_metadata(opened)
    grid = _grid_of(pl.scan_parquet(source, glob=False), [source], metadata)
    has_own_metadata = set(metadata) - {"ARROW:schema"}
    return replace(
        grid, formats=("parquet",), metadata={key: metadata[key] for key in has_own_metadata}
    )


def _grid_of(scan: pl.LazyFrame, files: Sequence[Path | bytes], metadata: dict[str, str]) -> Grid:
    intervals = intervals_in(scan)
    if not intervals:
        return grid_of_scan(scan, metadata.get("pandas", ""))
    others = [i for i in range(len(scan.collect_schema())) if i not in intervals]
    if not others:
        raise InputError("The file holds only intervals, which cannot be clustered.")
    grid = grid_of_scan(scan.select(pl.nth(others)), metadata.get("pandas", ""))
    return with_intervals(grid, intervals, files)


def _parquet_files(folder: Path) -> list[Path]:
    paths = files_in(folder)
    if not paths:
        raise InputError(f"{folder} is a folder without Parquet files: name a file in it.")
    return paths
