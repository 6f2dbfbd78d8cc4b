"""The one place that talks to plotext.

Plotext aborts the whole process on a NaN or on a line far outside its limits. So it is only ever
given positions in cells, checked here, and never a user's numbers or text.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from kmeans_tui.core.arrays import Floats

Ticks: TypeAlias = Sequence[tuple[float, str]]

# The axis line and the labels under the plotting area.
ROWS_BELOW = 2
DOTS = {"braille": (2, 4), "block": (2, 2), "ascii": (1, 1)}
_PLOTEXT_MARKERS = {"braille": "braille", "block": "hd", "ascii": "."}


def load_plotext() -> Any:
    """It is slow to import, and most commands draw nothing. The app loads it while data is read."""
    import plotext

    return plotext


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
    terminal = type(load_plotext().terminal)()
    terminal.limit(False, False)
    figure = terminal._master
    figure.plot_size(margin + width, height + ROWS_BELOW)
    figure.axes(False, axis="x", side="upper")
    figure.axes(False, axis="y", side="right")
    for axis, length, marks in zip("xy", size, ticks, strict=True):
        cells = {min(int(at), length - 1) + 0.5: label for at, label in marks if 0 <= at <= length}
        # An axis with no ticks needs a label to hold its margin open, and a blank one crashes.
        cells = cells or {0.5: "~"}
        labels = [label.rjust(margin - 1) if axis == "y" else label for label in cells.values()]
        figure.ruler(axis).lim(0, length).alignment(lim="edge").ticks(list(cells), labels)
    xs, ys = positions
    finite = np.isfinite(xs) & np.isfinite(ys)
    if finite.any():
        xs, ys = xs[finite].clip(0.01, width - 0.01), ys[finite].clip(0.01, height - 0.01)
        signal = figure.signal(xs.tolist(), ys.tolist(), marker=_PLOTEXT_MARKERS[marker])
        figure.draw(signal.lines(joined))
    lines: list[str] = figure.build().string(colorless=True).splitlines()
    return [line.replace("~┤", " │").replace("~", " ") for line in lines]


def margin_for(labels: Sequence[str]) -> int:
    return max(map(len, labels), default=1) + 1
