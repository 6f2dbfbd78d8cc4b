"""Textual's terminal driver, made frugal: it sends differences, no faster than a slow link."""

import asyncio
import os
import time
from typing import Any

from textual.drivers.linux_driver import LinuxDriver

from kmeans_tui.plot.look import terminal_is_utf8
from kmeans_tui.ui.terminal.mirror import Mirror

# A link cannot be seen from here, so output is paced for 1 Mbit/s with room to spare. While the
# allowance is spent, frames merge in the mirror and no backlog builds up on the way.
BYTES_PER_SECOND = 100_000
BURST_SECONDS = 0.06
ALTERNATE_SCREEN = "\x1b[?1049h"
SYNCHRONIZED = "\x1b[?2026h", "\x1b[?2026l"


class FrugalDriver(LinuxDriver):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._mirror = Mirror(ascii_only=not terminal_is_utf8())
        self._link_free_at = 0.0
        self._waiting: asyncio.TimerHandle | None = None
        self._is_drawing = False
        self._synchronized = "", ""

    def write(self, data: str) -> None:
        if data == ALTERNATE_SCREEN:
            self._is_drawing = True
            self._mirror.forget()
        if data in SYNCHRONIZED:
            self._synchronized = SYNCHRONIZED
        elif rest := self._mirror.take(data) if self._is_drawing else data:
            super().write(rest)

    def flush(self) -> None:
        if self._waiting or not (self._is_drawing and self._mirror.has_changes):
            return
        now = time.monotonic()
        if (delay := self._link_free_at - BURST_SECONDS - now) > 0:
            self._waiting = self._loop.call_later(delay, self._flush_when_due)
            return
        if frame := self._mirror.difference(*self._screen_size()):
            self._link_free_at = (
                max(now, self._link_free_at) + len(frame.encode()) / BYTES_PER_SECOND
            )
            super().write(frame.join(self._synchronized))

    def _flush_when_due(self) -> None:
        self._waiting = None
        self.flush()

    def resized(self) -> None:
        self._mirror.forget()
        self.flush()

    def _screen_size(self) -> tuple[int, int]:
        try:
            columns, lines = os.get_terminal_size(self.fileno)
        except OSError:  # The terminal has gone.
            columns = lines = 0
        return columns or self._app.size.width, lines or self._app.size.height

    def stop_application_mode(self) -> None:
        self._is_drawing = False
        super().stop_application_mode()
