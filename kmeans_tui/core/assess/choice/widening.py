"""Which values of K to try when no range is given: look further, and then close in."""

from collections.abc import Sequence

from kmeans_tui.core.assess.choice.decision import (
    USUAL_K,
    groups_seen,
    has_clear_valleys,
    is_distinct,
    is_parted,
    merit,
)
from kmeans_tui.core.assess.choice.evidence import Evidence
from kmeans_tui.core.assess.choice.inquiry import Inquiry
from kmeans_tui.core.assess.scores import Score

STEPS = (20, 40, 80, 160, 320, 640, 1000)
# Many small groups can look like an even spread until K comes near their number, so a sample is
# scouted up to this step even if those before showed nothing.
LAST_BLIND_STEP = 80
FEWEST_ROWS_A_CLUSTER = 5


def next_k(inquiry: Inquiry, scores: Sequence[Score]) -> int | None:
    """The K to try after these, which are in order and start with the usual ones. None to stop."""
    by_k = inquiry.evidence(scores)
    tried = [each.k for each in by_k]
    if looks_further(inquiry, scores):
        step = next((step for step in STEPS if step > tried[-1]), STEPS[-1])
        step = min(step, inquiry.survey.size // FEWEST_ROWS_A_CLUSTER)
        if (step := inquiry.points.distinct_rows(step)) > tried[-1]:
            return step
    promising = [each for each in by_k if has_clear_valleys(each.valleys)]
    for rivals in promising, list(filter(is_parted, by_k)):
        if rivals and (k := _closer(max(rivals, key=merit), tried)):
            return k
    return None


def looks_further(inquiry: Inquiry, scores: Sequence[Score]) -> bool:
    """Whether there seem to be more groups than the largest K so far."""
    by_k = inquiry.evidence(scores)
    last = by_k[-1]
    is_rising = max(by_k, key=merit).k >= 0.9 * last.k
    return (is_rising and has_clear_valleys(last.valleys)) or _furthest_step(inquiry, by_k) > last.k


def _furthest_step(inquiry: Inquiry, by_k: Sequence[Evidence]) -> int:
    """The largest step at which many clusters of a sample still look like groups, or 0."""
    has_groups = any(is_distinct(each) for each in by_k if each.k <= USUAL_K)
    furthest = 0
    for step in STEPS:
        valleys = inquiry.scout(step)
        if valleys and has_clear_valleys(valleys):
            furthest = step
        elif furthest or has_groups or step >= LAST_BLIND_STEP:
            break
    return furthest


def _closer(best: Evidence, tried: Sequence[int]) -> int | None:
    """The number of groups seen at the best K, or the middle of the wider gap beside it."""
    if (seen := groups_seen(best)) not in tried:
        return seen
    below = max((k for k in tried if k < best.k), default=best.k)
    above = min((k for k in tried if k > best.k), default=best.k)
    furthest = max(below, above, key=lambda k: abs(k - best.k))
    return (best.k + furthest) // 2 if abs(furthest - best.k) > 1 else None
