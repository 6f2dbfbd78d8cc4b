"""Where the user is in a run, and whether it is playing."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_tui.ui.state.runs import Playback

END = 1 << 60
SPEEDS = (0.5, 1, 2, 4, 8, 15, 30)


@dataclass
class Cursor:
    position: int = 0
    """It may be ahead of the steps computed so far, so that every key press counts."""
    is_playing: bool = False
    speed: float = 2
    """Steps a second."""

    def move(self, steps: int, runs: Sequence[Playback]) -> None:
        self.position = min(max(0, self.position + steps), END)
        self.settle(runs)

    def tick(self, runs: Sequence[Playback]) -> None:
        """Play one step, waiting for any that is not there yet."""
        if self.position < _last(runs):
            self.move(1, runs)

    def settle(self, runs: Sequence[Playback]) -> None:
        """Stop at the end, once it is known."""
        if self.is_at_end(runs):
            # Steps back from the end count too, if they came before it was known.
            back = END - self.position if self.position > END // 2 else 0
            self.position, self.is_playing = max(0, _last(runs) - back), False

    def is_at_end(self, runs: Sequence[Playback]) -> bool:
        return bool(runs) and all(run.result for run in runs) and self.position >= _last(runs)

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]


def _last(runs: Sequence[Playback]) -> int:
    return max((len(run.steps) for run in runs), default=1) - 1
