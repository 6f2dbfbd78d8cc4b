"""The sweep over K, as it fills in."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from kmeans_tui.core.advice import Advice
from kmeans_tui.core.scores import Score
from kmeans_tui.core.sweep import sweep_scores
from kmeans_tui.data.dataset import Dataset
from kmeans_tui.engine import compute, stream


@dataclass
class Sweep:
    """Two are equal if they would give the same scores."""

    dataset: Dataset
    ks: range
    seed: int
    max_iter: int
    scores: list[Score] = field(default_factory=list, compare=False)
    advice: Advice | None = field(default=None, compare=False)
    is_started: bool = field(default=False, compare=False)

    @property
    def progress(self) -> str:
        if len(self.scores) < len(self.ks):
            return f"trying K={self.ks[len(self.scores)]}…"
        return "" if self.advice or not self.ks else "weighing…"

    async def compute(self, changed: Callable[[], None]) -> None:
        points = self.dataset.points
        scores = stream(
            lambda: sweep_scores(points, self.ks, "auto", self.seed, self.max_iter), 0.05
        )
        async with aclosing(scores):
            async for batch in scores:
                self.scores += batch
                changed()
        self.advice = await compute(lambda: self.dataset.advice(self.scores, self.seed))
        changed()
