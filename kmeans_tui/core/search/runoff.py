"""A sample can misrank two clusterings. Where it may have, finer data decides between them."""

from functools import partial

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.descent import Clusterings, descend
from kmeans_tui.core.search.sample import Sample
from kmeans_tui.core.search.weighted import Weighted

# A rival gets its chance if it may be better by this share of WCSS.
GAIN_WORTH_A_RUNOFF = 3e-3
# By how many standard errors the sample may be off.
DOUBT = 2.5


def truly_best(points: Points, sample: Sample, finalists: Clusterings) -> Floats:
    """The centers of one of the `finalists`, which are in order of their WCSS on the sample."""
    data, best = sample.data, float(finalists.wcss[0])
    # Each drawn row stands for about this much weight, and a far one only for itself.
    per_draw = np.minimum(data.weights, data.weights.sum() / sample.draws)
    centers = _contenders(data, finalists, per_draw)
    if len(centers) > 1 and sample.unpooled:
        # Pools hide part of what splitting a dense cloud gains, and so favour the outliers.
        drawn = sample.unpooled.data
        settled, _ = descend(drawn, np.array(centers), best, rival=best)
        own_masses = points.masses_of(sample.unpooled.founders)
        undrawn = np.maximum(drawn.weights - (1 if own_masses is None else own_masses), 0)
        centers = _contenders(drawn, settled.pick(settled.wcss.argsort(kind="stable")), undrawn)
    can_tell = data.product_type(GAIN_WORTH_A_RUNOFF * best) is np.float32
    if len(centers) == 1 or not can_tell:
        return centers[0]
    return min(centers, key=partial(_rough_wcss, points))


def _contenders(data: Weighted, ranked: Clusterings, guessed: Floats) -> list[Floats]:
    """The centers of the best, and of each other that may well be better.

    `guessed` is how much weight hangs on each single draw.
    """
    differences = ranked.distances - ranked.distances[0]
    errors = np.sqrt(np.square(differences, dtype=float) @ (data.weights * guessed))
    may_win = ranked.wcss - DOUBT * errors < (1 - GAIN_WORTH_A_RUNOFF) * ranked.wcss[0]
    may_win[0] = True
    return list(ranked.centers[may_win])


def _rough_wcss(points: Points, centers: Floats) -> float:
    def of_block(part: slice) -> float:
        return points.weighted_sum(np.square(points.least_distances(centers, part)), part)

    return sum(points.map(of_block))
