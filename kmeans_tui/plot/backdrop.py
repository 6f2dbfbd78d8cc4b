"""What a scatter keeps from step to step: its axes, its marks, and who speaks for each cell."""

import math
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, spaced_sample
from kmeans_tui.core.threads import over_blocks
from kmeans_tui.plot.figure import DOTS, ROWS_BELOW, draw_figure, margin_for
from kmeans_tui.plot.framing import CELL_ASPECT, frame
from kmeans_tui.plot.plane import Box, Plane

SMALLEST = 12, 4
# Up to this many rows, every one has a say in its cell's colour.
ALL_VOTE = 12_000
# How near a click must be to a point or a center, in rows. A row is two columns.
REACH = 1.6


@dataclass(frozen=True, eq=False)
class Backdrop:
    plane: Plane
    box: Box
    width: int
    height: int
    margin: int
    """The plotting area is `width` by `height` cells, after this many columns of axis."""
    lines: list[str]
    is_small: bool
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

    def cells_of(self, scaled: Floats) -> Floats:
        """Where (n, d) scaled rows or centers are, as (column, row)."""
        return self.cell_at(self.plane.project(scaled))

    def cell_of_row(self, row: int) -> Floats:
        """The (column, row) where one of the used rows is."""
        return self.cell_at(np.array([self.plane.xs[row], self.plane.ys[row]]))

    def in_view(self, cells: Floats) -> Bools:
        return np.asarray(((cells >= 0) & (cells < (self.width, self.height))).all(axis=1))

    def row_near(self, column: int, row: int, reach: float = REACH) -> int | None:
        """The used row that is drawn at a cell of the plotting area, or nearest within reach."""
        plane, voters = self.plane, self.voters
        cells = self.cell_at(np.column_stack([plane.xs[voters], plane.ys[voters]]))
        nearest = _nearest(cells, column, row, reach)
        return None if nearest is None else int(voters[nearest])

    def center_near(self, centers: Floats, column: int, row: int) -> int | None:
        """Which of the scaled centers is at a cell, or nearest within reach."""
        return _nearest(self.cells_of(centers), column, row, REACH)

    def place_at(self, column: int, row: int, like: Floats | None = None) -> Floats | None:
        """The scaled point at a cell.

        Where the picture is not the whole space, there is one only given a point `like` it, from
        which it then differs as little as it can.
        """
        plane, wanted = self.plane, self.coordinates_at(np.array([[column, row]]) + 0.5)
        if plane.restore is not None:
            return np.asarray(plane.restore(wanted)[0])
        if like is None:
            return None
        now = plane.project(like[None])
        directions = plane.project(like + np.eye(len(like))) - now
        return np.asarray(like + np.linalg.lstsq(directions.T, (wanted - now)[0])[0])

    def values_at(self, column: int, row: int) -> tuple[float | None, float | None]:
        """A cell's x and y in the file's units, rounded to a little finer than a cell.

        An axis that has no units gives None.
        """
        middle = np.array([column, row]) + 0.5
        here, beside = self.coordinates_at(np.array([middle, middle + 1])).tolist()
        x, y = (
            _rounded(axis.value_at(here[i]), axis.value_at(beside[i]))
            for i, axis in enumerate((self.plane.x_axis, self.plane.y_axis))
        )
        return x, y

    def describe(self, column: int, row: int) -> str:
        """A cell's coordinates, as in "(4.2, 17)"."""
        pairs = zip(
            (self.plane.x_axis, self.plane.y_axis), self.values_at(column, row), strict=True
        )
        return f"({', '.join(axis.text_of(value) for axis, value in pairs if value is not None)})"


def _nearest(cells: Floats, column: int, row: int, reach: float) -> int | None:
    if not len(cells):
        return None
    offsets = np.floor(cells) - (column, row)
    distances = np.hypot(offsets[:, 0] * CELL_ASPECT, offsets[:, 1])
    return int(distances.argmin()) if distances.min() <= reach else None


def _rounded(value: float | None, beside: float | None) -> float | None:
    if value is None or beside is None or not 0 < abs(beside - value) < math.inf:
        return value
    return round(value, -math.floor(math.log10(abs(beside - value)) - math.log10(2))) + 0.0


def make_backdrop(
    plane: Plane, box: Box, size: tuple[int, int], marker: str, true_shape: bool = True
) -> Backdrop:
    """`size` includes the axes. Without `true_shape`, the box is stretched to fill the picture."""
    height = size[1] - ROWS_BELOW
    # The labels set the margin, and the margin the scales and so the labels: widen until they fit.
    margin, needed = 0, 2
    while margin < needed:
        margin = needed
        x, y = frame(plane, box, (size[0] - margin, height), true_shape)
        needed = min(margin_for([label for _, label in y.ticks]), size[0] // 2)
    width = size[0] - margin
    fitted = Box(x.start + x.half, y.start + y.half, x.half, y.half)

    across, down = DOTS[marker]
    dot_of_row = _dots(plane, fitted, width, height, across, down)
    outside = width * height * across * down
    in_dot = np.bincount(dot_of_row, minlength=outside + 1)
    hidden, counts = int(in_dot[-1]), in_dot[:-1].reshape(-1, across * down)
    in_cell = counts.sum(axis=1)
    (cells,) = in_cell.nonzero()
    peak = np.quantile(in_cell[cells], 0.98) if len(cells) else 1
    density = np.sqrt(np.minimum(in_cell[cells] / max(peak, across * down), 1))

    cell, dot = np.divmod(_lit_dots(counts[cells], density), across * down)
    row, column = np.divmod(cells[cell], width)
    positions = column + (dot % across + 0.5) / across, height - row - (dot // across + 0.5) / down
    ticks = x.ticks, [(at, label) for at, label in y.ticks if len(label) < margin]
    lines = draw_figure((width, height), margin, ticks, positions, marker)

    voters = _voters(dot_of_row, outside)
    cell_of_voter = cells.searchsorted(dot_of_row[voters] // (across * down))
    is_small = len(dot_of_row) - hidden <= min(max(60, width * height // 2), 600)
    return Backdrop(
        plane,
        fitted,
        width,
        height,
        margin,
        lines,
        is_small,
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

    return np.concatenate([np.zeros(0, np.intp), *over_blocks(of_block, len(plane.xs), 1 << 16)])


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
