"""The Compare view: what changes from one K to the next?"""

import math
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import draw_scatter
from kmeans_tui.plot.summaries import decimal, flow_lines
from kmeans_tui.plot.tables import window
from kmeans_tui.settings.clustering import MOST_COMPARED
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
        comparison, height = state.comparison, self.size.height
        has_flows = height >= 22 + 2 * len(runs)
        # On a short screen, only the changes next to the selected pane are told.
        told = window(comparison.selected, len(runs) - 1, len(runs) if height >= 26 else 2)
        self._story.styles.height = 1 + len(told) + len(runs) * has_flows
        shown = [comparison.selected] if state.is_maximized else range(len(runs))
        self._arrange(shown)
        # One backdrop serves them all, so they get the size of the smallest.
        widths, heights = zip(*(self._panes[i].room for i in shown), strict=True)
        backdrop = state.camera.backdrop((min(widths), min(heights)), look.marker)
        for i in shown:
            self._panes[i].set_class(i == comparison.selected, "selected")
            lines = draw_scatter(backdrop, scene_of(state, runs[i]), look) if backdrop else []
            self._panes[i].show(lines, *self._titles(state, runs[i], findings, i))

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

    def clicked(self, state: State, pane: Pane, column: int, row: int) -> None:
        if pane in self._panes[: len(state.comparison.ks)]:
            state.comparison.selected = self._panes.index(pane)


def _shortened(sentence: str, width: int) -> Text:
    """Cut in the middle if need be, since the change in WCSS comes last."""
    story, _, figure = sentence.rpartition(";")
    line = Text(story)
    line.truncate(max(10, width - len(figure) - 1), overflow="ellipsis")
    return line.append(f";{figure}")
