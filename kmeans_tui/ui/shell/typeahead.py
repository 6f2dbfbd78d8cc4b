"""Keys and mouse reports, delivered in order and only when the app is ready for each.

On a slow link, keys come in bursts. Holding them here is what makes a burst do just what the same
keys do when they are typed slowly.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events

from kmeans_tui.ui.commands import Command
from kmeans_tui.ui.shell.mouse import Mouse
from kmeans_tui.ui.shell.workspace import Workspace
from kmeans_tui.ui.state.progress import SLOW_SECONDS, Progress

Input = events.Key | events.MouseEvent | events.Paste
# Two characters share a key with the one that is documented.
_SAME_KEY = {"=": "+"}


class TypeAhead:
    def __init__(self, shell: Workspace, to_textual: Callable[[Input], Awaitable[None]]) -> None:
        """`to_textual` takes what is meant for a dialog or an input."""
        self._shell = shell
        self._to_textual = to_textual
        self._mouse = Mouse(shell)
        self._held: deque[Input] = deque()
        self._patience: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._held)

    async def receive(self, event: Input) -> None:
        if _is_hovering(event):
            await self._hover(event)
            return
        if self._overtakes(event):
            self._held.clear()
        self._held.append(event)
        await self.release()

    async def release(self) -> None:
        """Deliver all that can be. Call it again whenever the state has changed."""
        shell = self._shell
        while self._held:
            shell.catch_up()
            if shell.is_active and shell.is_settling:
                command = self._command_for(self._held[0])
                if not (command and command.only_rearranges):
                    return
            # With no work under way, there is nothing left to wait for.
            if len(shell.state.jobs) and not self._is_ready_for(self._held[0]):
                if self._patience is None:
                    loop = asyncio.get_running_loop()
                    self._patience = loop.call_later(SLOW_SECONDS, self._announce_wait)
                return
            self._end_wait()
            await self._deliver(self._held.popleft())

    def _announce_wait(self) -> None:
        """A key that seems to do nothing must say why, and that Escape gives up on it."""
        if self._held and (command := self._command_for(self._held[0])):
            doing = f"{command.title}: waiting for the work under way…"
            self._shell.state.waiting = Progress(doing, is_slow=True)
            self._shell.request_drawing()

    def _end_wait(self) -> None:
        if self._patience:
            self._patience.cancel()
        self._patience = self._shell.state.waiting = None

    def _command_for(self, event: Input) -> Command | None:
        shell = self._shell
        if not (isinstance(event, events.Key) and shell.is_active):
            return None
        key = _key_of(event)
        # While a setting is being edited, keys belong to it.
        return shell.command_for(key) if shell.focused is None or key == "f1" else None

    def _is_ready_for(self, event: Input) -> bool:
        if not self._shell.is_active:
            return True
        command, pending = self._command_for(event), self._shell.state.session.pending
        if command is self._shell.shared.quit:
            return command.is_ready()
        is_let_through = pending is None or (
            command is not None and command.is_urgent and pending.progress.is_slow
        )
        # The first rows can be looked at, but a dialog acts on the data as a whole.
        is_on_preview = pending and pending.has_preview and not (command and command.takes_text)
        if not (is_let_through or is_on_preview):
            return False
        return command is None or command.is_ready()

    def _overtakes(self, event: Input) -> bool:
        """Whether it drops the input that is waiting, as cancelling and quitting do."""
        shell, command = self._shell, self._command_for(event)
        if command is shell.shared.back:
            progress = shell.state.progress
            return bool(progress and progress.is_slow)
        if command is not shell.shared.quit:
            return False
        # After a key that opens a dialog, the same key may be a letter of a name.
        before_text = {
            key
            for view in shell.views
            for group in shell.groups_of(view).values()
            for each in group
            if each.takes_text
            for key in each.keys.split()
        }
        held = {_key_of(each) for each in self._held if isinstance(each, events.Key)}
        return held.isdisjoint({*before_text, "ctrl+p"})

    async def _deliver(self, event: Input) -> None:
        shell = self._shell
        if command := self._command_for(event):
            await shell.perform(command.run)
            return
        if isinstance(event, events.MouseEvent) and shell.is_active:
            if action := self._mouse.action_for(event, shell.front):
                await shell.perform(action)
            if spot := self._mouse.spot_at(event):
                if isinstance(event, events.MouseDown) and spot.pane.TAKES_FOCUS_AWAY:
                    shell.leave_settings()
                return
        is_editing = shell.is_active and shell.focused is not None
        await self._to_textual(event)
        if is_editing:
            shell.request_drawing()

    async def _hover(self, event: Input) -> None:
        shell = self._shell
        assert isinstance(event, events.MouseMove)
        if not shell.is_active:
            await self._to_textual(event)
        elif shell.front.hovered(self._mouse.spot_at(event)):
            shell.request_drawing()


def _is_hovering(event: Input) -> bool:
    return isinstance(event, events.MouseMove) and not event.button


def _key_of(event: events.Key) -> str:
    """Its character if it has one that can be seen, or else its name."""
    character = event.character
    if character and character.isprintable() and character != " ":
        return _SAME_KEY.get(character, character)
    return event.key
