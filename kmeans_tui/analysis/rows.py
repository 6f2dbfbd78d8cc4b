"""Every row of a table with its cluster: limiting, sorting and finding."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.threads import check_cancelled, over_blocks
from kmeans_tui.data.features.rows import Reason
from kmeans_tui.data.table import Column
from kmeans_tui.errors import InputError

if TYPE_CHECKING:
    import polars as pl


class Subset(Enum):
    ALL = "all rows"
    OUTLIERS = "outliers"
    LEFT_OUT = "rows left out"


class Figure(Enum):
    """What the clustering adds to a row."""

    ROW = "row"
    CLUSTER = "cluster"
    DISTANCE = "distance"
    SECOND = "next"


@dataclass(frozen=True)
class Order:
    by: Figure | Column = Figure.ROW
    is_descending: bool = False


class RowList:
    """Rows go by their numbers in the table."""

    def __init__(self, clustering: Clustering) -> None:
        self.clustering = clustering
        dataset = clustering.dataset
        self.places: Ints = np.where(dataset.used, dataset.used.cumsum() - 1, -1)
        """Each row's place among the used ones, or -1."""
        self.labels: Ints = np.where(dataset.used, clustering.result.labels[self.places], -1)
        self.distances: Floats = np.where(dataset.used, clustering.distances[self.places], np.nan)
        self._searchable: dict[Column, pl.Series] = {}

    def reason(self, row: int) -> Reason:
        return Reason(self.clustering.dataset.placed.rows.reasons[row])

    def second_nearest(self, rows: Ints) -> Ints:
        """The cluster that each row would join if its own were gone; -1 if there is none."""
        points, result = self.clustering.dataset.points, self.clustering.result
        centers = points.inward(result.centers)

        def of_block(part: slice) -> Ints:
            own = self.labels[rows[part]]
            squares = pairwise_squared(points.rows(self.places[rows[part]].clip(0)), centers)
            squares[np.arange(len(own)), own] = np.inf
            return np.where((own >= 0) & (result.k > 1), squares.argmin(axis=1), -1)

        block = max(64, (1 << 18) // max(result.k, points.d))
        return np.concatenate([np.empty(0, np.intp), *over_blocks(of_block, len(rows), block)])

    @cached_property
    def are_outliers(self) -> Bools:
        """Beyond Tukey's fence on the distances, or with a wild value that was held back."""
        lower, upper = np.quantile(self.clustering.distances, (0.25, 0.75))
        are_outliers: Bools = self.distances > upper + 1.5 * (upper - lower)
        are_outliers[[each.row for each in self.clustering.dataset.placed.wild]] = True
        return are_outliers

    def listed(self, subset: Subset | int, order: Order) -> Ints:
        """The rows of a subset, or of one cluster, in order. Those with no value come last."""
        if subset is Subset.ALL:
            rows = np.arange(len(self.labels))
        elif subset is Subset.OUTLIERS:
            rows = np.flatnonzero(self.are_outliers)
        else:
            rows = np.flatnonzero(self.labels == (-1 if subset is Subset.LEFT_OUT else subset))
        if order.by is Figure.ROW:
            return rows[::-1] if order.is_descending else rows
        keys = self._keys(order.by, rows)
        positions = keys.arg_sort(descending=order.is_descending, nulls_last=True)
        ordered: Ints = rows.take(positions.to_numpy())
        return ordered

    def _keys(self, by: Figure | Column, rows: Ints) -> pl.Series:
        import polars as pl

        table = self.clustering.table
        if isinstance(by, Figure):
            if by is Figure.DISTANCE:
                return pl.Series(self.distances[rows], nan_to_null=True)
            clusters = self.labels[rows] if by is Figure.CLUSTER else self.second_nearest(rows)
            return pl.Series(clusters).replace(-1, None)
        if by.kind == "numbers":
            return pl.Series(
                self.clustering.dataset.values.numbers(by.name)[rows], nan_to_null=True
            )
        if by.kind == "dates or times":
            try:
                return pl.Series(table.moments(by.name)[rows], nan_to_null=True)
            except InputError:
                pass  # Dates that can be read in two ways are sorted as they are written.
        if by.kind == "vectors":
            raise InputError(f"{by.name} holds vectors, which have no order.")
        return self._lower_case(by).gather(rows)

    def matching(self, wanted: str) -> Ints:
        """The rows that have this text, best first: named just so, or with it in their name, or
        with that number, or with it in another column.
        """
        table, named_by = self.clustering.table, self.clustering.dataset.names.column
        wanted = " ".join(wanted.lower().split())
        found: list[Ints] = []
        if named_by:
            names = self._lower_case(named_by)
            found += [_where(names == wanted), _where(names.str.contains(wanted, literal=True))]
        number = wanted.removeprefix("row ").removeprefix("#")
        if number.isdecimal() and len(number) < 19:
            row = self.clustering.dataset.names.row_numbered(int(number))
            found.insert(1 if number == wanted else 0, np.array([] if row is None else [row], int))
        for column in table.columns:
            check_cancelled()
            if column.kind == "numbers" and not column.value_labels:
                found += _equal_numbers(column, wanted)
            elif column is not named_by and column.kind not in ("vectors", "empty"):
                found.append(_where(self._lower_case(column).str.contains(wanted, literal=True)))
        is_taken = np.zeros(table.rows, bool)
        rows: list[Ints] = [np.empty(0, np.intp)]
        for some in found:
            rows.append(some[~is_taken[some]])
            is_taken[some] = True
        return np.concatenate(rows)

    def _lower_case(self, column: Column) -> pl.Series:
        if column not in self._searchable:
            self._searchable[column] = self.clustering.table.text(column.name).str.to_lowercase()
        return self._searchable[column]


def _where(is_true: pl.Series) -> Ints:
    return is_true.arg_true().to_numpy().astype(np.intp)


def _equal_numbers(column: Column, wanted: str) -> list[Ints]:
    try:
        return [np.flatnonzero(column.numbers == float(wanted))]
    except ValueError:
        return []
