"""The values of K that are side by side, and what changes between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kmeans_tui.core.assess.lineage import change_between
from kmeans_tui.core.assess.scores import Score, score
from kmeans_tui.core.results import Result
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import Derived, Jobs
from kmeans_tui.errors import InputError
from kmeans_tui.present.narration import Words, change_words
from kmeans_tui.settings.clustering import MOST_COMPARED
from kmeans_tui.ui.state.runs import Playback


@dataclass(frozen=True, eq=False)
class Findings:
    scores: list[Score]
    changes: list[Words]
    """From each K to the next."""


def _findings(dataset: Dataset, results: Sequence[Result], seed: int) -> Findings:
    dimensions = dataset.space.dimension_names
    return Findings(
        [score(dataset.points, result, seed) for result in results],
        [
            change_words(before, after, change_between(before, after), dimensions)
            for before, after in pairwise(results)
        ],
    )


class Comparison:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.ks: list[int] = []
        """Rising. Empty until the view is first shown."""
        self.selected = 0
        self.is_chosen = False
        """By the user, rather than put around the current K."""
        self._findings: Derived[Findings] = Derived(jobs, changed)

    def fit_to(self, k: int, most_k: int) -> None:
        """Keep the user's values if the data allows them, or else take K and its neighbours."""
        self.ks = [each for each in self.ks if each <= most_k]
        if not self.is_chosen or len(self.ks) < 2:
            first = max(1, min(max(k - 1, min(k, 2)), most_k - 2))
            self.ks = list(range(first, min(first + 3, most_k + 1)))
        self.selected = self.ks.index(k) if k in self.ks else 0

    def select(self, by: int) -> None:
        self.selected = (self.selected + by) % len(self.ks)

    def change(self, by: int, most_k: int) -> None:
        """Move the selected K to the next value that is not shown already."""
        self.put(self._free(self.ks[self.selected], by, most_k) or 0, most_k)

    def put(self, k: int, most_k: int) -> None:
        """Give the selected pane this K, or select the pane that has it."""
        if k not in range(1, most_k + 1):
            raise InputError(f"K can run from 1 to {most_k} on this data.")
        self.ks.remove(k if k in self.ks else self.ks[self.selected])
        self._insert(k)

    def add(self, most_k: int) -> None:
        k = self._free(self.ks[-1], 1, most_k) or self._free(self.ks[-1], -1, most_k)
        if len(self.ks) == MOST_COMPARED or k is None:
            raise InputError(f"No more than {len(self.ks)} values of K can be compared here.")
        self._insert(k)

    def remove(self) -> None:
        if len(self.ks) <= 2:
            raise InputError("A comparison needs two values of K.")
        del self.ks[self.selected]
        self.selected, self.is_chosen = min(self.selected, len(self.ks) - 1), True

    @property
    def findings(self) -> Findings | None:
        return self._findings.value

    def request_findings(self, dataset: Dataset, runs: Sequence[Playback]) -> None:
        results = tuple(run.result for run in runs if run.result)
        if len(results) < len(runs):
            self.forget()
            return
        seed = runs[0].settings.seed
        self._findings.request(results, lambda: _findings(dataset, results, seed))

    def forget(self) -> None:
        self._findings.forget()

    def _free(self, k: int, by: int, most_k: int) -> int | None:
        while k in self.ks:
            k += by
        return k if k in range(1, most_k + 1) else None

    def _insert(self, k: int) -> None:
        self.ks = sorted([*self.ks, k])
        self.selected, self.is_chosen = self.ks.index(k), True
