"""The Compare view: what changes from one K to the next?"""

import math

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import draw_scatter
from kmeans_tui.plot.summaries import decimal, flow_lines
from kmeans_tui.settings import MOST_COMPARED
from kmeans_tui.text import short_number
from kmeans_tui.ui.state.comparison import Findings
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.view import View, out_of_view, scene_of
from kmeans_tui.ui.widgets.pane import Pane

NARROWEST_PANE = 24


class CompareView(View):
    def compose(self) -> ComposeResult:
        self._panes = [Pane() for _ in range(MOST_COMPARED)]
        self._grid, self._story = Grid(*self._panes), Pane("story", classes="aside")
        yield self._grid
        yield self._story

    def draw(self, state: State, look: Look) -> None:
        runs = state.playbacks()
        if not (runs and state.opened):
            return
        findings = state.comparison.findings(state.opened.dataset, runs)
        has_flows = self.size.height >= 22 + 2 * len(runs)
        self._story.styles.height = len(runs) * (1 + has_flows)
        self._arrange(len(runs))
        panes = self._panes[: len(runs)]
        # One backdrop serves them all, so they get the size of the smallest.
        size = min(pane.room[0] for pane in panes), min(pane.room[1] for pane in panes)
        backdrop = state.camera.backdrop(size, look.marker)
        for i, (pane, run) in enumerate(zip(panes, runs, strict=True)):
            pane.set_class(i == state.comparison.selected, "selected")
            lines = draw_scatter(backdrop, scene_of(state, run), look) if backdrop else []
            pane.show(lines, *self._titles(state, run, findings, i))

        axes = ""
        if backdrop:
            plane = backdrop.plane
            axes = f"{out_of_view(backdrop)}→ {plane.x_axis.name}   ↑ {plane.y_axis.name}"
        story = [Text(axes, look.muted)]
        if findings:
            story += map(Text, findings.sentences)
        if findings and has_flows:
            colours = [run.colours_at(-1) for run in runs]
            width = self._story.size.width
            story += flow_lines(state.comparison.ks, findings.flows, colours, width, look)
        self._story.show(story)

    def _titles(
        self, state: State, run: Playback, findings: Findings | None, i: int
    ) -> tuple[str, str]:
        title = f"{'▶ ' * (i == state.comparison.selected)}K={run.settings.k}"
        if not run.steps:
            return title, ""
        index = run.index_at(state.cursor.position)
        step = run.steps[index]
        scores = [f"WCSS {'≈' * step.on_sample}{short_number(step.wcss)}"]
        if findings:
            score = findings.scores[i]
            scores.append(f"sil {decimal(score.silhouette, score.silhouette_is_estimate)}")
        is_wide = self._panes[i].size.width > 28
        return f"{title} step {index}{' ✓' * step.last}", (" · " if is_wide else " ").join(scores)

    def _arrange(self, count: int) -> None:
        """The grid in which a picture of the usual wide shape comes out largest."""
        width, height = self._grid.size

        def picture_width(columns: int) -> tuple[bool, float]:
            across, down = width / columns, height / math.ceil(count / columns)
            return across >= NARROWEST_PANE and down >= 7, min(across - 6, 4 * (down - 4))

        columns = max(range(count, 0, -1), key=picture_width)
        self._grid.styles.grid_size_columns = columns
        self._grid.styles.grid_size_rows = math.ceil(count / columns)
        for i, pane in enumerate(self._panes):
            pane.display = i < count

    def clicked(self, state: State, pane: Pane, column: int, row: int) -> None:
        if pane in self._panes[: len(state.comparison.ks)]:
            state.comparison.selected = self._panes.index(pane)
