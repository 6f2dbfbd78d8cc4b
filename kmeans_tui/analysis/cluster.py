"""Clustering a dataset, and the finished clustering with all that led to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.results import Result, Step
from kmeans_tui.core.run import Run, require_distinct_rows
from kmeans_tui.core.start import FromRows, Method, Start
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.features.rows import Reason
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.settings.start import FromCenters, FromModel, Init
from kmeans_tui.text import listing


@dataclass(frozen=True, eq=False)
class Whole:
    """The true totals of a file of which only a sample is held."""

    sizes: Ints
    shares: Floats
    wcss: float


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
    whole: Whole | None = None

    @cached_property
    def distances(self) -> Floats:
        """From each used row to its center."""
        return self.dataset.distances(self.result)

    @property
    def sizes(self) -> Ints:
        """How many rows of the file each cluster has. `size_mark` says if they are estimates."""
        dataset, result = self.dataset, self.result
        if self.whole or dataset.sample is None:
            return (self.whole or result).sizes
        rows = np.bincount(result.labels, dataset.sample.importance[dataset.used], result.k)
        return np.asarray(rows.round(), int)

    @property
    def shares(self) -> Floats:
        return (self.whole or self.result).shares

    @property
    def wcss(self) -> float:
        return (self.whole or self.result).wcss

    @property
    def distance_sum(self) -> float:
        weights = self.dataset.weights
        return float(self.distances.sum() if weights is None else weights @ self.distances)

    @property
    def size_mark(self) -> str:
        return "≈" if self.dataset.sample and not self.whole else ""

    def name_of(self, cluster: int) -> str:
        return self.names[cluster] if self.names else ""


class TableRun:
    """A run on a dataset. Iterate over it for the steps, or ask for its result.

    Rows with gaps take part with borrowed values. At the end each goes to the cluster that its
    own values point to, exactly as `predict` would place it.
    """

    def __init__(self, dataset: Dataset, run: Run) -> None:
        self._dataset = dataset
        self._run = run

    def __iter__(self) -> Iterator[Step]:
        for step in self._run:
            if step.last and len(self._dataset.placed.gaps.rows):
                result = self.result()
                step = replace(step, sizes=result.sizes, shares=result.shares)
            yield step

    def result(self) -> Result:
        result, dataset = self._run.result(), self._dataset
        return (
            relabelled(dataset, result, result.labels) if len(dataset.placed.gaps.rows) else result
        )


def relabelled(dataset: Dataset, result: Result, nearest: Ints) -> Result:
    """With these labels, but for rows with gaps, which go where their own values point."""
    labels = dataset.placed.relabelled(result.centers, nearest)
    mass = np.bincount(labels, dataset.weights, result.k)
    sizes = np.bincount(labels, minlength=result.k)
    return replace(result, labels=labels, sizes=sizes, shares=mass / mass.sum())


def start_run(dataset: Dataset, settings: Settings) -> TableRun:
    assert settings.k is not None
    start = _in_scaled_terms(dataset, settings.start)
    run = Run(dataset.points, settings.k, start, settings.seed, settings.max_iter)
    return TableRun(dataset, run)


def check_run(dataset: Dataset, settings: Settings) -> None:
    """Raise at once the InputError that `start_run` would."""
    assert settings.k is not None
    require_distinct_rows(dataset.points, settings.k)
    if not isinstance(settings.start, Method):
        start_run(dataset, settings)


def inherited_names(settings: Settings) -> tuple[str, ...]:
    """The names that the clusters of a run have before the user gives any."""
    return settings.init.names if isinstance(settings.init, FromModel) else ()


def _in_scaled_terms(dataset: Dataset, init: Init) -> Start:
    """A start in the terms of the file, put in those of the used and scaled rows."""
    features = listing(dataset.features)
    if isinstance(init, FromModel):
        theirs = list(init.centers[0])
        if sorted(map(str.casefold, theirs)) != sorted(map(str.casefold, dataset.features)):
            raise InputError(f"The model's features are {listing(theirs)}, not {features}.")
        return np.array([dataset.space.scaled_center(center) for center in init.centers])
    if isinstance(init, FromCenters):
        if not all(each.is_quantity for each in dataset.space.transforms):
            raise InputError("Centers can be given only for features that are numbers: give rows.")
        if any(len(center) != len(dataset.features) for center in init.centers):
            raise InputError(f"Each center needs a value for each of {features}.")
        return dataset.space.forward(np.array(init.centers))
    if isinstance(init, FromRows):
        return FromRows(tuple(_among_used(dataset, number) for number in init.numbers))
    return init


def _among_used(dataset: Dataset, number: int) -> int:
    row = dataset.names.row_numbered(number)
    if row is None:
        raise InputError(f"There is no row {number}: they run from 0 to {dataset.rows - 1}.")
    if reason := Reason(dataset.placed.rows.reasons[row]):
        raise InputError(f"Row {number} is left out ({reason.words}), so it cannot be a start.")
    return int(dataset.row_numbers.searchsorted(row))
