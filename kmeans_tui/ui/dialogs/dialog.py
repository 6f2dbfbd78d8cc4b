"""What every dialog has in common, and the two simplest."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.text import explain, printable
from kmeans_tui.ui.widgets.field import Field


class Dialog(ModalScreen[None]):
    """Enter runs `accept`. If that raises an InputError, the dialog stays and says why."""

    # With priority a key acts as it arrives, so that keys typed ahead go to the right place.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", priority=True),
        Binding("enter", "accept", priority=True),
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
    ]

    def __init__(self, title: str, hints: str, is_large: bool = False) -> None:
        super().__init__(classes="large" if is_large else "")
        self._frame = Vertical()
        self._frame.border_title = Content(printable(title))
        self._frame.border_subtitle = Content(hints)
        self._problem = Static(classes="problem", markup=False)
        self._problem.display = False

    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.contents()
            yield self._problem

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def accept(self) -> None:
        self.action_close()

    def on_mount(self) -> None:
        self.set_focus(next(iter(self.focus_chain), None))

    def complain(self, problem: str) -> None:
        self._problem.update(printable(problem))
        self._problem.display = bool(problem)

    async def action_accept(self) -> None:
        for field in self.query(Field):
            await field.typed()
        try:
            self.accept()
        except EXPECTED_ERRORS as error:
            self.complain(explain(error))

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Prompt(Dialog):
    """Asks for one line of text."""

    def __init__(self, title: str, value: str, take: Callable[[str], None]) -> None:
        super().__init__(title, "enter accept · esc cancel")
        self._field = Field(value)
        self._take = take

    def contents(self) -> ComposeResult:
        yield self._field

    def accept(self) -> None:
        self._take(self._field.value)
        self.action_close()


class Confirm(Dialog):
    """Asks before something is lost. Only `y` is a yes, so that a second Enter cannot be one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "yes", priority=True),
        Binding("n", "close", priority=True),
    ]

    def __init__(self, question: str, go_ahead: Callable[[], None]) -> None:
        super().__init__("Are you sure?", "y yes · n no")
        self._question = question
        self._go_ahead = go_ahead

    def contents(self) -> ComposeResult:
        yield Static(printable(self._question), markup=False)

    def action_yes(self) -> None:
        self.action_close()
        self._go_ahead()
