"""Which K? The sweep that finds out, and the advice that it ends with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kmeans_tui.core.assess.choice import wording
from kmeans_tui.core.assess.choice.decision import (
    USUAL_K,
    Structure,
    decide,
    groups_seen,
    is_parted,
    merit,
)
from kmeans_tui.core.assess.choice.elbow import find_elbow
from kmeans_tui.core.assess.choice.evidence import Evidence
from kmeans_tui.core.assess.choice.inquiry import Inquiry
from kmeans_tui.core.assess.choice.noise import Twins
from kmeans_tui.core.assess.choice.widening import looks_further, next_k
from kmeans_tui.core.assess.scores import Score, between_squares
from kmeans_tui.core.points import Points
from kmeans_tui.core.start import Method
from kmeans_tui.core.sweep import sweep_scores
from kmeans_tui.core.threads import single_threaded_blas

# Beyond the usual values of K, what noise would score is worked out at no more than these many.
MOST_LARGE_KS_FOR_NOISE = 4


@dataclass(frozen=True)
class Marks:
    """How one K scored. None stands where one cluster has no such score."""

    k: int
    wcss: float
    silhouette: float | None
    merit: float | None
    """The gain in likelihood over one cluster, plus the silhouette."""
    valley: float | None
    """The depth of the shallowest valley between neighbouring clusters, from 0 to 1."""
    is_parted: bool
    """Whether valleys part all the clusters."""


@dataclass(frozen=True)
class Advice:
    useful_k: int
    """The K to use. With no structure, it is the best for segmenting anyway."""
    structure: Structure
    headline: str
    """One short sentence that leads with the K to use."""
    detail: str
    second_k: int | None = None
    """Another good K, if there is one."""
    elbow: int | None = None
    is_thin: bool = False
    """Whether there were so few rows that the silhouette alone decided."""
    marks: tuple[Marks, ...] = field(default=(), repr=False)
    noise: tuple[Marks, ...] = field(default=(), repr=False)
    """If it was asked for, what data of the same spread but with no groups scores."""

    @property
    def suggested_k(self) -> int:
        """The K to use, or 1 if there is no cluster structure."""
        return 1 if self.structure == "none" else self.useful_k

    @property
    def reason(self) -> str:
        """The headline and then the detail."""
        return f"{self.headline} {self.detail}"


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep over K, as far as it has come."""

    span: range
    """The values of K that it covers so far."""
    scores: tuple[Score, ...] = ()
    """In order of K. Beyond the usual values, a sweep with no range skips some."""
    advice: Advice | None = None
    """None until the sweep is over."""
    trying: int | None = None

    @property
    def progress(self) -> str:
        if self.advice:
            return ""
        if self.trying is None and self.scores:
            return "weighing…"
        return f"trying K={self.trying or self.span.start}…"


def advised_sweep(
    points: Points,
    ks: Sequence[int] | None,
    init: Method,
    seed: int,
    max_iter: int,
    with_noise: bool = False,
) -> Iterator[Sweep]:
    """The sweep as it grows. The last has the advice.

    `ks` are in order. With None, it goes as far as the data calls for. What noise would score takes
    as long as the advice itself, and only a picture needs it.
    """
    first = ks or range(1, USUAL_K + 1)
    distinct = points.distinct_rows(first[-1])
    span = range(first[0], distinct + 1)
    scores: tuple[Score, ...] = ()
    for score in sweep_scores(points, first, init, seed, max_iter):
        scores += (score,)
        yield Sweep(span, scores, trying=next((k for k in first if score.k < k <= distinct), None))

    inquiry = Inquiry(points, seed)
    while ks is None:
        with single_threaded_blas:
            k = next_k(inquiry, scores)
        if k is None:
            break
        span = range(1, max(span.stop, k + 1))
        yield Sweep(span, scores, trying=k)
        found = sweep_scores(points, [k], init, seed, max_iter)
        scores = tuple(sorted([*scores, *found], key=lambda each: each.k))
    yield Sweep(span, scores, advise(inquiry, scores, ks is not None, with_noise))


def advise(
    inquiry: Inquiry, scores: Sequence[Score], is_range_given: bool = True, with_noise: bool = False
) -> Advice:
    """Advice from the scores of a sweep, in order of K."""
    ks = [each.k for each in scores]
    with single_threaded_blas:
        findings, twins = inquiry.findings(scores)
        decision = decide(findings)
        may_be_more = is_range_given and looks_further(inquiry, scores)
        noise = _noise_marks(inquiry.points, scores, twins) if with_noise else ()
    distinct = inquiry.points.distinct_rows(ks[-1] + 1)
    return Advice(
        useful_k=decision.chosen.k,
        structure=decision.structure,
        headline=wording.headline(decision),
        detail=wording.detail(decision, findings, distinct, may_be_more),
        second_k=decision.second.k if decision.second else None,
        elbow=find_elbow(ks, [each.wcss for each in scores]),
        is_thin=decision.basis == "few rows",
        marks=tuple(_marks(each) for each in findings.by_k),
        noise=noise,
    )


def _noise_marks(points: Points, scores: Sequence[Score], twins: Twins) -> tuple[Marks, ...]:
    noise = twins.evidence(_ks_for_noise([each.k for each in scores], twins.table.n))
    # The twin is a sample in other units, so its WCSS is brought to the data's own total.
    total = scores[0].wcss + between_squares(points, scores[0].centers, scores[0].shares)
    to_own_units = total / (noise[0].score.wcss or 1)
    return tuple(_marks(each, to_own_units) for each in noise if each.k >= scores[0].k)


def _ks_for_noise(ks: Sequence[int], rows: int) -> list[int]:
    """K=1, the usual values, and a few of the larger ones for which the twin has rows enough."""
    small = [k for k in ks if k <= USUAL_K]
    large = [k for k in ks if k > USUAL_K and k <= rows // 10]
    spaced = large[:: -(len(large) // MOST_LARGE_KS_FOR_NOISE + 1)]
    return sorted({1, *small, *spaced})


def _marks(evidence: Evidence, wcss_factor: float = 1.0) -> Marks:
    score = evidence.score
    valley = evidence.valleys.shallowest if evidence.groups > 1 else None
    gain = merit(evidence) if score.k > 1 else None
    wcss = score.wcss * wcss_factor
    are_all_parted = is_parted(evidence) and groups_seen(evidence) == evidence.groups
    return Marks(score.k, wcss, score.silhouette, gain, valley, are_all_parted)
