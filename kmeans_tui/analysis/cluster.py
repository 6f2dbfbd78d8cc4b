"""Clustering a dataset, and the finished clustering with all that led to it."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run, require_distinct_rows
from kmeans_tui.core.start import FromRows, Method, Start
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.settings.start import FromCenters, Init
from kmeans_tui.text import listing


@dataclass(frozen=True, eq=False)
class Clustering:
    data: str
    """The path, "-" or bundled name that the table came from."""
    reading: Reading
    table: Table
    dataset: Dataset
    settings: Settings
    result: Result
    names: tuple[str, ...] = ()
    """One for each cluster, blank where it has none; or none at all."""
    colours: Ints | None = None
    """Each cluster's place in the palette, if the user has seen them on screen."""


def start_run(dataset: Dataset, settings: Settings) -> Run:
    """Iterate over it for the steps, or ask for its result."""
    assert settings.k is not None
    start = _in_scaled_terms(dataset, settings.start)
    return Run(dataset.points, settings.k, start, settings.seed, settings.max_iter)


def check_run(dataset: Dataset, settings: Settings) -> None:
    """Raise at once the InputError that `start_run` would."""
    assert settings.k is not None
    require_distinct_rows(dataset.points, settings.k)
    if not isinstance(settings.start, Method):
        start_run(dataset, settings)


def _in_scaled_terms(dataset: Dataset, init: Init) -> Start:
    """A start in the terms of the file, put in those of the used and scaled rows."""
    if isinstance(init, FromCenters):
        if any(len(center) != len(dataset.features) for center in init.centers):
            raise InputError(f"Each center needs a value for each of {listing(dataset.features)}.")
        return dataset.space.forward(np.array(init.centers))
    if isinstance(init, FromRows):
        last = len(dataset.used) - 1
        for row in init.numbers:
            if row > last:
                raise InputError(f"There is no row {row}: they run from 0 to {last}.")
            if not dataset.used[row]:
                raise InputError(f"Row {row} has a missing value, so it cannot be a start.")
        return FromRows(tuple(dataset.row_numbers.searchsorted(init.numbers).tolist()))
    return init
