"""The worksheet pane: the figures behind a step, laid out to be checked by hand."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.results import Step
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.plot.tables import Cell, aligned, plain
from kmeans_tui.present.worksheet import (
    CenterWork,
    RowWork,
    Worksheet,
    figure,
    working_of_square,
    worksheet,
)
from kmeans_tui.text import number
from kmeans_tui.ui.state.starts import file_row
from kmeans_tui.ui.widgets.pane import Link, Pane
from kmeans_tui.ui.wording import packed

# The table keeps at least this many rows. What explains it gives way first.
FEWEST_ROWS = 8
MOST_CENTERS_LISTED = 12
NARROWEST_COLUMN = 4
WIDEST_GAP = 2
# Stands in for the spaces at which a line must not break.
_GLUE = "\N{OPEN BOX}"


class _Layout(NamedTuple):
    clusters: int
    """How many have a column. If not all do, each row's least gets one of its own."""
    has_points: bool
    is_exact: bool


class WorksheetPane(Pane):
    def __init__(self, select: Callable[[int], None]) -> None:
        super().__init__("worksheet")
        self._select = select

    def draw(
        self,
        dataset: Dataset,
        steps: Sequence[Step],
        colours: Ints,
        selected: int | None,
        scrolled_to: int,
        look: Look,
    ) -> None:
        """`scrolled_to` is the first row, or else center, to show if they do not all fit."""
        total, height = len(dataset.scaled), self.size.height
        if not height:
            return
        # More rows than can be shown are worked out, since the room for them is not yet known.
        first = max(0, min(scrolled_to, total - height))
        sheet = worksheet(dataset, steps, range(first, min(total, first + height)))
        if not sheet.rows:
            self._draw_centers(sheet, colours, scrolled_to, look)
            return
        above, below = self._around_table(sheet, dataset, steps[-1], colours, selected, look)
        room = max(1, height - len(above) - len(below) - 1)
        skipped = max(0, min(scrolled_to - first, len(sheet.rows) - room))
        rows = sheet.rows[skipped : skipped + room]
        heading, *lines = self._table(rows, dataset, colours, selected, look)
        links = [
            Link(len(above) + 1 + i, partial(self._select, each.row)) for i, each in enumerate(rows)
        ]
        part = f"{len(rows)} of {total:,} rows; < > scroll" if len(rows) < total else ""
        title = f"{sheet.title}: squared distances"
        self.show([*above, heading, *lines, *below], title, part, links)

    def _around_table(
        self,
        sheet: Worksheet,
        dataset: Dataset,
        step: Step,
        colours: Ints,
        selected: int | None,
        look: Look,
    ) -> tuple[list[Text], list[Text]]:
        """What goes above the table and below it, as far as there is room."""
        centers = sheet.centers[:MOST_CENTERS_LISTED]
        places = [swatch(each.number, colours, look) + f" {each.place}" for each in centers]
        squares = []
        if selected is not None:
            squares.append(Text(f"Row {file_row(dataset, selected)} to each center:", look.muted))
            for each in centers:
                working = working_of_square(dataset, selected, step.centers[each.number])
                squares += self._wrapped(swatch(each.number, colours, look) + f" {working}")
        conclusion = self._wrapped(Text(sheet.conclusion, look.strong))
        spare = self.size.height - 1 - len(conclusion)
        rows = min(len(dataset.scaled), FEWEST_ROWS)

        def if_it_fits(lines: list[Text], rows: int) -> list[Text]:
            nonlocal spare
            if spare - len(lines) < rows:
                return []
            spare -= len(lines)
            return lines

        note = if_it_fits(self._wrapped(Text(sheet.note, look.muted)), rows)
        places = if_it_fits(packed(places, self.size.width), rows)
        squares = if_it_fits(squares, rows)
        if selected is not None and not squares:
            squares = if_it_fits(self._distances_of(selected, dataset, step, colours, look), rows)
        if any(map(_took_lowest_of_a_tie, sheet.rows)):
            note += if_it_fits([Text("A tie goes to the lower number.", look.muted)], rows)
        # These only help, so they give way to any row of a table that could be shown whole.
        rows = len(dataset.scaled) if len(dataset.scaled) <= spare else 2 * rows
        explanation = if_it_fits(self._wrapped(Text(sheet.explanation, look.muted)), rows)
        gap = if_it_fits([Text(), Text()], rows)
        return [*explanation, *places, *gap[:1]], [*gap[1:], *conclusion, *squares, *note]

    def _distances_of(
        self, row: int, dataset: Dataset, step: Step, colours: Ints, look: Look
    ) -> list[Text]:
        """One row's squared distances, without their working."""
        (work,) = worksheet(dataset, [step], [row]).rows
        figures = [
            swatch(cluster, colours, look) + f": {number(square, 3)}"
            for cluster, square in enumerate(work.squares)
        ]
        heading = Text(f"Row {file_row(dataset, row)} to each center:", look.muted)
        return [heading, *packed(figures, self.size.width)]

    def _table(
        self,
        rows: Sequence[RowWork],
        dataset: Dataset,
        colours: Ints,
        selected: int | None,
        look: Look,
    ) -> list[Text]:
        """The fullest that fits. The least of each row is on its cluster's colour."""
        k, width = len(colours), self.size.width

        layouts = [
            _Layout(k, has_points, is_exact)
            for has_points in (True, False)
            for is_exact in (True, False)
        ]
        if k * NARROWEST_COLUMN > width:
            layouts = []
        most = min(k - 1, width // NARROWEST_COLUMN)
        layouts += [_Layout(clusters, False, False) for clusters in range(most, -1, -1)]
        for layout in layouts:
            cells = _cells_in(layout, rows, dataset, colours, look)
            spare = width - sum(max(map(len, column)) for column in zip(*cells, strict=True))
            if spare >= 0:
                break
        gap = min(max(spare, 0) // (len(cells[0]) - 1), WIDEST_GAP)
        lines = aligned(cells, "><" + ">" * layout.clusters + "<", gap=gap)
        for each, line in zip(rows, lines[1:], strict=True):
            if each.row == selected:
                line.pad_right(width - line.cell_len)
                line.style = look.spotlight
        lines[0].style = look.muted
        return lines

    def _draw_centers(self, sheet: Worksheet, colours: Ints, scrolled_to: int, look: Look) -> None:
        height, k = self.size.height, len(sheet.centers)
        ending = self._wrapped(Text(sheet.conclusion, look.strong))
        ending += self._wrapped(Text(sheet.note, look.muted))
        blocks = [self._block(each, colours, look) for each in sheet.centers]
        room = height - len(ending)
        # Scrolling stops once the last center is in view.
        first = min(scrolled_to, k - 1)
        while first and sum(map(len, blocks[first - 1 :])) <= room:
            first -= 1
        lines, shown = list(blocks[first]), 1
        while first + shown < k and len(lines) + len(blocks[first + shown]) <= room:
            lines += blocks[first + shown]
            shown += 1
        opening = [*self._wrapped(Text(sheet.explanation, look.muted)), Text()]
        if len(opening) + len(lines) + len(ending) < height:
            lines = [*opening, *lines, Text()]
        part = f"{shown} of {k} centers; < > scroll" if shown < k else ""
        self.show([*lines, *ending], sheet.title, part)

    def _block(self, center: CenterWork, colours: Ints, look: Look) -> list[Text]:
        sentence = Text(center.sentence)
        sentence.stylize(look.ink(int(colours[center.number])), 0, center.sentence.index(":"))
        lines = [sentence]
        cut = center.sentence.rfind("), ") + len("),")
        if sentence.cell_len > self.size.width:
            lines = self._wrapped(sentence)
            if cut > len("),"):
                lines = [*self._wrapped(sentence[:cut]), *self._wrapped(sentence[cut + 1 :], 2)]
        for working in center.arithmetic:
            lines += self._wrapped(Text(working, look.muted), indent=2)
        return lines

    def _wrapped(self, words: Text, indent: int = 0) -> list[Text]:
        """Never broken inside a point's coordinates."""
        if not words:
            return []
        whole = words.copy()
        whole.plain = re.sub(r"(?<=\d,) (?=[-\d…])", _GLUE, words.plain)
        lines = list(whole.wrap(self.app.console, max(self.size.width - indent, 8)))
        for line in lines:
            line.plain = line.plain.replace(_GLUE, " ")
            line.pad_left(indent)
        return lines


def _took_lowest_of_a_tie(work: RowWork) -> bool:
    least = work.squares[work.nearest]
    return work.squares.count(least) > 1 and work.squares.index(least) == work.nearest


def _cells_in(
    layout: _Layout, rows: Sequence[RowWork], dataset: Dataset, colours: Ints, look: Look
) -> list[list[Cell]]:
    clusters, is_whole = range(layout.clusters), layout.clusters == len(colours)
    written: Callable[[float], str] = figure if layout.is_exact else partial(number, digits=3)
    swatches = [swatch(each, colours, look) + " " for each in clusters]
    cells: list[list[Cell]] = [
        ["row", " point" if layout.has_points else "", *swatches, "" if is_whole else " least"]
    ]
    for each in rows:
        squares = [Text(f" {written(each.squares[i])} ") for i in clusters]
        least = Text(f" {written(each.squares[each.nearest])} ")
        least.stylize(look.badge(int(colours[each.nearest])))
        if each.nearest in clusters:
            squares[each.nearest] = least
        if not is_whole:
            last = Text(" ").join([Text(), swatch(each.nearest, colours, look), least])
        else:
            last = plain("" if each.previous is None else f" was {each.previous}", look.strong)
        name = plain(str(file_row(dataset, each.row)), look.muted)
        cells.append([name, f" {each.point}" if layout.has_points else "", *squares, last])
    return cells
