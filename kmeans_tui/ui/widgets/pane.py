"""A box of lines that repaints only those that changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from kmeans_tui.ui.commands import Action


@dataclass(frozen=True)
class Spot:
    """A cell, counted from the top left inside a pane's border. It can lie beyond the pane."""

    pane: Pane
    column: int
    row: int
    button: int = 1
    """1 is the left one, and 3 the right."""


@dataclass(frozen=True)
class Drag:
    """All three spots are counted from the pane in which the button went down."""

    start: Spot
    before: Spot
    """Where the last report left the pointer. In the first report, it is `start`."""
    now: Spot
    is_over: bool = False


@dataclass(frozen=True)
class Link:
    """Cells of a pane that do something when they are clicked."""

    row: int
    action: Action
    columns: range | None = None
    """None for the whole row."""
    slides: bool = False
    """Whether it is part of a slider, and so is also followed when a drag passes over it."""


class LinkedLine:
    """A line that is built piece by piece, of which some can be clicked."""

    def __init__(self) -> None:
        self.text = Text()
        self._width = 0
        self._parts: list[Link] = []

    def add(self, piece: Text, action: Action | None = None) -> None:
        columns = range(self._width, self._width + piece.cell_len)
        self._width = columns.stop
        self.text.append_text(piece)
        if action:
            self._parts.append(Link(0, action, columns))

    def add_slider(self, track: Text, move: Callable[[float], None]) -> None:
        """`move` is told how far along the track the pointer is, from 0 to 1."""
        start, cells = self._width, track.cell_len
        self.add(track)
        self._parts += [
            Link(0, partial(move, i / (cells - 1)), range(start + i, start + i + 1), slides=True)
            for i in range(cells)
        ]

    def extend(self, other: LinkedLine) -> None:
        for link in other.links():
            assert link.columns is not None
            columns = range(self._width + link.columns.start, self._width + link.columns.stop)
            self._parts.append(replace(link, columns=columns))
        self.add(other.text)

    def links(self, row: int = 0) -> list[Link]:
        return [replace(link, row=row) for link in self._parts] if row else self._parts


class Pane(Widget):
    ALLOW_SELECT = False
    TAKES_FOCUS_AWAY: ClassVar[bool] = True
    """Whether a click on it leaves the setting that is being edited."""

    def __init__(self, id: str | None = None, classes: str = "boxed") -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()
        self.titles = "", ""
        self._links: Sequence[Link] = ()
        self._base, self._width = Style(), 0

    @property
    def room(self) -> tuple[int, int]:
        return self.size.width, self.size.height

    def show(
        self, lines: Sequence[Text], title: str = "", subtitle: str = "", links: Sequence[Link] = ()
    ) -> None:
        before, self.lines, self._links = self.lines, lines, links
        if (title, subtitle) != self.titles:
            self.titles = title, subtitle
            self.border_title, self.border_subtitle = Content(title), Content(subtitle)
        width, height = self.size
        changed = [
            Region(0, y, width, 1)
            for y in range(min(height, max(len(before), len(lines))))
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

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works these out afresh each time, which would cost as much as drawing a line.
        self._base, self._width = self.rich_style, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        base, width = self._base, self._width
        line = self.lines[y] if y < len(self.lines) else Text()
        if line.cell_len > width:
            line = line.copy()
            line.truncate(width, overflow="ellipsis")
        style = base + self.app.console.get_style(line.style) if line.style else base
        segments = _flat_segments(line, style)
        if segments is None:
            segments = list(Segment.apply_style(line.render(self.app.console), style))
        return Strip(segments).adjust_cell_length(width, base)

    def spot_at(self, x: int, y: int, button: int = 1) -> Spot:
        """From a cell of the screen."""
        corner = self.content_region.offset
        return Spot(self, x - corner.x, y - corner.y, button)

    def link_at(self, spot: Spot) -> Link | None:
        for link in self._links:
            if link.row == spot.row and (link.columns is None or spot.column in link.columns):
                return link
        return None


def _flat_segments(line: Text, base: Style) -> list[Segment] | None:
    """For a line whose spans follow one another, as a plot's do, and None for any other.

    Rich allows for spans that overlap, which makes it several times as slow.
    """
    text, segments, done = line.plain, [], 0
    for start, end, style in line.spans:
        if start < done or isinstance(style, str):
            return None
        if start > done:
            segments.append(Segment(text[done:start], base))
        segments.append(Segment(text[start:end], base + style))
        done = end
    return [*segments, Segment(text[done:], base)] if done < len(text) else segments
