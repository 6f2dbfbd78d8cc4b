"""How to read what is on the screen, and then the keys that work there."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import Cell, aligned
from kmeans_tui.ui.commands import Groups
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.views.view import View


class HelpDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,f1", "close", priority=True)]

    def __init__(self, view: View, groups: Groups, look: Look) -> None:
        hints = "↑↓ scroll · ctrl+p all commands · esc close"
        super().__init__(f"Help: {view.TITLE}", hints, is_large=True)
        self._reading, self._groups, self._look = view.GUIDE, groups, look

    def contents(self) -> ComposeResult:
        reading = (
            Text.assemble((f"{title}. ", self._look.notable), words)
            for title, words in self._reading.items()
        )
        yield VerticalScroll(
            Static(Text("\n\n").join(reading)),
            Static(_keys(self._groups, self._look), classes="spaced"),
        )


def _keys(groups: Groups, look: Look) -> Text:
    """The groups, in two columns of about the same length."""
    columns: tuple[list[list[Cell]], ...] = [], []
    for title, commands in groups.items():
        column = min(columns, key=len)
        if column:
            column.append(["", ""])
        column.append(["", Text(title, look.notable)])
        column += [[Text(command.shown, look.accent), command.title] for command in commands]
    length = max(map(len, columns))
    left, right = (column + [["", ""]] * (length - len(column)) for column in columns)
    rows = [one + other for one, other in zip(left, right, strict=True)]
    return Text("\n", no_wrap=True).join(aligned(rows, "><><", gap=1))
