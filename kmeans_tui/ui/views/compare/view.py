"""Several values of K side by side, stepped together."""

import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import draw_scatter
from kmeans_tui.plot.summaries import flow_lines
from kmeans_tui.plot.tables import window
from kmeans_tui.settings.clustering import MOST_COMPARED, Settings
from kmeans_tui.text import decimal, short_number
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.cursor import END, Cursor
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.compare.comparison import Comparison, Findings
from kmeans_tui.ui.views.plots import (
    out_of_view,
    picture_commands,
    scene_of,
    stepping_commands,
    zoom_at,
)
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Pane, Spot

NARROWEST_PANE = 24


class CompareView(View):
    TITLE = "Compare"
    HINTS = (
        Hint("left right", "step"),
        Hint(", .", "select"),
        Hint("down up", "K"),
        Hint("a", "add"),
        Hint("d", "remove"),
        Hint("enter", "run"),
        Hint("space", "play"),
        Hint("b", "regions"),
        Hint("x y p", "axes"),
    )
    GUIDE: ClassVar = {
        "Compare": "The panes share axes and colours. sil is the silhouette of a run's last step. "
        "On a tall screen, bands show how the same rows are grouped at each K."
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._panes = [Pane() for _ in range(MOST_COMPARED)]
        self._grid, self._story = Grid(*self._panes), Pane("story", classes="aside")
        self._comparison = Comparison(state.jobs, state.changed)
        self._cursor = Cursor()

    def compose(self) -> ComposeResult:
        yield self._grid
        yield self._story

    def open_on(self, ks: Sequence[int]) -> None:
        self._comparison.ks, self._comparison.is_chosen = list(ks), True
        self.shell.show(self)

    def commands(self) -> Groups:
        return {
            self.TITLE: [
                Command(".", "Select the next pane", partial(self._select, 1)),
                Command(",", "Select the pane before", partial(self._select, -1)),
                Command("a", "Add a pane", lambda: self._comparison.add(self._most_k)),
                Command("d", "Remove the selected pane", self._comparison.remove),
                Command("enter", "Run the selected K", self.take_selected),
            ],
            "Stepping": stepping_commands(self.state, self._cursor),
            "The picture": picture_commands(self.state),
        }

    @property
    def _most_k(self) -> int:
        return self.state.need_data().most_k

    def _select(self, by: int) -> None:
        self.state.need_data()
        self._comparison.select(by)

    @property
    def selected_k(self) -> int | None:
        ks = self._comparison.ks
        return ks[self._comparison.selected] if ks else super().selected_k

    def set_k(self, k: int) -> None:
        self._comparison.put(k, self._most_k)

    def change_k(self, by: int) -> None:
        self._comparison.change(by, self._most_k)

    def take_selected(self) -> None:
        state = self.state
        state.need_data()
        assert state.session.runs and self.selected_k
        state.session.runs.bring_to_front(state.playbacks[self._comparison.selected])
        state.apply(state.session.settings.with_k(self.selected_k))
        self.shell.go_home()
        self.shell.reconcile()
        state.cursor.position = END

    def clicked(self, spot: Spot) -> None:
        if spot.pane in self._panes[: len(self._comparison.ks)]:
            self._comparison.selected = self._panes.index(spot.pane)

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        if spot.pane in self._panes:
            zoom_at(self.state.camera, spot, is_up)

    def entered(self) -> None:
        if opened := self.state.opened:
            before = list(self._comparison.ks)
            self._comparison.fit_to(self.state.session.k, opened.most_k)
            if self._comparison.ks != before:
                self._cursor.position = 0

    def data_changed(self, is_new_table: bool) -> None:
        self._comparison.fit_to(self.state.session.k, self._most_k)

    def run_changed(self) -> None:
        self._cursor.position = 0
        self._comparison.forget()

    def wanted_runs(self) -> list[Settings]:
        return [self.state.session.settings.with_k(k) for k in self._comparison.ks]

    def reconcile(self, look: Look) -> None:
        state = self.state
        if state.opened:
            self._cursor.settle(state.playbacks)
            self._comparison.request_findings(state.opened.dataset, state.playbacks)
            state.camera.frame(self._room, look.marker)

    @property
    def _shown(self) -> Sequence[int]:
        comparison = self._comparison
        return [comparison.selected] if self.state.is_maximized else range(len(comparison.ks))

    @property
    def _room(self) -> tuple[int, int]:
        """One backdrop serves all the panes, so they get the size of the smallest."""
        widths, heights = zip(*(self._panes[i].room for i in self._shown), strict=True)
        return min(widths), min(heights)

    def status(self, width: int, look: Look) -> list[Text]:
        runs = self.state.playbacks
        if not runs:
            return []
        if not all(run.steps for run in runs):
            return [Text("Choosing the starting centers…")]
        index = max(run.index_at(self._cursor.position) for run in runs)
        ended = [run.result for run in runs if run.result and index >= len(run.steps) - 1]
        if len(ended) < len(runs):
            return [Text(f"step {index} · {len(ended)} of {len(runs)} runs have ended")]
        how = "converged" if all(each.converged for each in ended) else "ended, some at the limit"
        return [Text(f"step {index} · all runs {how}")]

    def draw(self, look: Look) -> None:
        state, comparison, height = self.state, self._comparison, self.size.height
        runs, findings = state.playbacks, comparison.findings
        if not runs:
            return
        has_flows = height >= 22 + 2 * len(runs)
        # On a short screen, only the changes next to the selected pane are told.
        told = window(comparison.selected, len(runs) - 1, len(runs) if height >= 26 else 2)
        self._story.styles.height = 1 + len(told) + len(runs) * has_flows
        shown = self._shown
        self._arrange(shown)
        backdrop = state.camera.backdrop(self._room)
        for i in shown:
            self._panes[i].set_class(i == comparison.selected, "selected")
            scene = scene_of(runs[i], self._cursor.position, state.camera.regions)
            lines = draw_scatter(backdrop, scene, look) if backdrop else []
            self._panes[i].show(lines, *self._titles(runs[i], findings, i))

        axes, width = "", self._story.size.width
        if backdrop:
            plane = backdrop.plane
            axes = f"{out_of_view(backdrop)}→ {plane.x_axis.name}   ↑ {plane.y_axis.name}"
        story = [Text(axes, look.muted)]
        if findings:
            story += (_shortened(findings.sentences[i], width) for i in told)
        if findings and has_flows:
            colours = [run.colours_at(-1) for run in runs]
            story += flow_lines(comparison.ks, findings.flows, colours, width, look)
        self._story.show(story)

    def _titles(self, run: Playback, findings: Findings | None, i: int) -> tuple[str, str]:
        title = f"{'▶ ' * (i == self._comparison.selected)}K={run.settings.k}"
        if not run.steps:
            return title, ""
        index = run.index_at(self._cursor.position)
        step = run.steps[index]
        scores = [f"WCSS {'≈' * step.on_sample}{short_number(step.wcss)}"]
        if findings:
            score = findings.scores[i]
            scores.append(f"sil {decimal(score.silhouette, score.silhouette_is_estimate)}")
        is_wide = self._panes[i].size.width > 28
        return f"{title} step {index}{' ✓' * step.last}", (" · " if is_wide else " ").join(scores)

    def _arrange(self, shown: Sequence[int]) -> None:
        """The even grid in which a picture of the usual wide shape comes out largest."""
        (width, height), count = self._grid.size, len(shown)

        def picture_width(rows: int) -> tuple[bool, float]:
            across, down = width / math.ceil(count / rows), height / rows
            # An empty place in the grid looks like a missing pane.
            filled = count / (rows * math.ceil(count / rows))
            return across >= NARROWEST_PANE, min(across - 6, 4 * (down - 4)) * filled**2

        rows = max(range(1, (count + 1) // 2 + 1), key=picture_width)
        self._grid.styles.grid_size_columns = math.ceil(count / rows)
        self._grid.styles.grid_size_rows = rows
        for i, pane in enumerate(self._panes):
            pane.display = i in shown


def _shortened(sentence: str, width: int) -> Text:
    """Cut in the middle if need be, since the change in WCSS comes last."""
    story, _, figure = sentence.rpartition(";")
    line = Text(story)
    line.truncate(max(10, width - len(figure) - 1), overflow="ellipsis")
    return line.append(f";{figure}")
