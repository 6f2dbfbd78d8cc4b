"""Lining text up in columns, and the small bars that go with it."""

from collections.abc import Sequence

import numpy as np
from rich.cells import set_cell_size
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Floats
from kmeans_tui.text import printable, shortened

type Cell = str | Text


def plain(text: str, style: Style | str = "") -> Text:
    """A user's text, as text: no markup and no control codes."""
    return Text.assemble((printable(text), style))


def aligned(
    rows: Sequence[Sequence[Cell]], sides: str, gap: int = 2, width: int | None = None
) -> list[Text]:
    """One line a row. `sides` has "<" or ">" for each column, its last repeating.

    To fit `width`, the widest column of words is cut short. Numbers never are.
    """
    cells = [
        [plain(cell) if isinstance(cell, str) else cell.copy() for cell in row] for row in rows
    ]
    widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    sides = sides.ljust(len(widths), sides[-1])
    if width is not None and "<" in sides[: len(widths)]:
        widest = max((i for i in range(len(widths)) if sides[i] == "<"), key=widths.__getitem__)
        excess = sum(widths) + gap * (len(widths) - 1) - width
        widths[widest] = min(widths[widest], max(6, widths[widest] - excess))
    for row in cells:
        for cell, side, room in zip(row, sides, widths, strict=False):
            cell.plain = shortened(cell.plain, room)
            cell.align("left" if side == "<" else "right", room)
    return [Text(" " * gap).join(row) for row in cells]


def chars_in(line: Text, cells: int) -> int:
    """How many characters fill the first cells of a line. Some take two."""
    return len(set_cell_size(line.plain, cells))


def window(selected: int, total: int, room: int) -> range:
    """As many of `total` items as there is room for, around the selected one."""
    room = max(1, min(room, total))
    first = min(max(0, selected - room // 2), total - room)
    return range(max(first, 0), max(first, 0) + min(room, total))


def bar(share: float, width: int, style: Style) -> Text:
    return Text("■" * max(int(share > 0), round(share * width)), style)


def sparkline(values: Floats, width: int) -> str:
    """Values between 0 and 1, highest first. Those below zero show as dashes."""
    if not len(values):
        return ""
    levels = np.quantile(values, np.linspace(1, 0, width))
    return "".join("-" if level < 0 else "▁▂▃▄▅▆▇█"[min(int(level * 8), 7)] for level in levels)
