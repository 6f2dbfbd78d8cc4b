"""The scatter with a pointer on it, and the centers that have been placed so far."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.place.placing import Placing
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Pane, Spot


class PlaceView(View):
    TITLE = "Placing centers"
    HAS_TAB = False
    HINTS = (
        Hint("left up down right", "move"),
        Hint("enter", "place"),
        Hint("backspace", "undo"),
        Hint("escape", "cancel"),
    )
    GUIDE: ClassVar = {
        "Placing centers": "Put each starting center where you like, with the arrows and Enter or "
        "with a click. The run starts when the last is placed. With more than two features, a "
        "center goes to the nearest row, which lends it the other coordinates."
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._scatter, self._list = Pane("placing"), Pane("placed", "boxed aside")
        self._placing: Placing | None = None

    def compose(self) -> ComposeResult:
        yield from (self._scatter, self._list)

    def commands_everywhere(self) -> Groups:
        return {"Settings": [Command("m", "Place the centers by hand", self.begin)]}

    def commands(self) -> Groups:
        def is_framed() -> bool:
            return self._backdrop is not None and not self.state.camera.is_working

        return {
            self.TITLE: [
                Command("left h", "Pointer left", partial(self._move, -2, 0), is_framed),
                Command("right l", "Pointer right", partial(self._move, 2, 0), is_framed),
                Command("up k", "Pointer up", partial(self._move, 0, -1), is_framed),
                Command("down j", "Pointer down", partial(self._move, 0, 1), is_framed),
                Command("enter space", "Place a center", self._place, is_framed),
                Command("backspace", "Take the last one back", self._undo),
            ]
        }

    def begin(self) -> None:
        self._placing = Placing(self.state.need_data().dataset, self.state.session.k)
        self.shell.show(self)

    @property
    def _backdrop(self) -> Backdrop | None:
        return self.state.camera.backdrop(self._scatter.room)

    def _move(self, right: int, down: int) -> None:
        if self._placing and (backdrop := self._backdrop):
            column, row = self._placing.cell(backdrop)
            self._placing.point_at(column + right, row + down, backdrop)

    def _place(self) -> None:
        if self._placing and (backdrop := self._backdrop):
            self._placing.place(backdrop)
            if start := self._placing.start:
                self.shell.go_home()
                self.state.apply(replace(self.state.session.settings, init=start))

    def _undo(self) -> None:
        if self._placing:
            self._placing.undo()

    def hovered(self, spot: Spot | None) -> bool:
        backdrop = self._backdrop
        if not (self._placing and backdrop and spot and spot.pane is self._scatter):
            return False
        self._placing.point_at(spot.column - backdrop.margin, spot.row, backdrop)
        return True

    def clicked(self, spot: Spot) -> None:
        if self.hovered(spot):
            self._place()

    def run_changed(self) -> None:
        if self.shell.front is self:
            self.begin()

    def reconcile(self, look: Look) -> None:
        self.state.camera.frame(self._scatter.room, look.marker)

    def draw(self, look: Look) -> None:
        placing, backdrop = self._placing, self._backdrop
        if placing and backdrop:
            placed = np.array(placing.centers) if placing.centers else None
            scene = Scene(placed=placed, pointer=placing.cell(backdrop))
            show_scatter(self._scatter, backdrop, scene, f"K={placing.k}", look)
            self._list.show([], "Centers")

    def status(self, width: int, look: Look) -> list[Text]:
        assert self._placing
        number, k = len(self._placing.centers), self._placing.k
        return [Text(f"Place center {number} ({number + 1} of {k}): arrows and Enter, or click.")]
