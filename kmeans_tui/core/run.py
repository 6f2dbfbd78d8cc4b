"""One run from start to finish, as a series of steps."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, frozen, spaced_sample
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.refine import refined
from kmeans_tui.core.results import Result, Step, StepKind
from kmeans_tui.core.search.breeding import QUICK, Effort, Search
from kmeans_tui.core.search.descent import Clusterings, iterate
from kmeans_tui.core.search.matching import furthest_moved, matched
from kmeans_tui.core.search.relocation import is_tiny, relocations
from kmeans_tui.core.search.runoff import truly_best
from kmeans_tui.core.search.sample import Sample, sample_for
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.seeding import starting_centers
from kmeans_tui.core.start import Method, Start
from kmeans_tui.core.threads import single_threaded_blas
from kmeans_tui.errors import InputError

# Lloyd on a sample hands over to the search once an iteration gains less than this share.
LEAST_GAIN_ON_SAMPLE = 0.01

type Pending = Callable[[], Step]
"""Makes the latest step, until the run goes on. A step that nobody looks at is never made."""


class Run:
    """Iterate over it, once, for the steps. `result` takes whatever steps are left."""

    def __init__(
        self,
        points: Points,
        k: int,
        init: Start = Method.AUTO,
        seed: int = 0,
        max_iter: int = 300,
        *,
        thorough: bool = True,
    ) -> None:
        require_distinct_rows(points, k)
        self._points = points
        self._max_iter = max_iter
        self._thorough = thorough
        self._rng = np.random.default_rng(seed)
        self._searches = isinstance(init, Method) and init.searches
        self._iterations = 0
        self._lineage = frozen(np.arange(k))
        self._result: Result | None = None
        with single_threaded_blas:
            sample = sample_for(points, k, seed) if self._searches and k > 1 else None
            # Where few rows are distinct, a sample can hold fewer than K of them.
            if sample is None or len(sample.founders) < k:
                self._steps = self._textbook(starting_centers(points, k, init, self._rng))
            elif init is Method.AUTO:
                self._steps = self._searched(
                    points.rows(sample.starting_rows(k, self._rng)), sample
                )
            else:
                self._steps = self._searched(starting_centers(points, k, init, self._rng), sample)

    def __iter__(self) -> Iterator[Step]:
        while True:
            # Held for each step but not between them, where the caller's own code runs.
            with single_threaded_blas:
                pending = next(self._steps, None)
                if pending is None:
                    return
                step = pending()
            yield step

    def result(self) -> Result:
        with single_threaded_blas:
            for _ in self._steps:
                pass
        assert self._result is not None
        return self._result

    def _textbook(self, start: Floats) -> Iterator[Pending]:
        yield partial(self._step, "start", start)
        yield from self._descend(Lloyd(self._points, start), self._points.n)

    def _searched(self, start: Floats, sample: Sample) -> Iterator[Pending]:
        yield partial(self._step, "start", start)
        if sample.is_whole_table or not self._max_iter:
            lloyd = Lloyd(self._points, start)
            yield from self._descend(lloyd, self._points.n, final=False)
            if self._result:
                return
            lloyd = yield from self._search_every_row(lloyd, sample.data)
        else:
            reached = yield from self._descend_on_sample(start, sample)
            if self._iterations == self._max_iter:
                lloyd = Lloyd(self._points, sample.widen(reached.centers[0]))
            else:
                lloyd = yield from self._search_on_sample(reached, sample)
        yield from self._descend(lloyd, None)

    def _search_every_row(self, lloyd: Lloyd, data: Weighted) -> Generator[Pending, None, Lloyd]:
        if self._thorough and is_tiny(data):
            for centers in relocations(data, lloyd.centers, self._rng):
                lloyd = yield from self._adopt(
                    lloyd, centers, furthest_moved(lloyd.centers, centers)
                )
        reached = iterate(data, lloyd.centers[None], lloyd.wcss())
        for better in self._search(reached, data).improvements():
            order, moved = matched(lloyd.centers, better.centers[0])
            lloyd = yield from self._adopt(lloyd, better.centers[0, order], moved)
        return lloyd

    def _search(self, reached: Clusterings, data: Weighted) -> Search:
        effort = Effort.fitting(data, reached, self._points.n) if self._thorough else QUICK
        return Search(data, reached, effort, self._rng)

    def _adopt(
        self, lloyd: Lloyd, centers: Floats, moved: tuple[int, ...]
    ) -> Generator[Pending, None, Lloyd]:
        """Go on from `centers`, in a step, if they prove better on every row."""
        candidate = Lloyd(self._points, centers)
        if candidate.wcss() >= lloyd.wcss():
            return lloyd
        yield partial(self._lloyd_step, "relocate", candidate, centers, moved=moved)
        return candidate

    def _search_on_sample(
        self, reached: Clusterings, sample: Sample
    ) -> Generator[Pending, None, Lloyd]:
        centers, search = reached.centers[0], self._search(reached, sample.data)
        for better in search.improvements():
            order, moved = matched(centers, better.centers[0])
            centers, masses = better.centers[0, order], better.masses[0, order]
            shown = sample.widen(centers)
            yield partial(
                self._sample_step,
                "relocate",
                shown,
                float(better.wcss[0]),
                masses,
                shown,
                moved=moved,
            )
        if sample.narrowed:
            lloyd = refined(sample.narrowed.settled(self._points, centers))
        else:
            winner = truly_best(self._points, sample, search.finalists)
            lloyd = refined(Lloyd(self._points, winner[matched(centers, winner)[0]]))
        yield partial(self._lloyd_step, "refine", lloyd, lloyd.centers)
        return lloyd

    def _descend_on_sample(
        self, centers: Floats, sample: Sample
    ) -> Generator[Pending, None, Clusterings]:
        data, about = sample.data, sample.data.total_square
        while True:
            ahead = iterate(data, sample.narrow(centers)[None], about)
            means, about = sample.widen(ahead.centers[0]), float(ahead.wcss[0])
            wcss = float(ahead.distances[0] @ data.weights) + data.hidden_wcss
            yield partial(self._sample_step, "assign", centers, wcss, ahead.masses[0], centers)
            self._iterations += 1
            yield partial(self._sample_step, "update", means, about, ahead.masses[0], centers)
            if about >= (1 - LEAST_GAIN_ON_SAMPLE) * wcss or self._iterations == self._max_iter:
                return ahead
            centers = means

    def _descend(self, lloyd: Lloyd, changed: int | None, final: bool = True) -> Iterator[Pending]:
        """Exact Lloyd, from an assignment that changed so many labels, or None if unknown."""
        while True:
            settled = changed == 0 and not lloyd.has_empty_cluster
            last = (settled and final) or self._iterations == self._max_iter
            if last and self._searches and (np.diff(lloyd.totals.largest_first()) < 0).any():
                # New numbers can break a tie the other way, so the run may not be over.
                changed = self._number_by_size(lloyd) or changed
                continue
            if last:
                yield self._finish(lloyd, changed or 0, settled)
            elif changed is not None:
                yield partial(self._lloyd_step, "assign", lloyd, lloyd.centers, changed=changed)
            if last or settled:
                return
            self._iterations += 1
            assigned_to = lloyd.centers
            lloyd.update()
            yield partial(self._lloyd_step, "update", lloyd, assigned_to)
            if lloyd.has_empty_cluster:
                moved = tuple(lloyd.reseed().tolist())
                yield partial(self._lloyd_step, "reseed", lloyd, assigned_to, moved=moved)
            changed = lloyd.assign()

    def _number_by_size(self, lloyd: Lloyd) -> int:
        order = lloyd.totals.largest_first()
        self._lineage = frozen(self._lineage[order])
        lloyd.renumber(order)
        return lloyd.assign()

    def _finish(self, lloyd: Lloyd, changed: int, converged: bool) -> Pending:
        step = self._lloyd_step(
            "assign", lloyd, lloyd.centers, changed=changed, last=True, converged=converged
        )
        assert step.wcss is not None
        self._result = Result(
            centers=step.centers.copy(),
            labels=lloyd.labels.astype(np.int32),
            sizes=lloyd.totals.sizes,
            shares=lloyd.totals.shares,
            wcss=step.wcss,
            iterations=self._iterations,
            converged=converged,
        )
        return lambda: step

    def _lloyd_step(self, kind: StepKind, lloyd: Lloyd, assigned_to: Floats, **facts: Any) -> Step:
        wcss, sizes, shares = lloyd.wcss(), lloyd.totals.sizes, lloyd.totals.shares
        return self._step(kind, lloyd.centers, wcss, sizes, shares, assigned_to, **facts)

    def _sample_step(
        self,
        kind: StepKind,
        centers: Floats,
        wcss: float,
        masses: Floats,
        assigned_to: Floats,
        **facts: Any,
    ) -> Step:
        points, counts = self._points, masses
        if points.masses is not None:
            few = spaced_sample(points.n, 2000)
            labels = points.nearest(assigned_to, few).labels
            counts = np.bincount(labels, None, len(centers)) * (points.n / len(few))
        sizes, shares = counts.round().astype(int), masses / masses.sum()
        return self._step(kind, centers, wcss, sizes, shares, assigned_to, on_sample=True, **facts)

    def _step(
        self,
        kind: StepKind,
        centers: Floats,
        wcss: float | None = None,
        sizes: Ints | None = None,
        shares: Floats | None = None,
        assigned_to: Floats | None = None,
        **facts: Any,
    ) -> Step:
        points = self._points
        return Step(
            kind=kind,
            iteration=self._iterations + 1 if kind == "assign" else self._iterations,
            centers=frozen(points.outward(centers)),
            wcss=None if wcss is None else points.outward_wcss(wcss),
            sizes=None if sizes is None else frozen(sizes),
            shares=None if shares is None else frozen(shares),
            lineage=self._lineage,
            _assigned_to=assigned_to,
            _points=points,
            **facts,
        )


def require_distinct_rows(points: Points, k: int) -> None:
    distinct = points.distinct_rows(k)
    if distinct < k:
        rows = "1 distinct row" if distinct == 1 else f"{distinct} distinct rows"
        if points.masses is not None and not points.masses.all():
            rows += " of a weight above zero"
        raise InputError(f"K={k} is too many: the data has only {rows}.")
