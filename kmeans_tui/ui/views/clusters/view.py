"""The Clusters view: what sets each cluster apart?"""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from kmeans_tui.analysis.describe.profile import CategoryProfile
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.profiles import level_legend
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.text import decimal, printable, shortened
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.clusters.panes import Painter
from kmeans_tui.ui.views.clusters.study import Study
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.rows.view import RowsView
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Pane, Spot

# With this many lines under the list of clusters, there is room for two rows of panes.
TWO_ROWS = 22
WIDE = 110


class ClustersView(View):
    HINTS = (
        Hint("up down", "cluster"),
        Hint("left right", "column"),
        Hint("enter", "rows"),
        Hint("n", "name"),
        Hint("t", "category"),
        Hint("c", "colour"),
        Hint("e", "export"),
        Hint("- +", "K"),
        Hint("z", "enlarge"),
    )
    GUIDE: ClassVar = {
        "Clusters": "Always the last step. Silhouette is how well a cluster stands apart, and "
        "stability how much of it is found again in resampled data; 1 is best. ≈ marks an "
        "estimate from a sample.",
        "What sets them apart": "Every column, the most telling first. A number shows its mean, "
        "or its median (~) if it is skewed, and a category the share of the level that marks the "
        "selected cluster. ↑ is well above all rows and ↓ well below. * was not "
        "clustered on. Strength is how much a column tells about a row's cluster, from 0 to 1.",
        "The chart": "The selected column in each cluster, on one axis.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._study = Study(state.jobs, state.changed)
        self._shows_truth = False
        """Whether a scatter in a category's colours stands beside that of the clusters."""
        self._list = Pane("cluster-list", classes="boxed aside")
        self._profiles, self._chart = Pane("profiles"), Pane("column-chart")
        self._examples, self._picture, self._truth = (
            Pane("examples"),
            Pane("picture"),
            Pane("truth"),
        )
        self._upper = Horizontal(self._profiles, self._chart)
        self._lower = Horizontal(self._examples, self._picture, self._truth)

    def compose(self) -> ComposeResult:
        yield from (self._list, self._upper, self._lower)

    def commands(self) -> Groups:
        study = self._study

        def is_described() -> bool:
            return study.about is not None

        return {
            self.title: [
                Command("up", "The cluster above", lambda: self._select(study.cluster - 1)),
                Command("down", "The cluster below", lambda: self._select(study.cluster + 1)),
                Command("right l j", "The next column", partial(study.move, 1), is_described),
                Command("left h k", "The column before", partial(study.move, -1), is_described),
                Command(
                    "pagedown", "A page of columns on", lambda: study.move(self._room), is_described
                ),
                Command("pageup", "A page back", lambda: study.move(-self._room), is_described),
                Command("t", "The next column of categories", study.next_category, is_described),
                Command("c", "Colour a scatter by a category", self._toggle_truth, is_described),
                Command("enter", "List the cluster's rows", self._list_rows),
                Command(
                    "n",
                    "Name the selected cluster",
                    self._name_cluster,
                    self.state.has_result,
                    takes_text=True,
                ),
            ]
        }

    def _select(self, cluster: int | None, column: str | None = None) -> None:
        if cluster is not None:
            self._study.cluster = min(max(cluster, 0), self.state.session.k - 1)
        self._study.column = column or self._study.column

    def _toggle_truth(self) -> None:
        study = self._study
        if not self._shows_truth:
            study.next_category(may_stay=True)
        self._shows_truth = not self._shows_truth

    def _list_rows(self) -> None:
        rows = self.shell.view(RowsView)
        rows.list_cluster(self._study.cluster)
        self.shell.show(rows)

    async def _name_cluster(self) -> None:
        from kmeans_tui.ui.dialogs.dialog import Prompt

        if not (found := self.state.clustering()):
            raise InputError("There are no clusters to name yet.")
        cluster = self._study.cluster
        rename = partial(self.state.session.name_cluster, found.result, cluster)
        await self.app.push_screen(
            Prompt(f"Name cluster {cluster}", found.name_of(cluster), rename)
        )

    def back(self) -> bool:
        was_shown, self._shows_truth = self._shows_truth, False
        return was_shown

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        if spot.pane is self._list:
            self._select(self._study.cluster + (-1 if is_up else 1))
        else:
            self._study.move(-1 if is_up else 1)

    def data_changed(self, is_new_table: bool) -> None:
        if is_new_table:
            self._study.column, self._shows_truth = None, False

    def run_changed(self) -> None:
        self._study.forget()

    def reconcile(self, look: Look) -> None:
        if clustering := self.state.clustering():
            self._study.request(clustering, self._room, wants_examples=self._examples.size.area > 0)
        self.state.camera.frame(self._picture_size, look.marker, zoomed=False)

    @property
    def _room(self) -> int:
        """For lines of the table of profiles."""
        return max(1, self._profiles.size.height - 1)

    @property
    def _picture_size(self) -> tuple[int, int]:
        """One backdrop serves both scatters, so it has the size of the smaller."""
        return (
            min(self._picture.room, self._truth.room) if self._shows_truth else self._picture.room
        )

    def draw(self, look: Look) -> None:
        painter = self._painter(look)
        if painter is None:
            self._list.say("working…" if self.state.opened else "", "Clusters")
            for pane in self._profiles, self._chart, self._examples, self._picture, self._truth:
                pane.show([])
            return
        has_other_names = self.state.session.has_names and not painter.names
        if self._list.size.height > 1:
            painter.cluster_list(
                self._list, "your names are kept for the earlier K" if has_other_names else ""
            )
        if self._upper.display and self._profiles.size.area:
            painter.profiles(self._profiles)
            painter.chart(self._chart)
        if self._lower.display and self._examples.display and self._examples.size.area:
            painter.examples(self._examples)
        if self._lower.display:
            self._draw_pictures(painter)

    def _painter(self, look: Look) -> Painter | None:
        clustering, study = self.state.clustering(), self._study
        if not (clustering and study.about and study.listed) or clustering.colours is None:
            return None
        return Painter(study, study.about, clustering.names, clustering.colours, look, self._select)

    def lay_out(self) -> None:
        (width, height), state = self.size, self.state
        listed = min(state.session.k, max(2, height // 4 + 1)) + 3
        self._list.styles.height = listed
        has_two_rows = height - listed >= TWO_ROWS and not state.is_maximized
        self._upper.display = has_two_rows or not self._shows_truth
        self._lower.display = has_two_rows or self._shows_truth
        needed = max(len(self._study.listed), 2 * state.session.k, 7) + 3
        self._upper.styles.height = min(needed, (height - listed) // 2) if has_two_rows else "1fr"
        self._chart.styles.width = max(24, width * 3 // 10)
        self._examples.display = not self._shows_truth
        self._truth.display = self._shows_truth
        self._picture.display = self._shows_truth or width >= WIDE
        self._picture.styles.width = "1fr" if self._shows_truth else "40%"

    def _draw_pictures(self, painter: Painter) -> None:
        run, look, profile = self.state.run, painter.look, self._study.profile
        backdrop = self.state.camera.backdrop(self._picture_size)
        if not (backdrop and run):
            self._picture.say("drawing…")
            return
        last = run.steps[-1:]
        if not self._shows_truth:
            scene = Scene(last, painter.colours, self._study.cluster)
            show_scatter(self._picture, backdrop, scene, "Where it lies", look)
            return
        show_scatter(self._picture, backdrop, Scene(last, painter.colours), "Clusters", look)
        if isinstance(profile, CategoryProfile):
            scene = Scene(categories=profile.codes.astype(int))
            show_scatter(self._truth, backdrop, scene, printable(shortened(profile.column)), look)
        else:
            self._truth.say("The selected column holds no categories. t goes to one that does.")

    def status(self, width: int, look: Look) -> list[Text]:
        painter = self._painter(look)
        if painter is None:
            return [Text(), Text()]
        profile = self._study.profile
        if self._shows_truth and isinstance(profile, CategoryProfile):
            agreement = (
                f"Agreement with the clusters (adjusted Rand index): {decimal(profile.rand_index)}"
            )
            return [level_legend(profile, look), Text(agreement, look.muted)]
        return painter.status()
