"""Parquet's intervals, which Polars cannot decode. DuckDB reads just those columns, as text."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO

import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.read.grid import Batch, Grid
from kmeans_tui.text import listing

ROWS_PER_FETCH = 20_000
_INTERVAL = pl.Struct({"months": pl.Int32, "days": pl.Int32, "nanoseconds": pl.Duration("ns")})
# DuckDB must not download anything, write anywhere, or keep the files in memory.
_SETTINGS = """
    SET autoinstall_known_extensions = false; SET temp_directory = '';
    SET enable_external_file_cache = false; SET enable_progress_bar = false
"""


def intervals_in(scan: pl.LazyFrame) -> dict[int, str]:
    """By position, the columns that hold intervals, alone or within lists and structs."""
    return {
        i: name
        for i, (name, dtype) in enumerate(scan.collect_schema().items())
        if str(_INTERVAL) in str(dtype) and not _is_readable(scan.select(pl.nth(i)))
    }


def with_intervals(grid: Grid, intervals: Mapping[int, str], files: Sequence[Path | bytes]) -> Grid:
    """Put the `intervals` back in their places, in a grid of the other columns of the `files`."""

    def completed(batches: Callable[[], Iterator[Batch]]) -> Callable[[], Iterator[Batch]]:
        def read() -> Iterator[Batch]:
            texts = {i: _texts(files, name) for i, name in intervals.items()}
            for batch in batches():
                columns, rows = batch.frame.get_columns(), batch.frame.height
                for i, name in intervals.items():
                    columns.insert(i, pl.Series(name, islice(texts[i], rows), pl.String))
                yield replace(batch, frame=pl.DataFrame(columns))

        return read

    headings = list(grid.headings)
    for i, name in intervals.items():
        headings.insert(i, name)
    return replace(
        grid,
        headings=headings,
        whole=completed(grid.whole),
        stream=completed(grid.stream or grid.whole),
        bytes_per_row=grid.bytes_per_row + 8 * len(intervals),
        typed=frozenset(range(len(headings))),
        extras=f"the type of its column {listing(list(intervals.values()))}",
    )


def _is_readable(scan: pl.LazyFrame) -> bool:
    """An ordinary struct may have the same fields as an interval."""
    try:
        scan.head(1).collect()
    except pl.exceptions.PolarsError, pl.exceptions.PanicException:
        return False
    return True


def _texts(files: Sequence[Path | bytes], name: str) -> Iterator[str | None]:
    """Each cell of a column, spelled as SQL reads it, such as 1 year 2 days 00:00:01.5."""
    import duckdb

    try:
        with duckdb.connect(config={"threads": 1}) as database:
            database.execute(_SETTINGS)
            for stored in files:
                with _opened(stored) as file:
                    # By position and descriptor, since DuckDB ignores the case of a column's name
                    # and takes a file's for a pattern. A file of a folder may lack the column.
                    names = list(pl.read_parquet_schema(file))
                    column = f"#{names.index(name) + 1}" if name in names else "NULL"
                    query = f"SELECT {column}::VARCHAR FROM read_parquet('/dev/fd/{file.fileno()}')"
                    database.execute(query)
                    while rows := database.fetchmany(ROWS_PER_FETCH):
                        check_cancelled()
                        yield from (text for (text,) in rows)
    except duckdb.Error as error:
        raise OSError(str(error)) from None


@contextmanager
def _opened(stored: Path | bytes) -> Iterator[IO[bytes]]:
    with stored.open("rb") if isinstance(stored, Path) else tempfile.TemporaryFile() as file:
        if isinstance(stored, bytes):
            file.write(stored)
            file.seek(0)
        yield file
