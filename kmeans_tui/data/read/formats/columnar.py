"""What Parquet and Arrow have in common: typed columns that Polars scans."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import require_columns
from kmeans_tui.data.read.build.vectors import common_length
from kmeans_tui.data.read.grid import Batch, Grid
from kmeans_tui.data.read.isolated import panics_muted

BYTES_PER_BATCH = 32 << 20
LISTS_PER_PIECE = 2000

# Without these, Polars panics at a time zone such as +05:30, and at a column of intervals.
os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
os.environ.setdefault("POLARS_IMPORT_INTERVAL_AS_STRUCT", "1")
pl.Config.reload_env_vars()


@panics_muted()
def grid_of_scan(scan: pl.LazyFrame, pandas_metadata: str = "") -> Grid:
    names = scan.collect_schema().names()
    require_columns(len(names))
    rows = scan.select(pl.len()).collect().item()
    sample = scan.head(100).collect()
    sizes = [_bytes_per_row(column) for column in sample]

    def stream() -> Iterator[Batch]:
        step = max(
            1,
            int(
                BYTES_PER_BATCH
                / max(sum(sizes), sample.estimated_size() / max(1, sample.height), 1)
            ),
        )
        for start in range(0, rows, step):
            check_cancelled()
            yield Batch(_collected(scan.slice(start, step)), min(1, (start + step) / rows))

    def whole() -> Iterator[Batch]:
        """A few columns at a time, each made one stretch of memory that the table can share."""
        columns, step = [], max(1, int(BYTES_PER_BATCH / max(1, rows * max(sizes, default=1))))
        for start in range(0, len(sizes), step):
            check_cancelled()
            # By position, since Polars would take a name such as ^a$ for a pattern.
            some = scan.select(pl.nth(range(start, min(start + step, len(sizes)))))
            lists = _equal_lists(some, rows) if step == 1 else None
            columns += _collected(some).rechunk().get_columns() if lists is None else [lists]
        yield Batch(pl.DataFrame(columns))

    return Grid(
        names,
        whole,
        rows,
        stream=stream,
        bytes_per_row=sum(sizes),
        typed=frozenset(range(len(names))),
        row_names=_pandas_index(pandas_metadata),
    )


@panics_muted()
def _collected(scan: pl.LazyFrame) -> pl.DataFrame:
    return scan.collect()


@panics_muted()
def _equal_lists(scan: pl.LazyFrame, rows: int) -> pl.Series | None:
    """A large column of vectors, copied into place piece by piece so that it is never held twice.

    None unless every cell is a full list of equally many numbers.
    """
    ((name, dtype),) = scan.collect_schema().items()
    if not isinstance(dtype, pl.List | pl.Array) or dtype.inner not in (pl.Float32, pl.Float64):
        return None
    matrix, start = np.empty((rows, 0)), 0
    for batch in scan.collect_batches(chunk_size=LISTS_PER_PIECE):
        check_cancelled()
        cells = batch.to_series().alias("")
        length, items = common_length(cells), cells.explode()
        if start == 0:
            matrix = np.empty((rows, length), items.to_numpy().dtype)
        if not length or length != matrix.shape[1] or cells.has_nulls() or items.has_nulls():
            return None
        matrix[start : start + len(cells)] = items.to_numpy().reshape(-1, length)
        start += len(cells)
    return pl.Series(matrix).cast(dtype).alias(name)


def _bytes_per_row(column: pl.Series) -> float:
    if column.dtype.is_nested():
        return max(8, column.estimated_size() / max(1, len(column)))
    return 4 if column.dtype == pl.Float32 else 8


def _pandas_index(metadata: str) -> frozenset[str]:
    with suppress(ValueError, KeyError, TypeError):
        return frozenset(
            name for name in json.loads(metadata)["index_columns"] if isinstance(name, str)
        )
    return frozenset()
