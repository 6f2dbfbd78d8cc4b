"""A table made ready for clustering: its features chosen, gaps dealt with and values scaled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.data.features.choice import choose_features
from kmeans_tui.data.features.scaling import Scaler, fit_scaler
from kmeans_tui.data.table import Column, Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import SCALES, Settings
from kmeans_tui.text import count, listing


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    features: tuple[str, ...]
    scaled: Floats
    """(rows used, features)."""
    used: Bools
    """For each row of the table."""
    space: Scaler
    fill: Floats | None
    """What stands in for a missing value in each feature, if rows are not dropped."""
    skipped: dict[str, str]
    notes: tuple[str, ...]

    @property
    def scale(self) -> str:
        return self.space.kind

    @cached_property
    def points(self) -> Points:
        return Points(self.scaled)

    @cached_property
    def row_numbers(self) -> Ints:
        """Where each used row stands in the table."""
        return np.flatnonzero(self.used)

    @property
    def rows_summary(self) -> str:
        rows = count(len(self.used), "row")
        return rows if len(self.scaled) == len(self.used) else f"{len(self.scaled):,} of {rows}"

    @property
    def summary(self) -> str:
        features = f"{count(len(self.features), 'feature')}, {SCALES[self.scale]}"
        return f"{self.title} · {self.rows_summary} · {features}"

    @property
    def skipped_notes(self) -> list[str]:
        """A sentence for each reason that columns were left out."""
        by_reason: dict[str, list[str]] = {}
        for name, why in self.skipped.items():
            by_reason.setdefault(why, []).append(name)
        return [f"Not used ({why}): {listing(names, 12)}." for why, names in by_reason.items()]

    def distances(self, result: Result) -> Floats:
        """From each used row to its center, in the scaled space."""
        return self.points.distances(result.centers, result.labels)


def prepare(table: Table, settings: Settings) -> Dataset:
    choice = choose_features(table, settings.features, settings.exclude)
    fill = None
    if settings.missing == "median":
        fill = np.array([np.nanmedian(numbers_of(column, table)) for column in choice.features])
    columns, used, notes = complete_rows(table, choice.features, fill)
    if not used.any():
        raise InputError(
            f"Every row of {table.title} lacks a value: try --missing median, or fewer features."
        )
    scaler = fit_scaler(settings.scale or table.default_scale, columns, used)
    names = tuple(column.name for column in choice.features)
    scaled = scaler.matrix(columns, used)
    return Dataset(table.title, names, scaled, used, scaler, fill, choice.skipped, notes)


def numbers_of(column: Column, table: Table) -> Floats:
    return np.full(table.rows, np.nan) if column.numbers is None else column.numbers


def complete_rows(
    table: Table, features: Sequence[Column], fill: Floats | None
) -> tuple[list[Floats], Bools, tuple[str, ...]]:
    """The features' numbers, which rows can be used, and notes on the table and its gaps."""
    columns, gaps, notes = [], [], list(table.notes)
    lacking = np.zeros(table.rows, bool)
    for i, column in enumerate(features):
        numbers = numbers_of(column, table)
        missing = np.isnan(numbers)
        if missing.any():
            lacking |= missing
            gaps.append(f"{column.name} ({missing.sum():,})")
            numbers = numbers if fill is None else np.where(missing, fill[i], numbers)
        if column.unreadable:
            cells = count(column.unreadable, "unreadable cell")
            notes.append(f"{column.name} has {cells}, taken as missing: {column.example}")
        columns.append(numbers)
    if gaps:
        rows = count(int(lacking.sum()), "row")
        fate = f"Left out {rows} with" if fill is None else f"Filled in the median in {rows} with"
        notes.append(f"{fate} missing values in {listing(gaps)}.")
    return columns, ~lacking if fill is None else np.ones(table.rows, bool), tuple(notes)
