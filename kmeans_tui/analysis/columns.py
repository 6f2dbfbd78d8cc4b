"""A column at a glance, for choosing features."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.analysis.describe.distribution import distribution_of
from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.features.statistics import is_whole, present
from kmeans_tui.data.table import Column
from kmeans_tui.text import count, number, short_number


@dataclass(frozen=True, eq=False)
class Glance:
    heights: Floats
    """A histogram on a plain axis, or the commonest levels, from 0 to 1."""
    words: str


def glance_at(dataset: Dataset, column: Column, bins: int) -> Glance:
    if column.vectors is not None:
        return Glance(np.empty(0), f"{column.vectors.shape[1]:,} numbers each")
    is_prose = column in dataset.names.distinct_text or column is dataset.names.column
    if column.kind == "numbers":
        return _of_numbers(column.name, dataset.values.numbers(column.name), bins)
    if is_prose or column.kind in ("dates or times", "empty"):
        return Glance(np.empty(0), f"such as {column.example}" if column.example else "")
    levels = dataset.values.levels(column.name)
    counts = np.bincount(levels.codes[levels.codes >= 0], minlength=1)[:bins]
    words = f"{count(len(levels.names), 'level')}: {', '.join(levels.names[:4])}"
    return Glance(counts / counts.max(initial=1), words)


def _of_numbers(name: str, numbers: Floats, bins: int) -> Glance:
    values = present(numbers)
    if not len(values):
        return Glance(np.empty(0), "all missing")
    low, high = float(values.min()), float(values.max())
    words = f"{short_number(low)} to {short_number(high)}"
    if is_whole(values) and low >= 1800 and high <= 2100:
        words = f"{low:.0f} to {high:.0f}"
    if len(values) < len(numbers):
        words += f", {number(len(numbers) - len(values))} missing"
    in_one = np.zeros(len(values), np.intp)
    shape = distribution_of(name, values, in_one, None, 1, may_be_by_ratio=False)
    return Glance(shape.histograms(bins)[0], words)
