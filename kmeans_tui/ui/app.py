"""The application: its theme, its palette of commands, and how it starts and ends."""

import asyncio
import os
import signal
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.driver import Driver
from textual.screen import Screen
from textual.theme import Theme

from kmeans_tui.plot.look import Look
from kmeans_tui.settings.clustering import MARKERS, Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.ui.commands import Command
from kmeans_tui.ui.preferences import load_preferences, remember
from kmeans_tui.ui.shell.typeahead import Input, TypeAhead
from kmeans_tui.ui.shell.workspace import Workspace
from kmeans_tui.ui.state.loading import Glimpse
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.terminal.driver import FrugalDriver
from kmeans_tui.ui.themes import BASIC, DARK, LIGHT

HERE = Path(__file__).parent
QUIT_KEYS = "ctrl+c", "ctrl+q"
# Seconds. With the data at hand, the first screen is laid out once and not again when it arrives.
DATA_WORTH_WAITING_FOR = 0.08


class KMeansApp(App[None]):
    TITLE = "kmeans-tui"
    CSS_PATH: ClassVar = [HERE / "app.tcss", *sorted(HERE.glob("views/*/*.tcss"))]
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding(",".join(QUIT_KEYS), "quit", priority=True)]

    def __init__(
        self,
        data: str,
        reading: Reading | None = None,
        settings: Settings | None = None,
        compared: tuple[int, ...] = (),
        marker: str | None = None,
        under_way: Future[Glimpse] | None = None,
        driver_class: type[Driver] | None = None,
    ) -> None:
        # Otherwise Textual would turn colours into greys, where none at all are wanted.
        super().__init__(driver_class, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self._first_data = data, reading or Reading(), under_way
        self.state = State(settings or Settings(), self._redraw, self._crash)
        self._compared = compared
        self.workspace: Workspace | None = None
        self.type_ahead: TypeAhead | None = None
        depths = {"truecolor": 1 << 24, "256": 256}
        self._colours = 0 if self.no_color else depths.get(self.console.color_system or "", 16)
        preferences = load_preferences()
        self._marker = next(
            m for m in (marker, preferences.get("marker"), MARKERS[0]) if m in MARKERS
        )
        for theme in DARK, LIGHT, BASIC:
            self.register_theme(theme)
        is_rich = self._colours >= 256
        stored = self.available_themes.get(preferences.get("theme", ""))
        theme = stored if stored and (is_rich or stored.ansi) else DARK if is_rich else BASIC
        self.theme = self._first_theme = theme.name
        self.set_class(not is_rich, "plain")

    def get_default_screen(self) -> Screen[None]:
        self.workspace = Workspace(self.state, self.look, self._release_input)
        self.type_ahead = TypeAhead(self.workspace, super().on_event)
        if self._compared:
            from kmeans_tui.ui.views.compare.view import CompareView

            self.workspace.view(CompareView).open_on(self._compared)
        return self.workspace

    async def on_event(self, event: events.Event) -> None:
        is_fresh_input = isinstance(event, Input) and not event.is_forwarded
        is_quit = isinstance(event, events.Key) and event.key in QUIT_KEYS
        if is_fresh_input and not is_quit and self.type_ahead is not None:
            assert isinstance(event, Input)
            await self.type_ahead.receive(event)
        else:
            await super().on_event(event)

    async def action_quit(self) -> None:
        if self.workspace:
            await self.workspace.shared.leave()

    def _release_input(self) -> None:
        if self.type_ahead:
            self.call_later(self.type_ahead.release)

    def look(self) -> Look:
        theme = self.current_theme
        background = Color.parse("black" if theme.dark else "white")
        if theme.background and not theme.ansi:
            background = Color.parse(theme.background)
        return Look(background.rgb, self._colours, self._marker or MARKERS[0])

    async def on_load(self) -> None:
        self.state.session.open(*self._first_data)
        if not self.is_headless:
            for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
                leave = partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, leave)
            await self.state.session.wait_for_data(DATA_WORTH_WAITING_FOR)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._theme_changed)
        self._redraw()

    def on_unmount(self) -> None:
        self.state.jobs.cancel_all()

    def on_resize(self) -> None:
        if isinstance(self._driver, FrugalDriver):
            self._driver.resized()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Workspace):
            for command in screen.commands:
                yield SystemCommand(command.title, command.shown, partial(self._pick, command))
        for marker in MARKERS:
            about = "How points are drawn"
            yield SystemCommand(f"Marker: {marker}", about, partial(self._use_marker, marker))
        for title, theme in ("Dark", DARK), ("Light", LIGHT):
            use = partial(setattr, self, "theme", theme.name)
            yield SystemCommand(f"{title} theme", "For 256 colours or more", use)
        yield SystemCommand("Theme", "Pick from them all", self.action_change_theme)

    def _pick(self, command: Command) -> None:
        assert self.workspace
        self.workspace.leave_settings()
        self.workspace.press(command.keys.split()[0])

    def _use_marker(self, marker: str) -> None:
        self._marker = marker
        remember("marker", marker)
        self._redraw()

    def _theme_changed(self, theme: Theme) -> None:
        if theme.name != self._first_theme:
            self._first_theme = ""
            remember("theme", theme.name)
        self._redraw()

    def _redraw(self) -> None:
        if self.workspace:
            self.workspace.changed()

    def _crash(self, error: BaseException) -> None:
        """A fault in background work ends the app as one on the event loop would."""

        def reraise() -> None:
            raise error

        self.call_later(reraise)
