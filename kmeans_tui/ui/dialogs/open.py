"""The dataset picker: bundled data, and files by browsing or typing."""

import os
import shlex
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, OptionList

from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.errors import InputError
from kmeans_tui.plot.tables import plain
from kmeans_tui.settings.reading import reading_from_words
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.view import Shell
from kmeans_tui.ui.widgets.field import Field

TABLE_ENDINGS = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".gz", ".parquet", ".pq"),
    *(".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".npy"),
)
MOST_SCANNED = 20_000
MOST_LISTED = 300


class OpenDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
    ]

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__("Open data", "type a path, or ↑↓ · enter open · esc cancel", is_large=True)
        self._state, self._shell = state, shell
        self._path = Field(state.session.failed_data, "a file, a folder or a bundled name")
        self._options = Field(placeholder="rarely needed: --sheet NAME --decimal comma")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._entries: list[str] = []
        self._listed_for: str | None = None

    def contents(self) -> ComposeResult:
        yield Horizontal(Label("Data"), self._path, classes="row")
        yield self._list
        yield Horizontal(Label("Reading options"), self._options, classes="row")

    def on_mount(self) -> None:
        self._list_entries()

    def on_input_changed(self, _: Input.Changed) -> None:
        self._list_entries()

    def on_option_list_option_selected(self) -> None:
        self.call_later(self.action_accept)

    async def action_move(self, by: int) -> None:
        await self._path.typed()
        self._list_entries()
        if self._entries:
            at = -1 if self._list.highlighted is None else self._list.highlighted
            self._list.highlighted = min(max(at + by, 0), len(self._entries) - 1)

    def accept(self) -> None:
        self._list_entries()
        typed, at = self._path.value.strip(), self._list.highlighted
        chosen = typed if at is None else self._entries[at]
        if chosen not in CATALOGUE and os.path.isdir(os.path.expanduser(chosen)):
            self._path.value = os.path.join(os.path.normpath(chosen), "")
            self._path.cursor_position = len(self._path.value)
            return
        if chosen in ("", "-"):
            raise InputError("Type a path, or pick from the list with the arrow keys.")
        try:
            words = shlex.split(self._options.value)
        except ValueError as error:
            raise InputError(f"The reading options cannot be read: {error}.") from None
        reading = reading_from_words(words)
        self.action_close()
        self._state.session.open(chosen, reading)

    def _list_entries(self) -> None:
        typed = self._path.value.strip()
        if typed == self._listed_for:
            return
        self._listed_for = typed
        entries = {
            name: Text.assemble(f"{name:<15}", (f"{each.rows:>9,} rows  {each.lesson}", "dim"))
            for name, each in CATALOGUE.items()
            if name.startswith(typed)
        }
        entries |= _files(*os.path.split(typed))
        self._entries = list(entries)
        self._list.set_options(entries.values())
        is_whole = not typed or typed in CATALOGUE or os.path.exists(os.path.expanduser(typed))
        self._list.highlighted = None if is_whole or not entries else 0
        self.complain("")


def _files(folder: str, start: str) -> dict[str, Text]:
    """Tables and folders whose names begin with `start`, by path."""
    try:
        with os.scandir(os.path.expanduser(folder or ".")) as scan:
            found = [
                (os.path.isdir(entry), entry.name)
                for entry in islice(scan, MOST_SCANNED)
                if entry.name.lower().startswith(start.lower()) and (start or entry.name[0] != ".")
            ]
    except (OSError, ValueError):
        return {}
    names = [
        name + "/" * is_folder
        for is_folder, name in sorted(found)
        if is_folder or start or name.lower().endswith(TABLE_ENDINGS)
    ]
    return {
        os.path.join(folder, name): plain(name, "bold" * name.endswith("/"))
        for name in names[:MOST_LISTED] + ["../"] * (not start)
    }
