"""From the evidence to a K. Nothing here looks at a row or writes a sentence.

The rule: of the values of K whose neighbouring clusters have valleys between them, take the one
with the most merit. Unless its valleys are deep, the elbow competes too. If no K has valleys,
every K up to 10 competes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.choice.evidence import Evidence
from kmeans_tui.core.assess.choice.shapes import EMPTY, Shapes
from kmeans_tui.core.assess.choice.valleys import Valleys

Structure = Literal["distinct", "overlapping", "none"]
Basis = Literal["valleys", "merit", "elbow", "shapes", "few rows", "exact fit", "no choice"]

# More segments than this are of use only if the data really holds them.
USUAL_K = 10
# With fewer rows than this, only the silhouette means anything.
FEWEST_ROWS = 50
# Kaufman and Rousseeuw's silhouette for a strong structure.
STRONG_SILHOUETTE = 0.7


@dataclass(frozen=True)
class Thresholds:
    """The benchmarks move each of these, to show how little its exact value matters."""

    valley_depth: float = 0.15
    """A dip between two clusters is a valley if it is this deep..."""
    valley_certainty: float = 1.0
    """...and of this many standard errors."""
    distinct_depth: float = 0.5
    """Valleys this deep make the groups distinct."""
    sure: float = 4.5
    """Standard errors from which valleys, or a lead over the twins, cannot be chance."""
    silhouette_weight: float = 1.0
    """What the silhouette counts for in the merit, beside the likelihood."""
    agreement: float = 0.6
    """Below this adjusted Rand index with the shapes in the data, k-means is the wrong tool."""


THRESHOLDS = Thresholds()


@dataclass(frozen=True, eq=False)
class Findings:
    """All the evidence."""

    by_k: tuple[Evidence, ...]
    rows: int
    lead: float
    """How far the rows cluster better than their structureless twins, in standard errors.

    It is left at 0 where a valley already puts groups beyond doubt.
    """
    shapes: Shapes | None
    usual_elbow: int | None
    """The elbow among the usual values of K, which a wider range does not move."""


@dataclass(frozen=True, eq=False)
class Decision:
    chosen: Evidence
    structure: Structure
    basis: Basis
    second: Evidence | None = None


def decide(findings: Findings, limits: Thresholds = THRESHOLDS) -> Decision:
    last = findings.by_k[-1]
    scored = (each for each in findings.by_k if each.score.silhouette is not None)
    candidates = _adding_groups(scored, lambda each: each.groups)
    if not candidates:
        return Decision(last, "none" if last.groups == 1 else "overlapping", "no choice")
    few = [each for each in candidates if each in usual(findings.by_k)] or candidates[:1]
    parted = [each for each in candidates if is_parted(each, limits)]
    parted = _adding_groups(parted, partial(groups_seen, limits=limits))
    at_elbow = next((each for each in few if each.k == findings.usual_elbow), None)

    has_groups = _has_groups(findings, few, parted, limits)
    if last in few and last.score.wcss == 0 and findings.rows >= 2 * last.k:
        is_noise = not has_groups and _are_evenly_spaced(last.score.centers)
        return Decision(last, "none" if is_noise else "distinct", "exact fit")
    if findings.rows < FEWEST_ROWS:
        return _from_few_rows(few)
    if not has_groups:
        return Decision(at_elbow or max(few, key=_silhouette), "none", "elbow")

    by_merit = partial(merit, limits=limits)
    runners_up = max(parted, key=_silhouette, default=None), at_elbow
    if parted and is_distinct(chosen := max(parted, key=by_merit), limits):
        return Decision(chosen, "distinct", "valleys", _second(chosen, runners_up))
    # Where some K has valleys, a shape may be a chain of groups, which k-means is right to cut.
    shapes = findings.shapes
    if shapes and (shapes.possible if parted else shapes.found) < limits.agreement:
        nearest = min(few, key=lambda each: abs(each.k - shapes.count))
        return Decision(nearest, "overlapping", "shapes")

    nearly = [each for each in candidates if _is_nearly_parted(each, limits)]
    rivals = parted or few + nearly
    chosen = max([*rivals, at_elbow] if at_elbow else rivals, key=by_merit)
    basis: Basis = "valleys" if chosen in parted else "merit"
    if chosen is few[-1] and chosen not in parted + nearly and at_elbow:
        # Merit that is still rising where the range ends has no peak to point to.
        chosen, basis = at_elbow, "elbow"
    return Decision(chosen, "overlapping", basis, _second(chosen, runners_up))


def merit(evidence: Evidence, limits: Thresholds = THRESHOLDS) -> float:
    return evidence.likelihood + limits.silhouette_weight * evidence.silhouette


def groups_seen(evidence: Evidence, limits: Thresholds = THRESHOLDS) -> int:
    """How many groups are left once neighbours with no valley between them are joined."""
    valleys = evidence.valleys
    is_deep = valleys.depths >= limits.valley_depth
    is_valley = is_deep & (valleys.certainties >= limits.valley_certainty)
    return int(valleys.joined(evidence.groups, is_valley).max()) + 1


def is_parted(evidence: Evidence, limits: Thresholds = THRESHOLDS) -> bool:
    """Whether valleys part all the clusters. For each ten beyond the first, one may be missing."""
    if evidence.groups > USUAL_K and not has_clear_valleys(evidence.valleys):
        return False
    missing = evidence.groups - groups_seen(evidence, limits)
    return evidence.groups > 1 and missing <= (evidence.groups - 1) // 10


def has_clear_valleys(valleys: Valleys) -> bool:
    """Whether a third of the valleys reach two standard errors. In an even spread a tenth do."""
    return bool(3 * (valleys.certainties >= 2).sum() > len(valleys.pairs))


def is_distinct(evidence: Evidence, limits: Thresholds = THRESHOLDS) -> bool:
    return is_parted(evidence, limits) and evidence.valleys.shallowest >= limits.distinct_depth


def usual(by_k: Sequence[Evidence]) -> list[Evidence]:
    """Up to the usual K or, where the range starts near or above it, the first few."""
    return [each for place, each in enumerate(by_k) if each.k <= USUAL_K or place < 5]


def _has_groups(
    findings: Findings, few: Sequence[Evidence], parted: Sequence[Evidence], limits: Thresholds
) -> bool:
    signs = [findings.lead]
    signs += [each.valleys.surest for each in few]
    signs += [each.valleys.joint_certainty for each in parted]
    # A group of a few rows can never make a valley sure, however far away it lies.
    stands_far_apart = any(
        each.valleys.shallowest >= EMPTY and each.silhouette >= STRONG_SILHOUETTE for each in parted
    )
    return max(signs) >= limits.sure or stands_far_apart


def _are_evenly_spaced(rows: Floats) -> bool:
    """Whether each column's values are a scale of equal steps, as flags and ratings are."""
    steps = (np.diff(np.unique(column)) for column in rows.T)
    return all(np.allclose(each, each[:1], atol=0) for each in steps)


