"""The part of the picture that is nearest to each center, with edges finer than a cell."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, squared_norms
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.scatter.strokes import ACROSS, BITS, DOWN

EIGHTHS = 8
# Distances are worked out so many at a time.
BLOCK = 1 << 20
_ROW, _COLUMN = np.indices((EIGHTHS, EIGHTHS)).reshape(2, -1)
_SHAPES = (
    {" ": _ROW < 0}
    | {glyph: EIGHTHS - size <= _ROW for size, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
    | {glyph: size > _COLUMN for size, glyph in enumerate("▏▎▍▌▋▊▉", 1)}
    | {glyph: quarter == _ROW // 4 * 2 + _COLUMN // 4 for quarter, glyph in enumerate("▘▝▖▗")}
)
_SIDE_MIDDLES = np.array([(0.5, 0), (0, 0.5), (1, 0.5), (0.5, 1)])
_GLYPHS = np.array(list(_SHAPES))
_INKED = np.array(list(_SHAPES.values()), float)


@dataclass(frozen=True, eq=False)
class Regions:
    owners: Ints
    """(rows, columns): the center that has most of each cell."""
    edge: tuple[Ints, Ints]
    """The rows and columns of the cells that a border crosses. The rest is about those."""
    blocks: np.ndarray
    """The block character that parts each cell most nearly as the border does."""
    inked: Ints
    """The center on the side that the block covers."""
    bare: Ints
    """The center on the other side."""
    survey: Survey

    def outline(self, is_dotted: bool) -> Ints:
        """The border as a thin line: a pattern of dots for each cell, or 0 where it only grazes.

        A line is unbroken and one mark thick if it has a mark wherever it parts the middles of
        the four sides. The marks are dots if `is_dotted`, and otherwise whole cells.
        """
        corners = np.indices((DOWN, ACROSS))[::-1].reshape(2, -1).T
        offsets = (corners[:, None] + _SIDE_MIDDLES).reshape(-1, 2) / (ACROSS, DOWN)
        dots = _differ(self.survey.winners(offsets).reshape(-1, len(corners), 4))
        patterns: Ints = dots @ BITS.ravel()
        return patterns if is_dotted else patterns * _differ(self.survey.winners(_SIDE_MIDDLES))


class Survey:
    """The nearest center across a grid of cells, looked at closely only where a border passes.

    Regions are convex, so a cell whose four corners agree lies wholly in one of them.
    """

    def __init__(
        self, scaled_at: Callable[[Floats], Floats], size: tuple[int, int], centers: Floats
    ) -> None:
        """`scaled_at` takes (n, 2) places in cells to the space of the centers."""
        self._scaled_at = scaled_at
        width, height = size
        corners = np.indices((height + 1, width + 1), float)[::-1].transpose(1, 2, 0)
        places = scaled_at(corners.reshape(-1, 2))
        # Measured from the picture and by its size, squares keep their digits.
        self._origin, self._unit = places[0], float(np.ptp(places, axis=0).max()) or 1.0
        self._centers = (centers - self._origin) / self._unit
        blocks = np.array_split(places, 1 + len(places) * len(centers) // BLOCK)
        nearest = np.concatenate(
            [pairwise_squared(self._near(each), self._centers).argmin(axis=1) for each in blocks]
        )
        around = _four_corners(nearest.reshape(corners.shape[:2]))
        rows, columns = _differ(around).nonzero()
        self.owners: Ints = around[..., 0].copy()
        """(rows, columns): the center nearest to each cell's first corner."""
        self.edge = rows, columns
        """The cells that a border crosses."""
        self.rivals: Ints = around[self.edge]
        """For each of those, the centers nearest to its four corners."""
        self._edge_corners = corners[self.edge]

    def winners(self, offsets: Floats) -> Ints:
        """For each edge cell, the nearest of its rivals at each of the (m, 2) offsets."""
        cells = self._edge_corners[:, None] + offsets
        if not len(cells):
            return np.zeros(cells.shape[:2], np.intp)
        places = self._near(self._scaled_at(cells.reshape(-1, 2))).reshape(*cells.shape[:2], -1)
        rivals = self._centers[self.rivals]
        scores = squared_norms(rivals)[:, None] - 2 * places @ rivals.transpose(0, 2, 1)
        return np.take_along_axis(self.rivals, scores.argmin(axis=2), axis=1)

    def eighths(self) -> Ints:
        """For each edge cell, the nearest center in each of its 8 by 8 parts, row by row."""
        return self.winners((np.column_stack([_COLUMN, _ROW]) + 0.5) / EIGHTHS)

    def _near(self, scaled: Floats) -> Floats:
        return np.asarray((scaled - self._origin) / self._unit)


def find_regions(backdrop: Backdrop, centers: Floats) -> Regions | None:
    """None if the picture is only a shadow of the space, where regions have no true outline."""
    restore = backdrop.plane.restore
    if restore is None:
        return None
    size = backdrop.width, backdrop.height
    survey = Survey(lambda cells: restore(backdrop.coordinates_at(cells)), size, centers)
    owners, edge, rivals, fine = survey.owners, survey.edge, survey.rivals, survey.eighths()
    areas = (fine[:, None] == rivals[..., None]).sum(axis=2)
    each = np.arange(len(rivals))
    first = rivals[each, areas.argmax(axis=1)]
    second = rivals[each, np.where(rivals == first[:, None], -1, areas).argmax(axis=1)]
    owners[edge] = first
    shape, inks_first = _best_blocks(fine == first[:, None])

    inked, bare = np.where(inks_first, [first, second], [second, first])
    return Regions(owners, edge, _GLYPHS[shape], inked, bare, survey)


def _best_blocks(is_first: Bools) -> tuple[Ints, Bools]:
    """For each cell's 64 parts, the best block, and whether it should cover the marked parts."""
    agreement = (2.0 * is_first - 1) @ (2 * _INKED - 1).T
    shape = np.abs(agreement).argmax(axis=1)
    return shape, agreement[np.arange(len(shape)), shape] > 0


def _four_corners(grid: Ints) -> Ints:
    """From values at the crossings of a grid, the four around each square, on a new last axis."""
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=-1)


def _differ(corners: Ints) -> Bools:
    return np.asarray((corners != corners[..., :1]).any(axis=-1))
