"""Which K? The sweep and its advice, for every interface."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from kmeans_tui.core.assess.advice import Advice, advise
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.core.start import Method
from kmeans_tui.core.sweep import sweep_scores
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep over K, as far as it has come."""

    span: range
    """The values of K that it covers so far."""
    scores: tuple[Score, ...] = ()
    """In order of K."""
    advice: Advice | None = None
    """None until the sweep is over."""

    @property
    def progress(self) -> str:
        if self.advice:
            return ""
        if len(self.scores) < len(self.span):
            return f"trying K={self.span[len(self.scores)]}…"
        return "weighing…"


def sweeping(dataset: Dataset, settings: Settings) -> Iterator[Sweep]:
    """The sweep as it grows. The last has the advice.

    Each K is clustered from the start in `settings`: pass `settings.for_search()` to be advised
    on the best clusterings, whatever run is being watched.
    """
    start = settings.start
    if not isinstance(start, Method):
        raise InputError("Given rows or centers fit only one K: use them with fit.")
    ks, points = settings.k_range or range(1, 11), dataset.points
    span = range(ks.start, points.distinct_rows(ks[-1]) + 1)
    scores: tuple[Score, ...] = ()
    for score in sweep_scores(points, ks, start, settings.seed, settings.max_iter):
        scores += (score,)
        yield Sweep(span, scores)
    yield Sweep(span, scores, advise(points, scores, settings.seed, dataset.scale == "log"))


def choose_k(dataset: Dataset, settings: Settings) -> Sweep:
    """The finished sweep."""
    return deque(sweeping(dataset, settings), maxlen=1)[0]
