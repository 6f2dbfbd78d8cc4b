"""One step of a run, painted over a backdrop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.core.results import Step
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.canvas import Canvas
from kmeans_tui.plot.look import Look

TRAIL_STEPS = 40
SPARSE = 0.25
# Nearest first, a cell being twice as tall as it is wide.
SIDESTEPS = (
    (0, 0),
    (1, 0),
    (-1, 0),
    (2, 0),
    (-2, 0),
    (0, -1),
    (0, 1),
    (2, -1),
    (-2, 1),
    (3, 0),
    (-3, 0),
)
# How each cell is painted.
PLAIN, THIN, CHANGED, DIMMED = range(4)


@dataclass(frozen=True, eq=False)
class Scene:
    """What to paint. With no steps, the points are grey."""

    steps: Sequence[Step] = ()
    """The run so far. The last is the one to show."""
    colours: Ints | None = None
    """The colour of each cluster of that step."""
    highlight: int | None = None
    regions: bool = False
    placed: Floats | None = None
    """Centers being placed by hand, scaled."""
    pointer: tuple[int, int] | None = None
    """The (column, row) where the next would go."""


def draw_scatter(backdrop: Backdrop, scene: Scene, look: Look) -> list[Text]:
    painter = _Painter(backdrop, look)
    if scene.steps and scene.colours is not None:
        step = scene.steps[-1]
        regions = painter.regions(step.centers, scene.colours) if scene.regions else None
        painter.points(scene, scene.colours, regions)
        if not step.last:
            painter.trails(scene.steps[-TRAIL_STEPS:])
        painter.centers(step.centers, scene.colours, scene.highlight)
    elif scene.placed is not None:
        painter.centers(scene.placed, np.arange(len(scene.placed)), None)
    if scene.pointer:
        column, row = scene.pointer
        painter.canvas.put(row, backdrop.margin + column, "+", Style(reverse=True, bold=True))
    return painter.canvas.lines()


class _Painter:
    def __init__(self, backdrop: Backdrop, look: Look) -> None:
        self._backdrop = backdrop
        self._look = look
        self.canvas = Canvas(backdrop.lines, look.muted)
        area = slice(backdrop.height), slice(backdrop.margin, None)
        self._chars, self._inks = self.canvas.chars[area], self.canvas.inks[area]
        self._marked = np.divmod(backdrop.cells, backdrop.width)
        if backdrop.is_bold or look.marker == "ascii":
            self._chars[self._marked] = "." if look.marker == "ascii" else "•"

    def regions(self, centers: Floats, colours: Ints) -> Ints | None:
        """Shade each cell by its nearest center. Returns the colour of every cell."""
        backdrop, look = self._backdrop, self._look
        if backdrop.plane.restore is None:
            return None
        cells = np.indices((backdrop.height, backdrop.width))[::-1].reshape(2, -1).T + 0.5
        places = backdrop.plane.restore(backdrop.coordinates_at(cells))
        owners = direct_squared(places, centers).argmin(axis=1).reshape(self._inks.shape)
        inks = [
            self.canvas.ink(look.ink(colour) + look.wash(colour)) for colour in colours.tolist()
        ]
        self._inks[:] = np.array(inks)[owners]
        # Lines as well, for eyes and terminals that cannot tell the shades apart.
        free = self._chars == " "
        self._chars[:-1][(owners[:-1] != owners[1:]) & free[:-1]] = "_"
        self._chars[:, :-1][(owners[:, :-1] != owners[:, 1:]) & free[:, :-1]] = "│"
        return np.asarray(colours[owners])

    def points(self, scene: Scene, colours: Ints, regions: Ints | None) -> None:
        backdrop, look = self._backdrop, self._look
        labels = scene.steps[-1].labels_of(backdrop.voters)
        if labels is None or not len(labels):
            return
        winners = _majority(backdrop.cell_of_voter, labels, len(backdrop.cells))
        manner = np.where((backdrop.density < SPARSE) & ~np.bool(backdrop.is_bold), THIN, PLAIN)
        manner[self._just_changed(scene.steps, labels)] = CHANGED
        if scene.highlight is not None:
            winners[backdrop.cell_of_voter[labels == scene.highlight]] = scene.highlight
            manner[winners != scene.highlight] = DIMMED

        behind = np.full(len(winners), -1) if regions is None else regions[self._marked]
        span = int(colours.max()) + 2
        codes, which = np.unique(
            (colours[winners] * 4 + manner) * span + behind + 1, return_inverse=True
        )
        inks = [
            self._ink(code // span // 4, code // span % 4, code % span - 1)
            for code in codes.tolist()
        ]
        self._inks[self._marked] = np.array(inks)[which]
        if backdrop.is_bold or look.needs_glyphs(span - 1):
            glyphs = np.array([look.glyph(colour) for colour in colours.tolist()])[winners]
            faded = (manner == DIMMED) | (manner == THIN) & (backdrop.density < SPARSE / 2)
            self._chars[self._marked] = np.where(faded, "·", glyphs)

    def _ink(self, colour: int, manner: int, behind: int) -> int:
        look = self._look
        style = look.faint if manner == DIMMED else look.ink(colour, 0.7 if manner == THIN else 1)
        if behind >= 0:
            style += look.wash(behind)
        if manner == CHANGED:
            style += look.spotlight + Style(bold=True)
        return self.canvas.ink(style)

    def _just_changed(self, steps: Sequence[Step], labels: Ints) -> Bools:
        """Cells where a good share of the points changed cluster in the last step."""
        backdrop, step = self._backdrop, steps[-1]
        cells, count = backdrop.cell_of_voter, len(backdrop.cells)
        earlier = steps[-2].labels_of(backdrop.voters) if step.kind != "update" else None
        if earlier is None:
            return np.zeros(count, bool)
        changed = step.lineage[labels] != steps[-2].lineage[earlier]
        return 5 * np.bincount(cells, changed, count) >= np.bincount(cells, None, count)

    def trails(self, steps: Sequence[Step]) -> None:
        """Dots along the way that each center came, back to the search's last jump."""
        jumps = [i for i, step in enumerate(steps[:-1]) if step.kind == "relocate"]
        moves = [step for step in steps[max(jumps, default=0) :] if step.kind != "assign"]
        moves = [steps[max(jumps, default=0)], *moves]
        path = np.array([self._cells_of(step.centers) for step in moves])
        starts, ends = path[:-1].reshape(-1, 2), path[1:].reshape(-1, 2)
        lengths = np.abs(ends - starts).max(axis=1, initial=0).clip(0, 300).astype(int) // 2 + 1
        leg = np.repeat(np.arange(len(lengths)), lengths)
        along = (np.arange(len(leg)) - (lengths.cumsum() - lengths)[leg]) / lengths[leg]
        dots = starts[leg] + along[:, None] * (ends - starts)[leg]
        columns, rows = dots[self._in_view(dots)].astype(int).T
        self._chars[rows, columns] = "·"
        self._inks[rows, columns] = self.canvas.over(self._inks[rows, columns], self._look.strong)

    def centers(self, centers: Floats, colours: Ints, highlight: int | None) -> None:
        backdrop, cells = self._backdrop, self._cells_of(centers)
        pad = " " * (len(centers) * 60 < backdrop.width * backdrop.height)
        visible = np.flatnonzero(self._in_view(cells)).tolist()
        taken = np.zeros((backdrop.height + 2, backdrop.width + 6), bool)
        taken[0] = taken[-1] = True
        for cluster in sorted(visible, key=lambda number: number != highlight):
            column, row = cells[cluster].astype(int).tolist()
            text = f"{pad}{cluster}{pad}"
            # Labels that touched would read as one number, so a crowded one steps aside.
            for across, down in SIDESTEPS:
                left = max(0, min(column + across - len(text) // 2, backdrop.width - len(text)))
                line = taken[row + down + 1]
                if not line[left + len(pad) : left + len(text) + 2 - len(pad)].any():
                    line[left + 1 : left + len(text) + 1] = True
                    is_dimmed = highlight not in (None, cluster)
                    badge = self._badge(int(colours[cluster]))
                    style = self._look.spotlight if is_dimmed else badge
                    self.canvas.put(row + down, backdrop.margin + left, text, style)
                    break

    def _badge(self, colour: int) -> Style:
        # Among solid blocks of its own colour, a center would be lost.
        is_solid = self._look.marker == "block" and not self._backdrop.is_bold
        return self._look.strong + Style(reverse=True) if is_solid else self._look.badge(colour)

    def _cells_of(self, centers: Floats) -> Floats:
        return self._backdrop.cell_at(self._backdrop.plane.project(centers))

    def _in_view(self, cells: Floats) -> Bools:
        limits = self._backdrop.width, self._backdrop.height
        return np.asarray(((cells >= 0) & (cells < limits)).all(axis=1))


def _majority(cells: Ints, labels: Ints, count: int) -> Ints:
    """The commonest label in each of `count` cells."""
    k = int(labels.max()) + 1
    winners: Ints = np.bincount(cells * k + labels, minlength=count * k).reshape(count, k).argmax(1)
    return winners
