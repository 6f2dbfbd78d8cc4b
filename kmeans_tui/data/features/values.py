"""The values of a table's columns, with whatever stands for "missing" taken out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.data.table import Table


@dataclass(frozen=True, eq=False)
class Levels:
    """A column taken as categories."""

    names: tuple[str, ...]
    """Commonest first."""
    codes: Ints
    """Each row's place in `names`, or -1 where it is missing."""


@dataclass(frozen=True, eq=False)
class Values:
    table: Table
    missing_codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """By column, the numbers that mean missing."""
    missing_words: tuple[str, ...] = ()
    _levels: dict[str, Levels] = field(default_factory=dict)

    def numbers(self, name: str) -> Floats:
        """NaN where a cell is missing or is not a number."""
        numbers = self.table.column(name).numbers
        if numbers is None:
            return np.full(self.table.rows, np.nan)
        if codes := self.missing_codes.get(name):
            return np.where(np.isin(numbers, np.array(codes, numbers.dtype)), np.nan, numbers)
        return numbers

    def levels(self, name: str) -> Levels:
        if name not in self._levels:
            column = self.table.column(name)
            are_numbers = column.kind == "numbers"
            find = self._levels_of_numbers if are_numbers else self._levels_of_text
            self._levels[name] = find(column.name)
        return self._levels[name]

    def labelled(self, name: str, levels: tuple[str, ...]) -> tuple[str, ...]:
        """Levels as they are shown. They are matched by their codes, which exports keep."""
        labels = self.table.column(name).value_labels or {}
        by_code = {
            f"{code:.15g}": label for code, label in labels.items() if not isinstance(code, str)
        }
        return tuple(by_code.get(level, level) for level in levels)

    def _levels_of_numbers(self, name: str) -> Levels:
        """By value, so that 1 and 1.0 are one level."""
        numbers = self.numbers(name)
        is_present = ~np.isnan(numbers)
        distinct, which, counts = np.unique(
            numbers[is_present], return_inverse=True, return_counts=True
        )
        order = (-counts).argsort(kind="stable")
        codes = np.full(len(numbers), -1, np.int32)
        codes[is_present] = order.argsort()[which]
        return Levels(tuple(f"{value + 0.0:.15g}" for value in distinct[order].tolist()), codes)

    def _levels_of_text(self, name: str) -> Levels:
        """Letter case makes no difference. A level is called by its commonest spelling."""
        import polars as pl

        cells = self.table.text(name).alias("text")
        unwanted = [word.lower() for word in self.missing_words]
        spellings = (
            cells.drop_nulls()
            .value_counts()
            .sort("count", "text", descending=[True, False])
            .with_columns(key=pl.col("text").str.to_lowercase())
            .filter(~pl.col("key").is_in(unwanted))
        )
        levels = (
            spellings.group_by("key", maintain_order=True)
            .agg(pl.col("text").first(), pl.col("count").sum())
            .sort("count", descending=True, maintain_order=True)
        )
        codes = cells.str.to_lowercase().replace_strict(
            levels["key"], pl.int_range(levels.height, eager=True), default=-1
        )
        numbered = codes.fill_null(-1).cast(pl.Int32).to_numpy(writable=True)
        numbered[list(self.table.totals)] = -1
        return Levels(tuple(levels["text"]), numbered)
