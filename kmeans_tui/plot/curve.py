"""A value against whole numbers: WCSS or a score by K, or WCSS by step."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.plot.canvas import Canvas
from kmeans_tui.plot.figure import ROWS_BELOW, draw_figure, margin_for
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scales import Scale, even_scale
from kmeans_tui.plot.ticks import tick_labels

type Values = Mapping[int, float | None]
type Pairs = tuple[tuple[int, float], ...]

ELBOW, CURRENT, ADVISED, DOT, NOISE = "◆", "●", "▲", "•", "×"
SMALLEST = 12, 4
# A fall of less than this share of the first WCSS cannot be seen on a plain axis.
INVISIBLE_FALL = 0.04


@dataclass(frozen=True)
class Curve:
    """What is to be drawn. It is hashable, so that its figure can be kept."""

    points: Pairs
    span: range
    """The values along the bottom, which may reach further than the points so far."""
    from_zero: bool = True
    is_log: bool = False
    beside: Pairs = ()
    """Points to compare with, which are drawn faintly and not joined."""


def known(values: Values) -> Pairs:
    return tuple((x, y) for x, y in values.items() if y is not None)


def draw(
    curve: Curve,
    marks: Mapping[int, tuple[str, Style]],
    size: tuple[int, int],
    look: Look,
    has_dots: bool = True,
) -> list[Text]:
    """The curve with glyphs at `marks` and, if there is room, a dot at every other point."""
    frame = _frame(curve, size)
    if frame is None:
        return []
    canvas = Canvas(_figure(curve, size, look.marker), look.muted)
    canvas.inks[:-ROWS_BELOW, frame.margin :] = canvas.ink(look.ink(0))
    for cell in frame.cells(curve.beside).values():
        canvas.put(*cell, NOISE, look.muted)
    cells = frame.cells(curve.points)
    if has_dots and len(cells) <= frame.across.cells:
        for cell in cells.values():
            canvas.put(*cell, "+" if look.marker == "ascii" else DOT, look.accent)
    for x, (glyph, style) in marks.items():
        if x in cells:
            canvas.put(*cells[x], glyph, style)
    return canvas.lines()


def columns(curve: Curve, size: tuple[int, int]) -> dict[int, int]:
    """The column in which each point is drawn, by its x."""
    frame = _frame(curve, size)
    cells = frame.cells(curve.points) if frame else {}
    return {x: column for x, (_, column) in cells.items()}


def draw_curve(
    values: Values,
    span: range,
    marks: Mapping[int, tuple[str, Style]],
    size: tuple[int, int],
    look: Look,
    from_zero: bool = True,
) -> list[Text]:
    """A plain line through `values`. Only in ASCII, where a line is coarse, has it dots."""
    curve = Curve(known(values), span, from_zero)
    return draw(curve, marks, size, look, has_dots=look.marker == "ascii")


def columns_of_curve(
    values: Values, span: range, size: tuple[int, int], look: Look, from_zero: bool = True
) -> dict[int, int]:
    """The column in which `draw_curve` draws each value, by its x."""
    return columns(Curve(known(values), span, from_zero), size)


def elbow_curve(scores: Sequence[Score], span: range, is_log: bool = False) -> Curve:
    return Curve(tuple((each.k, each.wcss) for each in scores), span, is_log=is_log)


def elbow_marks(elbow: int | None, current: int | None, look: Look) -> dict[int, tuple[str, Style]]:
    marks = {current or 0: (CURRENT, look.strong)}
    if elbow:
        marks[elbow] = ELBOW, look.notable + Style(reverse=elbow == current)
    return marks


def draw_elbow(
    scores: Sequence[Score],
    span: range,
    elbow: int | None,
    current: int | None,
    size: tuple[int, int],
    look: Look,
    is_log: bool = False,
) -> list[Text]:
    return draw(elbow_curve(scores, span, is_log), elbow_marks(elbow, current, look), size, look)


def lies_flat(scores: Sequence[Score], *ks: int | None) -> bool:
    """Whether a plain axis would show one of these K on a flat line along the bottom."""
    top = scores[0].wcss
    return any(
        each.k in ks and 0 < each.wcss < top / 10 and before.wcss - each.wcss < INVISIBLE_FALL * top
        for before, each in pairwise(scores)
    )


@dataclass(frozen=True)
class _Frame:
    margin: int
    across: Scale
    up: Scale
    log_unit: tuple[float, float] | None
    """On a log axis, the value at 0 and the factor from one whole number to the next."""

    def positions(self, points: Pairs) -> tuple[Floats, Floats]:
        xs, ys = np.array(points, float).reshape(-1, 2).T
        if self.log_unit:
            anchor, factor = self.log_unit
            ys = np.log(np.maximum(ys / anchor, 1e-300)) / math.log(factor)
        return self.across.at(xs), self.up.at(ys).clip(0, self.up.cells - 0.01)

    def cells(self, points: Pairs) -> dict[int, tuple[int, int]]:
        """The (row, column) of each point, by its x."""
        return {
            x: (self.up.cells - 1 - int(row), self.margin + int(column))
            for (x, _), column, row in zip(points, *self.positions(points), strict=True)
        }


@lru_cache(32)
def _frame(curve: Curve, size: tuple[int, int]) -> _Frame | None:
    if not curve.points or size[0] < SMALLEST[0] or size[1] < SMALLEST[1]:
        return None
    height = size[1] - ROWS_BELOW
    ys = [y for _, y in curve.points + curve.beside]
    log_unit = None
    if curve.is_log and max(ys) > 0:
        up, log_unit = _log_scale(min(y for y in ys if y > 0), max(ys), height)
    else:
        low, high = (0.0 if curve.from_zero else min(ys)), max(ys)
        if high - low <= 1e-9 * abs(high):
            low, high = (low - abs(low) / 2, high + abs(high) / 2) if high else (0.0, 1.0)
        up = even_scale(low, high, height)
    margin = min(margin_for([label for _, label in up.ticks]), size[0] // 2)
    up = replace(up, ticks=[tick for tick in up.ticks if len(tick[1]) < margin])
    first, last = curve.span.start, max(curve.span.stop - 1, curve.span.start + 1)
    across = even_scale(first, last, size[0] - margin, is_across=True, whole=True)
    # Spare room at the ends of the axis stays bare, since no such K or step is meant.
    start, end = across.at([first - 0.5, last + 0.5])
    across = replace(across, ticks=[tick for tick in across.ticks if start < tick[0] < end])
    return _Frame(margin, across, up, log_unit)


def _log_scale(low: float, high: float, cells: int) -> tuple[Scale, tuple[float, float]]:
    """With ticks at powers of ten or, where those are too few, at doublings of one."""
    anchor = 10.0 ** math.floor(math.log10(low))
    factor = 10.0 if high >= 1000 * anchor else 2.0
    first, last = math.log(low / anchor, factor), math.log(high / anchor, factor)
    if math.floor(last) - math.ceil(first) < 1:
        first, last = math.floor(first), math.floor(last) + 1
    scale = even_scale(first, last, cells, whole=True)
    places = [place for place, _ in scale.ticks]
    values = [anchor * factor ** round(scale.start + place * scale.per_cell) for place in places]
    labels = tick_labels(values) if factor == 2 else [tick_labels([each])[0] for each in values]
    ticks = list(zip(places, labels, strict=True))
    return replace(scale, ticks=ticks), (anchor, factor)


@lru_cache(16)
def _figure(curve: Curve, size: tuple[int, int], marker: str) -> list[str]:
    frame = _frame(curve, size)
    assert frame is not None
    xs, ys = frame.positions(curve.points)
    area = frame.across.cells, frame.up.cells
    # More points than dots would only slow plotext down.
    shown = np.unique(np.linspace(0, len(xs) - 1, 2 * area[0]).round().astype(int))
    ticks = frame.across.ticks, frame.up.ticks
    return draw_figure(area, frame.margin, ticks, (xs[shown], ys[shown]), marker, joined=True)
