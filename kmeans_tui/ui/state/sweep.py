"""The sweep over K, as it fills in."""

from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import stream
from kmeans_tui.settings.clustering import Settings

if TYPE_CHECKING:
    from kmeans_tui.analysis import choose
    from kmeans_tui.core.assess.advice import Advice
    from kmeans_tui.core.assess.scores import Score

GATHER_SECONDS = 0.05


@dataclass
class Sweep:
    """Two are equal if they would give the same scores."""

    dataset: Dataset
    k_range: range | None
    """None to go as far as the data calls for. Empty if the data has too few rows for any."""
    seed: int
    max_iter: int
    latest: choose.Sweep | None = field(default=None, compare=False)
    is_started: bool = field(default=False, compare=False)
    is_waiting: bool = field(default=False, compare=False)
    """For the rest of the rows: advice on the first ones alone would mislead."""

    @property
    def is_possible(self) -> bool:
        return self.k_range is None or len(self.k_range) > 0

    @property
    def span(self) -> range:
        """The values of K that it covers so far."""
        return self.latest.span if self.latest else self.k_range or range(1, 2)

    @property
    def scores(self) -> tuple[Score, ...]:
        return self.latest.scores if self.latest else ()

    @property
    def advice(self) -> Advice | None:
        return self.latest.advice if self.latest else None

    @property
    def progress(self) -> str:
        if not self.is_possible:
            return ""
        if self.is_waiting:
            return "waiting for all the rows…"
        return self.latest.progress if self.latest else f"trying K={self.span.start}…"

    async def compute(self, changed: Callable[[], None]) -> None:
        async with aclosing(stream(self._sweeping, GATHER_SECONDS)) as sweeps:
            async for batch in sweeps:
                self.latest = batch[-1]
                changed()

    def _sweeping(self) -> Iterator[choose.Sweep]:
        # The advice is many modules, which the first picture need not wait for.
        from kmeans_tui.analysis.choose import sweeping

        settings = Settings(seed=self.seed, max_iter=self.max_iter, k_range=self.k_range)
        return sweeping(self.dataset, settings, with_noise=True)
