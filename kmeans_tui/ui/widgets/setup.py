"""The row of inputs for the settings, and what explains the one that has the focus."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input, Label

from kmeans_tui.core.start import Method
from kmeans_tui.plot.look import Look
from kmeans_tui.settings.clustering import SCALES, Settings
from kmeans_tui.settings.command import as_text
from kmeans_tui.ui.commands import Hint
from kmeans_tui.ui.widgets.field import Field
from kmeans_tui.ui.widgets.pane import Link, Pane

BY_HAND = "by hand"
GIVEN = "given"
LABELS = {
    "k": "K",
    "init": "Start",
    "seed": "Seed",
    "max_iter": "Iter",
    "scale": "Scale",
    "k_range": "Range",
}
LEAST_WIDTHS = {"k": 4, "seed": 4, "max_iter": 4, "k_range": 6}
MOST_WIDTH = 22
EXPLANATIONS = {
    "k": "K is the number of clusters. The Choose K view (3) advises on it.",
    "init": "Where the centers begin, and whether a search frees those that get stuck.",
    "seed": "Decides every random choice: the same seed gives the same run.",
    "max_iter": "The most iterations, each an assignment and an update, before a run stops.",
    "scale": "How the features are made comparable before distances are measured.",
    "k_range": "The values of K that the elbow and the advice cover, as in 2..20, or auto.",
}
OPTION_WORDS = {
    "init": {
        "auto": "k-means++, then a search for the best clustering",
        "k-means++": "one textbook run from well-spread centers",
        "random": "one textbook run from random rows",
        "random+search": "a run from random rows, then the search",
        BY_HAND: "place the centers yourself",
    },
    "scale": {
        "auto": "each column as its values call for",
        "standard": "each column to mean 0 and deviation 1",
        "minmax": "each column to the range 0 to 1",
        "log": "logarithms, then as standard",
        "unit": "each row to length 1, so that only its direction counts",
        "none": "the numbers as they are",
    },
}


class Choice(Pane, can_focus=True):
    """One of a few options. Unlike Textual's Select, it acts on each key before the next comes."""

    def __init__(self, name: str, options: list[str]) -> None:
        super().__init__(name, "")
        self.options = options
        self.value = ""
        self.highlighted: int | None = None
        """None while its list is closed."""

    def open(self) -> None:
        self.screen.set_focus(self)
        self.highlighted = self.options.index(self.value) if self.value in self.options else 0

    def set_value(self, value: str) -> None:
        self.value = value
        self.styles.width = len(value) + 2
        self.show([Text(f"{value} ▼")], links=[Link(0, self.open)])

    def on_blur(self) -> None:
        if self.screen.focused is not self:
            self.highlighted = None


