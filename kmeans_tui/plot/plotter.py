"""The one place that talks to plotext, in this process or in one of its own.

Plotext takes long to import, and it gives up the interpreter for every point that it draws, so
it crawls beside a thread that computes. The app therefore leaves it to another process. Nothing
here imports NumPy, so that this process starts quickly.
"""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from kmeans_tui.processes import start_module


class Ruler(NamedTuple):
    cells: int
    ticks: dict[float, str]
    """Labels by position. There must be at least one, and none blank."""


class Figure(NamedTuple):
    """Positions are in cells from the lower left corner of the plotting area, and within it."""

    size: tuple[int, int]
    """With the axes and their labels."""
    rulers: tuple[Ruler, Ruler]
    xs: list[float]
    ys: list[float]
    marker: str
    is_joined: bool


def plot_here(wanted: Figure) -> list[str]:
    import plotext

    terminal = type(plotext.terminal)()
    terminal.limit(False, False)
    figure = terminal._master
    figure.plot_size(*wanted.size)
    figure.axes(False, axis="x", side="upper")
    figure.axes(False, axis="y", side="right")
    for axis, (cells, ticks) in zip("xy", wanted.rulers, strict=True):
        ruler = figure.ruler(axis).lim(0, cells).alignment(lim="edge")
        ruler.ticks(list(ticks), list(ticks.values()))
    if wanted.xs:
        signal = figure.signal(wanted.xs, wanted.ys, marker=wanted.marker)
        figure.draw(signal.lines(wanted.is_joined))
    lines: list[str] = figure.build().string(colorless=True).splitlines()
    return lines


class Plotter:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def start_process(self) -> None:
        """From now on another process plots. It ends when this one does, by the closed pipe."""
        self._process = start_module(__name__, is_apart=True)

    def plot(self, wanted: Figure) -> list[str]:
        if self._process is None:
            return plot_here(wanted)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with self._turn:
            pickle.dump(wanted, requests)
            requests.flush()
            lines: list[str] = pickle.load(replies)
        return lines


plotter = Plotter()


def _serve() -> None:
    # Loaded now, while the app is still starting.
    import plotext  # noqa: F401

    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    with suppress(EOFError):
        while True:
            pickle.dump(plot_here(pickle.load(requests)), replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
