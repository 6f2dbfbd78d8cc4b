"""The row of inputs for the settings."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input, Label, Select

from kmeans_tui.core.start import Method
from kmeans_tui.settings.clustering import SCALES, Settings
from kmeans_tui.settings.command import as_text
from kmeans_tui.ui.widgets.field import Field

BY_HAND = "by hand"
WIDTHS = {"k": 5, "seed": 4, "max_iter": 5, "k_range": 7}


class SetupBar(Container):
    # With priority a key acts as it arrives, so that keys typed ahead go to the right place.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("tab", "move(1)", priority=True),
        Binding("shift+tab", "move(-1)", priority=True),
        Binding("escape", "leave", priority=True),
    ]

    def __init__(self, change: Callable[[str, str], bool]) -> None:
        """`change` takes a setting's name and text, and says whether it was accepted."""
        super().__init__()
        self._change = change
        self._shown: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield from (Label("K"), Field(id="k"))
            yield from (Label("Start"), _select("init", [*map(str, Method), BY_HAND]))
            yield from (Label("Seed"), Field(id="seed"))
        with Horizontal():
            yield from (Label("Iter"), Field(id="max_iter"))
            yield from (Label("Scale"), _select("scale", list(SCALES)))
            yield from (Label("Range"), Field(id="k_range"))

    def show(self, settings: Settings) -> None:
        values = {
            "k": as_text(settings.k or ""),
            "init": str(settings.start) if isinstance(settings.start, Method) else BY_HAND,
            "scale": settings.scale or "standard",
            **{name: as_text(getattr(settings, name)) for name in ("seed", "max_iter")},
            "k_range": as_text(settings.k_range or "auto"),
        }
        before, self._shown = self._shown, values
        for name in values:
            if values[name] != before.get(name):
                self._restore(name)

    def focus_first(self) -> None:
        self.screen.set_focus(self.query_one("#k"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A list that drops down, or is about to, keeps Enter and Escape for itself."""
        if action == "submit":
            return isinstance(self.screen.focused, Input)
        return isinstance(self.screen.focused, Input | Select)

    async def action_submit(self) -> None:
        if await self._commit():
            self.screen.set_focus(None)

    async def action_move(self, by: int) -> None:
        if await self._commit():
            self.screen.focus_next() if by > 0 else self.screen.focus_previous()

    async def action_leave(self) -> None:
        field = self.screen.focused
        if isinstance(field, Field):
            await field.typed()
            self._restore(field.id or "")
        self.screen.set_focus(None)

    def on_input_blurred(self, event: Input.Blurred) -> None:
        name = event.input.id or ""
        if self.app.app_focus and event.input.value != self._shown.get(name):
            self._change(name, event.input.value)
            self._restore(name)

    def on_select_changed(self, event: Select.Changed) -> None:
        name = event.select.id or ""
        if event.select.has_focus_within and event.value != self._shown.get(name):
            self._change(name, str(event.value))
            self._restore(name)
            self.screen.set_focus(None)

    async def _commit(self) -> bool:
        field = self.screen.focused
        if not isinstance(field, Field):
            return True
        name, text = field.id or "", await field.typed()
        is_accepted = text == self._shown.get(name) or self._change(name, text)
        field.set_class(not is_accepted, "-invalid")
        if is_accepted:
            self._restore(name)
        else:
            field.select_all()
        return is_accepted

    def _restore(self, name: str) -> None:
        field = self.query_one(f"#{name}")
        assert isinstance(field, Input | Select)
        field.value = self._shown.get(name, "")
        field.remove_class("-invalid")
        if name in WIDTHS:
            field.styles.width = self._width_of(name)

    def _width_of(self, name: str) -> int:
        return min(max(WIDTHS[name], len(self._shown.get(name, "")) + 1), 22)

    @property
    def width_needed(self) -> int:
        """To fit on one line."""
        return 59 + sum(map(self._width_of, WIDTHS))

    def on_click(self) -> None:
        if isinstance(field := self.screen.focused, Field):
            field.select_all()


def _select(name: str, options: list[str]) -> Select[str]:
    return Select.from_values(options, allow_blank=False, compact=True, id=name)
