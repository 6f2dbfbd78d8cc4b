"""The data and the settings, and keeping the two consistent while either changes."""

import asyncio
import gc
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from kmeans_tui.analysis.cluster import check_run, inherited_names
from kmeans_tui.analysis.opening import open_dataset, prepared_again
from kmeans_tui.analysis.progress import Report
from kmeans_tui.core.results import Result
from kmeans_tui.core.start import Method
from kmeans_tui.data.catalogue import CATALOGUE, Opening
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import is_bundled
from kmeans_tui.data.read.source import TableSource
from kmeans_tui.data.table import Table
from kmeans_tui.engine import Jobs, compute
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.settings.start import k_of
from kmeans_tui.ui.state.loading import Glimpse, glimpse
from kmeans_tui.ui.state.opened import Opened, Request
from kmeans_tui.ui.state.progress import Progress
from kmeans_tui.ui.state.runs import Runs
from kmeans_tui.ui.state.sweep import Sweep

FIRST_K = 3
MANY_CELLS = 1_000_000
# Seconds. Reading a big file would slow the first picture down, so it waits up to this long for it.
FIRST_PICTURE_LEAD = 0.5


@dataclass(eq=False)
class Change:
    """New data, or new features, on their way."""

    progress: Progress
    choices: Settings
    has_preview: bool = False
    """Whether the first rows of the new data are on screen in the meantime."""
    replaced: tuple[Opened, Settings] | None = None
    """What they took the place of, which comes back if the change comes to nothing."""


def _how_to_run(settings: Settings) -> Settings:
    """The settings that suit any table."""
    init = settings.init if isinstance(settings.init, Method) else None
    return Settings(init=init, seed=settings.seed, max_iter=settings.max_iter)


def _first_settings(choices: Settings, opened: Opened) -> Settings:
    """With a K and, if the user gave no start, the one that shows the data's lesson."""
    k = choices.k or opened.table.default_k or min(FIRST_K, opened.most_k)
    lesson = opened.request.lesson
    if choices.init is not None or lesson.start is Method.AUTO:
        return replace(choices, k=k)
    suits = k_of(lesson.start) in (None, k) and opened.dataset.used.all()
    start = lesson.start if suits else Method.PLUS_PLUS
    return replace(choices, k=k, init=start, seed=choices.seed or lesson.seed)


def _carried_over(settings: Settings, before: Opened, opened: Opened) -> Settings:
    """For other rows or features of the same data. A start that does not suit them gives way."""
    settings = settings.with_k(min(settings.k or FIRST_K, opened.most_k))
    if isinstance(settings.start, Method):
        return settings
    if opened.dataset.features == before.dataset.features:
        with suppress(InputError):
            check_run(opened.dataset, settings)
            return settings
    return replace(settings, init=Method.AUTO)


