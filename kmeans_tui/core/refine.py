"""Getting to a fixed point on every row in a fraction of Lloyd's iterations."""

import math

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points

MOMENTUM = 0.85
MOST_PASSES = 3000


def refined(points: Points, centers: Floats) -> Lloyd:
    """A run from `centers` that is exactly assigned, at or very near a fixed point.

    Where a boundary cuts through a dense cloud, the centers creep the same way for hundreds of
    iterations. Overshooting by most of the last move (Nesterov's momentum) covers that ground.
    """
    lloyd = Lloyd(points, centers, hasty=True)
    # A move in d dimensions is seldom straight at a point: typically 1/√d of it counts.
    caution = min(1.0, 1.8 / math.sqrt(points.d))
    previous = lloyd.means()
    for _ in range(MOST_PASSES):
        means = lloyd.means()
        last_move = means - previous
        still_downhill = np.vdot(last_move, means - lloyd.centers) > 0
        lloyd.move_to(means + MOMENTUM * last_move if still_downhill else means, caution)
        previous = means
        if not lloyd.assign() and not still_downhill and not lloyd.catch_up():
            return lloyd
    lloyd.catch_up()
    return lloyd
