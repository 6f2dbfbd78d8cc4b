"""What the views with a scatter share: stepping, the camera's keys, and the pane's titles."""

from functools import partial

import numpy as np

from kmeans_tui.errors import InputError
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.ui.commands import Command
from kmeans_tui.ui.state.camera import Camera
from kmeans_tui.ui.state.cursor import END, Cursor
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import Pane, Spot


def stepping_commands(state: State, cursor: Cursor) -> list[Command]:
    def change_speed(by: int) -> None:
        state.player.change_speed(by)
        if not state.player.is_playing:
            state.tell(f"Space plays at {state.player.speed:g} steps a second.")

    def go_to(position: int) -> None:
        state.player.pause()
        cursor.position = position

    def step(by: int) -> None:
        go_to(min(max(0, cursor.position + by), END))

    return [
        Command("right l", "Step forward", partial(step, 1)),
        Command("left h", "Step back", partial(step, -1)),
        Command("space", "Play or pause", lambda: state.player.toggle(cursor, state.playbacks)),
        Command("[", "Lower the speed", partial(change_speed, -1)),
        Command("]", "Raise the speed", partial(change_speed, 1)),
        Command("home g", "First step", partial(go_to, 0)),
        Command("end G", "Last step", partial(go_to, END)),
    ]


def picture_commands(state: State) -> list[Command]:
    camera = state.camera

    def toggle_regions() -> None:
        dimensions = state.need_data().dataset.scaled.shape[1]
        if dimensions > 2:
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
        Command("b", "Regions and their borders", toggle_regions),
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


def scene_of(run: Playback, position: int, regions: bool, highlight: int | None = None) -> Scene:
    if not run.steps:
        return Scene()
    index = run.index_at(position)
    return Scene(run.steps[: index + 1], run.colours_at(index), highlight, regions)


def show_scatter(pane: Pane, backdrop: Backdrop, scene: Scene, title: str, look: Look) -> None:
    pane.show(
        draw_scatter(backdrop, scene, look),
        f"{title} · ↑ {backdrop.plane.y_axis.name}",
        f"{out_of_view(backdrop)}{backdrop.plane.x_axis.name} →",
    )


def out_of_view(backdrop: Backdrop) -> str:
    return f"{backdrop.hidden:,} out of view · " if backdrop.hidden else ""
