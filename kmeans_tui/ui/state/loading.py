"""The first look at some data, which decides whether its first rows are shown ahead of the rest."""

from dataclasses import dataclass
from typing import BinaryIO

from kmeans_tui.data.read.load import open_source
from kmeans_tui.data.read.source import Source, TableSource
from kmeans_tui.data.table import Table
from kmeans_tui.settings.reading import Reading

# Data of up to this many rows, or cells, is ready about as soon as its first rows would be.
FEW_ROWS = 20_000
FEW_CELLS = 1_000_000


@dataclass(frozen=True)
class Glimpse:
    source: Source
    first_rows: Table | None = None
    """None if the data is small, and so has been read whole."""


def glimpse(data: str, reading: Reading, stdin: BinaryIO | None = None) -> Glimpse:
    source = open_source(data, reading, stdin=stdin)
    rows = source.estimated_rows
    if source.is_large or rows > FEW_ROWS:
        first = source.first_rows()
        if first.rows >= rows and not source.is_large:
            return Glimpse(TableSource(first))
        if source.is_large or rows * len(first.columns) > FEW_CELLS:
            return Glimpse(source, first)
    return Glimpse(TableSource(source.table()))
