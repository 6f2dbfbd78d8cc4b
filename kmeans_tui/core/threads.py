"""Threads that never change a result, and cancellation.

Work is cut by the size of the data alone and put together in order, with BLAS held to one
thread, so every sum is taken in the same order on any number of threads.
"""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache

from kmeans_tui.core.blas import single_threaded_blas as single_threaded_blas
from kmeans_tui.core.machine import allowed_cores

MOST_THREADS = 8
# So many multiplications take longer than handing them to a thread.
WORK_WORTH_A_THREAD = 2_000_000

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
def _most_threads() -> int:
    return min(allowed_cores() or MOST_THREADS, MOST_THREADS)


def in_parallel[Item, Answer](
    work: Callable[[Item], Answer], items: Iterable[Item]
) -> Iterator[Answer]:
    """`map`, on as many threads as BLAS had. Work that is already on one of them goes on alone."""

    def on_worker(item: Item) -> Answer:
        _in_worker.set(True)
        return _carefully(work, item)

    with single_threaded_blas:
        threads = min(single_threaded_blas.threads, _most_threads())
    if threads == 1 or _in_worker.get():
        yield from (_carefully(work, item) for item in items)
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


def one_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    """The same items, none of them None, each made on a thread while the last is being used."""
    with ThreadPoolExecutor(1) as maker:
        coming = maker.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = maker.submit(next, items, None)
            yield item


def _carefully[Item, Answer](work: Callable[[Item], Answer], item: Item) -> Answer:
    check_cancelled()
    with single_threaded_blas:
        return work(item)


def _pool(threads: int) -> ThreadPoolExecutor:
    """The calling thread's own, so that a short job never queues behind a long one."""
    # A fork leaves the parent's threads behind.
    key = threads, os.getpid()
    if getattr(_own, "key", None) != key:
        _own.key, _own.pool = key, ThreadPoolExecutor(threads)
    pool: ThreadPoolExecutor = _own.pool
    return pool


def each_block[Answer](work: Callable[[slice], Answer], n: int, block: int) -> Iterator[Answer]:
    """`work` on each run of `block` rows out of `n`, on threads when there are enough."""
    blocks = [slice(start, min(start + block, n)) for start in range(0, n, block)]
    if len(blocks) < 3:
        return (_carefully(work, rows) for rows in blocks)
    return in_parallel(work, blocks)


def over_blocks[Answer](work: Callable[[slice], Answer], n: int, block: int) -> list[Answer]:
    """The same, as a list."""
    with single_threaded_blas:
        if 0 < n <= block:
            check_cancelled()
            return [work(slice(0, n))]
        return list(each_block(work, n, block))


def over_even_blocks[Answer](
    work: Callable[[slice], Answer], n: int, block: int, work_per_row: int
) -> list[Answer]:
    """The same for costly rows: in an even number of equal blocks, which keeps two threads busy."""
    count = 2 * math.ceil(n / block / 2)
    if n < 2 or n // count * work_per_row < WORK_WORTH_A_THREAD:
        return over_blocks(work, n, block)
    blocks = (slice(n * at // count, n * (at + 1) // count) for at in range(count))
    with single_threaded_blas:
        return list(in_parallel(work, blocks))
