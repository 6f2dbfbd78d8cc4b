"""Many clusterings of a tiny table at once, as one stack of center sets.

Trials only rank ideas. An answer always comes from `Lloyd`, on every row.
"""

from typing import NamedTuple

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.search.weighted import Weighted
from kmeans_tui.core.threads import check_cancelled

MOST_LAPS = 50
# A trial stays in a race while this many more gains like its last would put it in front.
HOPE = 8


class Trials(NamedTuple):
    """(b, k, d) centers, their (b,) WCSS and (b, k) sizes, and the (b, k, d) means they lead to."""

    centers: Floats
    wcss: Floats
    sizes: Floats
    means: Floats

    def pick(self, which: Ints | slice) -> Trials:
        return Trials(*(field[which] for field in self))


def try_centers(data: Weighted, centers: Floats, slack: float) -> Trials:
    """Score a (b, k, d) stack of centers, to within `slack`."""
    check_cancelled()
    b, k, d = centers.shape
    scores = data.squared_distances(centers.reshape(b * k, d), slack).reshape(b, k, -1)
    nearest = np.minimum.reduce(scores, axis=1)
    wcss = nearest @ data.weights
    members = np.equal(scores, nearest[:, None], out=scores, casting="unsafe")
    totals = data.totals(members.reshape(b * k, -1)).astype(float)
    sums, sizes = totals[:, :-1].reshape(b, k, d), totals[:, -1].reshape(b, k, 1)
    means = np.divide(sums, sizes, out=centers.copy(), where=sizes > 0)
    return Trials(centers, np.maximum(wcss, 0), sizes[..., 0], means)


def race(data: Weighted, centers: Floats, to_beat: float, slack: float) -> Trials:
    """Let each of a stack descend until it gains less than `slack` or falls hopelessly behind.

    Returns them all, best first.
    """
    trials = try_centers(data, centers, slack)
    running = np.arange(len(centers))
    for _ in range(MOST_LAPS):
        ahead = try_centers(data, trials.means[running], slack)
        gains = trials.wcss[running] - ahead.wcss
        for field, latest in zip(trials, ahead, strict=True):
            field[running] = latest
        to_beat = min(to_beat, float(ahead.wcss.min()))
        running = running[(gains > slack) & (ahead.wcss - HOPE * gains < to_beat)]
        if not len(running):
            break
    return trials.pick(trials.wcss.argsort(kind="stable"))
