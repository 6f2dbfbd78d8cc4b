"""What would data with no groups score? K-means cuts up any cloud, so try it on some.

A twin of a table has the same values in each column and the same rank correlations, and nothing
else: it is a Gaussian copula. So skew, stretch and whole numbers are as much in the twins as in
the data, and only grouping sets the data apart.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.choice.evidence import Evidence, examine
from kmeans_tui.core.assess.choice.survey import take_survey
from kmeans_tui.core.assess.scores import score
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.core.run import Run

MOST_ROWS = 2000
TESTED_KS = (2, 3, 4, 5, 7, 10)
FIRST_TWINS, MOST_TWINS = 3, 10
# With a lead in this range after the first twins, the others are drawn too.
CLOSE_CALL = (2, 12)
# Twins that happen to score alike must not make a trifle look certain.
LEAST_DEVIATION = 0.003


def quick_fit(points: Points, k: int) -> Result:
    return Run(points, points.distinct_rows(k), thorough=False).result()


class Twins:
    """Structureless stand-ins for some rows."""

    def __init__(self, rows: Floats, rng: np.random.Generator) -> None:
        self.table = Points(rows)
        self._rng = rng
        self._sorted = np.sort(self.table.values, axis=0)
        self._mixing = _mixing_of(self.table.values, self._sorted)

    def lead(self) -> float:
        """By how many of the twins' deviations the rows cluster better, at the K of most lead."""
        own = _tightness(self.table)
        twins: list[Floats] = []
        for count in FIRST_TWINS, MOST_TWINS:
            twins += [_tightness(self._draw()) for _ in range(count - len(twins))]
            deviation = np.sqrt(np.var(twins, axis=0, ddof=1).mean() + LEAST_DEVIATION**2)
            lead = float((own - np.mean(twins, axis=0)).max() / deviation)
            if lead < CLOSE_CALL[0] or lead > CLOSE_CALL[1]:
                break
        return lead

    def evidence(self, ks: Sequence[int]) -> tuple[Evidence, ...]:
        """What one twin scores, at each K that it has enough distinct rows for."""
        twin = self._draw()
        survey = take_survey(twin, seed=0)
        possible = [k for k in ks if twin.distinct_rows(k) == k]
        return tuple(examine(survey, score(twin, quick_fit(twin, k), 0)) for k in possible)

    def _draw(self) -> Points:
        noise = self._rng.standard_normal((self.table.n, len(self._mixing)))
        # Exactly uncorrelated noise, so that mixing gives exactly the table's correlations.
        noise = np.linalg.qr(noise - noise.mean(axis=0)).Q
        ranks = (noise @ self._mixing).argsort(axis=0).argsort(axis=0)
        return Points(np.take_along_axis(self._sorted, ranks, axis=0))


def _mixing_of(rows: Floats, in_order: Floats) -> Floats:
    """A square root of the covariance of the columns' normal scores."""
    n = len(rows)
    quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / n) for rank in range(n)])
    ranks = [
        (ordered.searchsorted(column) + ordered.searchsorted(column, "right") - 1) // 2
        for column, ordered in zip(rows.T, in_order.T, strict=True)
    ]
    scores = quantiles[np.transpose(ranks)]
    return np.asarray(np.linalg.qr(scores - scores.mean(axis=0), mode="r"))


def _tightness(points: Points) -> Floats:
    """For each tested K, minus the log of the share of the variance that the clusters leave."""
    total = max(points.n * float(points.values.var(axis=0).sum()), 1e-300)
    left = np.array([quick_fit(points, k).wcss for k in TESTED_KS]) / total
    # Near a perfect fit, ratios say nothing.
    return np.asarray(-np.log(left + 0.01))
