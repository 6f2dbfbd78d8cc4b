"""The commands that every view has. Dialogs and views are imported on use, for a short launch."""

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.screen import Screen

from kmeans_tui.core.start import Method
from kmeans_tui.data.read.load import is_bundled
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import SCALES, parse
from kmeans_tui.ui.commands import Command, Groups
from kmeans_tui.ui.state.cursor import END
from kmeans_tui.ui.widgets.setup import BY_HAND

if TYPE_CHECKING:
    from kmeans_tui.ui.shell.workspace import Workspace


class Shared:
    def __init__(self, shell: Workspace) -> None:
        self._shell = shell
        self._state = state = shell.state
        self._question: Screen[None] | None = None
        self.back = Command("escape", "Back out, dismiss or cancel", self._back, is_urgent=True)
        # Quitting waits for an export, which would otherwise be lost.
        self.quit = Command("q", "Quit", self.leave, lambda: not state.is_exporting, is_urgent=True)
        self._help_command = Command("? f1", "Help", self._help, takes_text=True, is_urgent=True)

    def always(self) -> Groups:
        return {"Anywhere": [self._help_command, self.back, self.quit]}

    def with_tabs(self) -> Groups:
        shell, is_settled = self._shell, self._state.is_cursor_settled
        tabs = [
            Command(
                str(number), f"{view.title} view", partial(shell.show, view), only_rearranges=True
            )
            for number, view in enumerate(shell.tabs, 1)
        ]
        return {
            "Settings": [
                Command("up +", "K up", lambda: shell.front.change_k(1), is_settled),
                Command("down -", "K down", lambda: shell.front.change_k(-1), is_settled),
                Command("r", "Another random start", self._next_seed, is_settled),
                Command("s", "Switch scaling", self._next_scale, self._can_rescale),
                Command("tab", "Edit the settings", shell.edit_settings, takes_text=True),
            ],
            "Views and data": [
                *tabs,
                Command("z", "Main pane on the whole screen", self._maximize, only_rearranges=True),
                Command("o", "Open data", self._open, takes_text=True, is_urgent=True),
                Command("R", "How the file is read", self._reading, takes_text=True),
                Command("f", "Choose features", self._features, takes_text=True),
                Command("e", "Export", self._export, self._are_names_known, takes_text=True),
            ],
        }

    def set(self, name: str, text: str) -> None:
        """A setting that was typed or picked."""
        state = self._state
        if name == "k":
            self._shell.front.set_k(parse("k", text))
        elif name == "scale":
            state.need_data()
            state.session.choose(state.session.settings.changed({name: text}))
        elif (name, text) == ("init", BY_HAND):
            from kmeans_tui.ui.views.place.view import PlaceView

            self._shell.view(PlaceView).begin()
        else:
            change = state.start_over if name == "init" else state.apply
            change(state.session.settings.changed({name: text}))
            state.session.prefer({name: text})

    async def leave(self) -> None:
        """Quit, but ask first if that would lose something. Being told to twice is a yes."""
        app = self._shell.app
        unsaved = " ".join(view.unsaved for view in self._shell.views).strip()
        if not unsaved or app.screen is self._question:
            app.exit()
            return
        from kmeans_tui.ui.dialogs.dialog import Confirm

        self._question = Confirm(f"{unsaved} Quit anyway?", app.exit)
        await app.push_screen(self._question)

    def _next_seed(self) -> None:
        settings = self._state.session.settings
        init = settings.init if isinstance(settings.start, Method) else Method.RANDOM
        self._state.apply(replace(settings, seed=settings.seed + 1, init=init))

    def _can_rescale(self) -> bool:
        return self._state.is_cursor_settled() and not self._state.session.pending

    def _next_scale(self) -> None:
        scales = list(SCALES)
        current = self._state.session.settings.scale or scales[0]
        self.set("scale", scales[(scales.index(current) + 1) % len(scales)])

    def _maximize(self) -> None:
        self._state.is_maximized = not self._state.is_maximized

    def _back(self) -> None:
        state, view = self._state, self._shell.front
        if state.progress and state.progress.is_slow:
            state.cancel()
        elif not view.back():
            state.is_maximized = False
            if not view.has_tab:
                self._shell.go_back()

    async def _help(self) -> None:
        from kmeans_tui.ui.dialogs.help import HelpDialog

        shell = self._shell
        await shell.app.push_screen(HelpDialog(shell.front, shell.groups, shell.look()))

    async def _open(self) -> None:
        from kmeans_tui.ui.dialogs.open import OpenDialog

        await self._shell.app.push_screen(OpenDialog(self._state, self._shell))

    async def _reading(self) -> None:
        """For the file that has just been refused, or else for the one that is open."""
        session = self._state.session
        data, reading = session.failed_data, session.failed_reading
        if not data or (self._state.opened and not os.path.exists(os.path.expanduser(data))):
            opened = self._state.need_data()
            data, reading = opened.data, opened.reading
        if is_bundled(data):
            raise InputError(
                f"{data} is bundled data, so there is nothing to change in how it is read."
            )
        from kmeans_tui.ui.dialogs.reading import ReadingDialog

        dialog = ReadingDialog(data, reading, self._state.unsettled_field, session.open)
        await self._shell.app.push_screen(dialog)

    async def _features(self) -> None:
        from kmeans_tui.ui.dialogs.features import FeaturesDialog

        opened, session = self._state.need_data(), self._state.session
        dialog = FeaturesDialog(opened, session.settings, session.choose, self._shell.look())
        await self._shell.app.push_screen(dialog)

    def _are_names_known(self) -> bool:
        """Names belong to a result, so the command that is shown has to wait for it."""
        return not self._state.session.has_names or all(run.result for run in self._state.playbacks)

    async def _export(self) -> None:
        from kmeans_tui.ui.dialogs.export import ExportDialog

        state = self._state
        opened = state.need_data()
        if opened.is_preview:
            raise InputError("Only the first rows were read: press o to open the whole file.")
        self._shell.front.take_selected()
        self._shell.reconcile()
        state.player.pause()
        state.cursor.move_to(END)
        found = state.clustering()
        dialog = ExportDialog(
            opened, state.session.settings, found.names if found else (), state.export
        )
        await self._shell.app.push_screen(dialog)
