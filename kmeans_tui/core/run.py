"""One run from start to finish, as a series of steps."""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, frozen, spaced_sample, squared_norms
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.refine import refine
from kmeans_tui.core.results import Result, Step, StepKind
from kmeans_tui.core.search.relocation import Search
from kmeans_tui.core.search.sample import Sample, sample_for
from kmeans_tui.core.search.trials import Trials, try_centers
from kmeans_tui.core.seeding import kmeans_plus_plus, starting_centers
from kmeans_tui.core.start import Method, Start
from kmeans_tui.core.threads import single_threaded_blas
from kmeans_tui.errors import InputError

# Lloyd on a sample hands over to the search once an iteration gains less than this share.
LEAST_GAIN_ON_SAMPLE = 0.01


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
        self._auto = init is Method.AUTO
        self._iterations = 0
        self._lineage = frozen(np.arange(k))
        self._result: Result | None = None
        with single_threaded_blas:
            sample = sample_for(points, k, seed) if self._auto and k > 1 else None
            # Where few rows are distinct, a sample can hold fewer than K of them.
            if sample and len(sample.founders) >= k:
                pooled = sample.pooled
                chosen = kmeans_plus_plus(pooled.as_points, k, self._rng)
                self._steps = self._searched(sample.founders[chosen], sample)
            else:
                self._steps = self._textbook(starting_centers(points, k, init, self._rng))

    def __iter__(self) -> Iterator[Step]:
        while True:
            # Held for each step but not between them, where the caller's own code runs.
            with single_threaded_blas:
                step = next(self._steps, None)
            if step is None:
                return
            yield step

    def result(self) -> Result:
        with single_threaded_blas:
            for _ in self._steps:
                pass
        assert self._result is not None
        return self._result

    def _textbook(self, start: Floats) -> Iterator[Step]:
        yield self._step("start", start)
        yield from self._descend(Lloyd(self._points, start), self._points.n)

    def _searched(self, start: Floats, sample: Sample) -> Iterator[Step]:
        yield self._step("start", start)
        if sample.is_whole_table or not self._max_iter:
            lloyd = Lloyd(self._points, start)
            yield from self._descend(lloyd, self._points.n, final=False)
            if self._result:
                return
            lloyd = yield from self._search_every_row(lloyd, sample)
        else:
            centers = yield from self._descend_on_sample(start, sample)
            if self._iterations == self._max_iter:
                lloyd = Lloyd(self._points, centers)
            else:
                lloyd = yield from self._search_on_sample(centers, sample)
        yield from self._descend(lloyd, None)

    def _search_every_row(self, lloyd: Lloyd, sample: Sample) -> Generator[Step, None, Lloyd]:
        for better in Search(sample, lloyd.centers, self._rng, self._thorough).relocations():
            candidate = Lloyd(self._points, better.centers[0])
            if candidate.wcss() < lloyd.wcss():
                moved = _furthest_moved(lloyd.centers, candidate.centers)
                lloyd = candidate
                yield self._lloyd_step("relocate", lloyd, lloyd.centers, moved=moved)
        return lloyd

    def _search_on_sample(self, centers: Floats, sample: Sample) -> Generator[Step, None, Lloyd]:
        search = Search(sample, centers, self._rng, self._thorough)
        for better in search.relocations():
            moved, centers = _furthest_moved(centers, better.centers[0]), better.centers[0]
            yield self._sample_step("relocate", better, centers, moved=moved)
        lloyd = Lloyd(self._points, search.winner())
        refine(lloyd)
        yield self._lloyd_step("refine", lloyd, lloyd.centers)
        return lloyd

    def _descend_on_sample(self, centers: Floats, sample: Sample) -> Generator[Step, None, Floats]:
        data, before = sample.pooled, np.inf
        while True:
            trial = try_centers(data, centers[None], 1e-9 * data.hidden_wcss)
            yield self._sample_step("assign", trial, centers)
            wcss, means = trial.wcss[0], trial.means[0]
            if wcss >= (1 - LEAST_GAIN_ON_SAMPLE) * before or self._iterations == self._max_iter:
                return centers
            self._iterations += 1
            gain = trial.sizes[0] @ squared_norms(means - centers)
            updated = trial._replace(centers=trial.means, wcss=np.maximum(trial.wcss - gain, 0))
            yield self._sample_step("update", updated, centers)
            centers, before = means, wcss

    def _descend(self, lloyd: Lloyd, changed: int | None, final: bool = True) -> Iterator[Step]:
        """Exact Lloyd, from an assignment that changed so many labels, or None if unknown."""
        while True:
            settled = changed == 0 and not lloyd.has_empty_cluster
            last = (settled and final) or self._iterations == self._max_iter
            if last and self._auto and (np.diff(_rounded_shares(lloyd)) > 0).any():
                # New numbers can break a tie the other way, so the run may not be over.
                changed = self._number_by_size(lloyd) or changed
                continue
            if last:
                yield self._finish(lloyd, changed or 0, settled)
            elif changed is not None:
                yield self._lloyd_step("assign", lloyd, lloyd.centers, changed=changed)
            if last or settled:
                return
            self._iterations += 1
            assigned_to = lloyd.centers
            lloyd.update()
            yield self._lloyd_step("update", lloyd, assigned_to)
            if lloyd.has_empty_cluster:
                moved = tuple(lloyd.reseed().tolist())
                yield self._lloyd_step("reseed", lloyd, assigned_to, moved=moved)
            changed = lloyd.assign()

    def _number_by_size(self, lloyd: Lloyd) -> int:
        order = (-_rounded_shares(lloyd)).argsort(kind="stable")
        self._lineage = frozen(self._lineage[order])
        lloyd.renumber(order)
        return lloyd.assign()

    def _finish(self, lloyd: Lloyd, changed: int, converged: bool) -> Step:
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
        return step

    def _lloyd_step(self, kind: StepKind, lloyd: Lloyd, assigned_to: Floats, **facts: Any) -> Step:
        wcss, sizes, shares = lloyd.wcss(), lloyd.totals.sizes, lloyd.totals.shares
        return self._step(kind, lloyd.centers, wcss, sizes, shares, assigned_to, **facts)

    def _sample_step(
        self, kind: StepKind, trial: Trials, assigned_to: Floats, **facts: Any
    ) -> Step:
        points, centers, masses = self._points, trial.centers[0], trial.sizes[0]
        counts = masses
        if points.masses is not None:
            few = spaced_sample(points.n, 2000)
            labels = points.nearest(assigned_to, few).labels
            counts = np.bincount(labels, None, len(centers)) * (points.n / len(few))
        wcss, sizes, shares = (
            float(trial.wcss[0]),
            counts.round().astype(int),
            masses / masses.sum(),
        )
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
            iteration=self._iterations + (kind == "assign"),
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


def _rounded_shares(lloyd: Lloyd) -> Floats:
    """Equal weights summed in another order differ in their last digits, and must still tie."""
    return lloyd.totals.shares.round(12)


def _furthest_moved(before: Floats, after: Floats) -> tuple[int]:
    return (int(squared_norms(after - before).argmax()),)
