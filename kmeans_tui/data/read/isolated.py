"""Keeping a library's crashes away from the user.

The readers of several formats are compiled code that ends the whole process, or prints a panic,
when it meets certain damaged or oversized files.
"""

import os
import pickle
import resource
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import LEAST_ADDRESS_SPACE, available_memory
from kmeans_tui.errors import InputError
from kmeans_tui.processes import start_module


class LibraryError(Exception):
    """The library gave up on the file, for the reason in the message."""


_muting = threading.RLock()


@contextmanager
def panics_muted() -> Iterator[None]:
    """Polars prints a panic as well as raising it. Meanwhile, nothing reaches standard error."""
    with _muting, open(os.devnull, "wb") as nowhere:
        original = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)


def call_isolated(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    """Call a function in a process of its own, where a crash ends only that process.

    Raises InputError if the function does, and LibraryError for any other failure.
    """
    request = pickle.dumps((module, function, arguments, options))
    memory = available_memory() + LEAST_ADDRESS_SPACE
    few_threads = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "2"}
    with start_module(__name__, str(memory), environment=few_threads) as child:
        try:
            assert child.stdin
            with suppress(BrokenPipeError):
                child.stdin.write(request)
            reply = _wait_for(child)
        finally:
            child.kill()
    if child.returncode:
        raise LibraryError("it is damaged, or too large for the memory")
    outcome = pickle.loads(reply)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _wait_for(child: subprocess.Popen[bytes]) -> bytes:
    while True:
        check_cancelled()
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=0.1)[0]


def _answer() -> None:
    from kmeans_tui.data.read.isolated import LibraryError  # Not the copy in __main__.

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    cap, hard_cap = resource.getrlimit(resource.RLIMIT_AS)
    if cap == resource.RLIM_INFINITY:
        with suppress(ValueError):  # macOS has no such limit.
            resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]), hard_cap))
    module, function, arguments, options = pickle.load(sys.stdin.buffer)
    # Whatever the library prints must not get into the reply.
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        outcome = getattr(import_module(module), function)(*arguments, **options)
    except (InputError, MemoryError) as error:
        outcome = error
    except Exception as error:
        outcome = LibraryError(str(error))
    with reply:
        pickle.dump(outcome, reply)


if __name__ == "__main__":
    _answer()
