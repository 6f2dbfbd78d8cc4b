"""Thin lines, as the dots of each cell that they pass through.

A cell has two dots across and four down, as a braille character does, and a pattern is the
number of that character. Terminals without braille get the stroke that is most like the pattern.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kmeans_tui.core.arrays import Bools, Floats, Ints

ACROSS, DOWN = 2, 4
BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
"""By a dot's row and column in its cell."""
_SIDES = {(-1, 0): 1, (1, 0): 2, (0, -1): 4, (0, 1): 8}
JOINTS = np.array(list(" ───│╯╰┴│╮╭┬│┤├┼"))
"""By the sum of the sides that a cell is joined on."""


def trace(starts: Floats, ends: Floats, size: tuple[int, int], thick: Bools) -> tuple[Ints, Ints]:
    """Lines between (n, 2) places in cells, on a picture of `size` columns and rows.

    Returns two (rows, columns) arrays: each cell's pattern, and the last line that touches it.
    """
    width, height = size
    limits = np.array([width * ACROSS, height * DOWN])
    starts, ends, lines = _clipped(starts * [ACROSS, DOWN], ends * [ACROSS, DOWN], limits)
    spans = np.abs(ends - starts)
    counts = np.ceil(spans.max(axis=1)).astype(int) + 1
    leg = np.repeat(np.arange(len(counts)), counts)
    nth = np.arange(len(leg)) - (counts.cumsum() - counts)[leg]
    along = nth / np.maximum(counts - 1, 1)[leg]
    dots = (starts[leg] + along[:, None] * (ends - starts)[leg]).astype(int)
    # A thick line has a second dot beside each, at right angles to its main direction.
    beside = np.where(spans[:, :1] > spans[:, 1:], [0, 1], [1, 0])[leg] * thick[lines][leg, None]
    dots = np.stack([dots, dots ^ beside], axis=1).reshape(-1, 2)
    x, y = dots.clip(0, limits - 1).T
    cells = y // DOWN, x // ACROSS
    patterns, owners = np.zeros((2, height, width), np.intp)
    np.bitwise_or.at(patterns, cells, BITS[y % DOWN, x % ACROSS])
    owners[cells] = lines[leg].repeat(2)
    return patterns, owners


def route(starts: Floats, ends: Floats, size: tuple[int, int]) -> tuple[Ints, Ints]:
    """The same lines as unbroken chains of cells, for the characters in `JOINTS`.

    Returns two (rows, columns) arrays: the sides by which each cell is joined, and its last line.
    """
    width, height = size
    starts, ends, lines = _clipped(starts, ends, np.array(size) - 1e-6)
    sides, owners = np.zeros((2, height, width), np.intp)
    firsts, lasts = starts.astype(int), ends.astype(int)
    for leg in np.flatnonzero((firsts != lasts).any(axis=1)).tolist():
        (column, row), (across, down) = firsts[leg].tolist(), (lasts - firsts)[leg].tolist()
        # Steps across and steps down are each spread evenly along the way.
        steps = [((i + 0.5) / abs(across), across // abs(across), 0) for i in range(abs(across))]
        steps += [((i + 0.5) / abs(down), 0, down // abs(down)) for i in range(abs(down))]
        owners[row, column] = lines[leg]
        for _, right, lower in sorted(steps):
            sides[row, column] |= _SIDES[right, lower]
            column, row = column + right, row + lower
            sides[row, column] |= _SIDES[-right, -lower]
            owners[row, column] = lines[leg]
    return sides, owners


def _clipped(starts: Floats, ends: Floats, limits: Floats | Ints) -> tuple[Floats, Floats, Ints]:
    """The parts of the lines that lie between zero and the limits, and which lines those are."""
    with np.errstate(all="ignore"):
        ways = ends - starts
        at_low, at_high = -starts / ways, (limits - starts) / ways
        enters = np.fmin(at_low, at_high).max(axis=1).clip(min=0)
        leaves = np.fmax(at_low, at_high).min(axis=1).clip(max=1)
        (kept,) = ((enters <= leaves) & np.isfinite(ways).all(axis=1)).nonzero()
    first, last = (starts[kept] + share[kept, None] * ways[kept] for share in (enters, leaves))
    return first.clip(0, limits), last.clip(0, limits), kept


@cache
def glyphs_for(marker: str) -> NDArray[np.str_]:
    """The character for each pattern."""
    if marker == "braille":
        return np.array([" ", *(chr(0x2800 + pattern) for pattern in range(1, 256))])
    return np.array([" ", *(_stroke_like(pattern) for pattern in range(1, 256))])


def _stroke_like(pattern: int) -> str:
    down, across = (BITS & pattern).nonzero()
    if len(down) < 2:
        return "."
    (x_spread, together), (_, y_spread) = np.cov(across, down).tolist()
    angle = math.atan2(2 * together, x_spread - y_spread) / 2
    return "-\\|/"[round(angle / (math.pi / 4)) % 4]
