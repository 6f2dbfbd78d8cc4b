"""The small panes beside the scatter: WCSS by step, and the clusters' sizes."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.style import Style

from kmeans_tui.plot.curve import CURRENT, columns_of_curve, draw_curve
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import size_lines
from kmeans_tui.plot.tables import window
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.widgets.pane import Link, Pane


class DescentPane(Pane):
    def __init__(self) -> None:
        super().__init__("descent")
        self._columns: Callable[[], dict[int, int]] = dict

    def draw(self, run: Playback, index: int, look: Look) -> None:
        wcss = {step: each.wcss for step, each in enumerate(run.steps)}
        span = range(1, max(len(run.steps), 3))
        marks = {index: (CURRENT, Style(bold=True))}
        lines = draw_curve(wcss, span, marks, self.room, look, from_zero=False)
        self.show(lines, "WCSS by step")
        self._columns = partial(columns_of_curve, wcss, span, self.room, look, from_zero=False)

    def step_at(self, column: int) -> int | None:
        columns = self._columns()
        return min(columns, key=lambda step: abs(columns[step] - column), default=None)


class SizesPane(Pane):
    """It is also the legend. A click highlights a cluster."""

    def draw(
        self,
        run: Playback,
        index: int,
        names: Sequence[str],
        highlight: int | None,
        toggle: Callable[[int], None],
        look: Look,
    ) -> None:
        if index < 0:
            self.show([], "Clusters")
            return
        step, k = run.steps[index], len(run.colours)
        lines = size_lines(
            step, run.colours, names, highlight, self.room, look, run.has_final_numbers
        )
        shown = window(highlight or 0, k, self.size.height)
        links = [Link(row, partial(toggle, cluster)) for row, cluster in enumerate(shown)]
        more = f"{len(lines)} of {k}; c shows more" if len(lines) < k else ""
        if not run.has_final_numbers:
            more = "numbered at the end"
        self.show(lines, "Clusters, estimated" if step.on_sample else "Clusters", more, links)
