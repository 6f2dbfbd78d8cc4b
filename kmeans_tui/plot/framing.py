"""Which part of a plane a picture of a given shape shows."""

import math
from dataclasses import replace

from kmeans_tui.plot.axis import Axis
from kmeans_tui.plot.plane import PADDING, Box, Plane
from kmeans_tui.plot.scales import Ruler, Scale

# A cell's width over its height.
CELL_ASPECT = 0.5
# How far from equal two scales may be, for the sake of even ticks. Fonts differ by as much.
MOST_DISTORTION = 0.07

# Equal scales are given up where they would squeeze the data into less than this much of an axis.
LEAST_FILL = 0.12
LEAST_FILL_IF_SCALED = 0.45


def fitted(plane: Plane, box: Box, aspect: float) -> Box:
    """`box`, widened if need be so that a picture `aspect` times as wide as tall is true."""
    stretch = _stretch(plane, box, aspect)
    if stretch is None:
        return box
    return replace(
        box,
        half_width=box.half_width * max(stretch, 1),
        half_height=box.half_height / min(stretch, 1),
    )


def frame(plane: Plane, box: Box, size: tuple[int, int], true_shape: bool) -> tuple[Scale, Scale]:
    """The scales across and up that show `box` in a plotting area of `size` cells.

    With `true_shape`, axes in the same units get the same scale. Otherwise the box fills the area.
    """
    width, height = size
    across = _ruler(plane.x_axis, box.x, box.half_width, width, is_across=True)
    up = _ruler(plane.y_axis, box.y, box.half_height, height, is_across=False)
    across = replace(across, panned_by=box.x - plane.whole.x)
    up = replace(up, panned_by=box.y - plane.whole.y)
    if not true_shape or _stretch(plane, box, width * CELL_ASPECT / height) is None:
        return across.best_scale(), up.best_scale()
    assert plane.x_per_y is not None
    return _equal_scales(across, up, plane.x_per_y * CELL_ASPECT)


def _equal_scales(across: Ruler, up: Ruler, column_per_row: float) -> tuple[Scale, Scale]:
    """Scales on which a column spans about `column_per_row` of what a row does."""
    finest = max(up.finest, across.finest / column_per_row)
    choices, x_steps = [], across.round_steps(finest * column_per_row)
    for y in up.spacings(up.round_steps(finest), finest):
        for x in across.spacings(x_steps, y.per_cell * column_per_row):
            distortion = abs(math.log(x.per_cell / (y.per_cell * column_per_row)))
            if distortion <= MOST_DISTORTION:
                used = finest / y.per_cell
                choices.append((distortion + up.cost(y) + across.cost(x) - used, x, y))
    if not choices:
        return across.best_scale(), up.best_scale()
    _, x, y = min(choices, key=lambda choice: choice[0])
    return across.scale(x), up.scale(y)


def _ruler(axis: Axis, middle: float, half: float, cells: int, is_across: bool) -> Ruler:
    def make_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
        ticks = axis.ticks(low / 2 + high / 2, high / 2 - low / 2, most)
        return [(low + share * (high - low), label) for share, label in ticks]

    # Rounding the scale leaves a margin of its own, so nearly all the box's padding can go.
    half /= 1 + 1.9 * PADDING
    return Ruler(make_ticks, middle - half, middle + half, cells, is_across)


def _stretch(plane: Plane, box: Box, aspect: float) -> float | None:
    """How much wider the box must be for equal scales. None if it should not have them."""
    if plane.x_per_y is None:
        return None
    stretch = box.half_height * plane.x_per_y * aspect / box.half_width
    least = LEAST_FILL if plane.is_unscaled else LEAST_FILL_IF_SCALED
    return stretch if least < stretch < 1 / least else None
