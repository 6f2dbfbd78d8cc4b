"""Starting the app on a real terminal."""

import asyncio
import gc
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO, NoReturn

from kmeans_tui.core.threads import single_threaded_blas
from kmeans_tui.data.catalogue import DEMO
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import terminal_is_utf8
from kmeans_tui.plot.plotter import plotter
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.ui.state.loading import glimpse
from kmeans_tui.ui.terminal.lifeline import exit_now, exit_on_hangup

NO_TERMINAL = (
    "The app needs a terminal: over SSH use `ssh -t`, and in a script use `kmeans-tui fit`."
)


def launch(
    data: str | None,
    reading: Reading,
    settings: Settings,
    compared: tuple[int, ...],
    marker: str | None,
) -> NoReturn:
    piped = _take_over_terminal(data)
    # Textual draws on this, and descriptor 2 itself is muted while some formats are read.
    sys.__stderr__ = open(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")  # type: ignore[misc] # noqa: SIM115
    # Until the app takes over, Ctrl+C must not wait for the table. Polars puts its own handler in
    # front of this one as it loads, and would swallow the signal if this were the default.
    signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    # Textual waits for its next frame time before it repaints.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # Keys must get the interpreter back quickly from threads that are computing.
    sys.setswitchinterval(0.0005)
    # Nothing that is imported is garbage, and looking for it takes a tenth of the launch.
    gc.disable()
    plotter.start_process()
    data = data or DEMO
    # The table is read while Textual loads.
    under_way = ThreadPoolExecutor(1).submit(glimpse, data, reading, piped)
    from kmeans_tui.ui.app import KMeansApp
    from kmeans_tui.ui.terminal.driver import FrugalDriver

    app = KMeansApp(
        data,
        reading,
        settings,
        compared,
        marker=marker if terminal_is_utf8() else "ascii",
        under_way=under_way,
        driver_class=FrugalDriver,
    )
    gc.freeze()
    gc.enable()
    exit_on_hangup()
    with single_threaded_blas:
        app.run(loop=asyncio.new_event_loop())
    exit_now(app.return_code or 0)


def _take_over_terminal(data: str | None) -> BinaryIO | None:
    """Make standard input the keyboard. Returns what it was, if that is the data."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        raise InputError(NO_TERMINAL)
    if sys.stdin.isatty():
        if data == "-":
            raise InputError("Nothing is piped in: try `cat data.csv | kmeans-tui -`.")
        return None
    piped = os.fdopen(os.dup(0), "rb")
    try:
        os.dup2(os.open(os.ttyname(1), os.O_RDWR | os.O_NOCTTY), 0)
    except OSError:
        # After su or sudo the device is not ours to open, but standard output is open on it.
        os.dup2(1, 0)
    return piped if data == "-" else None
