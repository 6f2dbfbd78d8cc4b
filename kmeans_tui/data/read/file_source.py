"""Data that has been looked at but not yet read, whole or in parts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_tui.data.limits import require_columns, require_memory
from kmeans_tui.data.read.build.table import Context, build_table
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.formats import read_grid
from kmeans_tui.data.read.grid import Batch, Line, unreadable
from kmeans_tui.data.read.source import Part, Source
from kmeans_tui.data.table import Column, Origin, Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

# Data is large if its numbers, or its text, would take more than this many bytes.
LARGE_NUMBERS = 1 << 29
LARGE_TEXT = 1 << 31
BYTES_PER_PART = 16 << 20
FIRST_ROWS = 5_000


class FileSource(Source):
    def __init__(self, file: File, reading: Reading, marks: Mapping[str, str]) -> None:
        self._file, self._reading, self._marks = file, reading, marks
        self.title = file.title
        with self._failing_clearly():
            self._grid = read_grid(file, reading)
        grid = self._grid
        require_columns(len(grid.headings))
        self.origin = Origin(
            file.identities, grid.formats, grid.extras, grid.has_byte_order_mark, grid.metadata
        )
        if file.member:
            self.origin = replace(self.origin, extras="the archive")
        self.estimated_rows = grid.rows
        self._bytes_per_row = grid.bytes_per_row or 8 * len(grid.headings)
        is_long_text = bool(grid.lines) and file.size > LARGE_TEXT
        self.is_large = bool(grid.stream) and (
            grid.rows * self._bytes_per_row > LARGE_NUMBERS or is_long_text
        )

    @property
    def plan(self) -> Reading:
        return self._grid.plan

    @property
    def lines(self) -> tuple[Line, ...]:
        return self._grid.lines

    def table(self) -> Table:
        grid = self._grid
        if grid.stream:
            text = self._file.size if grid.lines else 0
            require_memory(text + grid.rows * self._bytes_per_row * 3)
        with self._failing_clearly():
            return self._with_rows(
                build_table(self._context, grid.whole(), grid.rows * 11 // 10 + 1)
            )

    def first_rows(self) -> Table:
        if not self._grid.stream or self.estimated_rows <= FIRST_ROWS:
            return self.table()
        with self._failing_clearly():
            batch = next(self._grid.stream())
            first = Batch(batch.frame.head(FIRST_ROWS))
            context = replace(self._context, is_last=False)
            return self._with_rows(build_table(context, [first], first.frame.height))

    def parts(self) -> Iterator[Part]:
        rows_per_part = max(1, int(BYTES_PER_PART / self._bytes_per_row))
        if not self._grid.stream or (
            self.estimated_rows <= 2 * rows_per_part and not self.is_large
        ):
            yield Part(self.table(), 0, 1.0)
            return
        context = replace(self._context, is_whole=False)
        sums: Counter[str] = Counter()
        with self._failing_clearly():
            for batches, is_last in _in_groups(self._grid.stream(), rows_per_part):
                rows = sum(batch.frame.height for batch in batches)
                context = replace(context, is_last=is_last, sums=sums if is_last else {})
                table = build_table(context, batches, rows)
                if table.rows:
                    yield Part(table, context.first_row, batches[-1].share)
                    context = replace(
                        context, like=_styles(table), first_row=context.first_row + table.rows
                    )
                    sums.update(_sums(table))
        if not context.first_row:
            raise InputError(f"{self.title} has no rows of data.")

    @property
    def _context(self) -> Context:
        return Context(self.title, self._grid, self._reading, self.origin, self._marks)

    def _with_rows(self, table: Table) -> Table:
        if not table.rows or not table.columns:
            raise InputError(f"{self.title} has no rows of data.")
        return table

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise unreadable(self.title, "a table", error) from None


def _in_groups(batches: Iterator[Batch], rows: int) -> Iterator[tuple[list[Batch], bool]]:
    """Groups of at least `rows` rows or a part's worth of bytes, and whether each is the last."""
    group: list[Batch] = []
    for batch in batches:
        is_full = sum(each.frame.height for each in group) >= rows
        if is_full or sum(each.frame.estimated_size() for each in group) > 4 * BYTES_PER_PART:
            yield group, False
            group = []
        group.append(batch)
    if group:
        yield group, True


@np.errstate(over="ignore", invalid="ignore")
def _sums(table: Table) -> dict[str, float]:
    """Of the first columns, which is where a total is looked for."""
    numbers = {each.name: each.numbers for each in table.columns[:100]}
    return {
        name: float(np.nansum(each, dtype=float))
        for name, each in numbers.items()
        if each is not None
    }


def _styles(table: Table) -> list[Column]:
    """The table's columns without their values, so that the part's memory can be freed."""
    return [
        replace(
            column,
            numbers=None if column.numbers is None else np.empty(0),
            vectors=None if column.vectors is None else column.vectors[:0].copy(),
            cells=None,
        )
        for column in table.columns
    ]
