"""The user's table with its labels: every row in order, every cell as it came."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.flat import by_position
from kmeans_tui.data.table import DISTANCE_COLUMN, Table, unique_names


@dataclass(frozen=True, eq=False)
class Labelled:
    """A table, with a label and a distance for each of its `used` rows."""

    table: Table
    used: Bools
    labels: Ints
    distances: Floats
    names: Sequence[str] = ()

    @property
    def new_columns(self) -> list[str]:
        """Our columns' names, numbered where the table has one of them already."""
        ours = ["cluster", DISTANCE_COLUMN]
        if any(self.names):
            ours.append("cluster_name")
        theirs = [column.name.lower() for column in self.table.columns]
        return unique_names([*dict.fromkeys(theirs), *ours])[-len(ours) :]

    @property
    def notes(self) -> list[str]:
        renamed = ", ".join(name for name in self.new_columns if name[-1].isdigit())
        return [f"The table's own columns are kept, so ours are {renamed}."] if renamed else []

    @property
    def headings(self) -> list[str]:
        columns = self.table.columns
        has_header = any(column.heading for column in columns)
        return [each.heading if has_header else each.name for each in columns] + self.new_columns

    def batches(self) -> Iterator[pl.DataFrame]:
        """The columns are in the order of `headings`, under names that mean nothing."""
        row = labelled = 0
        for batch in self.table.batches():
            check_cancelled()
            used = self.used[row : row + batch.height]
            positions = pl.Series(np.where(used, labelled + used.cumsum() - 1, np.nan))
            at = positions.fill_nan(None).cast(pl.Int64)
            labels = pl.Series(self.labels).gather(at)
            names = pl.Series([name or None for name in self.names], dtype=pl.String)
            ours = [labels, pl.Series(self.distances).gather(at)]
            if any(self.names):
                ours.append(names.gather(labels))
            yield by_position(batch).hstack(
                [each.alias(f"ours {i}") for i, each in enumerate(ours)]
            )
            row, labelled = row + batch.height, labelled + int(used.sum())
