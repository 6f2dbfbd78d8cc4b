"""A finished clustering, with all that led to it."""

from dataclasses import dataclass

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.results import Result
from kmeans_tui.data.dataset import Dataset
from kmeans_tui.data.table import Table
from kmeans_tui.settings import Reading, Settings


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
