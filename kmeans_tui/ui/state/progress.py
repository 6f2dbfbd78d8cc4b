"""How far some long work has come."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

# After this long, work is slow enough to be shown, with the key that cancels it.
SLOW_SECONDS = 0.4
# The time left is not guessed from less of the work than this.
LEAST_SHARE = 0.03


@dataclass(eq=False)
class Progress:
    doing: str
    share: float | None = None
    """From 0 to 1, for work that can tell."""
    is_slow: bool = False
    _began: float = field(default_factory=time.monotonic)
    _seconds_left: float | None = None

    def advance(self, share: float) -> None:
        self.share = share
        if share >= LEAST_SHARE:
            self._seconds_left = (time.monotonic() - self._began) * (1 - share) / share

    @property
    def words(self) -> str:
        words, seconds = f"{self.share or 0:.0%}", self._seconds_left
        if seconds is None:
            return words
        left = f"{round(seconds / 60)} min" if seconds >= 90 else f"{max(1, round(seconds))} s"
        return f"{words}, {left} left"

    @contextmanager
    def timed(self, changed: Callable[[], None]) -> Iterator[None]:
        """Around the work, to mark it as slow when it has become so."""

        def become_slow() -> None:
            self.is_slow = True
            changed()

        timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, become_slow)
        try:
            yield
        finally:
            timer.cancel()
