"""Data that has been looked at but not yet read, and can be had whole or in parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from kmeans_tui.data.table import Origin, Table


@dataclass(frozen=True, eq=False)
class Part:
    """Some consecutive rows. Every part has the same columns, kinds and decimal marks."""

    table: Table
    """Its `notes` and `totals` are its own; the notes on the whole file come with the first."""
    first_row: int
    share: float
    """How much of the data has been read with this part, from 0 to 1."""


class Source(Protocol):
    """Each method reads afresh, and raises InputError for whatever is wrong with the rows."""

    title: str
    origin: Origin
    estimated_rows: int
    is_large: bool
    """Whether to work on `parts` and not on `table`. The data alone decides, never the machine."""

    def table(self) -> Table:
        """Every row, in memory."""

    def first_rows(self) -> Table:
        """A few thousand rows at once. A format that cannot be streamed is read whole."""

    def parts(self) -> Iterator[Part]:
        """Every row, some megabytes at a time. Small data comes as a single part."""


class TableSource(Source):
    """A table that is in memory already."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.title, self.origin, self.estimated_rows = table.title, table.origin, table.rows
        self.is_large = False

    def table(self) -> Table:
        return self._table

    def first_rows(self) -> Table:
        return self._table

    def parts(self) -> Iterator[Part]:
        yield Part(self._table, 0, 1.0)
