"""The Choose K view: which K, and how sure?"""

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from kmeans_tui.plot.curve import ADVISED, CURRENT, draw_curve
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import sweep_rows
from kmeans_tui.plot.tables import aligned, window
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.views.run import draw_elbow_pane
from kmeans_tui.ui.views.view import View
from kmeans_tui.ui.widgets.pane import Pane


class ChooseView(View):
    def compose(self) -> ComposeResult:
        self._elbow, self._separation, self._silhouette = Pane(), Pane(), Pane()
        self._table = Pane("by-k", classes="aside")
        self._advice = Pane("advice", classes="aside")
        self._listed: list[int] = []
        yield Horizontal(self._elbow, self._separation, self._silhouette)
        yield self._table
        yield self._advice

    def draw(self, state: State, look: Look) -> None:
        sweep, k = state.session.sweep, state.chosen_row
        if sweep is None:
            return
        draw_elbow_pane(self._elbow, state, k, look)
        marks = {k: (CURRENT, Style(bold=True))}
        legend = ""
        if sweep.advice and (suggested := sweep.advice.suggested_k) > 1:
            marks[suggested] = ADVISED, look.notable + Style(reverse=suggested == k)
            legend = f"{ADVISED} suggested K={suggested}"
        is_estimate = any(each.silhouette_is_estimate for each in sweep.scores)
        for pane, name, title in (
            (self._separation, "calinski_harabasz", "Calinski-Harabasz"),
            (self._silhouette, "silhouette", "Silhouette" + ", estimate" * is_estimate),
        ):
            values = {each.k: getattr(each, name) for each in sweep.scores}
            lines = draw_curve(values, sweep.ks, marks, pane.room, look, from_zero=False)
            pane.show(lines, title, legend if pane is self._separation else "higher is better")
        self._draw_table(sweep, k, look)
        self._draw_advice(sweep, look)

    def _draw_table(self, sweep: Sweep, k: int, look: Look) -> None:
        pane = self._table
        pane.styles.height = min(len(sweep.ks) + 1, max(3, self.size.height * 2 // 5))
        heading, *rows = aligned(sweep_rows(sweep.scores, sweep.advice), ">>>>><")
        shown = window(k - sweep.ks.start, len(rows), pane.size.height - 1)
        self._listed = [sweep.scores[i].k for i in shown]
        lines = [Text.assemble("  ", heading, style=look.muted)]
        for i, listed in zip(shown, self._listed, strict=True):
            # The ends of the list show that there is more beyond them.
            more = "↑" if i == shown[0] > 0 else "↓" if i == shown[-1] < len(rows) - 1 else " "
            style = look.spotlight if listed == k else ""
            lines.append(Text.assemble("▶" if listed == k else more, " ", rows[i], style=style))
        pane.show(lines)

    def _draw_advice(self, sweep: Sweep, look: Look) -> None:
        words = Text(sweep.progress)
        if sweep.advice:
            lead = f"Suggested K: {sweep.advice.suggested_k}. "
            words = Text.assemble((lead, look.notable), sweep.advice.reason)
        lines = list(words.wrap(self.app.console, max(self._advice.size.width, 20)))
        self._advice.styles.height = max(len(lines), 2)
        self._advice.show(lines)

    def clicked(self, state: State, pane: Pane, column: int, row: int) -> None:
        if pane is self._table and 0 < row <= len(self._listed):
            state.chosen_row = self._listed[row - 1]
