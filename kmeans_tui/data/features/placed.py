"""Putting a table's rows in a fitted space. Fitting and predicting both do it here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.data.features.gaps import Gaps
from kmeans_tui.data.features.rows import Rows, gaps_in, select_rows, without_gaps
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.transforms.globe import kilometres_between
from kmeans_tui.data.features.values import Values
from kmeans_tui.data.table import Table


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that was learned from one table about preparing others like it."""

    space: Space
    missing: str
    fill: Sequence[Floats] | None = None
    """For each transform, what stands in for a gap under `--missing median`."""
    missing_codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    missing_words: tuple[str, ...] = ()

    def reading_as(self, values: Values) -> Recipe:
        codes = {
            n: values.missing_codes[n] for n in self.space.features if n in values.missing_codes
        }
        return replace(self, missing_codes=codes, missing_words=values.missing_words)

    def apply(self, table: Table, where: str | None = None, weight: str | None = None) -> Placed:
        values = Values(table, self.missing_codes, self.missing_words)
        transforms = self.space.transforms
        inputs = [transform.read(values) for transform in transforms]
        rows = select_rows(values, where, weight)
        rows, has_gap = without_gaps(rows, transforms, inputs, self.missing)
        return place(self, values, filled_in(inputs, self.fill), rows, has_gap)


@dataclass(frozen=True)
class Wild:
    row: int
    column: str
    value: float


@dataclass(frozen=True, eq=False)
class Placed:
    space: Space
    values: Values
    rows: Rows
    inputs: Sequence[Floats]
    """Each transform's values, for every row of the table."""
    scaled: Floats
    """(rows used, dimensions), with wild values held back."""
    gaps: Gaps
    rows_with_gaps: int
    """Among those used, however their gaps are dealt with."""

    @cached_property
    def weights(self) -> Floats | None:
        """For each used row."""
        return None if self.rows.weights is None else self.rows.weights[self.rows.used]

    def relabelled(self, centers: Floats, labels: Ints) -> Ints:
        """With each row that has gaps in the cluster that its own features point to."""
        if not len(self.gaps.rows):
            return labels
        labels = labels.copy()
        labels[self.gaps.rows] = self.gaps.nearest(self.scaled, centers)
        return labels

    def distances(self, straight: Floats, centers: Floats, labels: Ints) -> Floats:
        """The `straight` distances to the centers, put right for gaps and for the globe."""
        if self.space.globe:
            return kilometres_between(self.scaled, centers[labels])
        distances = straight.copy()
        distances[self.gaps.rows] = self.gaps.distances(
            self.scaled, centers[labels[self.gaps.rows]]
        )
        return distances

    def true_offsets(self, rows: Ints, centers: Floats) -> Floats:
        """From a center to each of some used rows, with nothing held back, and 0 in a gap."""
        scaled = self.space.matrix(self.inputs, self.rows.numbers[rows], is_capped=False)
        return np.nan_to_num(scaled - centers)

    @property
    def unreadable(self) -> dict[str, int]:
        """For each feature of numbers that has any, the cells that were taken as missing."""
        quantities = (each for each in self.space.transforms if each.is_quantity)
        columns = (self.values.table.column(name) for each in quantities for name in each.columns)
        return {column.name: column.unreadable for column in columns if column.unreadable}

    @cached_property
    def wild(self) -> list[Wild]:
        """The values that were held back, the furthest out first."""
        found = []
        for transform, values in zip(self.space.transforms, self.inputs, strict=True):
            ends = transform.forward(np.array([np.fmin.reduce(values), np.fmax.reduce(values)]))
            if np.array_equal(transform.capped(ends), ends, equal_nan=True):
                continue
            scaled = transform.forward(values)
            excess = np.abs(scaled - transform.capped(scaled))[:, 0]
            for row in np.flatnonzero((excess > 0) & self.rows.used).tolist():
                found.append((-excess[row], Wild(row, transform.column, float(values[row, 0]))))
        return [wild for _, wild in sorted(found, key=lambda pair: pair[0])]


def filled_in(inputs: Sequence[Floats], fill: Sequence[Floats] | None) -> list[Floats]:
    if fill is None:
        return list(inputs)
    pairs = zip(inputs, fill, strict=True)
    return [np.where(gaps_in(values)[:, None], stand_in, values) for values, stand_in in pairs]


def place(
    recipe: Recipe, values: Values, inputs: Sequence[Floats], rows: Rows, has_gap: Bools
) -> Placed:
    scaled = recipe.space.matrix(inputs, rows.numbers)
    has_gap = has_gap[rows.used]
    gaps = Gaps.of(scaled, has_gap & (recipe.missing == "nearest"))
    return Placed(recipe.space, values, rows, inputs, scaled, gaps, int(has_gap.sum()))
