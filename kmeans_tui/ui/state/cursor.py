"""Where the user is in a run, and playing it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_tui.ui.state.runs import Playback

END = 1 << 60
SPEEDS = (0.5, 1, 2, 4, 8, 15, 30)


@dataclass(eq=False)
class Cursor:
    position: int = 0
    """It may be ahead of the steps computed so far, so that every key press counts. At the last
    step it is END, and so it stays at the last step of whatever run comes next."""
    has_walked: bool = False
    """Whether it came here step by step, and not by a jump to the end."""

    def move_to(self, position: int) -> None:
        if position != self.position:
            self.has_walked = position != END
        self.position = position

    def restart(self, at_step: int | None = None) -> None:
        """For another run. Unless it is told where, it stays at the end or goes to the start."""
        if at_step is None:
            at_step = END if self.position == END else 0
        self.position, self.has_walked = at_step, False

    def settle(self, runs: Sequence[Playback]) -> None:
        """Stop at the end, once it is known."""
        if not (runs and all(run.result for run in runs)):
            return
        if self.position > END // 2:
            # Steps back from the end count too, if they came before it was known.
            self.position = max(0, last_step(runs) - (END - self.position))
        if self.position >= last_step(runs):
            self.position = END

    def is_at_end(self, runs: Sequence[Playback]) -> bool:
        return bool(runs) and all(run.result for run in runs) and self.position >= last_step(runs)

    def knows_if_at_end(self, runs: Sequence[Playback]) -> bool:
        """False while it has been stepped past all that has been computed of the runs."""
        is_ahead = self.position >= max(last_step(runs), 1) and self.position < END // 2
        return not is_ahead or all(run.result for run in runs)


class Player:
    """Moves one cursor at a time forward, whenever the shell's clock ticks."""

    def __init__(self) -> None:
        self.speed: float = 2
        """Steps a second."""
        self._cursor: Cursor | None = None

    @property
    def is_playing(self) -> bool:
        return self._cursor is not None

    def toggle(self, cursor: Cursor, runs: Sequence[Playback]) -> None:
        if self.is_playing:
            self.pause()
            return
        self._cursor = cursor
        if cursor.is_at_end(runs):
            cursor.move_to(0)
        else:
            self.tick(runs)

    def pause(self) -> None:
        self._cursor = None

    def tick(self, runs: Sequence[Playback]) -> None:
        """Play one step, waiting for any that is not there yet."""
        if self._cursor and self._cursor.position < last_step(runs):
            self._cursor.move_to(self._cursor.position + 1)

    def stop_at_end(self, runs: Sequence[Playback]) -> None:
        if self._cursor and self._cursor.is_at_end(runs):
            self.pause()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]


def last_step(runs: Sequence[Playback]) -> int:
    """Of the longest run, as far as it has been computed."""
    return max((len(run.steps) for run in runs), default=1) - 1
