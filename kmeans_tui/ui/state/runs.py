"""The runs on one dataset: streamed in as they are computed, and coloured alike."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

import numpy as np

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.assess.lineage import in_final_numbers, inherit_colours
from kmeans_tui.core.results import Result, Step
from kmeans_tui.core.start import Method
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import Jobs, compute, stream
from kmeans_tui.settings.clustering import Settings

SPARE_RUNS = 4
# Most runs end within this time, and so are never seen with provisional numbers or colours.
GATHER_SECONDS = 0.15
# Until a run is this late, the screen keeps the one before, which saves a flash of grey.
OVERDUE_SECONDS = 0.3


@dataclass(eq=False)
class Playback:
    """A run as far as it has been computed."""

    settings: Settings
    colours: Ints
    """Each cluster's place in the palette."""
    steps: list[Step] = field(default_factory=list)
    result: Result | None = None
    best_wcss: float | None = None
    """For a textbook run, what the search reaches."""
    keeps_colours: bool = False
    """True if they were given, or if the user began to step through it before it ended."""
    is_overdue: bool = False
    """Whether its first steps are taking long enough to be worth saying so."""

    @property
    def has_final_numbers(self) -> bool:
        """A search numbers its clusters by size, which is known only when it ends."""
        return self.result is not None or not searches(self.settings)

    def index_at(self, position: int) -> int:
        return min(position, len(self.steps) - 1)

    def finish(self, result: Result) -> None:
        if self.keeps_colours:
            self.colours = self.colours[self.steps[-1].lineage]
        self.steps, self.result = in_final_numbers(self.steps), result

    def paint_after(self, other: Playback) -> None:
        """Take the colours of the clusters that `other` shares most rows with."""
        assert self.result and other.result
        self.colours = inherit_colours(other.result, other.colours, self.result)


def searches(settings: Settings) -> bool:
    return isinstance(settings.start, Method) and settings.start.searches


def _as_estimate(step: Step, dataset: Dataset) -> Step:
    """A step on the sample of a large file, with sizes that stand for the whole."""
    if step.shares is None:
        return replace(step, on_sample=True)
    return replace(
        step, on_sample=True, sizes=(step.shares * dataset.rows_used).round().astype(int)
    )


def run_key(settings: Settings) -> Settings:
    """Just the settings that decide a run."""
    return replace(settings, k_range=None, init=settings.start)


class Runs:
    def __init__(self, dataset: Dataset, jobs: Jobs, changed: Callable[[], None]) -> None:
        self._dataset = dataset
        self._jobs = jobs
        self._changed = changed
        self._kept: dict[Settings, Playback] = {}
        self._model: Playback | None = None
        """The finished run that was last in front, whose colours the next one takes."""
        self._matched: list[Playback] = []

    def want(self, wanted: Sequence[Settings]) -> list[Playback]:
        """These runs, started if need be. Others that are unfinished are cancelled."""
        keys = [run_key(settings) for settings in wanted]
        spare = [key for key in self._kept if key not in keys]
        for age, key in enumerate(reversed(spare)):
            if age >= SPARE_RUNS or self._kept[key] in self._jobs:
                self._jobs.cancel(self._kept.pop(key))
        for key in keys:
            self._kept[key] = self._kept.pop(key) if key in self._kept else self._start(key)
        playbacks = [self._kept[key] for key in keys]
        if playbacks and playbacks != self._matched and all(each.result for each in playbacks):
            self._match_colours(playbacks)
        return playbacks

    def find(self, settings: Settings) -> Playback | None:
        return self._kept.get(run_key(settings))

    def _match_colours(self, neighbours: list[Playback]) -> None:
        """Colour finished runs outwards from the one that was last in front, so that it stays."""
        anchor = neighbours.index(self._model) if self._model in neighbours else 0
        is_given = len(neighbours) == 1 and neighbours[0].keeps_colours
        if self._model and self._model not in neighbours and not is_given:
            neighbours[0].paint_after(self._model)
        for i in (*range(anchor + 1, len(neighbours)), *range(anchor - 1, -1, -1)):
            neighbours[i].paint_after(neighbours[i - 1 if i > anchor else i + 1])
        self._model, self._matched = neighbours[anchor], neighbours

    def give_colours(self, settings: Settings, colours: Ints) -> None:
        """Start a run whose centers are to keep the colours that they have on screen."""
        (playback,) = self.want([settings])
        playback.colours, playback.keeps_colours = colours, True

    def bring_to_front(self, playback: Playback) -> None:
        """Keep this run's colours as they are."""
        self._model = playback if playback.result else self._model

    def cancel(self) -> None:
        self._jobs.cancel(*self._kept.values())

    def _start(self, settings: Settings) -> Playback:
        playback = Playback(settings, np.arange(settings.k or 1))
        self._jobs.start(playback, self._compute(playback))
        return playback

    async def _compute(self, playback: Playback) -> None:
        dataset, settings = self._dataset, playback.settings

        def steps_then_result() -> Iterator[Step | Result]:
            run = start_run(dataset, settings)
            yield from (_as_estimate(step, dataset) for step in run) if dataset.sample else run
            yield run.result()

        def become_overdue() -> None:
            playback.is_overdue = True
            self._changed()

        timer = asyncio.get_running_loop().call_later(OVERDUE_SECONDS, become_overdue)
        # With no earlier run to keep on screen, a provisional start is better than none.
        batches = stream(steps_then_result, GATHER_SECONDS, first_at_once=self._model is None)
        try:
            async with aclosing(batches):
                async for batch in batches:
                    timer.cancel()
                    playback.steps += [item for item in batch if isinstance(item, Step)]
                    if isinstance(batch[-1], Result):
                        playback.finish(batch[-1])
                    self._changed()
        finally:
            timer.cancel()
        if not searches(settings):
            search = settings.for_search()
            playback.best_wcss = await compute(lambda: start_run(dataset, search).result().wcss)
            self._changed()
