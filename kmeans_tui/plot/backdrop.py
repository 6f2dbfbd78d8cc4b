"""What a scatter keeps from step to step: its axes, its marks, and who speaks for each cell."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.threads import over_blocks
from kmeans_tui.plot import framing
from kmeans_tui.plot.figure import DOTS, ROWS_BELOW, draw_figure, margin_for
from kmeans_tui.plot.plane import Box, Plane

SMALLEST = 12, 4
# Up to this many rows, every one has a say in its cell's colour.
ALL_VOTE = 12_000
CELL_ASPECT = 0.5


@dataclass(frozen=True, eq=False)
class Backdrop:
    plane: Plane
    box: Box
    width: int
    height: int
    margin: int
    """The plotting area is `width` by `height` cells, after this many columns of axis."""
    lines: list[str]
    is_bold: bool
    """Few enough points for one large mark each."""
    voters: Ints
    """Rows whose labels decide the colours: all of a small table, a few a cell of a large one."""
    cells: Ints
    """The cells with a mark, numbered row by row from the top."""
    cell_of_voter: Ints
    """As an index into `cells`."""
    density: Floats
    """For each of `cells`, from 0 to 1."""
    hidden: int
    """Rows outside the box."""

    @property
    def size(self) -> tuple[int, int]:
        """With its axes."""
        return self.margin + self.width, self.height + ROWS_BELOW

    def cell_at(self, coordinates: Floats) -> Floats:
        """(n, 2) plane coordinates as (column, row) from the top left of the plotting area."""
        box = self.box
        shares = (coordinates - [box.x, box.y]) / [2 * box.half_width, -2 * box.half_height] + 0.5
        cells: Floats = shares * [self.width, self.height]
        return cells

    def coordinates_at(self, cells: Floats) -> Floats:
        """The reverse."""
        box = self.box
        shares = cells / [self.width, self.height] - 0.5
        coordinates: Floats = shares * [2 * box.half_width, -2 * box.half_height] + [box.x, box.y]
        return coordinates


def make_backdrop(plane: Plane, box: Box, size: tuple[int, int], marker: str) -> Backdrop:
    height = size[1] - ROWS_BELOW
    # The labels set the margin, the margin the aspect, and the aspect the labels: so go twice.
    margin = 4
    for _ in range(2):
        fitted = framing.fitted(plane, box, (size[0] - margin) * CELL_ASPECT / height)
        y_ticks = plane.y_axis.ticks(fitted.y, fitted.half_height, min(height, max(4, height // 3)))
        margin = min(margin_for([label for _, label in y_ticks]), size[0] // 2)
    width = size[0] - margin
    x_ticks = plane.x_axis.ticks(fitted.x, fitted.half_width, max(5, width // 7))
    if x_ticks and (room := width // (max(len(label) for _, label in x_ticks) + 2)) < len(x_ticks):
        x_ticks = plane.x_axis.ticks(fitted.x, fitted.half_width, max(room, 1))

    across, down = DOTS[marker]
    dot_of_row = _dots(plane, fitted, width, height, across, down)
    outside = width * height * across * down
    counts = np.bincount(dot_of_row, minlength=outside + 1)
    hidden, counts = int(counts[-1]), counts[:-1].reshape(-1, across * down)
    in_cell = counts.sum(axis=1)
    (cells,) = in_cell.nonzero()
    peak = np.quantile(in_cell[cells], 0.98) if len(cells) else 1
    density = np.sqrt(np.minimum(in_cell[cells] / max(peak, across * down), 1))

    cell, dot = np.divmod(_lit_dots(counts[cells], density), across * down)
    row, column = np.divmod(cells[cell], width)
    positions = column + (dot % across + 0.5) / across, height - row - (dot // across + 0.5) / down
    ticks = (
        [(at * width, label) for at, label in x_ticks],
        [(at * height, label) for at, label in y_ticks if len(label) < margin],
    )
    lines = draw_figure((width, height), margin, ticks, positions, marker)

    voters = _voters(dot_of_row, outside)
    cell_of_voter = cells.searchsorted(dot_of_row[voters] // (across * down))
    is_bold = len(dot_of_row) - hidden <= min(max(60, width * height // 2), 600)
    return Backdrop(
        plane,
        fitted,
        width,
        height,
        margin,
        lines,
        is_bold,
        voters,
        cells,
        cell_of_voter,
        density,
        hidden,
    )


def _dots(plane: Plane, box: Box, width: int, height: int, across: int, down: int) -> Ints:
    """Each row's dot, numbered cell by cell. Rows out of view get the number after the last."""
    columns, rows = width * across, height * down
    in_cells = np.arange(columns * rows).reshape(height, width, down, across)
    numbers = np.pad(
        in_cells.transpose(0, 2, 1, 3).reshape(rows, columns), 1, constant_values=columns * rows
    )

    def bins(values: Floats, middle: float, half: float, count: int) -> Ints:
        with np.errstate(over="ignore"):
            places = (values - middle) / half * (count / 2) + (count / 2 + 1)
        return places.clip(0, count + 1, out=places).astype(np.intp)

    def of_block(part: slice) -> Ints:
        column = bins(plane.xs[part], box.x, box.half_width, columns)
        row = bins(plane.ys[part], box.y, -box.half_height, rows)
        return numbers.take(row * (columns + 2) + column)

    return np.concatenate(over_blocks(of_block, len(plane.xs), 1 << 16))


def _lit_dots(counts: Ints, density: Floats) -> Ints:
    """Which of the (cells, dots) to light: more where it is denser, so a crowd is not a blot."""
    urgency = counts * np.random.default_rng(0).uniform(0.5, 1, counts.shape)
    ranks = (-urgency).argsort(axis=1).argsort(axis=1)
    return np.flatnonzero((counts > 0) & (ranks < density[:, None] * counts.shape[1]))


def _voters(dot_of_row: Ints, outside: int) -> Ints:
    """An even sample, and one row from every dot so that no outlier goes without a colour."""
    rows = spaced_sample(len(dot_of_row), ALL_VOTE)
    if len(rows) < len(dot_of_row):
        one_each = np.full(outside + 1, -1)
        one_each[dot_of_row] = np.arange(len(dot_of_row))
        rows = np.union1d(rows, one_each[one_each >= 0])
    return rows[dot_of_row[rows] < outside]