def _is_nearly_parted(evidence: Evidence, limits: Thresholds) -> bool:
    most_are_apart = 3 * groups_seen(evidence, limits) > 2 * evidence.groups
    return most_are_apart and has_clear_valleys(evidence.valleys)


def _adding_groups(by_k: Iterable[Evidence], count: Callable[[Evidence], int]) -> list[Evidence]:
    """Those with more groups than any before them.

    A K that only sets more strays aside, or only slices a group, is no rival to a smaller one.
    """
    most, found = 1, []
    for each in by_k:
        if count(each) > most:
            most = count(each)
            found.append(each)
    return found


def _from_few_rows(candidates: Sequence[Evidence]) -> Decision:
    chosen, *others = sorted(candidates, key=_silhouette, reverse=True)
    structure: Structure = "distinct" if chosen.silhouette >= STRONG_SILHOUETTE else "overlapping"
    close = [each for each in others if each.silhouette >= 0.9 * chosen.silhouette]
    return Decision(chosen, structure, "few rows", close[0] if close else None)


def _second(chosen: Evidence, rivals: Sequence[Evidence | None]) -> Evidence | None:
    """The first rival that gains most of the likelihood that the chosen K does."""
    for each in rivals:
        if each and each is not chosen and each.likelihood > max(0.7 * chosen.likelihood, 0):
            return each
    return None


def _silhouette(evidence: Evidence) -> float:
    return evidence.silhouette
