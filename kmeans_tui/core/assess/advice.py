"""Which K? The elbow of the WCSS curve, and one suggestion with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans_tui.core.assess.scores import Score, between_squares
from kmeans_tui.core.assess.structure import Reference, has_valley
from kmeans_tui.core.points import Points

LEAST_SAG = 0.1
# A corner ends a drop of this share of WCSS, which is this many times any later drop.
LEAST_DROP = 0.2
SHARP_CORNER = 4
FEWEST_ROWS_TO_TEST = 50
CLOSE = 0.95
# Kaufman and Rousseeuw's silhouette for strong structure.
STRONG = 0.7
NO_BETTER_THAN_NOISE = "data with no groups in it would score as high"


@dataclass(frozen=True)
class Advice:
    elbow: int | None
    suggested_k: int
    """1 means that there is no cluster structure."""
    useful_k: int
    """The K to use: the suggestion or, with no structure, the best for segmenting anyway."""
    reason: str

    @property
    def structure(self) -> Literal["distinct", "overlapping", "none"]:
        return "none" if self.suggested_k == 1 else "distinct"

    @property
    def headline(self) -> str:
        """One short sentence that leads with the K to use."""
        if self.structure == "none":
            return f"Use K={self.useful_k} to segment: the rows form no groups."
        return f"Use K={self.useful_k}: the groups are distinct."


def find_elbow(ks: Sequence[int], wcss: Sequence[float]) -> int | None:
    """Where the curve turns a sharp corner or, failing that, sags most. None if it is straight."""
    if len(ks) < 3 or wcss[0] <= wcss[-1]:
        return None
    across = (np.array(ks) - ks[0]) / (ks[-1] - ks[0])
    sag = (wcss[0] - np.array(wcss)) / (wcss[0] - wcss[-1]) - across
    if sag.max() < LEAST_SAG:
        return None
    drops = -np.diff(wcss)
    sharpness = {
        ks[i]: drops[i - 1] / max(drops[i:].max(), 1e-12 * drops[i - 1])
        for i in range(int(sag.argmax()), len(ks) - 1)
        if drops[i - 1] > max(SHARP_CORNER * drops[i:].max(), LEAST_DROP * wcss[i - 1])
    }
    return max(sharpness, key=sharpness.__getitem__, default=ks[int(sag.argmax())])


def advise(points: Points, scores: Sequence[Score], seed: int, is_log: bool = False) -> Advice:
    """Advice from the scores of a sweep, in order of K."""
    elbow = find_elbow([each.k for each in scores], [each.wcss for each in scores])
    scored = [each for each in scores if each.silhouette is not None]
    top = scores[-1].k
    distinct = points.distinct_rows(top + 1)
    if distinct == 1:
        return Advice(elbow, 1, 1, "There is no cluster structure: every row is the same.")
    if distinct == top and points.n >= 2 * top:
        return Advice(elbow, top, top, f"K={top} fits exactly: only {top} rows are distinct.")
    if not scored:
        why = "there are too few rows" if distinct == top else _wider(top)
        return Advice(elbow, top, top, f"K={top} has nothing to be compared with: {why}.")
    if points.n < FEWEST_ROWS_TO_TEST:
        chosen, reason = _from_few_rows(points.n, scored, elbow)
    else:
        reference = Reference(points, seed)
        verdict = _from_scores(points, scores, elbow, reference, seed, is_log)
        if isinstance(verdict, str):
            return _without_structure(verdict, scored, elbow, reference)
        chosen, reason = verdict
        if strays := _strays(chosen):
            reason += f"; only outliers are in {strays} of them, so check those rows for mistakes"
        elif reference.is_skewed and not is_log:
            reason += "; the data is skewed, so log scaling may suit it"
    if chosen.k == top < distinct:
        reason += f"; it is the largest tried, so {_wider(top)}"
    elif chosen.k == scored[0].k > 2:
        reason += f"; it is the smallest tried, so try a wider range, such as 1..{top}"
    return Advice(elbow, chosen.k, chosen.k, f"{reason}.")


def _from_few_rows(rows: int, scored: Sequence[Score], elbow: int | None) -> tuple[Score, str]:
    ranked = sorted(scored, key=_silhouette, reverse=True)
    good = [each for each in ranked if _silhouette(each) >= 0.9 * _silhouette(ranked[0])]
    chosen = next((each for each in good if each.k == elbow), ranked[0])
    silhouette = f"{'the' if chosen is ranked[0] else 'nearly the'} best silhouette"
    reason = f"K={chosen.k} {'is the elbow and ' * (chosen.k == elbow)}has {silhouette}"
    if rivals := [each.k for each in good if each is not chosen]:
        reason += f", with K={rivals[0]} close"
    elif elbow not in (None, chosen.k):
        reason += f", though the elbow is at K={elbow}"
    return chosen, f"{reason}; with only {rows} rows the evidence is thin"


def _from_scores(
    points: Points,
    scores: Sequence[Score],
    elbow: int | None,
    reference: Reference,
    seed: int,
    is_log: bool,
) -> tuple[Score, str] | str:
    """The K and why; or why there is none."""
    scored = [each for each in scores if each.silhouette is not None]
    ranked = sorted(scored, key=_separation, reverse=True)
    best, tidiest = ranked[0], max(scored, key=_silhouette)
    strong = [each for each in ranked if _silhouette(each) >= STRONG and each.clear_clusters > 1]

    def shows_groups(candidate: Score) -> bool:
        if candidate in strong or not candidate.wcss or has_valley(points, candidate.centers, seed):
            return True
        total = candidate.wcss + between_squares(candidate.centers, candidate.sizes)
        return reference.is_beaten_by(candidate.k, candidate.wcss / total)

    # Calinski-Harabasz keeps rising as a large cluster, or any in one dimension, is sliced up.
    if strong and _silhouette(best) < 0.8 * _silhouette(strong[0]) and not _is_corner(best, scores):
        found = strong[0]
        reason = f"K={found.k} gives well-separated clusters (silhouette {_silhouette(found):.2f})"
        return found, f"{reason}, and more would only slice them"
    # Slicing a long tail pays at every K too, and leaves a crowd beside a few stragglers.
    is_sliced_tail = best.k >= max(scored[-1].k - 1, 8) and best.sizes.max() > 15 * best.sizes.min()
    if is_sliced_tail and not strong and not has_valley(points, best.centers, seed):
        if not reference.is_skewed:
            return NO_BETTER_THAN_NOISE
        return "the rows trail off in a long tail" + ", which log scaling may tame" * (not is_log)
    if (rival := _better_than(best, scores, elbow, reference.is_skewed)) and shows_groups(rival[0]):
        return rival
    if shows_groups(best):
        highest = "Calinski-Harabasz and silhouette" if tidiest is best else "Calinski-Harabasz"
        reason = f"K={best.k} separates the rows best (highest {highest})"
        if len(ranked) > 1 and _separation(ranked[1]) >= CLOSE * _separation(best):
            reason += f", with K={ranked[1].k} close behind"
        if _silhouette(best) < CLOSE * _silhouette(tidiest):
            reason += f", though the silhouette prefers K={tidiest.k}"
        return best, reason
    if tidiest is not best and tidiest.sizes.min() > 2 and shows_groups(tidiest):
        return tidiest, f"K={tidiest.k} has the highest silhouette, and its clusters stand apart"
    return NO_BETTER_THAN_NOISE


def _better_than(
    best: Score, scores: Sequence[Score], elbow: int | None, is_skewed: bool
) -> tuple[Score, str] | None:
    """A K that the silhouette speaks for where Calinski-Harabasz is undecided or misled."""
    first = min(elbow or 2, best.k)
    found = max((each for each in scores if each.k >= first), key=_silhouette)
    is_sharper = _is_corner(found, scores) and not _is_corner(best, scores)
    keeps_climbing = best.k >= scores[-1].k - 1
    if _silhouette(best) >= CLOSE * _silhouette(found) and not (is_sharper and keeps_climbing):
        return None
    reason = f"K={found.k} has the best silhouette from K={first} on"
    if found.k == elbow:
        reason = f"K={elbow} is the elbow and has a better silhouette than any larger K"
    if _separation(found) >= CLOSE * _separation(best):
        return found, f"{reason}, with K={best.k} close behind"
    if best.k > found.k and (is_skewed or is_sharper):
        return found, f"{reason}, and more clusters mostly slice these"
    return None


def _without_structure(
    why: str, scored: Sequence[Score], elbow: int | None, reference: Reference
) -> Advice:
    top = scored[-1].k
    if top < 32 and reference.hides_many_clusters():
        reason = f"There seem to be many small clusters, far more than K={top}: try a wider range"
        return Advice(elbow, top, top, f"{reason}, such as 1..80.")
    useful = elbow or max(scored, key=_separation).k
    reason = f"There is no cluster structure up to K={top}: {why}"
    return Advice(elbow, 1, useful, f"{reason}; to segment anyway, K={useful} is most useful.")


def _is_corner(score: Score, scores: Sequence[Score]) -> bool:
    """Whether WCSS falls far more steeply into this K than out of it."""
    at = scores.index(score)
    if not 0 < at < len(scores) - 1 or not scores[at + 1].wcss:
        return False
    into, out_of = scores[at - 1].wcss / score.wcss, score.wcss / scores[at + 1].wcss
    return bool(into > out_of**2.5)


def _strays(score: Score) -> int:
    return int((score.sizes <= max(2, score.sizes.sum() // 10_000)).sum())


def _wider(top: int) -> str:
    return f"try a wider range, such as 1..{min(max(10, 2 * top), 1000)}"


def _silhouette(score: Score) -> float:
    return score.silhouette or 0.0


def _separation(score: Score) -> float:
    # It is undefined where the fit is perfect, and that is as good as separation gets.
    return np.inf if score.calinski_harabasz is None else score.calinski_harabasz
