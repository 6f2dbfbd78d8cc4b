"""The Run view: what is the algorithm doing?"""

import numpy as np
from rich.style import Style
from textual.app import ComposeResult
from textual.containers import Vertical

from kmeans_tui.plot.curve import CURRENT, ELBOW, draw_curve, draw_elbow
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.summaries import size_lines
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.view import View, scene_of, show_scatter
from kmeans_tui.ui.widgets.pane import Pane


class RunView(View):
    def compose(self) -> ComposeResult:
        self._scatter, self._elbow = Pane("scatter"), Pane("elbow")
        self._descent, self._sizes = Pane("descent"), Pane("sizes")
        yield self._scatter
        yield Vertical(self._elbow, self._descent, self._sizes, classes="aside")

    def draw(self, state: State, look: Look) -> None:
        runs = state.playbacks()
        if not runs:
            self._scatter.say("" if state.session.busy else "Press o to open some data.")
            return
        self._draw_scatter(state, runs[0], look)
        if not state.is_maximized:
            draw_elbow_pane(self._elbow, state, state.session.k, look)
            self._draw_descent(state, runs[0], look)
            self._draw_sizes(state, runs[0], look)

    def _draw_scatter(self, state: State, run: Playback, look: Look) -> None:
        title = f"K={state.session.k}"
        backdrop = state.camera.backdrop(self._scatter.room, look.marker)
        if backdrop is None:
            self._scatter.say("drawing…", title)
            return
        scene = scene_of(state, run)
        if placing := state.placing:
            placed = np.array(placing.centers) if placing.centers else None
            scene = Scene(placed=placed, pointer=placing.cell(backdrop))
        elif scene.highlight is not None:
            title += f", cluster {scene.highlight}"
        show_scatter(self._scatter, backdrop, scene, title, look)

    def _draw_descent(self, state: State, run: Playback, look: Look) -> None:
        wcss = {index: step.wcss for index, step in enumerate(run.steps)}
        marks = {run.index_at(state.cursor.position): (CURRENT, Style(bold=True))}
        span = range(1, max(len(run.steps), 3))
        lines = draw_curve(wcss, span, marks, self._descent.room, look, from_zero=False)
        self._descent.show(lines, "WCSS by step")

    def _draw_sizes(self, state: State, run: Playback, look: Look) -> None:
        pane, index = self._sizes, run.index_at(state.cursor.position)
        k = state.session.k
        pane.styles.height = (
            min(k, max(3, min(self.size.height - 12, 7), self.size.height // 3 - 1)) + 2
        )
        if index < 0 or state.placing:
            pane.show([], "Clusters")
            return
        step, highlight = run.steps[index], state.camera.highlight
        names = state.session.names_of(run.result) if step.last else ()
        lines = size_lines(step, run.colours_at(index), names, highlight, pane.room, look)
        more = f"{len(lines)} of {k}; c shows more" if len(lines) < k else ""
        pane.show(lines, "Clusters, estimated" if step.on_sample else "Clusters", more)

    def clicked(self, state: State, pane: Pane, column: int, row: int) -> None:
        if pane is self._elbow:
            state.show("choose")


def draw_elbow_pane(pane: Pane, state: State, k: int, look: Look) -> None:
    sweep, title = state.session.sweep, "Elbow: WCSS by K"
    if sweep is None or not sweep.scores:
        pane.say(
            sweep.progress or "The K range is above the number of rows." if sweep else "", title
        )
        return
    elbow = sweep.advice.elbow if sweep.advice else None
    legend = f"{CURRENT} K={k}  " * (k in sweep.ks and k != elbow)
    legend += sweep.progress or (f"{ELBOW} elbow K={elbow}" if elbow else "no elbow")
    pane.show(draw_elbow(sweep.scores, sweep.ks, elbow, k, pane.room, look), title, legend)
