"""How the panes and the story under them share the room."""

import math
from dataclasses import dataclass

from kmeans_tui.plot.framing import CELL_ASPECT

# A pane's border and axes take about this many columns and rows.
FRAME = 6, 4
NARROWEST_PANE = 24
# The story takes an empty place in the grid if that is at least this wide and tall.
LEAST_FOR_STORY = 44, 10


@dataclass(frozen=True)
class Grid:
    columns: int
    rows: int
    has_story_inside: bool


def best_grid(count: int, size: tuple[int, int], story_height: int, shape: float) -> Grid:
    """The one in which data that is `shape` times as wide as tall comes out largest."""
    width, height = size

    def grid_of(rows: int) -> Grid:
        columns = math.ceil(count / rows)
        is_roomy = width / columns >= LEAST_FOR_STORY[0] and height / rows >= LEAST_FOR_STORY[1]
        return Grid(columns, rows, is_roomy and columns * rows > count)

    def merit(grid: Grid) -> tuple[bool, float]:
        across = width / grid.columns
        down = (height if grid.has_story_inside else height - story_height) / grid.rows
        # Any other empty place looks like a missing pane.
        filled = 1 if grid.has_story_inside else count / (grid.columns * grid.rows)
        picture = min(across - FRAME[0], (down - FRAME[1]) * shape / CELL_ASPECT)
        return across >= NARROWEST_PANE, picture * filled**2

    return max(map(grid_of, range(1, min(count, 3) + 1)), key=merit)
