"""What the mouse does on the Run view's scatter: select a point, drag a center, or pan."""

from dataclasses import replace

from kmeans_tui.core.arrays import Floats
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.ui.state.starts import start_from
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.plots import pan_with
from kmeans_tui.ui.widgets.pane import Drag, Spot


class Pointing:
    def __init__(self, state: State) -> None:
        self._state = state
        self.cell: tuple[int, int] | None = None
        """Where the pointer is in the plotting area."""
        self.centers: Floats | None = None
        """All the centers, scaled, while one of them is being dragged."""
        self.held: int | None = None

    def hover(self, spot: Spot | None, backdrop: Backdrop | None) -> bool:
        """Returns whether the pointer is in another cell."""
        before, self.cell = self.cell, None
        if spot and backdrop:
            column, row = spot.column - backdrop.margin, spot.row
            if column in range(backdrop.width) and row in range(backdrop.height):
                self.cell = column, row
        return self.cell != before

    def drag(self, drag: Drag, backdrop: Backdrop) -> None:
        state, run = self._state, self._state.run
        if drag.before == drag.start and self.centers is None and run and run.steps:
            centers = run.steps[run.index_at(state.cursor.position)].centers
            column = drag.start.column - backdrop.margin
            self.held = backdrop.center_near(centers, column, drag.start.row)
            self.centers = None if self.held is None else centers.copy()
        if self.centers is None:
            pan_with(state.camera, drag)
            return
        state.player.pause()
        column = min(max(drag.now.column - backdrop.margin, 0), backdrop.width - 1)
        self.cell = column, min(max(drag.now.row, 0), backdrop.height - 1)
        self.centers[self.held] = backdrop.place_at(*self.cell, like=self.centers[self.held])
        if drag.is_over and run:
            start = start_from(state.need_data().dataset, self.centers, backdrop)
            self.let_go()
            # The first assignment is just what the drag was showing.
            state.start_over(replace(state.session.settings, init=start), run.colours, at_step=1)

    def let_go(self) -> None:
        self.centers = self.held = None
