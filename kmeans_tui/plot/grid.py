"""A neutral table as lines of terminal text."""

from itertools import pairwise

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Ints
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.plot.tables import plain
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import shortened

NOTABLE_HEAT = 0.4
SHORTEST_WORDS = 6


class GridText:
    """A grid's cells as text, each column as wide as its widest."""

    def __init__(self, grid: Grid, colours: Ints, look: Look, gap: int = 2) -> None:
        self._grid, self._look, self._gap = grid, look, gap
        are_shaded = [
            any(row[column].heat is not None for row in grid.rows)
            for column in range(len(grid.headings))
        ]
        headings = [
            self._heading(heading, is_shaded, colours)
            for heading, is_shaded in zip(grid.headings, are_shaded, strict=True)
        ]
        self._texts = [
            headings,
            *([self._cell(cell, colours) for cell in row] for row in grid.rows),
        ]
        self.widths = [
            max(text.cell_len for text in column) for column in zip(*self._texts, strict=True)
        ]

    @property
    def width(self) -> int:
        return sum(self.widths) + self._gap * (len(self.widths) - 1)

    def narrowed(self, column: int, width: int, least: int = SHORTEST_WORDS) -> GridText:
        """With that column of words cut short, as far as it takes to fit `width`."""
        wanted = self.widths[column] - (self.width - width)
        self.widths[column] = min(self.widths[column], max(least, wanted))
        return self

    def evened(self, first: int, width: int) -> GridText:
        """With the columns from `first` on equally wide and a little apart, if `width` allows."""
        widest = max(self.widths[first:])
        for each in widest + 2, widest + 1, widest:
            wanted = [*self.widths[:first], *[each] * (len(self.widths) - first)]
            if self.width + sum(wanted) - sum(self.widths) <= width:
                self.widths = wanted
                break
        return self

    def only(self, columns: list[int]) -> GridText:
        """With just these columns."""
        self._grid = self._grid.with_columns(columns)
        self._texts = [[row[i] for i in columns] for row in self._texts]
        self.widths = [self.widths[i] for i in columns]
        return self

    def spans(self) -> list[range]:
        """The cells of the screen that each column takes."""
        spans, start = [], 0
        for width in self.widths:
            spans.append(range(start, start + width))
            start += width + self._gap
        return spans

    def lines(self) -> list[Text]:
        """The headings first."""
        lines = []
        for texts, row in zip(self._texts, [None, *self._grid.rows], strict=True):
            line = Text(style="" if row else self._look.muted)
            for column, text in enumerate(texts):
                if column:
                    line.append(" " * self._gap)
                line.append_text(self._fitted(text, column, row[column] if row else None))
            line.rstrip()
            lines.append(line)
        return lines

    def _fitted(self, text: Text, column: int, cell: Cell | None) -> Text:
        text, width = text.copy(), self.widths[column]
        if text.cell_len > width and column == len(self.widths) - 1:
            text.truncate(width, overflow="ellipsis")
        elif text.cell_len > width:
            text = Text(
                _shortened_title(text.plain, width), text.spans[0].style if text.spans else ""
            )
        text.align("left" if self._grid.headings[column].is_words else "right", width)
        if cell and cell.heat:
            text.stylize(self._look.heat(cell.heat))
        return text

    def _heading(self, heading: Heading, is_shaded: bool, colours: Ints) -> Text:
        if heading.cluster is None:
            return plain(heading.text)
        # The space stands over the arrows, so that the number stands over the figures.
        return swatch(heading.cluster, colours, self._look) + (" " if is_shaded else "")

    def _cell(self, cell: Cell, colours: Ints) -> Text:
        if cell.cluster is not None:
            return swatch(cell.cluster, colours, self._look)
        if cell.heat is None:
            return plain(cell.text, self._look.muted if cell.is_quiet else Style.null())
        if abs(cell.heat) < NOTABLE_HEAT:
            return plain(f"{cell.text} ")
        return plain(cell.text + ("↑" if cell.heat > 0 else "↓"))


def _shortened_title(title: str, width: int) -> str:
    """In "Contract = Two year *", the level and the marks matter as much as the column."""
    column, equals, level = title.partition(" = ")
    if not equals or width < 12:
        return shortened(title, width)
    room = max(width - 1 - cell_len(level), (width - 1) // 2)
    start = Text(column)
    start.truncate(room, overflow="ellipsis")
    return f"{start.plain}={shortened(level, width - 1 - start.cell_len)}"


def fitting_clusters(text: GridText, fixed: int, selected: int, width: int) -> range:
    """Of the columns after the first `fixed`, as many around the selected one as fit."""
    spans = text.spans()
    steps = [after.stop - before.stop for before, after in pairwise(spans)]
    steps = steps[fixed - 1 :]
    room = width - spans[fixed - 1].stop - steps[selected]
    first = last = selected
    while True:
        can_follow = last + 1 < len(steps) and steps[last + 1] <= room
        can_lead = first > 0 and steps[first - 1] <= room
        if can_lead and (not can_follow or selected - first <= last - selected):
            first -= 1
            room -= steps[first]
        elif can_follow:
            last += 1
            room -= steps[last]
        else:
            return range(first, last + 1)
