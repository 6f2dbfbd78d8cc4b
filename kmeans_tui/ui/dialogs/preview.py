"""A glance at a dataset before it is opened."""

import os
from dataclasses import dataclass

from rich.text import Text

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.core.results import Step
from kmeans_tui.data.catalogue import CATALOGUE, generated_table
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.plot.backdrop import SMALLEST, Backdrop, make_backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import count, explain, listing, printable

MOST_BYTES = 3_000_000
MOST_GENERATED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Preview:
    words: str
    backdrop: Backdrop | None = None
    result: Step | None = None
    """For bundled data, which has a K of its own."""

    def picture(self, look: Look) -> list[Text]:
        if self.backdrop is None:
            return []
        return draw_scatter(self.backdrop, Scene([self.result] if self.result else ()), look)


def preview_of(data: str, size: tuple[int, int], marker: str) -> Preview:
    """Of a bundled name or a path. Whatever is wrong with a file becomes the preview's words."""
    path = os.path.expanduser(data)
    try:
        if os.path.isfile(path) and (length := os.path.getsize(path)) > MOST_BYTES:
            return Preview(f"{length / 1e6:,.0f} MB, too large for a preview. Enter opens it.")
        if os.path.isfile(path) or data in CATALOGUE:
            return _plotted(data, size, marker)
    except EXPECTED_ERRORS as error:
        return Preview(explain(error))
    # Nothing else is read: a pipe would be used up.
    return Preview("A folder. Enter goes into it." if os.path.isdir(path) else "")


def _plotted(data: str, size: tuple[int, int], marker: str) -> Preview:
    entry = None if os.path.isfile(data) else CATALOGUE.get(data)
    if entry and entry.generate:
        table = generated_table(data, MOST_GENERATED_ROWS)
    else:
        table = load_table(data, Reading())
    settings = Settings(k=entry.k, scale=entry.scale) if entry else Settings()
    dataset = prepare(table, settings)
    features = count(len(dataset.features), "feature")
    if entry:
        words = f"{entry.lesson}\n{count(entry.rows, 'row')}, {features}, K={entry.k}"
    else:
        words = f"{dataset.rows_summary}, {features}: {printable(listing(dataset.features))}"
    if size[0] < SMALLEST[0] or size[1] < SMALLEST[1]:
        return Preview(words)
    plane = make_plane(dataset, opening_direction(dataset))
    result = list(start_run(dataset, settings))[-1] if entry else None
    return Preview(words, make_backdrop(plane, plane.whole, size, marker), result)
