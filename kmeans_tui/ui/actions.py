"""What each command in the key map does."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import App

from kmeans_tui.core.start import Method
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import Look
from kmeans_tui.settings.clustering import SCALES, parse
from kmeans_tui.ui.state.cursor import END
from kmeans_tui.ui.state.placing import Placing
from kmeans_tui.ui.state.session import Opened
from kmeans_tui.ui.state.state import State, ViewName
from kmeans_tui.ui.widgets.setup import BY_HAND


class Actions:
    """An InputError from any of these is shown to the user, and nothing has changed."""

    def __init__(self, state: State, app: App[Any], look: Callable[[], Look]) -> None:
        self._state = state
        self._app = app
        self._look = look

    def step(self, by: int) -> None:
        cursor, runs = self._state.steering()
        cursor.is_playing = False
        cursor.move(by, runs)

    def jump(self, to_end: bool) -> None:
        cursor, runs = self._state.steering()
        cursor.position, cursor.is_playing = END if to_end else 0, False
        cursor.settle(runs)

    def play(self) -> None:
        cursor, runs = self._state.steering()
        if cursor.is_at_end(runs):
            cursor.position = 0
        elif not cursor.is_playing:
            cursor.tick(runs)
        cursor.is_playing = not cursor.is_playing

    def speed(self, by: int) -> None:
        cursor = self._state.cursor
        cursor.change_speed(by)
        if not cursor.is_playing:
            self._state.tell(f"Space plays at {cursor.speed:g} steps a second.")

    def up_or_down(self, by: int) -> None:
        state = self._state
        if state.view == "clusters":
            state.study.cluster = min(max(state.study.cluster - by, 0), state.session.k - 1)
        elif state.view == "choose":
            if state.session.sweep and (ks := state.session.sweep.ks):
                state.chosen_row = min(max(state.chosen_row - by, ks[0]), ks[-1])
        else:
            self.change_k(by)

    def change_k(self, by: int) -> None:
        state = self._state
        if state.view != "compare":
            self.set_k(str(state.session.k + by))
        elif state.opened:
            state.comparison.change(by, state.opened.most_k)

    def set_k(self, text: str) -> None:
        state, k = self._state, parse("k", text)
        if state.view == "compare" and state.opened:
            state.comparison.put(k, state.opened.most_k)
        else:
            state.set_k(k)

    def set(self, name: str, text: str) -> None:
        """A setting that was typed or picked."""
        state = self._state
        if name == "k":
            self.set_k(text)
        elif name == "scale":
            self._need_data()
            state.choose(state.session.settings.changed({name: text}))
        elif (name, text) == ("init", BY_HAND):
            self.start_placing()
        else:
            state.apply(state.session.settings.changed({name: text}))

    def next_seed(self) -> None:
        settings = self._state.session.settings
        init = settings.init if isinstance(settings.start, Method) else Method.RANDOM
        self._state.apply(replace(settings, seed=settings.seed + 1, init=init))

    def next_scale(self) -> None:
        scales = list(SCALES)
        current = self._state.session.wanted_scale or scales[0]
        self.set("scale", scales[(scales.index(current) + 1) % len(scales)])

    def edit(self) -> None:
        self._state.is_maximized = False
        self._app.screen.set_focus(self._app.screen.query_one("#k"))

    def show(self, view: ViewName) -> None:
        self._state.show(view)

    def back(self) -> None:
        state = self._state
        if state.placing:
            state.placing = None
        else:
            state.is_maximized, state.camera.highlight, state.study.category = False, None, None

    def quit(self) -> None:
        self._app.exit()

    def maximize(self) -> None:
        self._state.is_maximized = not self._state.is_maximized

    def next_feature(self, axis: str) -> None:
        self._state.camera.next_feature(axis)

    def components(self) -> None:
        self._state.camera.toggle_components()

    def regions(self) -> None:
        camera, features = self._state.camera, len(self._need_data().dataset.features)
        if features > 2:
            raise InputError(
                f"The borders lie in {features} dimensions, so lines on two axes would mislead. "
                "Choose two features with f to see them."
            )
        camera.regions = not camera.regions

    def highlight(self, by: int) -> None:
        self._state.camera.cycle_highlight(by, self._state.session.k)

    def zoom(self, inwards: bool, towards: tuple[float, float] | None = None) -> None:
        self._state.camera.zoom(inwards, towards)

    def pan(self, right: int, up: int) -> None:
        self._state.camera.pan(right, up)

    def whole_picture(self) -> None:
        self._state.camera.reset()

    def select_pane(self, by: int) -> None:
        self._need_data()
        self._state.comparison.select(by)

    def add_pane(self) -> None:
        self._state.comparison.add(self._need_data().most_k)

    def remove_pane(self) -> None:
        self._state.comparison.remove()

    def take(self) -> None:
        self._need_data()
        self._state.take_selected()

    def scroll_features(self, by: int) -> None:
        self._state.study.feature = max(0, self._state.study.feature + 3 * by)

    def next_category(self) -> None:
        self._state.study.next_category()

    def start_placing(self) -> None:
        dataset = self._need_data().dataset
        self._state.show("run")
        self._state.placing = Placing(dataset, self._state.session.k)

    def point(self, right: int, down: int) -> None:
        placing, backdrop = self._state.placing, self._state.camera.last_backdrop
        if placing and backdrop:
            column, row = placing.cell(backdrop)
            placing.point_at(column + right, row + down, backdrop)

    def place(self, cell: tuple[int, int] | None = None) -> None:
        state = self._state
        placing, backdrop = state.placing, state.camera.last_backdrop
        if placing and backdrop:
            if cell:
                placing.point_at(*cell, backdrop)
            placing.place(backdrop)
            if start := placing.start:
                state.placing = None
                state.apply(replace(state.session.settings, init=start))

    def unplace(self) -> None:
        if self._state.placing:
            self._state.placing.undo()

    # Dialogs are imported when they are first opened, to keep the launch short.

    async def help(self) -> None:
        from kmeans_tui.ui.dialogs.help import HelpDialog

        await self._app.push_screen(HelpDialog(self._look()))

    async def open(self) -> None:
        from kmeans_tui.ui.dialogs.open import OpenDialog

        await self._app.push_screen(OpenDialog(self._state.open, self._state.failed_data))

    async def features(self) -> None:
        from kmeans_tui.ui.dialogs.features import FeaturesDialog

        opened, state = self._need_data(), self._state
        await self._app.push_screen(FeaturesDialog(opened, state.session.settings, state.choose))

    async def export(self) -> None:
        from kmeans_tui.ui.dialogs.export import ExportDialog

        opened, state = self._need_data(), self._state
        if state.session.busy:
            raise InputError("The data is about to change: export when it has.")
        if state.view in ("compare", "choose"):
            state.take_selected()
        self.jump(to_end=True)
        found = state.clustering()
        names = found.names if found else ()
        await self._app.push_screen(
            ExportDialog(opened, state.session.settings, names, state.export)
        )

    async def name_cluster(self) -> None:
        from kmeans_tui.ui.dialogs.dialog import Prompt

        state = self._state
        # The keys that follow are the name, so this waits for the run and does not refuse.
        if not state.clustering() and state.playbacks():
            await state.jobs.wait(state.playbacks()[0], timeout=1)
        if not (found := state.clustering()):
            raise InputError("The clusters are not ready to be named yet.")
        cluster = state.study.cluster
        current = found.names[cluster] if found.names else ""
        rename = partial(state.session.name_cluster, found.result, cluster)
        await self._app.push_screen(Prompt(f"Name cluster {cluster}", current, rename))

    def _need_data(self) -> Opened:
        if self._state.opened is None:
            raise InputError("No data is open yet: press o to pick some.")
        return self._state.opened
