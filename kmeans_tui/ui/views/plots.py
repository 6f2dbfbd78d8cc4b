"""What the views with a scatter share: stepping, the camera's keys, and the pane's titles."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from kmeans_tui.errors import InputError
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.ui.commands import Command
from kmeans_tui.ui.state.camera import Camera
from kmeans_tui.ui.state.cursor import END, Cursor, last_step
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import Drag, LinkedLine, Pane, Spot
from kmeans_tui.ui.widgets.timeline import timeline


class Stepping:
    """Moves a cursor through the runs of the view in front."""

    def __init__(self, state: State, cursor: Cursor) -> None:
        self._state = state
        self._cursor = cursor

    def commands(self) -> list[Command]:
        def is_end_known() -> bool:
            return self._cursor.knows_if_at_end(self._state.playbacks)

        def can_play() -> bool:
            """From the end it starts over, so it must know whether this is the end."""
            is_over = all(run.result for run in self._state.playbacks)
            return is_over or (is_end_known() and self._cursor.position != END)

        return [
            Command("right l", "Step forward", partial(self._step, 1)),
            Command("left h", "Step back", partial(self._step, -1), is_end_known),
            Command("space", "Play or pause", self._toggle, can_play),
            Command("[", "Lower the speed", partial(self._change_speed, -1)),
            Command("]", "Raise the speed", partial(self._change_speed, 1)),
            Command("home g", "First step", partial(self.go_to, 0)),
            Command("end G", "Last step", partial(self.go_to, END)),
        ]

    def go_to(self, position: int) -> None:
        self._state.player.pause()
        self._cursor.move_to(position)

    def timeline(
        self, landmarks: Sequence[int], ending: LinkedLine, width: int, look: Look
    ) -> LinkedLine:
        last, player = last_step(self._state.playbacks), self._state.player
        index = min(self._cursor.position, last)
        return timeline(
            index, last + 1, landmarks, player, self._toggle, self.go_to, ending, width, look
        )

    def _step(self, by: int) -> None:
        self.go_to(min(max(0, self._cursor.position + by), END))

    def _toggle(self) -> None:
        self._state.player.toggle(self._cursor, self._state.playbacks)

    def _change_speed(self, by: int) -> None:
        player = self._state.player
        player.change_speed(by)
        if not player.is_playing:
            self._state.tell(f"Space plays at {player.speed:g} steps a second.")


def picture_commands(state: State) -> list[Command]:
    camera = state.camera

    def toggle_regions() -> None:
        dimensions = state.need_data().dataset.scaled.shape[1]
        if camera.plane and camera.plane.restore is None:
            raise InputError(
                f"The borders lie in {dimensions} dimensions, so lines on two axes would mislead. "
                "Choose two features with f to see them."
            )
        camera.regions = not camera.regions

    def has_plane() -> bool:
        return camera.plane is not None

    return [
        Command("x", "Next feature across", partial(camera.next_feature, across=True)),
        Command("y", "Next feature upwards", partial(camera.next_feature, across=False)),
        Command("p", "Principal components", camera.toggle_components),
        Command("b", "Regions and their borders", toggle_regions, has_plane),
        Command("i", "Zoom in", partial(camera.zoom, inwards=True), has_plane),
        Command("u", "Zoom out", partial(camera.zoom, inwards=False), has_plane),
        Command("H shift+left", "Pan left", partial(camera.pan, -1, 0), has_plane),
        Command("J shift+down", "Pan down", partial(camera.pan, 0, -1), has_plane),
        Command("K shift+up", "Pan up", partial(camera.pan, 0, 1), has_plane),
        Command("L shift+right", "Pan right", partial(camera.pan, 1, 0), has_plane),
        Command("0", "Show all the points", camera.reset),
    ]


def zoom_at(camera: Camera, spot: Spot, inwards: bool) -> None:
    """Zoom a scatter, keeping the place under the pointer still."""
    if backdrop := camera.last_backdrop:
        cell = np.array([spot.column - backdrop.margin, spot.row]) + 0.5
        x, y = backdrop.coordinates_at(cell).tolist()
        camera.zoom(inwards, (x, y))


def pan_with(camera: Camera, drag: Drag) -> None:
    """Move the picture along with the pointer."""
    if backdrop := camera.last_backdrop:
        cells = np.array([[spot.column, spot.row] for spot in (drag.before, drag.now)], float)
        before, now = backdrop.coordinates_at(cells)
        camera.shift(*(before - now).tolist())


def scene_of(run: Playback, position: int, regions: bool) -> Scene:
    if not run.steps:
        return Scene()
    return Scene(
        run.steps[: run.index_at(position) + 1],
        run.colours,
        regions=regions,
        has_numbers=run.has_final_numbers,
    )


def show_scatter(
    pane: Pane, backdrop: Backdrop, scene: Scene, title: str, look: Look, pointer: str = ""
) -> None:
    """`pointer` is the coordinates of the pointer, if it is on the picture."""
    where = f"{pointer} · " if pointer else ""
    pane.show(
        draw_scatter(backdrop, scene, look),
        f"{title} · ↑ {backdrop.plane.y_axis.name}",
        f"{where}{out_of_view(backdrop)}{backdrop.plane.x_axis.name} →",
    )


def out_of_view(backdrop: Backdrop) -> str:
    return f"{backdrop.hidden:,} out of view · " if backdrop.hidden else ""
