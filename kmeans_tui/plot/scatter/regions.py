"""The part of the picture that is nearest to each center, with edges finer than a cell."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, squared_norms
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.scatter.strokes import ACROSS, BITS, DOWN

EIGHTHS = 8
_ROW, _COLUMN = np.indices((EIGHTHS, EIGHTHS)).reshape(2, -1)
_SHAPES = (
    {" ": _ROW < 0}
    | {glyph: EIGHTHS - size <= _ROW for size, glyph in enumerate("▁▂▃▄▅▆▇", 1)}
    | {glyph: size > _COLUMN for size, glyph in enumerate("▏▎▍▌▋▊▉", 1)}
)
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
    patterns: Ints
    """The border as a thin line."""


def find_regions(backdrop: Backdrop, centers: Floats) -> Regions | None:
    """None if the picture is only a shadow of the space, where regions have no true outline."""
    restore = backdrop.plane.restore
    if restore is None:
        return None

    def places(cells: Floats) -> Floats:
        """Relative to a center and to the picture's size, so that squares keep their digits."""
        scaled = restore(backdrop.coordinates_at(cells.reshape(-1, 2)))
        return np.asarray((scaled - centers[0]) / unit).reshape(*cells.shape[:-1], -1)

    unit = backdrop.box.half_width
    near_zero = (centers - centers[0]) / unit
    corners = np.indices((backdrop.height + 1, backdrop.width + 1), float)[::-1].transpose(1, 2, 0)
    nearest = pairwise_squared(places(corners.reshape(-1, 2)), near_zero).argmin(axis=1)
    rivals = _four_corners(nearest.reshape(corners.shape[:2]))
    # Regions are convex, so a cell whose corners agree lies wholly in one of them.
    edge = _differ(rivals).nonzero()
    owners, rivals = rivals[..., 0].copy(), rivals[edge]
    if not len(rivals):
        return Regions(owners, (edge[0], edge[1]), _GLYPHS[:0], *[edge[0]] * 3)

    def winners(offsets: Floats) -> Ints:
        """For each edge cell, which of its four rivals is nearest at each of the offsets."""
        at, those = places(corners[edge][:, None] + offsets), near_zero[rivals]
        scores = squared_norms(those)[:, None] - 2 * at @ those.transpose(0, 2, 1)
        return np.take_along_axis(rivals, scores.argmin(axis=2), axis=1)

    fine = winners((np.column_stack([_COLUMN, _ROW]) + 0.5) / EIGHTHS)
    areas = (fine[:, None] == rivals[..., None]).sum(axis=2)
    each = np.arange(len(rivals))
    first = rivals[each, areas.argmax(axis=1)]
    second = rivals[each, np.where(rivals == first[:, None], -1, areas).argmax(axis=1)]
    owners[edge] = first
    shape, inks_first = _best_blocks(fine == first[:, None])

    lattice = np.indices((DOWN + 1, ACROSS + 1))[::-1].reshape(2, -1).T / [ACROSS, DOWN]
    at_dots = winners(lattice).T.reshape(DOWN + 1, ACROSS + 1, -1)
    patterns = (_differ(_four_corners(at_dots)) * BITS[..., None]).sum(axis=(0, 1))
    inked, bare = np.where(inks_first, [first, second], [second, first])
    return Regions(owners, (edge[0], edge[1]), _GLYPHS[shape], inked, bare, patterns)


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
