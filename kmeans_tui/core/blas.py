"""Holding BLAS to one thread while the core works, and giving the caller's threads back.

MKL, and any build on OpenMP, keep a limit for each thread. The others keep one for the process.
"""

import os
import threading
from functools import cache
from typing import Any

from threadpoolctl import OpenBLASController, ThreadpoolController

# Apple's Accelerate, for one, cannot be asked.
THREADS_IF_UNKNOWN = 2


@cache
def _libraries() -> tuple[list[Any], list[Any]]:
    """The loaded libraries whose limit is the process's, and those whose limit is the thread's."""
    shared: list[Any] = []
    own: list[Any] = []
    for library in ThreadpoolController().select(user_api="blas").lib_controllers:
        is_own = (
            library.internal_api == "mkl" or getattr(library, "threading_layer", "") == "openmp"
        )
        (own if is_own else shared).append(library)
    return shared, own


def _swap_limits(libraries: list[Any], limits: list[int]) -> list[int]:
    """Set each library's limit. Returns what they were."""
    before = [library.num_threads for library in libraries]
    for library, old, new in zip(libraries, before, limits, strict=True):
        if new != old:
            # threadpoolctl obeys only the first thread that sets a limit, but here the last
            # thread to leave must restore it. We take that right, and then leave it free.
            OpenBLASController.clear_controlling_thread(force=True)
            library.set_num_threads(new)
            OpenBLASController.clear_controlling_thread(force=True)
    return before


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.depth = 0
        self.limits: list[int] = []


class _SingleThreadedBlas:
    """A context that any number of threads may be in, each any number of times."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limits: list[int] = []
        self._thread = _ThisThread()
        os.register_at_fork(
            before=self._lock.acquire,
            after_in_parent=self._lock.release,
            after_in_child=self._forget_other_threads,
        )

    @property
    def threads(self) -> int:
        """Inside the context: how many threads BLAS had before, as by OMP_NUM_THREADS."""
        return min(self._limits + self._thread.limits, default=THREADS_IF_UNKNOWN)

    def __enter__(self) -> None:
        if not self._thread.depth:
            with self._lock:
                shared, own = _libraries()
                if not self._holders:
                    self._limits = _swap_limits(shared, [1] * len(shared))
                self._holders += 1
                self._thread.limits = _swap_limits(own, [1] * len(own))
        self._thread.depth += 1

    def __exit__(self, *_: object) -> None:
        self._thread.depth -= 1
        if not self._thread.depth:
            with self._lock:
                shared, own = _libraries()
                _swap_limits(own, self._thread.limits)
                self._holders -= 1
                if not self._holders:
                    _swap_limits(shared, self._limits)

    def _forget_other_threads(self) -> None:
        """Only the thread that forked lives on in a child, so the others will never leave."""
        if self._thread.depth:
            self._holders = 1
        elif self._holders:
            self._holders = 0
            _swap_limits(_libraries()[0], self._limits)
        self._lock.release()


single_threaded_blas = _SingleThreadedBlas()
