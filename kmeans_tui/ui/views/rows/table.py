"""Drawing the table of the Rows view: which columns are in view, and what can be clicked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from rich.style import Style

from kmeans_tui.analysis.rows import RowList
from kmeans_tui.core.arrays import Ints
from kmeans_tui.plot.grid import GridText
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import chars_in
from kmeans_tui.ui.views.rows.browser import Browser, Page
from kmeans_tui.ui.views.rows.fields import (
    WIDEST_CELL,
    Field,
    fields_of,
    grid_of,
    holds_words,
    steady_width,
)
from kmeans_tui.ui.widgets.pane import Link, Pane

# The name and the cluster stay in view.
PINNED = 2
NARROWEST_CELL = 5
FIGURES_WIDTH = 27


@dataclass(frozen=True)
class RowTable:
    pane: Pane
    browser: Browser
    rows: RowList
    page: Page
    selected_field: int
    colours: Ints
    look: Look

    @cached_property
    def _fields(self) -> list[Field]:
        return fields_of(self.rows)

    @property
    def _positions(self) -> range:
        top = self.browser.top
        return range(top, min(top + max(1, self.pane.size.height - 1), len(self.page.listing)))

    def draw(self, title: str, sort_by: Callable[[int], None]) -> None:
        browser, look, candidates = self.browser, self.look, self._places_nearby()
        text = self._as_text(candidates)
        places = self._places_in_view(dict(zip(candidates, text.widths, strict=True)))
        text = text.only([candidates.index(place) for place in places])
        heading, *lines = text.lines()
        spans = dict(zip(places, text.spans(), strict=True))
        span = spans[self.selected_field]
        ends = chars_in(heading, span.start), chars_in(heading, span.stop)
        heading.stylize(look.accent + Style(underline=True), *ends)
        for position, line in zip(self._positions, lines, strict=True):
            if position == browser.position:
                line.truncate(self.pane.size.width, overflow="ellipsis", pad=True)
                line.style = look.spotlight + Style(bold=True)
        links = [Link(0, partial(sort_by, place), span) for place, span in spans.items()]
        links += [
            Link(row, partial(browser.go_to, at)) for row, at in enumerate(self._positions, 1)
        ]
        remark = f"{browser.position + 1:,} of {len(self.page.listing):,}"
        if len(places) < len(self._fields):
            remark += f" · column {self.selected_field + 1} of {len(self._fields):,} ←→"
        self.pane.show([heading, *lines], title, remark, links)

    def _as_text(self, places: list[int]) -> GridText:
        rows, width = self.rows, self.pane.size.width
        # Texts that stand for embeddings are what there is to read, so they get most of the room.
        is_wordy = rows.clustering.dataset.space.is_embedding
        widest_name = max(12, width - FIGURES_WIDTH if is_wordy else min(WIDEST_CELL, width // 3))
        fields = [self._fields[place] for place in places]
        grid = grid_of(rows, self.page, self._positions, fields, self.browser.order)
        text = GridText(grid, self.colours, self.look, gap=1)
        for at, field in enumerate(fields):
            most = WIDEST_CELL if at else widest_name
            steady = steady_width(rows, self.page, field, most)
            text.widths[at] = max(min(text.widths[at], most), steady)
        return text

    def _places_nearby(self) -> list[int]:
        """All the columns that could be in view."""
        selected = max(self.selected_field, PINNED)
        most = max(1, self.pane.size.width // NARROWEST_CELL)
        nearby = range(max(PINNED, selected - most), min(len(self._fields), selected + most))
        return [*range(PINNED), *nearby]

    def _places_in_view(self, widths: dict[int, int]) -> list[int]:
        """The pinned columns, and then a run that ends no earlier than the selected one."""
        width, selected = self.pane.size.width, max(self.selected_field, PINNED)
        needs = {place: each + 1 for place, each in widths.items() if place >= PINNED}
        room = width - sum(widths[place] for place in range(PINNED)) - PINNED + 1 - needs[selected]
        first = last = selected
        while needs.get(first - 1, width) <= room:
            first -= 1
            room -= needs[first]
        while needs.get(last + 1, width) <= room:
            last += 1
            room -= needs[last]
        # Words can be cut off at the edge and still be of use. A number cannot.
        if last + 1 in needs and room > NARROWEST_CELL and holds_words(self._fields[last + 1]):
            last += 1
        return [*range(PINNED), *range(first, last + 1)]
