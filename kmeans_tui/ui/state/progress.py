"""How far some long work has come."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kmeans_tui.analysis.progress import Report
from kmeans_tui.present.countdown import Countdown

# After this long, work is slow enough to be shown, with the key that cancels it.
SLOW_SECONDS = 0.4


@dataclass(eq=False)
class Progress:
    doing: str
    share: float | None = None
    """From 0 to 1, for work that can tell."""
    time_left: str = ""
    is_slow: bool = False

    @contextmanager
    def followed(self, changed: Callable[[], None]) -> Iterator[Report]:
        """Around the work. Yields what the worker's thread reports to."""
        loop, countdown = asyncio.get_running_loop(), Countdown()

        def become_slow() -> None:
            self.is_slow = True
            changed()

        def advance(doing: str, share: float) -> None:
            self.doing, self.share = doing, share
            self.time_left = countdown.time_left(doing, share)
            changed()

        def report(doing: str, share: float) -> None:
            with suppress(RuntimeError):  # The loop has closed, and nobody is looking.
                loop.call_soon_threadsafe(advance, doing, share)

        timer = loop.call_later(SLOW_SECONDS, become_slow)
        try:
            yield report
        finally:
            timer.cancel()
