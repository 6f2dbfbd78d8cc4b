"""Placing the starting centers by hand."""

import math
from dataclasses import dataclass, field

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.settings.start import Init, parse_init


@dataclass
class Placing:
    dataset: Dataset
    k: int
    pointer: tuple[float, float] = 0.5, 0.5
    """As shares of the plotting area, so that it survives a resize."""
    centers: list[Floats] = field(default_factory=list)
    """Scaled."""
    _spelled: list[str] = field(default_factory=list)
    _are_rows: bool = False

    def cell(self, backdrop: Backdrop) -> tuple[int, int]:
        return int(self.pointer[0] * backdrop.width), int(self.pointer[1] * backdrop.height)

    def point_at(self, column: int, row: int, backdrop: Backdrop) -> None:
        self.pointer = (
            (min(max(column, 0), backdrop.width - 1) + 0.5) / backdrop.width,
            (min(max(row, 0), backdrop.height - 1) + 0.5) / backdrop.height,
        )

    def place(self, backdrop: Backdrop) -> None:
        plane, scaler = backdrop.plane, self.dataset.space
        cell = np.array([self.cell(backdrop)]) + 0.5
        self._are_rows = plane.restore is None
        if plane.restore:
            # Rounded to a little finer than a cell, for a command that can be read.
            here, beside = scaler.backward(
                plane.restore(backdrop.coordinates_at(np.vstack([cell, cell + 1])))
            )
            values = list(map(_rounded, here.tolist(), np.abs(beside - here).tolist()))
            self.centers.append(scaler.forward(np.array(values)))
            self._spelled.append(",".join(map(repr, values)))
            return
        # The screen gives only two coordinates, so the nearest row lends the others.
        rows = backdrop.voters if len(backdrop.voters) else np.arange(1)
        offsets = backdrop.cell_at(np.column_stack([plane.xs[rows], plane.ys[rows]])) - cell
        row = rows[np.hypot(offsets[:, 0], 2 * offsets[:, 1]).argmin()]
        self.centers.append(self.dataset.scaled[row])
        self._spelled.append(str(self.dataset.row_numbers[row]))

    def undo(self) -> None:
        del self.centers[-1:], self._spelled[-1:]

    @property
    def start(self) -> Init | None:
        """The value for --init, once all are placed."""
        if len(self.centers) < self.k:
            return None
        if self._are_rows:
            return parse_init("rows:" + ",".join(self._spelled))
        return parse_init("centers:" + "/".join(self._spelled))


def _rounded(value: float, step: float) -> float:
    return round(value, 1 - math.floor(math.log10(step))) if 0 < step < math.inf else value
