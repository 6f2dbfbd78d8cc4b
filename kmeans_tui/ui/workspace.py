"""The main screen: it routes keys and clicks to actions, and draws the state."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.timer import Timer

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import plain
from kmeans_tui.ui.actions import Actions
from kmeans_tui.ui.keymap import COMMANDS, PLOTS, Command
from kmeans_tui.ui.state.state import State, ViewName
from kmeans_tui.ui.views.choose import ChooseView
from kmeans_tui.ui.views.clusters import ClustersView
from kmeans_tui.ui.views.compare import CompareView
from kmeans_tui.ui.views.run import RunView
from kmeans_tui.ui.views.view import View
from kmeans_tui.ui.widgets.bars import Header, key_hints, status_remark, status_sentence
from kmeans_tui.ui.widgets.pane import Pane
from kmeans_tui.ui.widgets.setup import SetupBar

SMALLEST = 56, 16


class Workspace(Screen[None]):
    AUTO_FOCUS = ""
    # With priority a key acts as it arrives, so that keys typed ahead go to the right place.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.keys, f"command({i})", priority=True) for i, command in enumerate(COMMANDS)
    ]

    def __init__(self, state: State, look: Callable[[], Look]) -> None:
        super().__init__()
        self._state = state
        self._look = look
        self._actions = Actions(state, self.app, look)
        self._header, self._setup = Header(), SetupBar(self._change_setting)
        self._status, self._hints = Pane("status", ""), Pane("hints", "")
        self._notice, self._too_small = Pane("notice"), Pane("too-small", "")
        self._views: dict[ViewName, View] = {
            "run": RunView(),
            "compare": CompareView(),
            "choose": ChooseView(),
            "clusters": ClustersView(),
        }
        self.is_drawing_due = False
        self._player: Timer | None = None
        self._playing_at = 0.0

    def compose(self) -> ComposeResult:
        # Done later, this would style and paint the whole screen a second time.
        self._arrange(*self.app.size)
        self._notice.display = False
        yield from (self._header, self._setup)
        yield Container(*self._views.values(), self._notice, id="views")
        yield from (self._status, self._hints, self._too_small)

    @property
    def mode(self) -> str:
        return "placing" if self._state.placing else self._state.view

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "command":
            return True
        assert isinstance(parameters[0], int)
        command = COMMANDS[parameters[0]]
        # While a setting is being edited, keys belong to it.
        is_free = self.focused is None or command.action in ("help", "quit")
        return is_free and self.mode in command.modes

    async def action_command(self, index: int) -> None:
        await self.perform(COMMANDS[index])

    async def perform(self, command: Command) -> None:
        self._attend()
        try:
            outcome = getattr(self._actions, command.action)(*command.arguments)
            if inspect.isawaitable(outcome):
                await outcome
        except ValueError as error:
            self._state.fail(error)

    def _try(self, action: Callable[[], None]) -> bool:
        self._attend()
        try:
            action()
        except ValueError as error:
            self._state.fail(error)
            return False
        return True

    def _attend(self) -> None:
        """The user has done something, so they have seen the notice."""
        self._state.is_touched, self._state.notice = True, ""
        self.request_drawing()

    def _change_setting(self, name: str, text: str) -> bool:
        is_accepted = self._try(partial(self._actions.set, name, text))
        self._setup.show(self._state.shown_settings)
        return is_accepted

    def on_pane_clicked(self, click: Pane.Clicked) -> None:
        state, pane, backdrop = self._state, click.pane, self._state.camera.last_backdrop
        self.set_focus(None)
        self._attend()
        if pane is self._header:
            view = self._header.view_at(click.column)
            self.app.call_later(partial(self._actions.show, view) if view else self._actions.open)
            self.app.call_later(self.request_drawing)
        elif pane.id == "scatter" and state.placing and backdrop:
            self._try(partial(self._actions.place, (click.column - backdrop.margin, click.row)))
        else:
            self._views[state.view].clicked(state, pane, click.column, click.row)

    def on_pane_scrolled(self, wheel: Pane.Scrolled) -> None:
        state, backdrop = self._state, self._state.camera.last_backdrop
        if state.view in ("choose", "clusters"):
            self._try(partial(self._actions.up_or_down, 1 if wheel.is_up else -1))
        elif backdrop and wheel.pane.room[0] >= backdrop.size[0]:
            cell = np.array([wheel.column - backdrop.margin, wheel.row]) + 0.5
            x, y = backdrop.coordinates_at(cell).tolist()
            self._try(partial(self._actions.zoom, wheel.is_up, (x, y)))

    def on_pane_resized(self) -> None:
        self.request_drawing()

    def on_resize(self, _: events.Resize) -> None:
        self.request_drawing()

    def request_drawing(self) -> None:
        """However many changes come first, they are drawn once."""
        if not self.is_drawing_due:
            self.is_drawing_due = True
            self.app.call_later(self._draw)

    def _draw(self) -> None:
        self.is_drawing_due = False
        if not (self.is_mounted and self.app.is_running and self._status.is_attached):
            return
        state, look = self._state, self._look()
        state.catch_up()
        self._setup.show(state.shown_settings)
        self._arrange(*self.size)
        self._header.draw(state, look)
        view = self._views[state.view]
        if view.size.area:
            view.draw(state, look)
        self._draw_status(look)
        self._keep_playing()
        if state.camera.last_backdrop or state.view in ("choose", "clusters"):
            state.session.start_sweep()

    def _arrange(self, width: int, height: int) -> None:
        state = self._state
        self.set_class(state.is_maximized, "maximized")
        self.set_class(width < self._setup.width_needed, "narrow")
        self.set_class(height >= 34, "tall")
        for name, view in self._views.items():
            view.display = name == state.view
        self._too_small.display = width < SMALLEST[0] or height < SMALLEST[1]
        if self._too_small.display and self.is_mounted:
            self._too_small.say(f"The terminal is too small. It needs {SMALLEST[0]}×{SMALLEST[1]}.")

    def _draw_status(self, look: Look) -> None:
        state, console, width = self._state, self.app.console, max(self.size.width - 1, 20)
        lines = list(Text(status_sentence(state)).wrap(console, width))
        # The last two views say all there is to say themselves.
        is_idle = state.opened and not state.session.busy
        self._status.display = state.view in PLOTS or not is_idle
        self._status.show([*lines, Text(status_remark(state, width), look.muted)])
        self._hints.show([key_hints(self.mode, width, look)])
        self._notice.display = bool(state.notice)
        if state.notice:
            lines = list(plain(state.notice).wrap(console, max(self.size.width - 4, 20)))
            self._notice.set_class(state.notice_is_error, "error")
            self._notice.styles.height = min(len(lines), 8) + 2
            self._notice.show(lines)

    def _keep_playing(self) -> None:
        cursor = self._state.cursor
        speed = cursor.speed * cursor.is_playing
        if speed != self._playing_at:
            if self._player:
                self._player.stop()
            self._playing_at = speed
            self._player = self.set_interval(1 / speed, self._play_a_step) if speed else None

    def _play_a_step(self) -> None:
        if self._state.cursor.is_playing:
            self._state.cursor.tick(self._state.playbacks())
            self.request_drawing()
