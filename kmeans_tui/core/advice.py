"""Which K? The elbow of the WCSS curve, and one suggestion with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.points import Points
from kmeans_tui.core.scores import Score, between_squares
from kmeans_tui.core.structure import Reference, has_valley

LEAST_SAG = 0.1
# A corner ends a drop of this share of WCSS, which is this many times any later drop.
LEAST_DROP = 0.2
SHARP_CORNER = 4
FEWEST_ROWS_TO_TEST = 50
CLOSE = 0.95


@dataclass(frozen=True)
class Advice:
    elbow: int | None
    suggested_k: int
    """1 means that there is no cluster structure."""
    useful_k: int
    """The K to use: the suggestion or, with no structure, the best for segmenting anyway."""
    reason: str


def find_elbow(ks: Sequence[int], wcss: Sequence[float]) -> int | None:
    """Where the curve turns a sharp corner or, failing that, sags most. None if it is straight."""
    if len(ks) < 3 or wcss[0] <= wcss[-1]:
        return None
    across = (np.array(ks) - ks[0]) / (ks[-1] - ks[0])
    sag = (wcss[0] - np.array(wcss)) / (wcss[0] - wcss[-1]) - across
    if sag.max() < LEAST_SAG:
        return None
    drops = -np.diff(wcss)
    corners = [
        i
        for i in range(int(sag.argmax()), len(ks) - 1)
        if drops[i - 1] > max(SHARP_CORNER * drops[i:].max(), LEAST_DROP * wcss[i - 1])
    ]
    return ks[corners[-1] if corners else int(sag.argmax())]


def advise(points: Points, scores: Sequence[Score], seed: int) -> Advice:
    """Advice from the scores of a sweep, in order of K."""
    elbow = find_elbow([each.k for each in scores], [each.wcss for each in scores])
    scored = [each for each in scores if each.silhouette is not None]
    top = scores[-1].k
    distinct = points.distinct_rows(top + 1)
    if distinct == 1:
        return Advice(elbow, 1, 1, "There is no cluster structure: every row is the same.")
    if distinct == top and points.n >= 3 * top:
        return Advice(elbow, top, top, f"K={top} fits exactly: only {top} rows are distinct.")
    if not scored:
        return Advice(elbow, top, top, f"K={top} has nothing to be compared with: {_wider(top)}.")
    if points.n < FEWEST_ROWS_TO_TEST:
        return _from_few_rows(points.n, scored, elbow)
    return _from_scores(points, scored, elbow, seed)


def _from_few_rows(rows: int, scored: Sequence[Score], elbow: int | None) -> Advice:
    # Scores climb as clusters shrink to pairs, so those with under three rows each are left out.
    sensible = [each for each in scored if (elbow or 0) - 1 <= each.k <= rows / 3]
    ranked = sorted(sensible or scored[:1], key=_silhouette, reverse=True)
    best = ranked[0]
    basis = f"K={best.k} has the best silhouette ({_silhouette(best):.2f})"
    if elbow:
        basis += " and is the elbow" if elbow == best.k else f" around the elbow (K={elbow})"
    if len(ranked) > 1 and _silhouette(ranked[1]) >= CLOSE * _silhouette(best):
        basis += f", with K={ranked[1].k} close behind"
    return Advice(elbow, best.k, best.k, f"{basis}; with only {rows} rows the evidence is thin.")


def _from_scores(points: Points, scored: Sequence[Score], elbow: int | None, seed: int) -> Advice:
    ranked = sorted(scored, key=_separation, reverse=True)
    best, tidiest, top = ranked[0], max(scored, key=_silhouette), scored[-1].k
    reference = Reference(points, seed)

    def shows_groups(candidate: Score) -> bool:
        if not candidate.wcss or has_valley(points, candidate.centers, seed):
            return True
        total = candidate.wcss + between_squares(candidate.centers, candidate.sizes)
        return reference.is_beaten_by(candidate.k, candidate.wcss / total)

    def no_structure(why: str) -> Advice:
        useful = elbow or best.k
        reason = f"There is no cluster structure up to K={top}: {why}"
        return Advice(elbow, 1, useful, f"{reason}; to segment anyway, K={useful} is most useful.")

    # Slicing a long tail pays at every K, and leaves a crowd beside a few stragglers.
    lopsided = best.sizes.max() > 15 * best.sizes.min()
    if best.k >= max(top - 1, 8) and lopsided and not has_valley(points, best.centers, seed):
        return no_structure("the rows trail off in a long tail, which log scaling may tame")
    if shows_groups(best):
        scores = "Calinski-Harabasz and silhouette" if tidiest is best else "Calinski-Harabasz"
        reason = f"K={best.k} separates the rows best (highest {scores})"
        if len(ranked) > 1 and _separation(ranked[1]) >= CLOSE * _separation(best):
            reason += f", with K={ranked[1].k} close behind"
        elif tidiest is not best and best.k < top:
            reason += f", though the silhouette prefers K={tidiest.k}"
    elif tidiest is not best and shows_groups(tidiest):
        best = tidiest
        reason = f"K={best.k} has the highest silhouette, and its clusters stand apart"
    elif top < 32 and reference.hides_many_clusters():
        reason = f"There seem to be many small clusters, far more than K={top}: try a wider range"
        return Advice(elbow, top, top, f"{reason}, such as 1..80.")
    else:
        return no_structure("evenly spread data of the same shape clusters as well")
    if best.k == top:
        reason += f", but it is the largest tried: {_wider(top)}"
    elif best.k == scored[0].k > 2:
        reason += f", but it is the smallest tried: try a wider range, such as 1..{top}"
    return Advice(elbow, best.k, best.k, f"{reason}.")


def _wider(top: int) -> str:
    return f"try a wider range, such as 1..{max(10, 2 * top)}"


def _silhouette(score: Score) -> float:
    return score.silhouette or 0.0


def _separation(score: Score) -> float:
    # It is undefined where the fit is perfect, and that is as good as separation gets.
    return np.inf if score.calinski_harabasz is None else score.calinski_harabasz
