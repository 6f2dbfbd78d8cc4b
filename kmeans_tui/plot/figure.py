"""Axes and marks, as plotext draws them.

Plotext aborts the whole process on a NaN or on a line far outside its limits. So it is only ever
given positions in cells, checked here, and never a user's numbers or text.
"""

from collections.abc import Sequence

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.plot.plotter import Figure, Ruler, plotter

type Ticks = Sequence[tuple[float, str]]

# The axis line and the labels under the plotting area.
ROWS_BELOW = 2
DOTS = {"braille": (2, 4), "block": (2, 2), "ascii": (1, 1)}
_PLOTEXT_MARKERS = {"braille": "braille", "block": "hd", "ascii": "."}


def draw_figure(
    size: tuple[int, int],
    margin: int,
    ticks: tuple[Ticks, Ticks],
    positions: tuple[Floats, Floats],
    marker: str,
    joined: bool = False,
) -> list[str]:
    """Axes and marks as lines of text.

    `size` is the plotting area in cells, with `margin` columns to its left for the axis and its
    labels. Positions are in cells from its lower left corner.
    """
    width, height = size
    rulers = _ruler(width, ticks[0], 0), _ruler(height, ticks[1], margin - 1)
    finite = np.isfinite(positions[0]) & np.isfinite(positions[1])
    xs = positions[0][finite].clip(0.01, width - 0.01).tolist()
    ys = positions[1][finite].clip(0.01, height - 0.01).tolist()
    whole = margin + width, height + ROWS_BELOW
    lines = plotter.plot(Figure(whole, rulers, xs, ys, _PLOTEXT_MARKERS[marker], joined))
    return [line.replace("~┤", " │").replace("~", " ") for line in lines]


def _ruler(cells: int, ticks: Ticks, label_width: int) -> Ruler:
    labels = {min(int(at), cells - 1) + 0.5: label for at, label in ticks if 0 <= at <= cells}
    # An axis with no ticks needs a label to hold its margin open, and a blank one crashes.
    labels = labels or {0.5: "~"}
    return Ruler(cells, {at: label.rjust(label_width) for at, label in labels.items()})


def margin_for(labels: Sequence[str]) -> int:
    return max(map(len, labels), default=1) + 1
