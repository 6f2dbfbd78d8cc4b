"""A one-line text input that is safe to type ahead into."""

import asyncio

from textual.widgets import Input

from kmeans_tui.text import printable


class Field(Input):
    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, id=id, compact=True)
        # A blinking cursor is traffic on an idle link.
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value)

    async def typed(self) -> str:
        """The value, once the keys that are still on their way here have arrived."""
        arrived = asyncio.Event()
        if self.call_later(arrived.set):
            await arrived.wait()
        return self.value
