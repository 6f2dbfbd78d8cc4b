"""The Rows view: who is in a cluster, and where is this one?"""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.rows import Figure, Order, RowList, Subset
from kmeans_tui.core.arrays import Ints
from kmeans_tui.data.table import Column
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.plot.tables import plain
from kmeans_tui.text import count, number, printable, shortened
from kmeans_tui.ui.commands import Action, Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.rows.browser import Browser
from kmeans_tui.ui.views.rows.fields import (
    fields_of,
    title_of,
)
from kmeans_tui.ui.views.rows.table import RowTable
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Pane, Spot

ROWS_PER_WHEEL = 3


class RowsView(View):
    HINTS = (
        Hint("/", "find"),
        Hint("enter", "its cluster"),
        Hint("left right", "column"),
        Hint("s", "sort"),
        Hint("w", "outliers"),
        Hint("c", "next cluster"),
        Hint("z", "enlarge"),
        Hint("e", "export"),
    )
    GUIDE: ClassVar = {
        "Rows": "Every row of the table, with its cluster, its distance from that cluster's "
        "center, and the next cluster that it would join. A row that was left out says why.",
        "Outliers": "Rows unusually far from their center, and those with a wild value.",
        "The scatter": "The selected row is marked. Click a point to select its row.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._browser = Browser(state.jobs, state.changed)
        self._field = 0
        """The selected column, as a place in `fields_of`."""
        self._table, self._picture = Pane("rows"), Pane("rows-picture", classes="boxed aside")

    def compose(self) -> ComposeResult:
        yield from (self._table, self._picture)

    def commands_everywhere(self) -> Groups:
        return {"Views and data": [Command("/", "Find a row", self._ask, takes_text=True)]}

    def commands(self) -> Groups:
        browser = self._browser
        actions: list[tuple[str, str, Action]] = [
            ("down j", "The row below", partial(self._move, 1)),
            ("up k", "The row above", partial(self._move, -1)),
            ("pagedown space", "A page down", lambda: self._move(self._height)),
            ("pageup", "A page up", lambda: self._move(-self._height)),
            ("home g", "The first row", partial(browser.go_to, 0)),
            ("end G", "The last row", partial(browser.go_to, 1 << 60)),
            ("right l", "The column to the right", partial(self._move_field, 1)),
            ("left h", "The column to the left", partial(self._move_field, -1)),
            ("s", "Sort by the column, then the other way", lambda: self._sort_by(self._field)),
            ("enter", "Only this row's cluster, or all again", self._toggle_own_cluster),
            ("c", "Only the next cluster", self._next_cluster),
            ("w", "Only outliers, then only rows left out", self._next_subset),
            ("n", "The next match", partial(browser.next_match, 1)),
            ("N", "The match before", partial(browser.next_match, -1)),
        ]
        return {self.title: [Command(*each, lambda: browser.is_ready) for each in actions]}

    def list_cluster(self, cluster: int) -> None:
        """The most typical rows first."""
        self._browser.relist(cluster, Order(Figure.DISTANCE), keeps_row=False)

    async def _ask(self) -> None:
        from kmeans_tui.ui.dialogs.dialog import Prompt

        self.state.need_data()

        def find(query: str) -> None:
            self.shell.front.take_selected()
            self.shell.show(self)
            self._browser.find(query)
            self.state.changed()

        await self.app.push_screen(
            Prompt("Find a row by its name, its number or any text", "", find)
        )

    @property
    def _height(self) -> int:
        return max(1, self._table.size.height - 1)

    def _move(self, by: int) -> None:
        self._browser.go_to(self._browser.position + by)

    def _move_field(self, by: int) -> None:
        if rows := self._browser.rows:
            self._field = min(max(self._field + by, 0), len(fields_of(rows)) - 1)

    def _sort_by(self, place: int) -> None:
        browser = self._browser
        if not browser.rows:
            return
        field = fields_of(browser.rows)[place]
        if isinstance(field, Column) and field.kind == "vectors":
            raise InputError(f"{field.name} holds vectors, which have no order.")
        self._field = place
        is_again = browser.order.by is field and not browser.order.is_descending
        browser.relist(browser.subset, Order(field, is_again), keeps_row=False)

    def _toggle_own_cluster(self) -> None:
        browser = self._browser
        if browser.rows and (row := browser.selected) is not None:
            own = int(browser.rows.labels[row])
            subset = own if own >= 0 else Subset.LEFT_OUT
            browser.go_to(browser.position)
            browser.relist(Subset.ALL if browser.subset == subset else subset, browser.order, True)

    def _next_cluster(self) -> None:
        subset = self._browser.subset
        following = 0 if isinstance(subset, Subset) else subset + 1
        is_last = following == self.state.session.k
        self._browser.relist(Subset.ALL if is_last else following, self._browser.order, False)

    def _next_subset(self) -> None:
        browser = self._browser
        if browser.subset is Subset.OUTLIERS:
            browser.relist(Subset.LEFT_OUT, Order(), keeps_row=False)
        elif browser.subset is Subset.LEFT_OUT:
            browser.relist(Subset.ALL, Order(), keeps_row=True)
        else:
            browser.relist(Subset.OUTLIERS, Order(Figure.DISTANCE, True), keeps_row=False)

    def back(self) -> bool:
        browser = self._browser
        was_limited = bool(browser.query) or browser.subset is not Subset.ALL
        browser.find("")
        browser.relist(Subset.ALL, browser.order, keeps_row=True)
        return was_limited

    def clicked(self, spot: Spot) -> None:
        backdrop, opened = self.state.camera.backdrop(self._picture.room), self.state.opened
        if spot.pane is self._picture and backdrop and opened:
            used = backdrop.row_near(spot.column - backdrop.margin, spot.row)
            if used is not None:
                self._browser.select_row(int(opened.dataset.row_numbers[used]))

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        self._move(-ROWS_PER_WHEEL if is_up else ROWS_PER_WHEEL)

    def data_changed(self, is_new_table: bool) -> None:
        self._browser.forget(is_new_table)
        self._field = 0

    def run_changed(self) -> None:
        self._browser.forget(is_new_table=False)

    def reconcile(self, look: Look) -> None:
        if clustering := self.state.clustering():
            self._browser.reconcile(clustering, self._height)
        self.state.camera.frame(self._picture.room, look.marker, zoomed=False, true_shape=False)

    def draw(self, look: Look) -> None:
        browser, clustering = self._browser, self.state.clustering()
        rows, listing = browser.rows, browser.listing
        if not (clustering and rows) or listing is None or clustering.colours is None:
            self._table.say("working…" if self.state.opened else "", "Rows")
            self._picture.show([])
            return
        title = self._title(clustering, len(listing))
        if not len(listing):
            self._table.say("There are none. w goes on, and esc lists all rows.", title)
        elif browser.page:
            table = RowTable(
                self._table, browser, rows, browser.page, self._field, clustering.colours, look
            )
            table.draw(title, self._sort_by)
        self._draw_picture(rows, clustering.colours, look)

    def _title(self, clustering: Clustering, listed: int) -> str:
        subset = self._browser.subset
        if isinstance(subset, Subset):
            what = subset.value.capitalize()
        else:
            what = f"Cluster {subset} {printable(shortened(clustering.name_of(subset)))}".strip()
        return f"{what}{' of the sample' if clustering.dataset.sample else ''}: {listed:,}"

    def _draw_picture(self, rows: RowList, colours: Ints, look: Look) -> None:
        backdrop, run = self.state.camera.backdrop(self._picture.room), self.state.run
        if not (backdrop and run):
            self._picture.say("drawing…")
            return
        subset, row = self._browser.subset, self._browser.selected
        is_drawn = row is not None and rows.places[row] >= 0
        scene = Scene(
            run.steps[-1:],
            colours,
            None if isinstance(subset, Subset) else subset,
            selected=int(rows.places[row]) if is_drawn else None,
        )
        show_scatter(self._picture, backdrop, scene, f"K={len(colours)}", look)

    def status(self, width: int, look: Look) -> list[Text]:
        browser, clustering = self._browser, self.state.clustering()
        rows, row, page = browser.rows, browser.selected, browser.page
        if (
            not (clustering and rows and page)
            or row is None
            or browser.position not in page.positions
        ):
            return [Text(), self._about_find(look)]
        cells = page.cells[browser.position - page.positions.start]
        columns, named_by = clustering.table.columns, clustering.dataset.names.column
        name = cells[columns.index(named_by)] if named_by else ""
        if named_by and named_by.kind == "numbers":
            name = f"{named_by.name} {name}"
        said = plain(
            shortened(" ".join(name.split()), width // 3)
            if name
            else f"Row {clustering.dataset.names.number_of(row)}",
            "bold",
        )
        cluster = int(rows.labels[row])
        if cluster < 0 or clustering.colours is None:
            said.append(f" was left out: {rows.reason(row).words}.")
        else:
            said.append(" is in ").append_text(swatch(cluster, clustering.colours, look))
            called = f" {clustering.name_of(cluster)}" if clustering.name_of(cluster) else ""
            others = count(int(clustering.sizes[cluster]) - 1, "other")
            said.append_text(plain(f"{called} with {clustering.size_mark}{others}"))
            wild = [each for each in clustering.dataset.placed.wild if each.row == row]
            if wild:
                said.append_text(
                    plain(f"; its {wild[0].column} of {number(wild[0].value, 7)} is wild")
                )
            said.append(".")
        field = fields_of(rows)[self._field]
        if browser.query or not isinstance(field, Column):
            return [said, self._about_find(look)]
        whole = " ".join(cells[columns.index(field)][:500].split())
        return [said, plain(f"{title_of(field, rows)}: {whole}", look.muted)]

    def _about_find(self, look: Look) -> Text:
        browser = self._browser
        if (matches := browser.matches) is None:
            return Text("Finding…" if browser.query else "", look.muted)
        if not len(matches):
            return plain(f"No row has “{browser.query}”.", look.notable)
        more = "; n goes to the next" if len(matches) > 1 else ""
        place = f"{browser.match % len(matches) + 1:,} of {len(matches):,}"
        return plain(f"Match {place} for “{browser.query}”{more}.", look.muted)
