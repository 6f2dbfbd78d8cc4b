"""Running one of the commands that need no screen."""

import signal
import sys
import threading
from argparse import Namespace
from importlib import import_module

from kmeans_tui.core.threads import stop_signal
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading


def run_command(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    """Each command is the module of its name, which is imported only when it is asked for."""
    stop = threading.Event()
    token = stop_signal.set(stop)
    # Ending by an exception lets a half-written file be removed.
    signals = [
        each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL
    ]
    for each in signals:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        import_module(f"kmeans_tui.cli.{arguments.command}").run(arguments, reading, settings)
    finally:
        stop.set()
        stop_signal.reset(token)
        for each in signals:
            signal.signal(each, signal.SIG_DFL)
