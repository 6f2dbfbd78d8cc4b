"""How long a piece of work still has to go."""

import time


class Countdown:
    """Judges by the pace since the first report on what is being done now."""

    def __init__(self) -> None:
        self._doing = ""
        self._began = self._first_share = 0.0

    def time_left(self, doing: str, share: float) -> str:
        """Such as "about 40 s left"; or nothing, until there is a pace to go by."""
        now = time.monotonic()
        if doing != self._doing or share < self._first_share:
            self._doing, self._began, self._first_share = doing, now, share
        if now - self._began < 1 or share <= self._first_share:
            return ""
        seconds = (now - self._began) * (1 - share) / (share - self._first_share)
        amount = f"{seconds / 60:.0f} min" if seconds > 100 else f"{max(seconds, 1):.0f} s"
        return f"about {amount} left"