class SetupBar(Container):
    # With priority a key acts as it arrives, so that keys typed ahead go to the right place.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("tab", "next(1)", priority=True),
        Binding("shift+tab", "next(-1)", priority=True),
        Binding("down,space", "highlight(1)", priority=True),
        Binding("up", "highlight(-1)", priority=True),
        Binding("escape", "leave", priority=True),
    ]

    def __init__(self, change: Callable[[str, str], bool]) -> None:
        """`change` takes a setting's name and text, and says whether it was accepted."""
        super().__init__()
        self._change = change
        self._shown: dict[str, str] = {}
        self._fields = {name: Field(id=name) for name in LEAST_WIDTHS}
        self._choices = {
            "init": Choice("init", [*map(str, Method), BY_HAND]),
            "scale": Choice("scale", list(SCALES)),
        }

    def compose(self) -> ComposeResult:
        inputs: Mapping[str, Field | Choice] = {**self._fields, **self._choices}
        names = list(LABELS)
        for half in names[:3], names[3:]:
            with Horizontal():
                for name in half:
                    yield from (Label(LABELS[name]), inputs[name])

    def show(self, settings: Settings) -> None:
        values = {
            "k": as_text(settings.k or ""),
            "init": str(settings.start) if isinstance(settings.start, Method) else GIVEN,
            "scale": settings.scale or "auto",
            "seed": as_text(settings.seed),
            "max_iter": as_text(settings.max_iter),
            "k_range": as_text(settings.k_range or "auto"),
        }
        before, self._shown = self._shown, values
        for name in values:
            if values[name] != before.get(name):
                self._restore(name)

    @property
    def width_needed(self) -> int:
        """To fit on one line."""
        labels = sum(len(label) + 2 for label in LABELS.values())
        choices = sum(len(choice.value) + 2 for choice in self._choices.values())
        return labels + choices + sum(map(self._width_of, self._fields))

    @property
    def editing(self) -> Field | Choice | None:
        focused = self.screen.focused
        return focused if isinstance(focused, Field | Choice) else None

    @property
    def hints(self) -> list[Hint]:
        """The keys that work while a setting has the focus."""
        editing = self.editing
        if isinstance(editing, Choice) and editing.highlighted is not None:
            return [Hint("up down", "choose"), Hint("enter", "apply"), Hint("escape", "close")]
        enter = "list the choices" if isinstance(editing, Choice) else "apply"
        return [Hint("enter", enter), Hint("tab", "next setting"), Hint("escape", "leave")]

    def explain_in(self, line: Pane, menu: Pane, look: Look) -> None:
        """A line on the setting that has the focus, and the list of its choices if that is open."""
        editing = self.editing
        line.display = editing is not None
        menu.display = isinstance(editing, Choice) and editing.highlighted is not None
        if editing is not None:
            line.show([Text(EXPLANATIONS[editing.id or ""])])
        if isinstance(editing, Choice) and menu.display:
            self._list_choices(editing, menu, look)

    def _list_choices(self, choice: Choice, menu: Pane, look: Look) -> None:
        name, width = choice.id or "", max(map(len, choice.options))
        lines, links = [], []
        for index, option in enumerate(choice.options):
            is_highlighted = index == choice.highlighted
            label = f"{'▶' if is_highlighted else ' '} {option:<{width}} "
            style = look.cursor if is_highlighted else look.strong
            lines.append(Text.assemble((label, style), f" {OPTION_WORDS[name].get(option, '')}"))
            links.append(Link(index, partial(self._pick, name, option)))
        menu.styles.height = len(lines)
        menu.show(lines, links=links)

    def focus_first(self) -> None:
        self.screen.set_focus(self._fields["k"])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "highlight" or isinstance(self.editing, Choice)

    def action_highlight(self, by: int) -> None:
        choice = self.editing
        assert isinstance(choice, Choice)
        if choice.highlighted is None:
            choice.open()
        else:
            choice.highlighted = (choice.highlighted + by) % len(choice.options)

    async def action_submit(self) -> None:
        editing = self.editing
        if not isinstance(editing, Choice):
            if await self._commit():
                self.screen.set_focus(None)
        elif editing.highlighted is None:
            editing.open()
        else:
            self._pick(editing.id or "", editing.options[editing.highlighted])

    async def action_next(self, by: int) -> None:
        if await self._commit():
            self.screen.focus_next() if by > 0 else self.screen.focus_previous()

    async def action_leave(self) -> None:
        editing = self.editing
        if isinstance(editing, Choice) and editing.highlighted is not None:
            editing.highlighted = None
            return
        if isinstance(editing, Field):
            await editing.typed()
            self._restore(editing.id or "")
        self.screen.set_focus(None)

    def on_input_blurred(self, event: Input.Blurred) -> None:
        name = event.input.id or ""
        is_left = self.app.app_focus and self.editing is not event.input
        if is_left and event.input.value != self._shown.get(name):
            self._change(name, event.input.value)
            self._restore(name)

    def on_click(self) -> None:
        if isinstance(field := self.editing, Field):
            field.select_all()

    def _pick(self, name: str, option: str) -> None:
        self._choices[name].highlighted = None
        self.screen.set_focus(None)
        if option != self._shown[name]:
            self._change(name, option)

    async def _commit(self) -> bool:
        field = self.editing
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
        if name in self._choices:
            self._choices[name].set_value(self._shown[name])
            return
        field = self._fields[name]
        field.value = self._shown.get(name, "")
        field.remove_class("-invalid")
        field.styles.width = self._width_of(name)

    def _width_of(self, name: str) -> int:
        return min(max(LEAST_WIDTHS[name], len(self._shown.get(name, "")) + 1), MOST_WIDTH)
