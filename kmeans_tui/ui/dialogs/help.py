"""The keys, and how to read each pane."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import Cell, aligned
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.keymap import GROUPS

READING = {
    "The scatter": "Numbers are centers, and points take the colour of theirs. In an assign step "
    "each point joins its nearest center, and those that changed are lit up. In an update step "
    "each center moves to the mean of its points, leaving a dotted trail.",
    "The elbow": "WCSS is the sum of squared distances from points to their centers. It always "
    "falls as K rises; ◆ marks where it stops falling fast, and ● the current K.",
    "Start": "auto runs k-means, then moves stuck centers for as long as that lowers WCSS. The "
    "other starts make one textbook run, which can stop short of the best.",
    "Compare": "The panes share axes and colours. sil is the silhouette of a run's last step. On a "
    "tall screen, bands show how the same rows are grouped at each K.",
    "Choose K": "Calinski-Harabasz and silhouette both measure how well clusters stand apart; "
    "higher is better. The advice also checks them against data that has no clusters.",
    "Clusters": "Always the last step. Stability is how much of a cluster is found again in "
    "resampled data. Rows are counted from 0. ≈ marks an estimate from a sample.",
}


class HelpDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,f1", "close", priority=True)]

    def __init__(self, look: Look) -> None:
        super().__init__("Help", "↑↓ scroll · ctrl+p all commands · esc close", is_large=True)
        self._look = look

    def contents(self) -> ComposeResult:
        reading = (
            Text.assemble((f"{title}. ", self._look.notable), words)
            for title, words in READING.items()
        )
        yield VerticalScroll(
            Static(_keys(self._look)), Static(Text("\n\n").join(reading), classes="spaced")
        )


def _keys(look: Look) -> Text:
    """The groups, in two columns of about the same length."""
    columns: tuple[list[list[Cell]], ...] = [], []
    for title, commands in GROUPS.items():
        column = min(columns, key=len)
        column += [["", ""]] * bool(column)
        column.append(["", Text(title, look.notable)])
        column += [[Text(command.shown, look.accent), command.title] for command in commands]
    length = max(map(len, columns))
    left, right = (column + [["", ""]] * (length - len(column)) for column in columns)
    rows = [one + other for one, other in zip(left, right, strict=True)]
    return Text("\n", no_wrap=True).join(aligned(rows, "><><", gap=1))
