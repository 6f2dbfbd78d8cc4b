"""What every view has in common."""

from textual.containers import Container

from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import Pane


class View(Container):
    def draw(self, state: State, look: Look) -> None:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.post_message(Pane.Resized())

    def clicked(self, state: State, pane: Pane, column: int, row: int) -> None:
        """A click at that cell of one of its panes."""


def scene_of(state: State, run: Playback) -> Scene:
    if not run.steps:
        return Scene()
    index, camera = run.index_at(state.cursor.position), state.camera
    highlight = camera.highlight if state.view == "run" else None
    return Scene(run.steps[: index + 1], run.colours_at(index), highlight, camera.regions)


def show_scatter(pane: Pane, backdrop: Backdrop, scene: Scene, title: str, look: Look) -> None:
    pane.show(
        draw_scatter(backdrop, scene, look),
        f"{title} · ↑ {backdrop.plane.y_axis.name}",
        f"{out_of_view(backdrop)}{backdrop.plane.x_axis.name} →",
    )


def out_of_view(backdrop: Backdrop) -> str:
    return f"{backdrop.hidden:,} out of view · " * bool(backdrop.hidden)
