"""One run, a step at a time, with the elbow and the clusters' sizes beside it."""

from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from kmeans_tui.plot.curve import CURRENT, draw_curve
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import size_lines
from kmeans_tui.present.narration import gap_to_best, step_sentence
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.choose.view import ChooseView
from kmeans_tui.ui.views.plots import (
    picture_commands,
    scene_of,
    show_scatter,
    stepping_commands,
    zoom_at,
)
from kmeans_tui.ui.views.run.remarks import remark
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.elbow import ElbowPane
from kmeans_tui.ui.widgets.pane import Pane, Spot


class RunView(View):
    TITLE = "Run"
    HINTS = (
        Hint("left right", "step"),
        Hint("space", "play"),
        Hint("down up", "K"),
        Hint("o", "open"),
        Hint("e", "export"),
        Hint("tab", "settings"),
    )
    GUIDE: ClassVar = {
        "The scatter": "Numbers are centers, and points take the colour of theirs.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._scatter, self._elbow = Pane("scatter"), ElbowPane("elbow")
        self._descent, self._sizes = Pane("descent"), Pane("sizes")
        self._highlight: int | None = None

    def compose(self) -> ComposeResult:
        yield self._scatter
        yield Vertical(self._elbow, self._descent, self._sizes, classes="aside")

    def commands(self) -> Groups:
        return {
            "Stepping": stepping_commands(self.state, self.state.cursor),
            "The picture": [
                *picture_commands(self.state),
                Command("c", "Highlight the next cluster", partial(self._cycle_highlight, 1)),
                Command("C", "Highlight the one before", partial(self._cycle_highlight, -1)),
            ],
        }

    def _cycle_highlight(self, by: int) -> None:
        """Through each cluster, and then none."""
        k = self.state.session.k
        following = ((k if self._highlight is None else self._highlight) + by) % (k + 1)
        self._highlight = None if following == k else following

    def back(self) -> bool:
        was_highlighted, self._highlight = self._highlight is not None, None
        return was_highlighted

    def clicked(self, spot: Spot) -> None:
        if spot.pane is self._elbow:
            self.shell.show(self.shell.view(ChooseView))

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        if spot.pane is self._scatter:
            zoom_at(self.state.camera, spot, is_up)

    def run_changed(self) -> None:
        self._highlight, self.state.cursor.position = None, 0

    def reconcile(self, look: Look) -> None:
        self.state.camera.frame(self._scatter.room, look.marker)

    def draw(self, look: Look) -> None:
        state, run = self.state, self.state.run
        if run is None:
            self._scatter.say("" if state.session.pending else "Press o to open some data.")
            return
        self._draw_scatter(run, look)
        if not state.is_maximized:
            self._elbow.draw(state.session.sweep, state.session.k, look)
            self._draw_descent(run, look)
            self._draw_sizes(run, look)

    def status(self, width: int, look: Look) -> list[Text]:
        state, run = self.state, self.state.run
        if run is None:
            return []
        if not run.steps:
            return [Text("Choosing the starting centers…")]
        second = remark(state, width)
        if state.player.is_playing:
            second = f"▶ Playing at {state.player.speed:g} steps a second; space pauses."
        elif state.cursor.is_at_end([run]) and run.result and run.best_wcss is not None:
            second = gap_to_best(run.result.wcss, run.best_wcss)
        sentence = Text(step_sentence(run.steps, run.index_at(state.cursor.position)))
        return [*sentence.wrap(self.app.console, width), Text(second, look.muted)]

    def _draw_scatter(self, run: Playback, look: Look) -> None:
        state = self.state
        title = f"K={state.session.k}"
        backdrop = state.camera.backdrop(self._scatter.room)
        if backdrop is None:
            self._scatter.say("drawing…", title)
            return
        scene = scene_of(run, state.cursor.position, state.camera.regions, self._highlight)
        if scene.highlight is not None:
            title += f", cluster {scene.highlight}"
        show_scatter(self._scatter, backdrop, scene, title, look)

    def _draw_descent(self, run: Playback, look: Look) -> None:
        wcss = {index: step.wcss for index, step in enumerate(run.steps)}
        marks = {run.index_at(self.state.cursor.position): (CURRENT, Style(bold=True))}
        span = range(1, max(len(run.steps), 3))
        lines = draw_curve(wcss, span, marks, self._descent.room, look, from_zero=False)
        self._descent.show(lines, "WCSS by step")

    def _draw_sizes(self, run: Playback, look: Look) -> None:
        state = self.state
        pane, index, k = self._sizes, run.index_at(state.cursor.position), state.session.k
        pane.styles.height = (
            min(k, max(3, min(self.size.height - 12, 7), self.size.height // 3 - 1)) + 2
        )
        if index < 0:
            pane.show([], "Clusters")
            return
        step = run.steps[index]
        names = state.session.names_of(run.result) if step.last else ()
        lines = size_lines(step, run.colours_at(index), names, self._highlight, pane.room, look)
        more = f"{len(lines)} of {k}; c shows more" if len(lines) < k else ""
        pane.show(lines, "Clusters, estimated" if step.on_sample else "Clusters", more)
