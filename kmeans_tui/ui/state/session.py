"""The data and the settings, and keeping the two consistent while either changes."""

import gc
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

from kmeans_tui.analysis.cluster import Clustering, check_run, inherited_names
from kmeans_tui.core.api import MAX_K
from kmeans_tui.core.results import Result
from kmeans_tui.core.start import Method
from kmeans_tui.data.catalogue import CATALOGUE, Opening
from kmeans_tui.data.features.dataset import Dataset, prepare
from kmeans_tui.data.read.load import is_bundled, load_table
from kmeans_tui.data.table import Table
from kmeans_tui.engine import Jobs, compute
from kmeans_tui.plot.plane import Direction, opening_direction
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.settings.start import k_of
from kmeans_tui.text import count
from kmeans_tui.ui.state.progress import Progress
from kmeans_tui.ui.state.runs import Runs
from kmeans_tui.ui.state.sweep import Sweep

FIRST_K = 3
MANY_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Opened:
    """A table, and the features that are being clustered."""

    data: str
    reading: Reading
    table: Table
    dataset: Dataset
    most_k: int
    direction: Direction
    """The best way to look at it first."""
    is_preview: bool = False
    """True for the first rows of a file whose others are still being read."""

    @property
    def rows_in_brief(self) -> str:
        dataset = self.dataset
        if self.is_preview:
            return f"first {count(len(dataset.used), 'row')}"
        return (
            f"{len(dataset.scaled):,} sampled"
            if dataset.sample
            else count(len(dataset.scaled), "row")
        )

    def clustering(self, settings: Settings, result: Result) -> Clustering:
        return Clustering(self.data, self.reading, self.table, self.dataset, settings, result)


@dataclass(eq=False)
class Change:
    """New data, or new features, on their way."""

    progress: Progress
    choices: Settings


def _prepared(data: str, reading: Reading, table: Table, settings: Settings) -> Opened:
    dataset = prepare(table, settings)
    most_k = dataset.points.distinct_rows(MAX_K)
    return Opened(data, reading, table, dataset, most_k, opening_direction(dataset))


def _how_to_run(settings: Settings) -> Settings:
    """The settings that suit any table."""
    init = settings.init if isinstance(settings.init, Method) else None
    return Settings(init=init, seed=settings.seed, max_iter=settings.max_iter)


def _opening_on(lesson: Opening, settings: Settings, dataset: Dataset) -> Settings:
    """With the start that shows a lesson, if the user gave none."""
    if settings.init is not None or lesson.start is Method.AUTO:
        return settings
    suits = k_of(lesson.start) in (None, settings.k) and dataset.used.all()
    start = lesson.start if suits else Method.PLUS_PLUS
    return replace(settings, init=start, seed=settings.seed or lesson.seed)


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
        self.lesson = Opening()
        """How the table is meant to be first seen."""
        self.pending: Change | None = None
        self.failed_data = ""
        """What was last asked for, until it opens."""
        self.failed_reading = Reading()
        self.follows_advice = False
        """Whether K should move to the suggested one when the sweep ends."""
        self._names: dict[bytes, tuple[str, ...]] = {}

    @property
    def k(self) -> int:
        return self.settings.k or FIRST_K

    def names_of(self, result: Result | None) -> tuple[str, ...]:
        if result is None:
            return ()
        return self._names.get(_fingerprint(result), inherited_names(self.settings))

    @property
    def has_names(self) -> bool:
        """For any clustering of this table."""
        return any(self._names.values())

    def name_cluster(self, result: Result, cluster: int, name: str) -> None:
        names = list(self.names_of(result) or [""] * result.k)
        names[cluster] = name.strip()
        self._names[_fingerprint(result)] = tuple(names) if any(names) else ()
        self.changed()

    def open(
        self,
        data: str,
        reading: Reading,
        under_way: Future[Table] | None = None,
        lesson: Opening | None = None,
    ) -> None:
        """The settings at launch hold for the first table. A later one starts afresh."""
        choices = self.preferred if self.opened else self.settings
        opening = lesson or (CATALOGUE[data].opening if is_bundled(data) else Opening())
        load = under_way.result if under_way else partial(load_table, data, reading)

        def adopt(opened: Opened) -> None:
            k = choices.k or opened.table.default_k or min(FIRST_K, opened.most_k)
            self._adopt(opened, _opening_on(opening, replace(choices, k=k), opened.dataset))
            self.lesson = opening
            self._names.clear()
            self.failed_data = ""
            self.follows_advice = choices.k is None and opened.table.default_k is None

        self.failed_data, self.failed_reading = data, reading
        change = Change(Progress(f"Reading {'standard input' if data == '-' else data}…"), choices)
        self._begin(change, lambda: _prepared(data, reading, load(), choices), adopt)

    def choose(self, choices: Settings) -> None:
        """Take the features, scaling and treatment of gaps from `choices`."""
        old = self.opened
        assert old

        def adopt(opened: Opened) -> None:
            settings = self.settings.prepared_as(choices).with_k(min(self.k, opened.most_k))
            has_other_features = opened.dataset.features != old.dataset.features
            if has_other_features and not isinstance(settings.start, Method):
                settings = replace(settings, init=Method.AUTO)
            self._adopt(opened, settings)

        change = Change(Progress("Preparing the features…"), choices)
        self._begin(change, lambda: _prepared(old.data, old.reading, old.table, choices), adopt)

    def prefer(self, typed: dict[str, str]) -> None:
        self.preferred = _how_to_run(self.preferred.changed(typed))

    def cancel_change(self) -> None:
        self.jobs.cancel(Change)
        self.pending = None

    def apply(self, settings: Settings) -> None:
        """Change anything that leaves the data as it is."""
        if self.opened:
            check_run(self.opened.dataset, settings)
        self.settings = settings
        self._renew_sweep()

    def start_sweep(self) -> None:
        if self.sweep and self.sweep.is_possible and not self.sweep.is_started:
            self.sweep.is_started = True
            self.jobs.start(Sweep, self.sweep.compute(self.changed))

    def _begin(
        self, change: Change, work: Callable[[], Opened], adopt: Callable[[Opened], None]
    ) -> None:
        """Make this the one pending change, in place of any other."""

        async def carry_out() -> None:
            # Cancelled work leaves cycles that hold earlier data, and Python looks for them seldom.
            if self.opened and self.opened.dataset.scaled.size > MANY_CELLS:
                gc.collect()
            try:
                with change.progress.timed(self.changed):
                    adopt(await compute(work))
            finally:
                if self.pending is change:
                    self.pending = None
                self.changed()

        self.pending = change
        self.jobs.start(Change, carry_out())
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
        if sweep != self.sweep:
            self.jobs.cancel(Sweep)
            self.sweep = sweep
