"""How to read what is on the screen, and then the keys that work there."""

from itertools import chain, zip_longest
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
        super().__init__(f"Help: {view.title}", hints, is_large=True)
        self._reading, self._groups, self._look = view.GUIDE, groups, look

    def contents(self) -> ComposeResult:
        reading = (
            Text.assemble((f"{title}. ", self._look.notable), words)
            for title, words in self._reading.items()
        )
        keys = _in_columns(self._groups, 2, self._look)
        if keys[0].cell_len > _room(self.app.size.width):
            keys = _in_columns(self._groups, 1, self._look)
        yield VerticalScroll(
            Static(Text("\n\n").join(reading)), Static(Text("\n").join(keys), classes="spaced")
        )


def _room(screen_width: int) -> int:
    """The columns inside a large dialog with a scroll bar, as `app.tcss` sizes it."""
    return min(max(screen_width * 9 // 10, 78), 110, screen_width) - 5


def _in_columns(groups: Groups, count: int, look: Look) -> list[Text]:
    """The groups, in so many columns of about the same length."""
    blank: list[Cell] = ["", ""]
    columns: list[list[list[Cell]]] = [[] for _ in range(count)]
    for title, commands in groups.items():
        column = min(columns, key=len)
        if column:
            column.append(blank)
        column.append(["", Text(title, look.notable)])
        column += [[Text(command.shown, look.accent), command.title] for command in commands]
    rows = [list(chain(*parts)) for parts in zip_longest(*columns, fillvalue=blank)]
    return aligned(rows, "><" * count, gap=1)
