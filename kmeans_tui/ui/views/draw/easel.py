"""The sheet that a sketch is drawn on, the pointer on it, and the tool in hand."""

from dataclasses import replace
from enum import Enum

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.plot.axis import UNSCALED, Axis
from kmeans_tui.plot.backdrop import SMALLEST, Backdrop, make_backdrop
from kmeans_tui.plot.plane import Box, Plane
from kmeans_tui.ui.views.draw.sketch import COLUMNS, DECIMALS, Sketch

SHEET = np.array([(0.0, 0.0), (100.0, 40.0)])
# The brush's radius, in the sheet's units.
RADII = (2, 3, 5, 8, 12)
# Points from one press of the spray, and from each cell that it is dragged across.
PUFF, TRICKLE = 25, 4
MOST_LARGE_MARKS = 60


class Tool(Enum):
    """By its key."""

    ADD = "a"
    SPRAY = "s"
    ERASE = "e"

    @property
    def label(self) -> str:
        return self.name.lower()


class Easel:
    def __init__(self) -> None:
        self.sketch = Sketch()
        self.tool = Tool.SPRAY
        self.radius = RADII[2]
        self.sheet: Backdrop | None = None
        """The empty sheet, which says where each cell is."""
        self._framed: tuple[Box, tuple[int, int], str] | None = None
        self._pointer = SHEET.mean(axis=0)

    def frame(self, size: tuple[int, int], marker: str) -> None:
        """Fit the sheet to a pane. It holds still until the pane changes."""
        if size[0] < SMALLEST[0] or size[1] < SMALLEST[1]:
            return
        if self._framed and self._framed[1:] == (size, marker) and self._shows(self.sketch.points):
            return
        # What was drawn in a pane of another shape must stay in view.
        extent = np.concatenate([SHEET, self.sketch.points])
        low, high = extent.min(axis=0), extent.max(axis=0)
        (x, y), (width, height) = ((low + high) / 2).tolist(), (high - low).tolist()
        self._framed = Box(x, y, 0.54 * width, 0.54 * height), size, marker
        self.sheet = self.backdrop_of(SHEET[:0])

    def backdrop_of(self, points: Floats) -> Backdrop:
        assert self._framed
        box, size, marker = self._framed
        x_axis, y_axis = (Axis(name, UNSCALED) for name in COLUMNS)
        xs, ys = points.T
        plane = Plane(x_axis, y_axis, xs, ys, np.asarray, np.asarray, 1.0, box, box)
        # Large marks, one to a cell, would hide the shape of a sprayed cloud.
        backdrop = make_backdrop(plane, box, size, marker)
        return replace(backdrop, is_small=len(points) <= MOST_LARGE_MARKS)

    @property
    def pointer(self) -> tuple[int, int]:
        """As a (column, row) of the plotting area."""
        assert self.sheet
        cell = self.sheet.cell_at(self._pointer)
        column, row = cell.clip(0, (self.sheet.width - 1, self.sheet.height - 1)).astype(int)
        return int(column), int(row)

    def point_at(self, column: int, row: int) -> None:
        """The nearest cell of the sheet, if that one is off it."""
        assert self.sheet
        cell = np.clip((column, row), 0, (self.sheet.width - 1, self.sheet.height - 1))
        self._pointer = self.sheet.coordinates_at(cell + 0.5)

    def resize_brush(self, by: int) -> None:
        self.radius = RADII[min(max(RADII.index(self.radius) + by, 0), len(RADII) - 1)]

    def dab(self, tool: Tool, is_light: bool = False) -> None:
        """Use a tool once, at the pointer. The start of a drag is as light as the rest of it."""
        self._apply(tool, np.array([self.pointer]), TRICKLE if is_light else PUFF)

    def sweep(self, tool: Tool, column: int, row: int) -> None:
        """Move the pointer, using a tool on every cell of the way: a quick mouse skips cells."""
        start = self.pointer
        self.point_at(column, row)
        cells = max(abs(self.pointer[0] - start[0]), abs(self.pointer[1] - start[1]))
        self._apply(tool, np.linspace(start, self.pointer, cells + 1)[1:].round(), TRICKLE)

    def _apply(self, tool: Tool, cells: Floats, spray: int) -> None:
        assert self.sheet
        places = self.sheet.coordinates_at(cells + 0.5)
        if tool is Tool.ERASE:
            # However large the cells are, the eraser clears the one that it is on.
            row_height = 2 * self.sheet.box.half_height / self.sheet.height
            self.sketch.erase(places, max(self.radius, 0.6 * row_height))
        elif tool is Tool.SPRAY:
            cloud = self.sketch.scattered(places, self.radius, spray).round(DECIMALS)
            self.sketch.add(cloud[self.sheet.in_view(self.sheet.cell_at(cloud))])
        else:
            # Each is where the pointer says that it is.
            shown = [self.sheet.values_at(column, row) for column, row in cells.tolist()]
            self.sketch.add(np.array(shown, float).reshape(-1, 2))

    def _shows(self, points: Floats) -> bool:
        return bool(self.sheet and self.sheet.in_view(self.sheet.cell_at(points)).all())
