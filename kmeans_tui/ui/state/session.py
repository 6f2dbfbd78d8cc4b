"""The data and the settings, and keeping the two consistent while either changes."""

import gc
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

from kmeans_tui.analysis.cluster import Clustering, check_run
from kmeans_tui.core.api import MAX_K
from kmeans_tui.core.results import Result
from kmeans_tui.core.start import Method
from kmeans_tui.data.features.dataset import Dataset, prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.data.table import Table
from kmeans_tui.engine import Jobs, compute
from kmeans_tui.plot.plane import Direction, opening_direction
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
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

    def clustering(self, settings: Settings, result: Result) -> Clustering:
        return Clustering(self.data, self.reading, self.table, self.dataset, settings, result)


def _prepared(data: str, reading: Reading, table: Table, settings: Settings) -> Opened:
    dataset = prepare(table, settings)
    most_k = dataset.points.distinct_rows(MAX_K)
    return Opened(data, reading, table, dataset, most_k, opening_direction(dataset))


def _fingerprint(result: Result) -> bytes:
    """Names belong to the clusters, so they hold for any run that finds the same ones."""
    return result.sizes.tobytes() + result.labels[:: len(result.labels) // 5000 + 1].tobytes()


class Session:
    """A change takes effect whole or, with a ValueError, not at all."""

    def __init__(self, settings: Settings, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.jobs = jobs
        self.changed = changed
        self.settings = settings
        self.wanted_scale = settings.scale
        """Ahead of `settings` while the data is being rescaled."""
        self.opened: Opened | None = None
        self.runs: Runs | None = None
        self.sweep: Sweep | None = None
        self.busy = ""
        self.follows_advice = False
        """Whether K should move to the suggested one when the sweep ends."""
        self._names: dict[bytes, tuple[str, ...]] = {}

    @property
    def k(self) -> int:
        return self.settings.k or FIRST_K

    def names_of(self, result: Result | None) -> tuple[str, ...]:
        return self._names.get(_fingerprint(result), ()) if result else ()

    @property
    def has_names(self) -> bool:
        """For any clustering of this table."""
        return any(self._names.values())

    def name_cluster(self, result: Result, cluster: int, name: str) -> None:
        names = list(self.names_of(result) or [""] * result.k)
        names[cluster] = name.strip()
        self._names[_fingerprint(result)] = tuple(names) if any(names) else ()
        self.changed()

    async def open(
        self, data: str, reading: Reading, under_way: Future[Table] | None = None
    ) -> None:
        """The settings at launch hold for the first table. A later one starts afresh."""
        is_first, old = self.opened is None, self.settings
        fresh = Settings(init=old.init if isinstance(old.init, Method) else None, seed=old.seed)
        choices = old if is_first else replace(fresh, max_iter=old.max_iter)
        load = under_way.result if under_way else partial(load_table, data, reading)
        opened = await self._while_busy(
            f"Reading {'standard input' if data == '-' else data}…",
            lambda: _prepared(data, reading, load(), choices),
        )
        settings = self.settings if is_first else choices
        follows_advice = settings.k is None and opened.table.default_k is None
        if settings.k is None:
            k = opened.table.default_k or min(FIRST_K, opened.most_k)
            settings = replace(settings, k=k)
            if k >= 10 and settings.k_range is None:
                settings = replace(settings, k_range=range(1, k + 6))
        self._adopt(opened, settings)
        self._names.clear()
        self.follows_advice = follows_advice

    async def choose(self, choices: Settings) -> None:
        """Take the features, scaling and treatment of gaps from `choices`."""
        old = self.opened
        assert old
        opened = await self._while_busy(
            "Preparing the features…", lambda: _prepared(old.data, old.reading, old.table, choices)
        )
        settings = self.settings.prepared_as(choices).with_k(min(self.k, opened.most_k))
        if opened.dataset.features != old.dataset.features and not isinstance(
            settings.start, Method
        ):
            settings = replace(settings, init=Method.AUTO)
        self._adopt(opened, settings)

    def apply(self, settings: Settings) -> None:
        """Change anything that leaves the data as it is."""
        if self.opened:
            check_run(self.opened.dataset, settings)
        self.settings = settings
        self._renew_sweep()

    def start_sweep(self) -> None:
        """Called once there is a picture, so that the two do not compete."""
        if self.sweep and self.sweep.ks and not self.sweep.is_started:
            self.sweep.is_started = True
            self.jobs.start("sweep", self.sweep.compute(self.changed))

    async def _while_busy(self, doing: str, work: Callable[[], Opened]) -> Opened:
        # Cancelled work leaves cycles that hold earlier data, and Python looks for them seldom.
        if self.opened and self.opened.dataset.scaled.size > MANY_CELLS:
            gc.collect()
        self.busy = doing
        self.changed()
        try:
            opened = await compute(work)
        except Exception:
            self.busy, self.wanted_scale = "", self.settings.scale
            raise
        self.busy = ""
        return opened

    def _adopt(self, opened: Opened, settings: Settings) -> None:
        check_run(opened.dataset, settings)
        if self.runs:
            self.runs.cancel()
        self.opened, self.settings = opened, replace(settings, scale=opened.dataset.scale)
        self.wanted_scale = self.settings.scale
        self.runs = Runs(opened.dataset, self.jobs, self.changed)
        self._renew_sweep()

    def _renew_sweep(self) -> None:
        if not self.opened:
            return
        settings = self.settings
        wanted = settings.k_range or range(1, 11)
        ks = range(wanted.start, min(wanted.stop, self.opened.most_k + 1))
        sweep = Sweep(self.opened.dataset, ks, settings.seed, settings.for_search().max_iter)
        if sweep != self.sweep:
            self.jobs.cancel("sweep")
            self.sweep = sweep
