"""Writing Parquet. Typed columns keep their types, and text becomes numbers where that is safe."""

import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from queue import Full, Queue
from typing import Any, BinaryIO, cast

import polars as pl
from polars.io.plugins import register_io_source

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.read.spelling import are_missing, as_machines_write
from kmeans_tui.data.table import Column
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.data.write.numbers import plain_numbers
from kmeans_tui.errors import InputError

BYTES_PER_ROW_GROUP = 32 << 20


class _TextColumn:
    """Whether a column of text can be stored as numbers, as far as its cells have been seen.

    It can if the numbers would be written as the cells were, so 0001 and 1.50 stay text. It also
    can if the cells are spelled for people, as 1.234,5 is, which the next program would misread.
    """

    def __init__(self) -> None:
        self.column: Column | None = None
        self._is_respelled = self._has_values = self._has_long_wholes = False
        self._are_numbers = self._are_exact = self._are_whole = True

    def see(self, cells: pl.Series, column: Column) -> None:
        self.column, cells = column, cells.drop_nulls()
        if not self._are_numbers or cells.is_empty():
            return
        self._has_values = True
        wholes = cells.cast(pl.Int64, strict=False)
        if (wholes.cast(pl.String).eq_missing(cells)).all():
            # Whole numbers this long would be changed if a later cell made the column floats.
            self._has_long_wholes |= not wholes.is_between(-(2**53), 2**53).all()
            return
        floats = cells.cast(pl.Float64, strict=False)
        if column.decimal_mark != "comma" and not floats.has_nulls():
            self._are_whole = False
            if self._are_exact:
                again = floats.cast(pl.String)
                self._are_exact = bool(((again == cells) | (again == cells + ".0")).all())
            self._are_numbers = (
                self._are_exact or not cells.str.contains(r"^[-+]?0\d|\d{16}|\.\d{18}").any()
            )
            return
        cells = cells.filter(~are_missing(cells))
        plain = plain_numbers(cells, column)
        self._are_numbers, self._are_exact = not plain.has_nulls(), False
        self._is_respelled |= bool((plain != cells).any())
        self._are_whole &= not plain.cast(pl.Int64, strict=False).has_nulls()

    def typed(self, cells: pl.Series) -> pl.Series:
        is_safe = self._are_numbers and (self._are_whole or not self._has_long_wholes)
        if not (self._has_values and is_safe and (self._are_exact or self._is_respelled)):
            return cells
        if self._is_respelled:
            cells = as_machines_write(cells, (self.column and self.column.decimal_mark) or "point")
        return cells.cast(pl.Int64 if self._are_whole else pl.Float64, strict=False)


def write_parquet(first: Labelled, parts: Iterable[Labelled], file: BinaryIO, folder: Path) -> None:
    """`parts` includes the `first`. A temporary file may be needed, and is put in `folder`."""
    dtypes = next(first.table.batches()).dtypes
    texts = {
        i: _TextColumn()
        for i, column in enumerate(first.table.columns)
        if dtypes[i] == pl.String and not column.is_typed
    }

    def seen() -> Iterator[pl.DataFrame]:
        for part in parts:
            for batch in part.batches():
                for i, text in texts.items():
                    text.see(batch.to_series(i), part.table.columns[i])
                yield batch

    def typed(batch: pl.DataFrame) -> pl.DataFrame:
        return pl.DataFrame(
            [
                (texts[i].typed(cells) if i in texts else cells).alias(names[i])
                for i, cells in enumerate(batch)
            ]
        )

    names = first.headings
    if not all(names) or len(set(names)) < len(names):
        names = [column.name for column in first.table.columns] + first.new_columns
    batches = _all_seen_first(seen(), folder) if texts else seen()
    _sink(map(typed, batches), file, dict(first.table.origin.metadata))


def _all_seen_first(batches: Iterator[pl.DataFrame], folder: Path) -> Iterator[pl.DataFrame]:
    """The same batches, once the last has been made. Meanwhile they wait on the disk."""
    with tempfile.TemporaryFile(dir=folder if os.access(folder, os.W_OK) else None) as spool:
        sizes = []
        for batch in batches:
            packed = io.BytesIO()
            batch.write_parquet(packed, compression="zstd", compression_level=1, statistics=False)
            sizes.append(spool.write(packed.getbuffer()))
        spool.seek(0)
        for size in sizes:
            check_cancelled()
            yield pl.read_parquet(spool.read(size))


def _sink(batches: Iterator[pl.DataFrame], file: BinaryIO, metadata: dict[str, str]) -> None:
    """Polars pulls its batches from a thread of its own, so they are handed over one by one."""
    head = next(batches)
    waiting: Queue[pl.DataFrame | None] = Queue(maxsize=1)
    writer = _Writer(file)

    def pulled(*_: Any) -> Iterator[pl.DataFrame]:
        while (batch := waiting.get()) is not None:
            yield batch

    source = register_io_source(pulled, schema=head.schema)
    rows = int(BYTES_PER_ROW_GROUP * head.height / max(1, head.estimated_size()))
    with ThreadPoolExecutor(1) as thread:
        sinking = thread.submit(
            source.sink_parquet,
            cast(BinaryIO, writer),
            row_group_size=min(max(rows, 1000), 250_000),
            metadata=metadata or None,
        )

        def hand_over(batch: pl.DataFrame | None) -> None:
            while not sinking.done():
                with suppress(Full):
                    waiting.put(batch, timeout=0.1)
                    break

        try:
            for batch in chain([head], batches):
                if writer.failure or sinking.done():
                    break
                hand_over(batch)
        finally:
            hand_over(None)
    # If Polars has given up, a thread of its own may still be waiting for a batch.
    with suppress(Full):
        waiting.put_nowait(None)
    if writer.failure:
        raise writer.failure
    if error := sinking.exception():
        raise InputError(f"Parquet cannot hold this table, so write .csv: {error}")


class _Writer(io.RawIOBase):
    """Keeps a failure such as a full disk, which Polars would report as a fault of its own."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.failure else self._file.write(data)
        except OSError as error:
            self.failure = error
            return len(data)
