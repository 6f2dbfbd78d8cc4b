"""The clusters of the last step: their sizes, means and example rows."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.profile import Profile
from kmeans_tui.core.arrays import Ints
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.summaries import (
    cluster_rows,
    cluster_sides,
    decimal,
    example_rows,
    feature_rows,
    silhouette_line,
    swatch,
)
from kmeans_tui.plot.tables import Cell, aligned, fitting_columns, leading_columns, plain, window
from kmeans_tui.text import printable
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.clusters.study import Study
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Link, Pane, Spot

TALL = 28
WIDE = 120
FEWEST_CATEGORIES = 7


class ClustersView(View):
    TITLE = "Clusters"
    HINTS = (
        Hint("up down", "cluster"),
        Hint("left right", "features"),
        Hint("n", "name"),
        Hint("t", "table"),
        Hint("e", "export"),
        Hint("- +", "K"),
        Hint("z", "enlarge"),
    )
    GUIDE: ClassVar = {
        "Clusters": "Always the last step. Stability is how much of a cluster is found again in "
        "resampled data. Rows are counted from 0. ≈ marks an estimate from a sample."
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._study = Study(state.jobs, state.changed)
        self._list = Pane("cluster-list", classes="boxed aside")
        self._means, self._cross = Pane("means"), Pane("cross")
        self._detail, self._picture = Pane("detail"), Pane("picture")
        self._selected = Horizontal(self._detail, self._picture)

    def compose(self) -> ComposeResult:
        yield self._list
        yield Horizontal(self._means, self._cross)
        yield self._selected

    def commands(self) -> Groups:
        study = self._study

        def is_drawn() -> bool:
            return study.category_columns is not None

        return {
            self.TITLE: [
                Command("up", "The cluster above", lambda: self._select(study.cluster - 1)),
                Command("down", "The cluster below", lambda: self._select(study.cluster + 1)),
                Command("right l", "Later features", partial(self._scroll, 3), is_drawn),
                Command("left h", "Earlier features", partial(self._scroll, -3), is_drawn),
                Command(
                    "n",
                    "Name the selected cluster",
                    self._name_cluster,
                    self.state.has_result,
                    takes_text=True,
                ),
                Command(
                    "t",
                    "Table against a category",
                    lambda: study.next_category(self._has_cross),
                    is_drawn,
                ),
            ]
        }

    def _select(self, cluster: int) -> None:
        self._study.cluster = min(max(cluster, 0), self.state.session.k - 1)

    def _scroll(self, by: int) -> None:
        self._study.feature = max(0, self._study.feature + by)

    async def _name_cluster(self) -> None:
        from kmeans_tui.ui.dialogs.dialog import Prompt

        if not (found := self.state.clustering()):
            raise InputError("There are no clusters to name yet.")
        cluster = self._study.cluster
        current = found.names[cluster] if found.names else ""
        rename = partial(self.state.session.name_cluster, found.result, cluster)
        await self.app.push_screen(Prompt(f"Name cluster {cluster}", current, rename))

    def back(self) -> bool:
        was_asked_for, self._study.category = self._study.category is not None, None
        return was_asked_for

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        self._select(self._study.cluster + (-1 if is_up else 1))

    def data_changed(self, is_new_table: bool) -> None:
        self._study.feature = 0
        if is_new_table:
            self._study.category = None

    def run_changed(self) -> None:
        self._study.forget()

    def reconcile(self, look: Look) -> None:
        study, clustering = self._study, self.state.clustering()
        if clustering is None:
            return
        study.request(clustering)
        if self._has_cross and study.category_column:
            study.request_cross_tab(clustering, study.category_column)
        if study.profile and self.size.area:
            self._stop_at_last_feature(study, len(study.profile.features), self._examples())
        self.state.camera.frame(self._picture.room, look.marker, zoomed=False)

    @property
    def _has_cross(self) -> bool:
        """A wide screen shows the first category unasked."""
        study = self._study
        is_wide = self.app.size.width >= WIDE
        return study.category is not None or bool(is_wide and study.category_columns)

    def _examples(self) -> list[list[Cell]]:
        assert self._study.profile
        most = max(1, (self._detail.size.height - 2) // 2)
        return example_rows(self._study.profile, self._study.cluster, most)

    def draw(self, look: Look) -> None:
        state, study = self.state, self._study
        clustering, k = state.clustering(), state.session.k
        features = len(state.opened.dataset.features) if state.opened else 0
        profile = study.profile
        if not (clustering and profile):
            self._share_out(k, features, state.is_maximized)
            self._list.say("working…" if state.opened else "", "Clusters")
            for pane in self._means, self._cross, self._picture, self._detail:
                pane.show([])
            return
        assert clustering.colours is not None
        colours, columns = clustering.colours, study.category_columns
        is_wide, has_cross = self.size.width >= WIDE, self._has_cross
        self._cross.display = study.category is not None if state.is_maximized else has_cross
        self._means.display = (is_wide and not state.is_maximized) or not self._cross.display
        self._share_out(k, features, state.is_maximized)
        self._draw_list(state, clustering, profile, colours, look)
        examples = self._examples()
        # Enlarged, a table has no list beside it to show the selection.
        lead = f"Cluster {study.cluster} selected · " * state.is_maximized
        self._draw_means(study, profile, lead, colours, look)
        self._draw_detail(study, clustering, profile, examples, colours, look)
        if self._picture.display and self._selected.display:
            self._draw_picture(state, colours, look)
        if self._cross.display and columns is not None:
            self._draw_cross(study, clustering, columns, lead, colours, look)

    def _share_out(self, k: int, features: int, is_maximized: bool) -> None:
        """Give each row its height. What the tables do not need goes to a scatter."""
        width, height = self.size
        self._list.styles.height = listed = min(k, max(2, height // 4)) + 3
        spare = height - listed - max(features, FEWEST_CATEGORIES * self._cross.display) - 3
        self._picture.display = width >= WIDE and spare >= 14
        self._selected.styles.height = (
            spare if self._picture.display else 10 if height >= TALL else 6
        )
        self._detail.styles.width = "1fr" if features < 4 else "1.5fr"
        self._selected.display = not is_maximized and height >= 17

    def _draw_picture(self, state: State, colours: Ints, look: Look) -> None:
        pane, cluster = self._picture, self._study.cluster
        if backdrop := state.camera.backdrop(pane.room):
            scene = Scene(state.playbacks[0].steps, colours, cluster)
            show_scatter(pane, backdrop, scene, "Where it lies", look)
        else:
            pane.say("drawing…")

    def _draw_list(
        self, state: State, clustering: Clustering, profile: Profile, colours: Ints, look: Look
    ) -> None:
        study = self._study
        pane, k, stability = self._list, clustering.result.k, study.stability
        listed = window(study.cluster, k, pane.size.height - 1)
        rows = cluster_rows(profile, listed, clustering.names, stability, colours, look)
        heading, *lines = aligned(rows, cluster_sides(rows))
        for cluster, line in zip(listed, lines, strict=True):
            line.rstrip()
            if cluster == study.cluster:
                line.truncate(pane.size.width, overflow="ellipsis", pad=True)
                line.style = look.spotlight
        heading.rstrip()
        heading.style = look.muted
        remarks = [_part(listed, k, "clusters"), "testing stability…" * (stability is None)]
        if state.session.has_names and not clustering.names:
            remarks.append("your names are kept with the earlier clusters")
        links = [Link(row, partial(self._select, each)) for row, each in enumerate(listed, 1)]
        subtitle = " · ".join(filter(None, remarks))
        pane.show([heading, *lines], f"Clusters at K={k}", subtitle, links)

    def _stop_at_last_feature(
        self, study: Study, features: int, examples: list[list[Cell]]
    ) -> None:
        """Scrolling ends once both the means and the example rows have reached it."""
        fitting = [self._means.size.height - 1] * self._means.display
        if self._selected.display:
            backwards = [row[:2] + row[:1:-1][:50] for row in examples]
            fitting.append(len(leading_columns(backwards, self._detail.size.width)[0]) - 2)
        study.feature = max(0, min(study.feature, features - min(fitting, default=1)))

    def _draw_means(
        self, study: Study, profile: Profile, lead: str, colours: Ints, look: Look
    ) -> None:
        (width, height), k, d = self._means.room, len(colours), len(profile.features)
        if not width:
            return
        first = max(0, min(study.feature, d - (height - 1)))
        features = range(first, min(d, first + height - 1))

        def fitted(with_spread: Sequence[int]) -> tuple[range, list[Text]]:
            return fitting_columns(
                lambda shown: feature_rows(profile, features, shown, with_spread, colours, look),
                study.cluster,
                k,
                width,
            )

        # Every cluster's spread if that fits, or else the selected one's.
        clusters, lines = fitted(range(k)) if k * 10 < width else (range(0), [])
        if len(clusters) < k:
            clusters, lines = fitted([study.cluster])
        parts = _part(features, d, "features ←→"), _part(clusters, k, "clusters")
        lines[0].style = look.muted
        self._means.show(
            lines, f"{lead}Mean ±spread; ↑ high, ↓ low", " · ".join(filter(None, parts))
        )

    def _draw_detail(
        self,
        study: Study,
        clustering: Clustering,
        profile: Profile,
        examples: list[list[Cell]],
        colours: Ints,
        look: Look,
    ) -> None:
        width, cluster = self._detail.size.width, study.cluster
        rows = [row[:2] + row[2 + study.feature :][: width // 4] for row in examples]
        heading, *lines = aligned(leading_columns(rows, width), "<>")
        heading.style = look.muted
        name = clustering.names[cluster] if clustering.names else ""
        self._detail.show(
            [
                silhouette_line(profile, cluster, width, look.ink(int(colours[cluster]))),
                heading,
                *lines,
            ],
            printable(f"Cluster {cluster}: {name or profile.description(cluster)}"),
            "rows count from 0",
        )

    def _draw_cross(
        self,
        study: Study,
        clustering: Clustering,
        columns: list[str],
        lead: str,
        colours: Ints,
        look: Look,
    ) -> None:
        pane = self._cross
        if not columns:
            pane.say("This table has no column of categories.", f"{lead}Against a category")
            return
        name = columns[(study.category or 0) % len(columns)]
        title, found = printable(f"{lead}Against {name}"), study.cross_tab
        if found is None or isinstance(found, str):
            pane.say(printable(found or "counting…"), title)
            return
        # If not all fit, those that matter most to the selected cluster are shown.
        order = (-found.counts[study.cluster]).argsort(kind="stable")
        shown = sorted(order[: max(1, pane.size.height - 1)].tolist())
        leaders = found.counts.argmax(axis=1)

        def table(clusters: range) -> list[list[Cell]]:
            rows: list[list[Cell]] = [["", *(swatch(each, colours, look) for each in clusters)]]
            for i in shown:
                counts = (
                    plain(
                        f"  {found.counts[each, i]:,}", "bold" if leaders[each] == i else look.muted
                    )
                    for each in clusters
                )
                rows.append([found.categories[i], *counts])
            return rows

        clusters, lines = fitting_columns(table, study.cluster, len(colours), pane.size.width)
        title += f", {len(shown)} of {len(order)}" * (len(shown) < len(order))
        rand_index = f"adjusted Rand index {decimal(found.rand_index)}"
        remarks = _part(clusters, len(colours), "clusters"), rand_index
        pane.show(lines, title, " · ".join(filter(None, remarks)))


def _part(shown: range, total: int, what: str) -> str:
    return f"{len(shown)} of {total} {what}" if len(shown) < total else ""
