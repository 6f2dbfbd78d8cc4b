"""How the run has ended from each seed that the user has tried."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rich.text import Text

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.core.start import Method
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.engine import Derived, Jobs
from kmeans_tui.plot.look import Look
from kmeans_tui.present.narration import excess, reaches
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import number
from kmeans_tui.ui.state.runs import Playback, run_key
from kmeans_tui.ui.widgets.pane import LinkedLine


class Restarts:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self._series: tuple[Dataset, Settings] | None = None
        """All that the starts have in common."""
        self._ends: dict[int, float | None] = {}
        """The final WCSS by seed, in the order of trying."""
        self._searched: float | None = None
        self._skipped: Derived[tuple[int, float]] = Derived(jobs, changed)

    def __len__(self) -> int:
        return len(self._ends)

    def note(self, dataset: Dataset, settings: Settings) -> None:
        """Another seed joins the series. Any other change begins a new one."""
        series = dataset, replace(run_key(settings), seed=0)
        if series != self._series:
            self._series, self._ends, self._searched = series, {}, None
            self._skipped.forget()
        if isinstance(settings.start, Method):
            self._ends.setdefault(settings.seed, None)

    def reconcile(self, run: Playback) -> None:
        """Take the result of the run in front, and then finish any that the user hurried past."""
        if not (self._series and run.result and run.settings.seed in self._ends):
            return
        self._ends[run.settings.seed] = run.result.wcss
        if run.best_wcss is not None:
            self._searched = min(run.best_wcss, self._searched or run.best_wcss)
        if found := self._skipped.value:
            self._ends[found[0]] = found[1]
        seed = next((seed for seed, wcss in self._ends.items() if wcss is None), None)
        if seed is not None:
            dataset, settings = self._series[0], replace(self._series[1], seed=seed)
            self._skipped.request(seed, lambda: (seed, start_run(dataset, settings).result().wcss))

    def strip(
        self, current: int, go_to: Callable[[int], None], width: int, look: Look
    ) -> LinkedLine:
        """A mark for each start, which is solid if it reached the best, and the tally."""
        known = [wcss for wcss in self._ends.values() if wcss is not None]
        best = min([*known, self._searched or min(known, default=0)])
        tally = f" {sum(reaches(wcss, best) for wcss in known)} of {len(known)} starts"
        tally += f" reached the best ({number(best)})"
        own = self._ends.get(current)
        if own is not None:
            verdict = (
                "; so did this one" if reaches(own, best) else f"; this is {excess(own, best)}"
            )
            if len(tally + verdict) + 2 * len(self) <= width:
                tally += verdict
        line = LinkedLine()
        for seed, wcss in list(self._ends.items())[-max((width - len(tally)) // 2, 1) :]:
            mark = "·" if wcss is None else "●" if reaches(wcss, best) else "×"
            style = look.cursor if seed == current else look.strong if mark == "●" else look.muted
            line.add(Text.assemble((mark, style), " "), partial(go_to, seed))
        line.add(Text(tally[1:], look.muted))
        return line
