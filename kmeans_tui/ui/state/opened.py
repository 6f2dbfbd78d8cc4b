"""The data that is open."""

from dataclasses import dataclass

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.checks import MAX_K
from kmeans_tui.core.results import Result
from kmeans_tui.data.catalogue import Opening
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.table import Table
from kmeans_tui.plot.plane import Direction, opening_direction
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import count


@dataclass(frozen=True, eq=False)
class Request:
    """One time that the user asked for some data. It stays the same as the features change."""

    data: str
    reading: Reading
    lesson: Opening
    """How the data is meant to be first seen."""


@dataclass(frozen=True, eq=False)
class Opened:
    """A table, and the features that are being clustered."""

    request: Request
    dataset: Dataset
    most_k: int
    direction: Direction
    """The best way to look at it first."""
    is_preview: bool
    """True if it holds only the first rows of the file."""

    @classmethod
    def of(cls, request: Request, dataset: Dataset, is_preview: bool = False) -> Opened:
        """This takes a pass over the rows, so call it off the event loop."""
        most_k = dataset.points.distinct_rows(MAX_K)
        return cls(request, dataset, most_k, opening_direction(dataset), is_preview)

    @property
    def data(self) -> str:
        return self.request.data

    @property
    def reading(self) -> Reading:
        return self.request.reading

    @property
    def table(self) -> Table:
        return self.dataset.values.table

    @property
    def rows_in_brief(self) -> str:
        dataset = self.dataset
        if self.is_preview:
            return f"first {count(len(dataset.used), 'row')}"
        if dataset.sample:
            return f"{len(dataset.scaled):,} sampled"
        return count(len(dataset.scaled), "row")

    def clustering(self, settings: Settings, result: Result) -> Clustering:
        return Clustering(self.data, self.reading, self.table, self.dataset, settings, result)
