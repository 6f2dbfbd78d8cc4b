"""A sample can misrank two clusterings. Where it may have, every row decides between them."""

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.descent import Clusterings
from kmeans_tui.core.search.sample import Sample

# A rival gets its chance if it may be better by this share of WCSS.
GAIN_WORTH_A_RUNOFF = 3e-3
# By how many standard errors the sample may be off.
DOUBT = 2.5


def truly_best(points: Points, sample: Sample, finalists: Clusterings) -> Floats:
    """The centers of one of the `finalists`, which are in order of their WCSS on the sample."""
    data, wcss = sample.data, finalists.wcss
    # Each drawn row stands for about this much weight, and a far one only for itself.
    per_draw = np.minimum(data.weights, data.weights.sum() / sample.draws)
    differences = finalists.distances - finalists.distances[0]
    errors = np.sqrt(np.square(differences, dtype=float) @ (data.weights * per_draw))
    (rivals,) = (wcss - DOUBT * errors < (1 - GAIN_WORTH_A_RUNOFF) * wcss[0]).nonzero()
    can_tell = data.product_type(GAIN_WORTH_A_RUNOFF * wcss[0]) is np.float32
    candidates = finalists.centers[[0, *rivals]]
    winner = _rough_wcss(points, candidates).argmin() if len(rivals) and can_tell else 0
    return np.asarray(candidates[winner])


def _rough_wcss(points: Points, stack: Floats) -> Floats:
    """Of each set of centers, in one pass over the table."""

    def of_block(part: slice) -> list[float]:
        squares = np.square(points.least_distances(stack, part))
        return [points.weighted_sum(each, part) for each in squares]

    return np.asarray(np.sum(points.map(of_block), axis=0))
