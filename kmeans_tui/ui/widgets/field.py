"""A one-line text input that is safe to type ahead into."""

import asyncio

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from kmeans_tui.text import printable

_EDITING_KEYS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, id=id, compact=True)
        # A blinking cursor is traffic on an idle link.
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        # Textual would run these only after letters that were typed later.
        if action := _EDITING_KEYS.get(event.key):
            event.stop()
            event.prevent_default()
            await self.run_action(action)

    def validate_value(self, value: str) -> str:
        return printable(value)

    async def typed(self) -> str:
        """The value, once the keys that are still on their way here have arrived."""
        arrived = asyncio.Event()
        if self.call_later(arrived.set):
            await arrived.wait()
        return self.value
