"""Starting centers that are being placed or moved by hand."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.start import FromRows
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.settings.start import Init
from kmeans_tui.ui.state.starts import file_row, start_from


@dataclass
class Placing:
    dataset: Dataset
    k: int
    centers: list[Floats] = field(default_factory=list)
    """Scaled. Either fewer than K, and the pointer holds the next; or all, and it holds one."""
    held: int = 0
    """The number of the center that is at the pointer."""
    _pointer: tuple[float, float] | None = None
    """As shares of the plotting area, so that it survives a resize. None until it is moved."""
    _rows: list[int] = field(default_factory=list)
    """The used rows that centers have been put on."""

    @property
    def is_moving(self) -> bool:
        return self.held < len(self.centers)

    def cell(self, backdrop: Backdrop) -> tuple[int, int]:
        if self._pointer is None and self.is_moving:
            column, row = backdrop.cells_of(self.centers[self.held][None])[0].tolist()
            return _within(column, backdrop.width), _within(row, backdrop.height)
        across, down = self._pointer or (0.5, 0.5)
        return int(across * backdrop.width), int(down * backdrop.height)

    def point_at(self, column: int, row: int, backdrop: Backdrop) -> None:
        column, row = _within(column, backdrop.width), _within(row, backdrop.height)
        self._pointer = (column + 0.5) / backdrop.width, (row + 0.5) / backdrop.height
        if self.is_moving:
            place = backdrop.place_at(column, row, like=self.centers[self.held])
            assert place is not None
            self.centers[self.held] = place

    def hold_next(self) -> None:
        if self.is_moving:
            self.held, self._pointer = (self.held + 1) % self.k, None

    def place(self, backdrop: Backdrop) -> Init | None:
        """Put the held center down. Returns the start, if that completes it."""
        if not self.is_moving:
            cell = self.cell(backdrop)
            center = backdrop.place_at(*cell)
            if center is None:
                # The screen gives only two coordinates, so the nearest row lends the others.
                self._rows.append(backdrop.row_near(*cell, reach=np.inf) or 0)
                center = self.dataset.scaled[self._rows[-1]]
            self.centers.append(center)
            self.held += 1
        if len(self.centers) < self.k:
            return None
        if self._rows:
            return FromRows(tuple(file_row(self.dataset, row) for row in self._rows))
        return start_from(self.dataset, np.array(self.centers), backdrop)

    def undo(self) -> None:
        if not self.is_moving:
            del self.centers[-1:], self._rows[-1:]
            self.held = len(self.centers)


def _within(cell: float, count: int) -> int:
    return int(min(max(cell, 0), count - 1))
