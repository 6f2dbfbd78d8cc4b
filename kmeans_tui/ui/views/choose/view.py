"""The advice, and under it the evidence by K, as curves and as a table."""

from functools import partial
from typing import ClassVar

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from kmeans_tui.plot import curve
from kmeans_tui.plot.grid import GridText
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import window
from kmeans_tui.present.advice import sweep_grid
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.state.sweep import Sweep
from kmeans_tui.ui.views.choose.evidence import UNPARTED, EvidencePane
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.elbow import ElbowPane, suits_log, wcss_curve
from kmeans_tui.ui.widgets.pane import Link, Pane, Spot

WIDTH_FOR_FOUR_CURVES = 120


class ChooseView(View):
    HINTS = (
        Hint("up down", "select"),
        Hint("enter", "run this K"),
        Hint("l", "log axis"),
        Hint("tab", "settings"),
        Hint("s", "scaling"),
        Hint("f", "features"),
        Hint("o", "open"),
    )
    GUIDE: ClassVar = {
        "The advice": "Of the values of K with valleys between all their clusters, it takes the "
        "one with the most merit.",
        "Shallowest valley": "How far the rows thin out between the two clusters that are least "
        "apart: 1 is an empty gap. ○ marks a K at which some border cuts through a crowd.",
        "Merit": "How much better the clusters describe the rows than one cluster does, plus the "
        "silhouette. Slicing a group gains nothing.",
        "Silhouette": "How much nearer rows are to their own cluster than to the next.",
        "×": "What data with the same columns and correlations, but no groups, would score.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._elbow = ElbowPane("wcss")
        self._valley, self._merit = EvidencePane("valley"), EvidencePane("merit")
        self._silhouette = EvidencePane("silhouette")
        panes = self._elbow, self._valley, self._merit, self._silhouette
        self._curves = Horizontal(*panes)
        self._key = Pane("curve-key", classes="")
        self._table = Pane("by-k", classes="aside")
        self._advice = Pane("advice", classes="aside")
        self._is_log: bool | None = None
        """None leaves the WCSS axis to suit the curve."""
        self._k = 0
        """The one that is selected."""

    def commands(self) -> Groups:
        return {
            self.title: [
                Command("up", "The row above", partial(self._move, -1), self._has_rows),
                Command("down", "The row below", partial(self._move, 1), self._has_row_below),
                Command("enter", "Run the selected K", self.take_selected),
                Command("l", "WCSS on a log axis, or not", self._switch_axis, self._is_sweep_over),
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

    def _switch_axis(self) -> None:
        if sweep := self.state.session.sweep:
            self._is_log = not self._wcss_curve(sweep).is_log

    def clicked(self, spot: Spot) -> None:
        """A click on a curve selects the nearest K."""
        sweep = self.state.session.sweep
        if sweep and isinstance(spot.pane, EvidencePane):
            shown = spot.pane.curve_of(sweep)
        elif sweep and spot.pane is self._elbow:
            shown = self._wcss_curve(sweep)
        else:
            return
        columns = curve.columns(shown, spot.pane.room)
        self._k = min(columns, key=lambda k: abs(columns[k] - spot.column), default=self._k)

    def data_changed(self, is_new_table: bool) -> None:
        self._is_log = None

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        self._move(-1 if is_up else 1)

    def entered(self) -> None:
        self._k = self.state.session.k

    def run_changed(self) -> None:
        self._k = self.state.session.k

    def compose(self) -> ComposeResult:
        yield self._advice
        yield self._curves
        yield self._key
        yield self._table

    def lay_out(self) -> None:
        sweep = self.state.session.sweep
        has_four = self.size.width >= WIDTH_FOR_FOUR_CURVES
        # With few rows the silhouette decides, so it takes the place of the merit.
        is_thin = bool(sweep and sweep.advice and sweep.advice.is_thin)
        self._merit.display = has_four or not is_thin
        self._silhouette.display = has_four or is_thin
        self._advice.styles.height = max(len(self._advice_lines(Style.null())), 2)
        rows = max(len(sweep.scores), min(len(sweep.span), 10)) if sweep else 0
        self._table.styles.height = min(rows + 1, max(3, self.size.height * 3 // 10))

    def draw(self, look: Look) -> None:
        sweep = self.state.session.sweep
        if sweep is None:
            return
        self._advice.show(self._advice_lines(look.notable))
        self._elbow.draw(sweep, self._k, look, self._wcss_curve(sweep))
        for pane in self._valley, self._merit, self._silhouette:
            pane.draw(sweep, self._k, look)
        self._key.show([self._key_line(look)] if sweep.advice else [])
        self._draw_table(sweep, look)

    def _wcss_curve(self, sweep: Sweep) -> curve.Curve:
        is_log = suits_log(sweep) if self._is_log is None else self._is_log
        return wcss_curve(sweep, is_log, with_noise=True)

    def _advice_lines(self, lead: Style) -> list[Text]:
        sweep = self.state.session.sweep
        words = Text(sweep.progress if sweep else "")
        if sweep and sweep.advice:
            words = Text.assemble((sweep.advice.headline, lead), " ", sweep.advice.detail)
        return list(words.wrap(self.app.console, max(self.size.width - 2, 20)))

    def _key_line(self, look: Look) -> Text:
        entries = [
            (curve.ADVISED, look.notable, "advised"),
            (curve.CURRENT, look.strong, "selected"),
            (UNPARTED, look.ink(0), "a border cuts a crowd"),
            (curve.NOISE, look.muted, "data with no groups"),
        ]
        return Text("  ").join(
            Text.assemble((glyph, style), (f" {words}", look.muted))
            for glyph, style, words in entries
        )

    def _draw_table(self, sweep: Sweep, look: Look) -> None:
        pane, k = self._table, self._k
        grid = sweep_grid(sweep.scores, sweep.advice)
        shown = window(sum(each < k for each in self._ks), len(grid.rows), pane.size.height - 1)
        columns = list(range(len(grid.headings)))
        table = GridText(grid, np.arange(0), look)
        # The advice does not rest on Calinski-Harabasz, so it gives way first.
        if table.width > pane.size.width - 2:
            table = GridText(grid.with_columns(columns[:-2] + columns[-1:]), np.arange(0), look)
        heading, *rows = table.lines()
        ks = [sweep.scores[i].k for i in shown]
        lines = [Text.assemble("  ", heading, style=look.muted)]
        for i, listed in zip(shown, ks, strict=True):
            if listed == k:
                lines.append(Text.assemble("▶ ", rows[i], style=look.spotlight))
            else:
                lines.append(Text.assemble(_more(i, shown, len(rows)), " ", rows[i]))
        pane.show(lines, links=[Link(i, partial(self._select, k)) for i, k in enumerate(ks, 1)])


def _more(row: int, shown: range, total: int) -> str:
    """The ends of the list show that there is more beyond them."""
    if row == shown[0] and row > 0:
        return "↑"
    if row == shown[-1] and row < total - 1:
        return "↓"
    return " "
