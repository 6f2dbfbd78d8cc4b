"""A box of lines that repaints only those that changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget


class Pane(Widget):
    ALLOW_SELECT = False

    class Resized(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Pane.Resized)

    @dataclass
    class Clicked(Message):
        pane: "Pane"
        column: int
        row: int

    @dataclass
    class Scrolled(Message):
        pane: "Pane"
        column: int
        row: int
        is_up: bool

    def __init__(self, id: str | None = None, classes: str = "boxed") -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()
        self.titles = "", ""

    @property
    def room(self) -> tuple[int, int]:
        return self.size.width, self.size.height

    def show(self, lines: Sequence[Text], title: str = "", subtitle: str = "") -> None:
        before, self.lines = self.lines, lines
        if (title, subtitle) != self.titles:
            self.titles = title, subtitle
            self.border_title, self.border_subtitle = Content(title), Content(subtitle)
        changed = [
            Region(0, y, self.size.width, 1)
            for y in range(min(self.size.height, max(len(before), len(lines))))
            if y >= min(len(before), len(lines))
            or (before[y], before[y].style) != (lines[y], lines[y].style)
        ]
        if changed:
            self.refresh(*changed)

    def say(self, words: str, title: str = "") -> None:
        """A remark in the middle, for when there is nothing to draw."""
        width, height = self.room
        lines = Text(words).wrap(self.app.console, max(width, 1), justify="center")
        self.show([*[Text()] * ((height - len(lines)) // 2), *lines], title)

    def render_line(self, y: int) -> Strip:
        base, width = self.rich_style, self.size.width
        line = self.lines[y] if y < len(self.lines) else Text()
        if line.cell_len > width:
            line = line.copy()
            line.truncate(width, overflow="ellipsis")
        style = base + self.app.console.get_style(line.style) if line.style else base
        segments = Segment.apply_style(line.render(self.app.console), style)
        return Strip(segments).adjust_cell_length(width, base)

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            self.post_message(self.Clicked(self, at.x, at.y))

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._scrolled(event, is_up=True)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._scrolled(event, is_up=False)

    def _scrolled(self, event: events.MouseEvent, is_up: bool) -> None:
        at = event.get_content_offset_capture(self)
        self.post_message(self.Scrolled(self, at.x, at.y, is_up))
