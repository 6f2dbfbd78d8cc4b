"""Leaving with the result, and the command that gives it again."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label, Static

from kmeans_tui.errors import InputError
from kmeans_tui.outputs import Outputs
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.command import fit_command
from kmeans_tui.text import listing
from kmeans_tui.ui.dialogs.dialog import Confirm, Dialog
from kmeans_tui.ui.state.opened import Opened
from kmeans_tui.ui.widgets.field import Field


class ExportDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+y", "copy", priority=True),
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
    ]

    def __init__(
        self,
        opened: Opened,
        settings: Settings,
        names: tuple[str, ...],
        write: Callable[[Outputs, bool], None],
    ) -> None:
        hints = "enter write · tab next · ctrl+y copy the command · esc cancel"
        super().__init__(f"Export K={settings.k}", hints)
        self._opened, self._settings, self._names, self._write = opened, settings, names, write
        stem = "".join(filter(str.isprintable, opened.table.title.partition(".")[0]))
        stem = "data" if opened.data == "-" or not stem else stem
        self._fields = {
            "Labelled table": Field(f"{stem}-k{settings.k}.csv", ".csv, .tsv, .parquet or .xlsx"),
            "Model": Field(placeholder="optional: model.json, for kmeans-tui predict"),
            "Report": Field(placeholder="optional: report.html, one page to send on"),
            "Animation": Field(placeholder="optional: run.gif, the run for a slide"),
        }
        self._caption = Static("The command that gives the same result:", classes="quiet spaced")
        self._command = Static(markup=False, id="command")

    def contents(self) -> ComposeResult:
        for label, field in self._fields.items():
            yield Horizontal(Label(label), field, classes="row")
        yield Static("The table can be .csv, .tsv, .parquet or .xlsx.", classes="quiet")
        yield self._caption
        yield self._command

    @property
    def _outputs(self) -> Outputs:
        typed = (field.value.strip() for field in self._fields.values())
        return Outputs(*(Path(os.path.expanduser(text)) if text else None for text in typed))

    @property
    def command(self) -> str:
        data = os.path.expanduser(self._opened.data)
        options = self._outputs.options
        return fit_command(data, self._opened.reading, self._settings, self._names, options)

    def on_input_changed(self) -> None:
        self._command.update(self.command)
        self.complain("")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.command)
        self._caption.update("Copied, if your terminal allows it:")

    def accept(self) -> None:
        outputs = self._outputs
        if not outputs.paths:
            raise InputError("Give a name for at least one file.")
        outputs.check(True, self._opened.table, self._opened.dataset.rows)
        existing = [str(path) for path in outputs.paths if path.is_file()]

        def write() -> None:
            self.action_close()
            self._write(outputs, bool(existing))

        if existing:
            self.app.push_screen(Confirm(f"Replace {listing(existing)}?", write))
        else:
            write()