def _fingerprint(result: Result) -> bytes:
    """Names belong to the clusters, so they hold for any run that finds the same ones."""
    return result.sizes.tobytes() + result.labels[:: len(result.labels) // 5000 + 1].tobytes()


class Session:
    """A change takes effect whole or, with an InputError, not at all."""

    def __init__(self, settings: Settings, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.jobs = jobs
        self.changed = changed
        self.settings = settings
        self.opened: Opened | None = None
        self.runs: Runs | None = None
        self.sweep: Sweep | None = None
        self.preferred = _how_to_run(settings)
        """The start, seed and limit that the user has given, which hold for the next table too."""
        self.pending: Change | None = None
        self.failed_data = ""
        """What was last asked for, until it opens."""
        self.failed_reading = Reading()
        self.follows_advice = False
        """Whether K should move to the suggested one when the sweep ends."""
        self.first_picture = asyncio.Event()
        """Set once any picture has been on screen."""
        self._names: dict[bytes, tuple[str, ...]] = {}

    @property
    def k(self) -> int:
        return self.settings.k or FIRST_K

    def names_of(self, result: Result | None) -> tuple[str, ...]:
        return self.namer()(result) if result else ()

    def namer(self) -> Callable[[Result], tuple[str, ...]]:
        """Gives a result's names as they are now, whatever happens to the session later."""
        given, inherited = dict(self._names), inherited_names(self.settings)
        return lambda result: given.get(_fingerprint(result), inherited)

    @property
    def has_names(self) -> bool:
        """For any clustering of this table."""
        return any(self._names.values())

    def name_cluster(self, result: Result, cluster: int, name: str) -> None:
        names = list(self.names_of(result) or [""] * result.k)
        names[cluster] = name.strip()
        self._names[_fingerprint(result)] = tuple(names) if any(names) else ()
        self.changed()

    def open(self, data: str, reading: Reading, under_way: Future[Glimpse] | None = None) -> None:
        """`under_way` is a first look that has been begun already."""
        lesson = CATALOGUE[data].opening if is_bundled(data) else Opening()
        look = under_way.result if under_way else lambda: glimpse(data, reading)
        self._open(Request(data, reading, lesson), look)

    async def wait_for_data(self, most_seconds: float) -> None:
        await self.jobs.wait(Change, most_seconds)

    def open_table(self, data: str, table: Table, lesson: Opening) -> None:
        """`data` is what a command would call it."""
        self._open(Request(data, Reading(), lesson), lambda: Glimpse(TableSource(table)))

    def _open(self, request: Request, look: Callable[[], Glimpse]) -> None:
        """The settings at launch hold for the first table. A later one starts afresh."""
        self.cancel_change()
        choices = self.preferred if self.opened else self.settings
        name = "standard input" if request.data == "-" else request.data
        change = Change(Progress(f"Reading {name}…"), choices)

        def adopt(opened: Opened) -> None:
            self._adopt(opened, _first_settings(choices, opened))
            self.follows_advice = choices.k is None and opened.table.default_k is None

        async def show_first(rows: Table) -> None:
            before = (self.opened, self.settings) if self.opened else None
            # What is wrong with these rows, such as too few for K, may not be with them all.
            with suppress(InputError):
                adopt(await compute(lambda: Opened.of(request, prepare(rows, choices), True)))
                change.has_preview, change.replaced, change.progress.is_slow = True, before, True
                self.changed()

        async def load(report: Report) -> None:
            seen = await compute(look)
            if seen.first_rows:
                await show_first(seen.first_rows)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.first_picture.wait(), FIRST_PICTURE_LEAD)
            opened = await compute(
                lambda: Opened.of(request, open_dataset(seen.source, choices, report))
            )
            if change.has_preview and self.opened:
                self._adopt(opened, _carried_over(self.settings, self.opened, opened))
            else:
                adopt(opened)
            change.replaced = None
            self._names.clear()
            self.failed_data = ""

        self.failed_data, self.failed_reading = request.data, request.reading
        self._begin(change, load)

    def choose(self, choices: Settings) -> None:
        """Take the choice of rows, features and scaling from `choices`."""
        old, before = self.opened, self.settings
        assert old
        if self.pending:
            raise InputError("The data is still being read: wait for it, or press Escape.")

        def prepared(report: Report) -> Opened:
            dataset = prepared_again(old.dataset, before, choices, report)
            return Opened.of(old.request, dataset, old.is_preview)

        async def load(report: Report) -> None:
            opened = await compute(lambda: prepared(report))
            self._adopt(opened, _carried_over(self.settings.prepared_as(choices), old, opened))

        self._begin(Change(Progress("Preparing the features…"), choices), load)

    def prefer(self, typed: dict[str, str]) -> None:
        self.preferred = _how_to_run(self.preferred.changed(typed))

    def cancel_change(self) -> None:
        self.jobs.cancel(Change)
        self._end_change()

    def apply(self, settings: Settings) -> None:
        """Change anything that leaves the data as it is."""
        if self.opened:
            check_run(self.opened.dataset, settings)
        self.settings = settings
        self._renew_sweep()

    def start_sweep(self) -> None:
        sweep = self.sweep
        if sweep and sweep.is_possible and not (sweep.is_started or sweep.is_waiting):
            sweep.is_started = True
            self.jobs.start(Sweep, sweep.compute(self.changed))

    def _begin(self, change: Change, load: Callable[[Report], Awaitable[None]]) -> None:
        async def carry_out() -> None:
            # Cancelled work leaves cycles that hold earlier data, and Python looks for them seldom.
            if self.opened and self.opened.dataset.scaled.size > MANY_CELLS:
                gc.collect()
            try:
                with change.progress.followed(self.changed) as report:
                    await load(report)
            finally:
                if self.pending is change:
                    self._end_change()

        self.pending = change
        self.jobs.start(Change, carry_out())
        self.changed()

    def _end_change(self) -> None:
        change, self.pending = self.pending, None
        if change and change.replaced:
            self._adopt(*change.replaced)
            self.follows_advice = False
        self.changed()

    def _adopt(self, opened: Opened, settings: Settings) -> None:
        check_run(opened.dataset, settings)
        if self.runs:
            self.runs.cancel()
        self.opened, self.settings = opened, replace(settings, scale=opened.dataset.scale)
        self.runs = Runs(opened.dataset, self.jobs, self.changed)
        self._renew_sweep()

    def _renew_sweep(self) -> None:
        if not self.opened:
            return
        settings, ks = self.settings, self.settings.k_range
        if ks is not None:
            ks = range(ks.start, min(ks.stop, self.opened.most_k + 1))
        sweep = Sweep(self.opened.dataset, ks, settings.seed, settings.for_search().max_iter)
        sweep.is_waiting = self.opened.is_preview
        if sweep != self.sweep:
            self.jobs.cancel(Sweep)
            self.sweep = sweep
