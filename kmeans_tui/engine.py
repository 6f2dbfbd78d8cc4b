"""The async wrapper: blocking work runs on threads, streams its results, and can be cancelled.

Cancelling the task that awaits some work tells the core to stop, and nothing more arrives from it.
"""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Hashable, Iterable
from contextlib import aclosing, suppress
from typing import Any

from kmeans_tui.core.threads import check_cancelled, stop_signal


async def stream[Item](
    work: Callable[[], Iterable[Item]], gather_for: float = 0.0, first_at_once: bool = False
) -> AsyncGenerator[list[Item]]:
    """What `work` yields, in batches at least `gather_for` seconds apart until it ends."""
    loop = asyncio.get_running_loop()
    stop = threading.Event()
    arrived: list[Item] = []
    ending: list[BaseException | None] = []
    has_news, has_ended = asyncio.Event(), asyncio.Event()

    def receive(item: Item) -> None:
        arrived.append(item)
        has_news.set()

    def end(error: BaseException | None) -> None:
        ending.append(error)
        has_news.set()
        has_ended.set()

    def produce() -> None:
        stop_signal.set(stop)
        failure = None
        try:
            for item in work():
                check_cancelled()
                loop.call_soon_threadsafe(receive, item)
        except BaseException as error:  # Raised again where it is awaited.
            failure = error
        with suppress(RuntimeError):  # The loop has closed, and nobody is waiting.
            loop.call_soon_threadsafe(end, failure)

    # A daemon, so that a library call that cannot be interrupted never delays the exit.
    threading.Thread(target=produce, daemon=True).start()
    try:
        while arrived or not ending:
            await has_news.wait()
            if gather_for and not first_at_once:
                with suppress(TimeoutError):
                    async with asyncio.timeout(gather_for):
                        await has_ended.wait()
            batch, first_at_once = arrived.copy(), False
            arrived.clear()
            if not ending:
                has_news.clear()
            if batch:
                yield batch
        if error := ending.pop():
            raise error
    finally:
        stop.set()


async def compute[Item](work: Callable[[], Item]) -> Item:
    """What `work` returns."""
    async with aclosing(stream(lambda: [work()])) as batches:
        return (await anext(batches))[0]


class Jobs:
    """Named tasks. Starting one cancels the earlier one of that name."""

    def __init__(
        self,
        on_error: Callable[[BaseException], None],
        on_finished: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_error = on_error
        self._on_finished = on_finished
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def start(self, name: Hashable, job: Coroutine[Any, Any, None]) -> None:
        self.cancel(name)
        task = self._tasks[name] = asyncio.create_task(job)
        task.add_done_callback(lambda _: self._finished(name, task))

    def cancel(self, *names: Hashable) -> None:
        for name in names:
            if task := self._tasks.pop(name, None):
                task.cancel()

    def cancel_all(self) -> None:
        self.cancel(*self._tasks)

    def __contains__(self, name: Hashable) -> bool:
        return name in self._tasks

    def __len__(self) -> int:
        return len(self._tasks)

    async def wait(self, name: Hashable | None = None, timeout: float | None = None) -> None:
        """Until that job, or every job that is running now, is over."""
        if tasks := [task for key, task in self._tasks.items() if name in (None, key)]:
            await asyncio.wait(tasks, timeout=timeout)

    def _finished(self, name: Hashable, task: asyncio.Task[None]) -> None:
        is_current = self._tasks.get(name) is task
        if is_current:
            del self._tasks[name]
        if not task.cancelled() and (error := task.exception()) and is_current:
            self._on_error(error)
        if is_current:
            self._on_finished()


class Derived[Item]:
    """A value that is worked out in the background. `request` starts work; reading never does."""

    def __init__(self, jobs: Jobs, on_ready: Callable[[], None], interrupt: bool = True) -> None:
        """Without `interrupt`, work under way is finished first, so a held key shows progress."""
        self._jobs = jobs
        self._on_ready = on_ready
        self._interrupt = interrupt
        self._wanted: Hashable = None
        self._started: Hashable = None
        self._answered: Hashable = None
        self.latest: Item | None = None
        """The last value, whatever it was for."""

    @property
    def value(self) -> Item | None:
        """The value for the key that was last requested, or None until that is ready."""
        return self.latest if self._answered == self._wanted else None

    @property
    def is_working(self) -> bool:
        return self._started != self._answered and self in self._jobs

    def request(self, key: Hashable, work: Callable[[], Item]) -> None:
        """Have `work` done, unless it was for this `key` already. `on_ready` follows."""
        self._wanted = key
        if key == self._answered:
            self._jobs.cancel(self)
            self._started = key
        elif key != self._started and (self._interrupt or not self.is_working):
            self._started = key
            self._jobs.start(self, self._work_out(key, work))

    def forget(self) -> None:
        self._jobs.cancel(self)
        self._wanted = self._started = self._answered = self.latest = None

    async def _work_out(self, key: Hashable, work: Callable[[], Item]) -> None:
        self.latest = await compute(work)
        self._answered = key
        self._on_ready()
