"""Threads that never change a result, and cancellation.

Work is cut by the size of the data alone and put together in order, with BLAS held to one
thread, so every sum is taken in the same order on any number of threads.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_THREADS = 8

stop_signal: ContextVar[threading.Event | None] = ContextVar("stop_signal", default=None)
_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)
_own = threading.local()


class Cancelled(Exception):
    """The caller set `stop_signal`."""


def check_cancelled() -> None:
    signal = stop_signal.get()
    if signal is not None and signal.is_set():
        raise Cancelled


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class _SingleThreadedBlas:
    """Holds BLAS to one thread while anyone is inside. The limit is process-wide, so it counts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()
        self.threads = 1

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                # We take over the threads that BLAS had, so OMP_NUM_THREADS and its kin apply.
                allowed = [library.num_threads for library in _blas().lib_controllers]
                self.threads = min(*allowed or [2], MOST_THREADS)
                self._limit.enter_context(_blas().limit(limits=1))
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.close()


single_threaded_blas = _SingleThreadedBlas()


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
    """`map`, on threads. Work that is already on one of them goes on alone."""

    def checked(item: Item) -> Answer:
        check_cancelled()
        return work(item)

    def on_worker(item: Item) -> Answer:
        _in_worker.set(True)
        return checked(item)

    with single_threaded_blas:
        threads = single_threaded_blas.threads
        if threads == 1 or _in_worker.get():
            yield from map(checked, items)
            return
        pool = _pool(threads)
        running: deque[Future[Answer]] = deque()
        try:
            for item in items:
                running.append(pool.submit(copy_context().run, on_worker, item))
                if len(running) > 4 * threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


def _pool(threads: int) -> ThreadPoolExecutor:
    """The calling thread's own, so that a short job never queues behind a long one."""
    # A fork leaves the parent's threads behind.
    key = threads, os.getpid()
    if getattr(_own, "key", None) != key:
        _own.key, _own.pool = key, ThreadPoolExecutor(threads)
    pool: ThreadPoolExecutor = _own.pool
    return pool


def each_block(work: Callable[[slice], Answer], n: int, block: int) -> Iterator[Answer]:
    """`work` on each run of `block` rows out of `n`, on threads when there are enough."""
    check_cancelled()
    blocks = [slice(start, min(start + block, n)) for start in range(0, n, block)]
    if len(blocks) < 3:
        return map(work, blocks)
    return in_parallel(work, blocks)


def over_blocks(work: Callable[[slice], Answer], n: int, block: int) -> list[Answer]:
    """The same, as a list."""
    return list(each_block(work, n, block))
