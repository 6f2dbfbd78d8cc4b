"""How a file is read: the plan, field by field, over a preview of what it makes of each line."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, VerticalScroll
from textual.events import DescendantFocus
from textual.widgets import Label, Static

from kmeans_tui.data.read.grid import Line
from kmeans_tui.data.read.load import find_file
from kmeans_tui.data.read.preview import preview
from kmeans_tui.engine import compute
from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.settings.reading import Reading, ReadingError
from kmeans_tui.text import explain, printable, shortened
from kmeans_tui.ui.dialogs.dialog import Dialog
from kmeans_tui.ui.widgets.field import Field

LABELS = {"skip": "Skip lines", "header": "Header rows", "decimal": "Decimal mark"}
STYLES = {"header": "bold underline", "skipped": "dim", "total": "italic", "data": ""}
WIDEST_CELL = 16
COLUMNS_SHOWN = 30


class ReadingDialog(Dialog):
    """An empty field is left to the file, and shows what was guessed."""

    DEFAULT_CSS = """
    ReadingDialog Grid { grid-size: 3; grid-gutter: 0 2; grid-rows: 1; height: 3; }
    ReadingDialog Grid Label { width: 13; }
    ReadingDialog Field > .input--placeholder { color: $foreground 70%; }
    ReadingDialog VerticalScroll { height: 1fr; border-top: solid $foreground 35%; }
    ReadingDialog #lines { text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "scroll(1)", priority=True),
        Binding("up", "scroll(-1)", priority=True),
        Binding("pagedown", "scroll(10)", priority=True),
        Binding("pageup", "scroll(-10)", priority=True),
    ]

    def __init__(
        self, data: str, reading: Reading, first_field: str, read: Callable[[str, Reading], None]
    ) -> None:
        name = "standard input" if data == "-" else shortened(Path(data).name, 50)
        hints = "tab next field · ↑↓ scroll · enter read · esc cancel"
        super().__init__(f"How {name} is read", hints, is_large=True)
        self._data, self._read = data, read
        typed = reading.typed()
        self._fields = {
            each.name: Field(typed.get(each.name, ""), id=each.name) for each in fields(Reading)
        }
        self._about = Static(classes="quiet", markup=False)
        self._lines = Static("Reading…", id="lines")
        self._scroller = VerticalScroll(self._lines, can_focus=False)
        self._previewed: list[str] | None = None
        self._first_field = first_field

    def contents(self) -> ComposeResult:
        with Grid():
            for name, field in self._fields.items():
                yield Horizontal(Label(_label(name)), field)
        yield self._about
        yield self._scroller

    def on_mount(self) -> None:
        if self._first_field:
            self.call_next(self.set_focus, self._fields[self._first_field])
        self.on_input_changed()

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        for each in fields(Reading):
            if each.name == event.widget.id:
                self._about.update(f"{_label(each.name)}: {each.metadata['help']}.")

    def on_input_changed(self) -> None:
        typed = [field.value for field in self._fields.values()]
        if typed != self._previewed:
            self._previewed = typed
            self.run_worker(self._show_preview, exclusive=True)  # type: ignore[arg-type]

    def action_scroll(self, lines: int) -> None:
        self._scroller.scroll_relative(y=lines, animate=False)

    def accept(self) -> None:
        reading = self._reading()
        self.action_close()
        self._read(self._data, reading)

    def _reading(self) -> Reading:
        typed = {name: field.value.strip() for name, field in self._fields.items()}
        return Reading.parsed({name: text for name, text in typed.items() if text})

    async def _show_preview(self) -> None:
        try:
            reading = self._reading()
            shown = await compute(lambda: preview(find_file(self._data), reading))
        except EXPECTED_ERRORS as error:
            self.complain(explain(error))
            return
        guessed = shown.plan.typed()
        for name, field in self._fields.items():
            field.placeholder = printable(guessed.get(name, "-"))
        self._lines.update(_as_table(shown.lines))
        if isinstance(shown.problem, ReadingError):
            remark = shown.problem.remark
            self.complain(f"{remark.fact} Check the field {_label(remark.field)}.")
        else:
            self.complain(explain(shown.problem) if shown.problem else "")


def _label(field: str) -> str:
    return LABELS.get(field, field.capitalize())


def _cut(cell: str) -> str:
    return cell if cell_len(cell) <= WIDEST_CELL else f"{set_cell_size(cell, WIDEST_CELL - 1)}…"


def _as_table(lines: Sequence[Line]) -> Text:
    """Each line with its number and its role. A skipped line is not cut into columns."""
    rows = [
        [_cut(printable(cell[:100].strip())) for cell in line.cells[:COLUMNS_SHOWN]]
        for line in lines
    ]
    widths = [0] * COLUMNS_SHOWN
    for line, cells in zip(lines, rows, strict=True):
        for column, cell in enumerate(cells if line.role != "skipped" else ()):
            widths[column] = max(widths[column], cell_len(cell))
    shown = []
    for line, cells in zip(lines, rows, strict=True):
        if line.role == "skipped" or len(cells) == 1:
            content = printable(" ".join(line.cells[:COLUMNS_SHOWN])[:200])
        else:
            content = " │ ".join(map(set_cell_size, cells, widths, strict=False))
        margin = f"{line.number or '':>3} {line.role:<8}"
        shown.append(
            Text.assemble(
                (margin, "bold" if line.role in ("header", "total") else "dim"),
                (content, STYLES[line.role]),
            )
        )
    return Text("\n").join(shown)
