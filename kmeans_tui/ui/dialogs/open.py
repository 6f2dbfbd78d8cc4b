"""The dataset picker: bundled data, and files by browsing or typing."""

import os
import re
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, OptionList, Static

from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.read.file import ENDINGS
from kmeans_tui.engine import Derived
from kmeans_tui.errors import InputError
from kmeans_tui.plot.tables import plain
from kmeans_tui.settings.reading import Reading
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.dialogs.preview import Preview, preview_of
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.draw.view import DrawView
from kmeans_tui.ui.views.view import Shell
from kmeans_tui.ui.widgets.field import Field
from kmeans_tui.ui.widgets.pane import Pane

# A file, or a partition such as year=2024, of a table that is a folder.
_PARQUET_PART = re.compile(r"\.parquet$|=.*/$")
MOST_SCANNED = 20_000
MOST_LISTED = 300
# Entries that are no path, which never has a null character.
DRAW, AS_TABLE = "\0draw", "\0table"
ABOUT = {
    DRAW: "Add, spray and erase points with the mouse or the keys, then cluster or save them.",
    AS_TABLE: "The Parquet files in this folder and its partitions, read as one table.",
}


class OpenDialog(Dialog):
    DEFAULT_CSS = """
    OpenDialog #browser { height: 1fr; }
    OpenDialog #entries { width: 30%; min-width: 22; }
    OpenDialog #glance { margin: 1 0 1 2; }
    OpenDialog #preview { height: 1fr; }
    OpenDialog #about { height: 2; }
    """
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
        self._list = OptionList(compact=True, id="entries")
        self._list.can_focus = False
        self._entries: list[str] = []
        self._listed_for: str | None = None
        self._picture, self._about = Pane("preview", ""), Static(markup=False, id="about")
        self._preview: Derived[Preview] = Derived(state.jobs, self._show_preview)

    def contents(self) -> ComposeResult:
        yield self._path
        glance = Vertical(self._picture, self._about, id="glance")
        yield Horizontal(self._list, glance, id="browser")

    def on_mount(self) -> None:
        self._list_entries()

    def on_input_changed(self, _: Input.Changed) -> None:
        self._list_entries()

    def on_unmount(self) -> None:
        self._preview.forget()

    def on_option_list_option_highlighted(self) -> None:
        self._request_preview()

    def on_pane_resized(self) -> None:
        self._request_preview()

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
        chosen = self._chosen
        if chosen == DRAW:
            self.action_close()
            self._shell.show(self._shell.view(DrawView))
            return
        if chosen.endswith(AS_TABLE):
            chosen = os.path.normpath(chosen.removesuffix(AS_TABLE))
        elif chosen not in CATALOGUE and os.path.isdir(os.path.expanduser(chosen)):
            self._path.value = os.path.join(os.path.normpath(chosen), "")
            self._path.cursor_position = len(self._path.value)
            return
        if chosen in ("", "-"):
            raise InputError("Type a path, or pick from the list with the arrow keys.")
        self.action_close()
        self._state.session.open(chosen, Reading())

    @property
    def _chosen(self) -> str:
        at = self._list.highlighted
        return self._path.value.strip() if at is None else self._entries[at]

    def _request_preview(self) -> None:
        wanted = self._chosen, self._picture.room, self._shell.look().marker
        if about := next((ABOUT[end] for end in ABOUT if self._chosen.endswith(end)), ""):
            self._preview.request(about, lambda: Preview(about))
        else:
            self._preview.request(wanted, lambda: preview_of(*wanted))

    def _show_preview(self) -> None:
        preview = self._preview.value
        if preview and preview.backdrop:
            self._picture.show(preview.picture(self._shell.look()))
            self._about.update(preview.words)
        elif preview:
            self._picture.say(preview.words)
            self._about.update("")

    def _list_entries(self) -> None:
        typed = self._path.value.strip()
        if typed == self._listed_for:
            return
        self._listed_for = typed
        entries = {name: Text(name) for name in CATALOGUE if name.startswith(typed)}
        files = _files(*os.path.split(typed))
        drawing = {DRAW: Text("Draw your own data", "bold")} if "draw".startswith(typed) else {}
        entries |= drawing | files
        self._entries = list(entries)
        self._list.set_options(entries.values())
        is_whole = typed in CATALOGUE or os.path.exists(os.path.expanduser(typed))
        self._list.highlighted = None if is_whole or not entries else 0
        self.complain("")
        self._request_preview()


def _files(folder: str, start: str) -> dict[str, Text]:
    """Tables and folders whose names begin with `start`, by path."""
    try:
        with os.scandir(os.path.expanduser(folder or ".")) as scan:
            found = [
                (os.path.isdir(entry), entry.name)
                for entry in islice(scan, MOST_SCANNED)
                if entry.name.lower().startswith(start.lower()) and (start or entry.name[0] != ".")
            ]
    except OSError, ValueError:
        return {}
    names = [
        f"{name}/" if is_folder else name
        for is_folder, name in sorted(found)
        if is_folder or start or name.lower().endswith(ENDINGS)
    ]
    names = names[:MOST_LISTED] if start else [*names[:MOST_LISTED], "../"]
    entries = {}
    if not start and folder and any(_PARQUET_PART.search(name) for name in names):
        entries[os.path.join(folder, AS_TABLE)] = Text("All as one table", "bold")
    return entries | {
        os.path.join(folder, name): plain(name, "bold" if name.endswith("/") else "")
        for name in names
    }
