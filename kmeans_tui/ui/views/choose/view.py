"""The scores by K, as curves and as a table, and the advice."""

from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from kmeans_tui.plot.curve import ADVISED, CURRENT, draw_curve
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import sweep_rows
from kmeans_tui.plot.tables import aligned, window
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.elbow import ElbowPane
from kmeans_tui.ui.widgets.pane import Link, Pane, Spot


class ChooseView(View):
    TITLE = "Choose K"
    HINTS = (
        Hint("up down", "select"),
        Hint("enter", "run this K"),
        Hint("tab", "settings"),
        Hint("s", "scaling"),
        Hint("f", "features"),
        Hint("o", "open"),
    )
    GUIDE: ClassVar = {
        "Choose K": "Calinski-Harabasz and silhouette both measure how well clusters stand apart; "
        "higher is better. The advice also checks them against data that has no clusters."
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._elbow, self._separation, self._silhouette = ElbowPane(), Pane(), Pane()
        self._table = Pane("by-k", classes="aside")
        self._advice = Pane("advice", classes="aside")
        self._k = 0
        """The one that is selected."""

    def commands(self) -> Groups:
        return {
            self.TITLE: [
                Command("up", "The row above", partial(self._move, -1), self._has_rows),
                Command("down", "The row below", partial(self._move, 1), self._has_row_below),
                Command("enter", "Run the selected K", self.take_selected),
            ]
        }

    @property
    def _ks(self) -> list[int]:
        sweep = self.state.session.sweep
        return [each.k for each in sweep.scores] if sweep else []

    def _has_rows(self) -> bool:
        return any(k >= self._k for k in self._ks) or self._is_sweep_over()

    def _has_row_below(self) -> bool:
        return any(k > self._k for k in self._ks) or self._is_sweep_over()

    def _is_sweep_over(self) -> bool:
        sweep = self.state.session.sweep
        return not (sweep and sweep.progress)

    def _move(self, by: int) -> None:
        beyond = [k for k in self._ks if (k - self._k) * by > 0]
        self._k = min(beyond or self._ks or [self._k], key=lambda k: abs(k - self._k))

    def _select(self, k: int) -> None:
        self._k = k

    def take_selected(self) -> None:
        self.state.need_data()
        self.state.set_k(self._k)
        self.shell.go_home()

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        self._move(-1 if is_up else 1)

    def entered(self) -> None:
        self._k = self.state.session.k

    def run_changed(self) -> None:
        self._k = self.state.session.k

    def compose(self) -> ComposeResult:
        yield Horizontal(self._elbow, self._separation, self._silhouette)
        yield self._table
        yield self._advice

    def draw(self, look: Look) -> None:
        sweep, k = self.state.session.sweep, self._k
        if sweep is None:
            return
        self._elbow.draw(sweep, k, look)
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
            lines = draw_curve(values, sweep.span, marks, pane.room, look, from_zero=False)
            pane.show(lines, title, legend if pane is self._separation else "higher is better")
        self._draw_table(sweep, k, look)
        self._draw_advice(sweep, look)

    def _draw_table(self, sweep: Sweep, k: int, look: Look) -> None:
        pane = self._table
        pane.styles.height = min(len(sweep.span) + 1, max(3, self.size.height * 2 // 5))
        heading, *rows = aligned(sweep_rows(sweep.scores, sweep.advice), ">>>>><")
        shown = window(sum(each < k for each in self._ks), len(rows), pane.size.height - 1)
        ks = [sweep.scores[i].k for i in shown]
        lines = [Text.assemble("  ", heading, style=look.muted)]
        for i, listed in zip(shown, ks, strict=True):
            # The ends of the list show that there is more beyond them.
            more = "↑" if i == shown[0] > 0 else "↓" if i == shown[-1] < len(rows) - 1 else " "
            style = look.spotlight if listed == k else ""
            lines.append(Text.assemble("▶" if listed == k else more, " ", rows[i], style=style))
        pane.show(lines, links=[Link(i, partial(self._select, k)) for i, k in enumerate(ks, 1)])

    def _draw_advice(self, sweep: Sweep, look: Look) -> None:
        words = Text(sweep.progress)
        if sweep.advice:
            lead = f"{sweep.advice.headline} "
            words = Text.assemble((lead, look.notable), sweep.advice.detail)
        lines = list(words.wrap(self.app.console, max(self._advice.size.width, 20)))
        self._advice.styles.height = max(len(lines), 2)
        self._advice.show(lines)
