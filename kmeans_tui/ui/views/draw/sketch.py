"""The points that have been drawn, and the ways to change them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kmeans_tui.core.arrays import Floats, squared_norms
from kmeans_tui.data.catalogue import table_of_points
from kmeans_tui.data.table import Table
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.errors import InputError

MOST_POINTS = 5000
MOST_UNDOS = 200
DECIMALS = 2
COLUMNS = "x", "y"


class Sketch:
    """`points` is replaced and never changed in place, so an earlier one can be gone back to."""

    def __init__(self) -> None:
        self.points: Floats = np.empty((0, 2))
        self.path: Path | None = None
        """Where it was last saved."""
        self._saved: Floats = self.points
        self._earlier: list[Floats] = []
        self._is_in_stroke = False
        self._rng = np.random.default_rng(0)

    @property
    def is_saved(self) -> bool:
        return np.array_equal(self.points, self._saved)

    def add(self, places: Floats) -> None:
        room = MOST_POINTS - len(self.points)
        if len(places) and not room:
            raise InputError(f"A drawing holds {MOST_POINTS:,} points: erase some to add more.")
        self._become(np.concatenate([self.points, places[:room].round(DECIMALS) + 0.0]))

    def scattered(self, around: Floats, radius: float, each: int) -> Floats:
        """A Gaussian cloud about each of the places, with nearly all of it within the radius."""
        middles = around.repeat(each, axis=0)
        return middles + self._rng.normal(0, radius / 2, middles.shape)

    def erase(self, around: Floats, radius: float) -> None:
        is_hit = (squared_norms(self.points[:, None] - around) <= radius**2).any(axis=1)
        self._become(self.points[~is_hit])

    def clear(self) -> None:
        self._become(self.points[:0])

    def end_stroke(self) -> None:
        """All the changes since the last call are undone together."""
        self._is_in_stroke = False

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("There is nothing to undo.")
        self.points, self._is_in_stroke = self._earlier.pop(), False

    def table(self) -> Table:
        self.need_points()
        title = self.path.name if self.path and self.is_saved else "drawing"
        return replace(table_of_points(title, self.points, COLUMNS), default_scale="none")

    def save(self, path: Path, force: bool) -> None:
        with atomic_file(path, force) as file:
            np.savetxt(
                file, self.points, f"%.{DECIMALS}f", ",", header=",".join(COLUMNS), comments=""
            )
        self.path, self._saved = path, self.points

    def need_points(self) -> None:
        if not len(self.points):
            raise InputError("Nothing is drawn yet: click, drag or press space.")

    def _become(self, points: Floats) -> None:
        if len(points) == len(self.points):
            return
        if not self._is_in_stroke:
            self._earlier = [*self._earlier[-MOST_UNDOS:], self.points]
        self.points, self._is_in_stroke = points, True
