"""The sweep over K, as it fills in."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from kmeans_tui.analysis import choose
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import stream
from kmeans_tui.settings.clustering import Settings


@dataclass
class Sweep:
    """Two are equal if they would give the same scores."""

    dataset: Dataset
    ks: range
    seed: int
    max_iter: int
    latest: choose.Sweep | None = field(default=None, compare=False)
    is_started: bool = field(default=False, compare=False)

    @property
    def scores(self) -> tuple[Score, ...]:
        return self.latest.scores if self.latest else ()

    @property
    def advice(self) -> Advice | None:
        return self.latest.advice if self.latest else None

    @property
    def progress(self) -> str:
        return (self.latest or choose.Sweep(self.ks)).progress if self.ks else ""

    async def compute(self, changed: Callable[[], None]) -> None:
        settings = Settings(seed=self.seed, max_iter=self.max_iter, k_range=self.ks)
        sweeps = stream(lambda: choose.sweeping(self.dataset, settings), 0.05)
        async with aclosing(sweeps):
            async for batch in sweeps:
                self.latest = batch[-1]
                changed()
