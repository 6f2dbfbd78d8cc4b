"""Ending the process when its terminal is gone, and without waiting for stray work."""

import os
import select
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from kmeans_tui.data.write.atomic import discard_unfinished


def exit_now(status: int) -> NoReturn:
    """A normal exit would wait for library calls that cannot be interrupted."""
    discard_unfinished()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)


def exit_on_hangup() -> None:
    """Watch the terminal itself, since SIGHUP may be ignored or never sent."""

    def watch() -> None:
        poller = select.poll()
        poller.register(0, select.POLLHUP)
        if any(events & (select.POLLHUP | select.POLLERR) for _, events in poller.poll()):
            discard_unfinished()
            os._exit(128 + signal.SIGHUP)

    threading.Thread(target=watch, daemon=True).start()
