"""A value against whole numbers: WCSS or a score by K, or WCSS by step."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.plot.canvas import Canvas
from kmeans_tui.plot.figure import ROWS_BELOW, draw_figure, margin_for
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.ticks import round_values, tick_labels

ELBOW, CURRENT, ADVISED = "◆", "●", "▲"


def draw_curve(
    values: Mapping[int, float | None],
    span: range,
    marks: Mapping[int, tuple[str, Style]],
    size: tuple[int, int],
    look: Look,
    from_zero: bool = True,
) -> list[Text]:
    """The curve over `span`, which may be wider than the values so far, with glyphs at `marks`."""
    known = tuple((x, y) for x, y in values.items() if y is not None)
    if not known or size[0] < 12 or size[1] < 4:
        return []
    lines, margin, cells = _plain_curve(known, span, size, look.marker, from_zero)
    canvas = Canvas(lines, look.muted)
    canvas.inks[:-ROWS_BELOW, margin:] = canvas.ink(look.ink(0))
    if 2 * len(span) <= size[0] - margin and look.marker == "ascii":
        for cell in cells.values():
            canvas.put(*cell, "+", look.ink(0))
    for x, (glyph, style) in marks.items():
        if x in cells:
            canvas.put(*cells[x], glyph, style)
    return canvas.lines()


def draw_elbow(
    scores: Sequence[Score],
    span: range,
    elbow: int | None,
    current: int | None,
    size: tuple[int, int],
    look: Look,
) -> list[Text]:
    marks = {current or 0: (CURRENT, Style(bold=True))}
    if elbow:
        marks[elbow] = ELBOW, look.notable + Style(reverse=elbow == current)
    return draw_curve({each.k: each.wcss for each in scores}, span, marks, size, look)


@lru_cache(16)
def _plain_curve(
    known: tuple[tuple[int, float], ...],
    span: range,
    size: tuple[int, int],
    marker: str,
    from_zero: bool,
) -> tuple[list[str], int, dict[int, tuple[int, int]]]:
    """The figure, its margin, and the (row, column) of each point."""
    xs, ys = np.array(known).T
    low, high = (0.0 if from_zero else float(ys.min())), float(ys.max())
    if high - low <= 1e-9 * abs(high):
        low, high = (low - abs(low) / 2, high + abs(high) / 2) if high else (0.0, 1.0)
    height = size[1] - ROWS_BELOW
    y_values = round_values(low, high, min(height, max(4, height // 2)))
    y_labels = tick_labels(y_values)
    margin = min(margin_for(y_labels), size[0] // 2)
    width = size[0] - margin

    def across(x: Sequence[float]) -> Floats:
        return np.interp(x, (span[0], max(span[-1], span[0] + 1)), (0.5, width - 0.5))

    def up(y: Sequence[float]) -> Floats:
        return np.asarray(0.5 + (np.array(y) - low) / (high - low) * (height - 1))

    x_values = round_values(span[0], span[-1], width // (len(str(span[-1])) + 1), whole=True)
    x_ticks = list(zip(across(x_values), tick_labels(x_values), strict=True))
    y_ticks = [pair for pair in zip(up(y_values), y_labels, strict=True) if len(pair[1]) < margin]
    columns, rows = across(xs.tolist()), up(ys.tolist())
    # More points than dots would only slow plotext down.
    shown = np.unique(np.linspace(0, len(xs) - 1, 2 * width).round().astype(int))
    positions = columns[shown], rows[shown]
    lines = draw_figure((width, height), margin, (x_ticks, y_ticks), positions, marker, joined=True)
    cells = {
        x: (height - 1 - int(row), margin + int(column))
        for (x, _), column, row in zip(known, columns, rows, strict=True)
    }
    return lines, margin, cells
