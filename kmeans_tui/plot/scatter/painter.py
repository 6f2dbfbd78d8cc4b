"""The layers of a scatter, from the back: regions, points, lines, centers and the pointer."""

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Bools, Floats, Ints, squared_norms
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.canvas import Canvas
from kmeans_tui.plot.framing import CELL_ASPECT
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter.points import mark_points
from kmeans_tui.plot.scatter.regions import Regions, find_regions
from kmeans_tui.plot.scatter.scene import Scene
from kmeans_tui.plot.scatter.strokes import JOINTS, glyphs_for, route, trace

MOST_SPOKES = 8
RING_SIDES = 24
# A center's number is written at most this many columns, or half as many rows, from the center.
LABEL_REACH = 6
# Numbers get a space on each side where the picture has this many cells for each center.
ROOM_FOR_PADDING = 60
# And only if no other center is within so many columns and rows.
ELBOW_ROOM = 5, 1.5
# In a crowded picture, a number tries only the nearest few places.
FEW_SIDESTEPS = 11
_SIDESTEPS = sorted(
    (
        (across, down)
        for down in range(-LABEL_REACH // 2, LABEL_REACH // 2 + 1)
        for across in range(LABEL_REACH, -LABEL_REACH - 1, -1)
    ),
    key=lambda offset: (offset[0] * CELL_ASPECT) ** 2 + 1.1 * offset[1] ** 2,
)


def draw_scatter(backdrop: Backdrop, scene: Scene, look: Look) -> list[Text]:
    painter = _Painter(backdrop, scene, look)
    centers = scene.centers
    if scene.regions and centers is not None and scene.seeded is None:
        painter.regions(centers)
    painter.points()
    if scene.shows_step and (scene.keep_paths or not scene.steps[-1].last):
        painter.paths()
    if scene.selected is not None and scene.spokes and centers is not None:
        painter.spokes(scene.selected, centers)
    if scene.pointer and scene.brush:
        painter.ring(scene.pointer, scene.brush)
    painter.merge_layers()
    if centers is not None:
        painter.centers(centers)
    if scene.selected is not None:
        painter.selection(scene.selected)
    if scene.pointer:
        painter.pointer(*scene.pointer)
    return painter.canvas.lines()


class _Painter:
    def __init__(self, backdrop: Backdrop, scene: Scene, look: Look) -> None:
        self._backdrop, self._scene, self._look = backdrop, scene, look
        self._colours: list[int] = scene.center_colours().tolist()
        self.canvas = Canvas(backdrop.lines, look.muted)
        area = slice(backdrop.height), slice(backdrop.margin, None)
        self._chars, self._inks = self.canvas.chars[area], self.canvas.inks[area]
        self._size = backdrop.width, backdrop.height
        self._regions: Regions | None = None
        # Cells that nothing may be drawn over: the points of a small table.
        self._kept = (self._chars != " ") & backdrop.is_small

    def regions(self, centers: Floats) -> None:
        self._regions = find_regions(self._backdrop, centers)
        if self._regions is not None:
            self._look = self._look.over_washes()

    def points(self) -> None:
        marks = mark_points(self._backdrop, self._scene, self._look)
        cells = np.divmod(self._backdrop.cells, self._backdrop.width)
        self._chars[cells] = np.where(marks.glyphs == "", self._chars[cells], marks.glyphs)
        self._inks[cells] = self._inks_for(marks.styles)[marks.inks]
        if self._backdrop.is_small:
            for row, column in np.transpose(cells)[marks.changed].tolist():
                self._enclose(row, column, "()", self._inks[row, column])

    def paths(self) -> None:
        """The way that each center has come. A jump, which is no step of k-means, is dotted."""
        places, jumps = self._scene.paths()
        stops, k, d = places.shape
        cells = self._backdrop.cells_of(places.reshape(-1, d)).reshape(stops, k, 2)
        starts, ends = cells[:-1].reshape(-1, 2), cells[1:].reshape(-1, 2)
        clusters = np.tile(np.arange(k), stops - 1)
        shown = (starts != ends).any(axis=1)
        if self._scene.highlight is not None:
            shown &= clusters == self._scene.highlight
        walked, jumped = shown & ~jumps.ravel(), shown & jumps.ravel()
        self._dotted(starts[jumped], ends[jumped], clusters[jumped], thick=jumped[jumped])
        sides, lines = route(starts[walked], ends[walked], self._size)
        self._draw_lines(JOINTS, sides, clusters[walked], lines)

    def spokes(self, row: int, centers: Floats) -> None:
        """From a row to the centers, with the line to its own center thick and drawn last."""
        start, ends = self._backdrop.cell_of_row(row), self._backdrop.cells_of(centers)
        labels = self._scene.labels_of(np.array([row]))
        is_own = np.arange(len(centers)) == (-1 if labels is None else labels[0])
        lengths = np.where(is_own, -1, squared_norms((ends - start) * [CELL_ASPECT, 1]))
        clusters = lengths.argsort()[:MOST_SPOKES][::-1]
        starts = np.tile(start, (len(clusters), 1))
        self._dotted(starts, ends[clusters], clusters, thick=is_own[clusters])

    def ring(self, cell: tuple[int, int], radius: float) -> None:
        angles = np.linspace(0, 2 * np.pi, RING_SIDES + 1)
        middle = self._backdrop.coordinates_at(np.array(cell) + 0.5)
        rim = self._backdrop.cell_at(
            middle + radius * np.column_stack([np.cos(angles), np.sin(angles)])
        )
        patterns, _ = trace(rim[:-1], rim[1:], self._size, thick=np.zeros(RING_SIDES, bool))
        drawn = (patterns > 0) & (self._chars == " ")
        self._chars[drawn] = glyphs_for(self._look.marker)[patterns[drawn]]
        self._inks[drawn] = self.canvas.ink(self._look.accent)

    def _dotted(self, starts: Floats, ends: Floats, clusters: Ints, thick: Bools) -> None:
        patterns, lines = trace(starts, ends, self._size, thick)
        self._draw_lines(glyphs_for(self._look.marker), patterns, clusters, lines)

    def _draw_lines(self, glyphs: np.ndarray, patterns: Ints, clusters: Ints, lines: Ints) -> None:
        drawn = (patterns > 0) & ~self._kept
        self._chars[drawn] = glyphs[patterns[drawn]]
        inks = self._inks_for([self._look.ink(colour) for colour in self._colours])
        self._inks[drawn] = inks[clusters[lines[drawn]]]

    def merge_layers(self) -> None:
        """Draw the regions' borders in the cells that are still free, and fill in behind."""
        regions, look = self._regions, self._look
        if regions is None:
            return
        washes = [look.wash(colour) for colour in self._colours]
        behind = regions.owners.copy()
        is_free = self._chars[regions.edge] == " "
        rows, columns = (indexes[is_free] for indexes in regions.edge)
        inked, bare = regions.inked[is_free], regions.bare[is_free]
        # A line parts regions that have the same shade, or none.
        tints = np.array([str(wash) for wash in washes])
        as_line = (tints[inked] == tints[bare]) | (look.marker == "ascii")
        glyphs = regions.blocks[is_free]
        if as_line.any():
            patterns = regions.outline(is_dotted=look.marker == "braille")[is_free]
            glyphs[as_line] = glyphs_for(look.marker)[patterns[as_line]]
        self._chars[rows, columns] = glyphs
        block_inks = self._inks_for([Style(color=wash.bgcolor) for wash in washes])
        self._inks[rows, columns] = np.where(as_line, 0, block_inks[inked])
        behind[rows, columns] = np.where(as_line, behind[rows, columns], bare)
        self._inks[:] = self.canvas.over(self._inks, washes, behind)

    def centers(self, centers: Floats) -> None:
        """Each center's number on its colour: on the center, or as near as there is room."""
        backdrop, highlight = self._backdrop, self._scene.highlight
        cells = backdrop.cells_of(centers)
        visible = np.flatnonzero(backdrop.in_view(cells)).tolist()
        has_room = max(len(centers), 6) * ROOM_FOR_PADDING < backdrop.width * backdrop.height
        # Labels that touched would read as one number, so each also takes the cells beside it.
        taken = self._kept.copy()
        sidesteps = _SIDESTEPS if has_room or backdrop.is_small else _SIDESTEPS[:FEW_SIDESTEPS]
        for cluster in sorted(visible, key=lambda number: number != highlight):
            column, row = cells[cluster].astype(int).tolist()
            style, number = self._badge(cluster), str(cluster) if self._scene.has_numbers else "+"
            is_alone = (
                has_room and (np.abs(cells - cells[cluster]) < ELBOW_ROOM).all(axis=1).sum() == 1
            )
            choices = [(f" {number} ", 0, 0)] if is_alone else []
            choices += [(number, across, down) for across, down in sidesteps]
            for text, across, down in choices:
                left, top = column + across - len(text) // 2, row + down
                if _is_free(taken, top, left, len(text)):
                    if backdrop.is_small and (across or down):
                        self._mark_in_place(row, column, style)
                        taken[row, column] = True
                    self.canvas.put(top, backdrop.margin + left, text, style)
                    gap = 1 if text == number else 0
                    taken[top, max(left - gap, 0) : left + len(text) + gap] = True
                    break

    def _mark_in_place(self, row: int, column: int, style: Style) -> None:
        """Light a cell. A point that is there keeps its shape, and an empty cell gets a cross."""
        if not self._kept[row, column] and not self._chars[row, column].isdigit():
            self._chars[row, column] = "+"
        self._inks[row, column] = self.canvas.ink(style)

    def _badge(self, cluster: int) -> Style:
        look = self._look
        if self._scene.highlight not in (None, cluster):
            return look.spotlight
        # Among solid blocks of its own colour, a center would be lost.
        is_solid = look.marker == "block" and not self._backdrop.is_small
        return look.cursor if is_solid else look.badge(self._colours[cluster])

    def selection(self, selected: int) -> None:
        cell = self._backdrop.cell_of_row(selected)
        if self._backdrop.in_view(cell[None])[0]:
            column, row = cell.astype(int).tolist()
            ink = self.canvas.ink(self._look.cursor)
            if not self._kept[row, column]:
                self._chars[row, column] = "●"
            self._inks[row, column] = ink
            self._enclose(row, column, "[]", ink)

    def pointer(self, column: int, row: int) -> None:
        if self._backdrop.in_view(np.array([[column, row]], float))[0]:
            self._mark_in_place(row, column, self._look.cursor)

    def _enclose(self, row: int, column: int, brackets: str, ink: int) -> None:
        for beside, bracket in zip((column - 1, column + 1), brackets, strict=True):
            if _is_free(self._kept, row, beside, 1) and not self._chars[row, beside].isdigit():
                self._chars[row, beside], self._inks[row, beside] = bracket, ink

    def _inks_for(self, styles: list[Style]) -> Ints:
        return np.array([self.canvas.ink(style) for style in styles], np.intp)


def _is_free(taken: Bools, row: int, left: int, length: int) -> bool:
    height, width = taken.shape
    is_inside = row in range(height) and left in range(width - length + 1)
    return is_inside and not taken[row, left : left + length].any()
