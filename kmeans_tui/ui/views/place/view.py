"""The scatter with a pointer on it, and the centers that have been placed so far."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.core.arrays import Ints
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.plot.tables import window
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.place.placing import Placing
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Drag, Pane, Spot


class PlaceView(View):
    STATUS_LINES = 3
    HINTS = (
        Hint("left up down right", "move"),
        Hint("enter", "place"),
        Hint("escape", "cancel"),
    )
    GUIDE: ClassVar = {
        "Placing centers": "Put each starting center where you like, with the arrows and Enter or "
        "with a click. The run starts when the last is placed. With more than two features, a "
        "center goes to the nearest row, which lends it the other coordinates.",
        "Moving a center": "The points and regions follow the center as it moves. Enter starts a "
        "new run from the centers as they then stand.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._scatter, self._list = Pane("placing"), Pane("placed", "boxed aside")
        self._placing: Placing | None = None
        self._colours: Ints = np.arange(0)

    def compose(self) -> ComposeResult:
        yield from (self._scatter, self._list)

    def commands_everywhere(self) -> Groups:
        state = self.state

        def has_step() -> bool:
            run = state.run
            return run is None or state.has_result() or state.cursor.position < len(run.steps)

        return {
            "Settings": [
                Command("m", "Place the centers by hand", self.begin),
                Command("M", "Move a center", self._begin_moving, has_step),
            ]
        }

    def commands(self) -> Groups:
        def is_framed() -> bool:
            return self._backdrop is not None and not self.state.camera.is_working

        return {
            self.title: [
                Command("left h", "Pointer left", partial(self._move, -2, 0), is_framed),
                Command("right l", "Pointer right", partial(self._move, 2, 0), is_framed),
                Command("up k", "Pointer up", partial(self._move, 0, -1), is_framed),
                Command("down j", "Pointer down", partial(self._move, 0, 1), is_framed),
                Command("enter space", "Place a center", self._place, is_framed),
                Command("backspace", "Take the last one back", self._undo),
                Command("c", "Move the next center instead", self._hold_next),
            ]
        }

    def begin(self) -> None:
        self._placing = Placing(self.state.need_data().dataset, self.state.session.k)
        self._colours = np.arange(self._placing.k)
        self.shell.show(self)

    def _begin_moving(self) -> None:
        self.begin()
        self.shell.reconcile()
        run = self.state.run
        if self._placing and run and run.steps:
            index = run.index_at(self.state.cursor.position)
            self._placing.centers, self._colours = list(run.steps[index].centers), run.colours

    @property
    def _backdrop(self) -> Backdrop | None:
        return self.state.camera.backdrop(self._scatter.room)

    def _move(self, right: int, down: int) -> None:
        if self._placing and (backdrop := self._backdrop):
            column, row = self._placing.cell(backdrop)
            self._placing.point_at(column + right, row + down, backdrop)

    def _place(self) -> None:
        placing, backdrop = self._placing, self._backdrop
        if placing and backdrop and (start := placing.place(backdrop)):
            self.shell.go_home()
            self.state.start_over(replace(self.state.session.settings, init=start), self._colours)

    def _undo(self) -> None:
        if self._placing:
            self._placing.undo()

    def _hold_next(self) -> None:
        if self._placing:
            self._placing.hold_next()

    def _point_at(self, spot: Spot) -> bool:
        backdrop = self._backdrop
        if not (self._placing and backdrop and spot.pane is self._scatter):
            return False
        self._placing.point_at(spot.column - backdrop.margin, spot.row, backdrop)
        return True

    def hovered(self, spot: Spot | None) -> bool:
        return bool(spot and self._placing and not self._placing.is_moving and self._point_at(spot))

    def clicked(self, spot: Spot) -> None:
        if self._point_at(spot):
            self._place()

    def dragged(self, drag: Drag) -> None:
        if self._point_at(drag.now) and drag.is_over:
            self._place()

    def run_changed(self) -> None:
        if self.shell.front is self:
            self.begin()

    def reconcile(self, look: Look) -> None:
        self.state.camera.frame(self._scatter.room, look.marker)

    def draw(self, look: Look) -> None:
        placing, backdrop = self._placing, self._backdrop
        if not (placing and backdrop):
            return
        pointer, centers = placing.cell(backdrop), np.array(placing.centers)
        scene = Scene(
            colours=self._colours,
            regions=self.state.camera.regions,
            placed=centers if len(centers) else None,
            pointer=None if placing.is_moving else pointer,
            points=placing.dataset.points,
        )
        where = backdrop.describe(*pointer)
        show_scatter(self._scatter, backdrop, scene, f"K={placing.k}", look, where)
        lines = []
        for number in window(placing.held, placing.k, self._list.size.height):
            place = Text(where if number == placing.held else "", look.strong)
            if number < len(centers) and number != placing.held:
                place = Text(backdrop.describe(*backdrop.cells_of(centers)[number].astype(int)))
            lead = "▶ " if number == placing.held else "  "
            lines.append(Text.assemble(lead, swatch(number, self._colours, look), " ", place))
        self._list.show(lines, "Centers")

    def status(self, width: int, look: Look) -> list[Text]:
        assert self._placing
        number, k = self._placing.held, self._placing.k
        if self._placing.is_moving:
            task = f"Move center {number} with the arrows, and press Enter to run."
            more = "c takes the next center instead."
        else:
            task = f"Place center {number} ({number + 1} of {k}): arrows and Enter, or click."
            more = "Backspace takes the last one back."
        return [Text(task), Text(more, look.muted)]
