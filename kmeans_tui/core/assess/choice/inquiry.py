"""Gathering the evidence about one table, each piece once."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.assess.choice import noise
from kmeans_tui.core.assess.choice.decision import Findings, usual
from kmeans_tui.core.assess.choice.elbow import find_elbow
from kmeans_tui.core.assess.choice.evidence import Evidence, examine
from kmeans_tui.core.assess.choice.shapes import find_shapes
from kmeans_tui.core.assess.choice.survey import take_survey
from kmeans_tui.core.assess.choice.valleys import Valleys, find_valleys
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.core.axes import narrowed
from kmeans_tui.core.points import Points
from kmeans_tui.core.threads import in_parallel, single_threaded_blas

MOST_COLUMNS = 64
# Standard errors from which a valley makes it needless to test the twins.
BEYOND_DOUBT = 8
FEWEST_ROWS_A_CLUSTER, MOST_ROWS_A_CLUSTER = 8, 100


class Inquiry:
    def __init__(self, points: Points, seed: int) -> None:
        self.points, self._seed = points, seed
        with single_threaded_blas:
            self.survey = take_survey(points, seed)
        self._examined: dict[Score, Evidence] = {}
        self._scouted: dict[int, Valleys] = {}

    def evidence(self, scores: Sequence[Score]) -> tuple[Evidence, ...]:
        new = [each for each in scores if each not in self._examined]
        self._examined.update(
            zip(new, in_parallel(partial(examine, self.survey), new), strict=True)
        )
        return tuple(self._examined[each] for each in scores)

    def findings(self, scores: Sequence[Score]) -> tuple[Findings, noise.Twins]:
        by_k = self.evidence(scores)
        first = usual(by_k)
        rng = np.random.default_rng(self._seed)
        positions = self.survey.plain_rows(noise.MOST_ROWS, rng)
        # A row that is far out in several columns would be several strays in a twin.
        is_stray = np.any([each.is_stray for each in first], axis=0)[positions]
        positions = positions if is_stray.all() else positions[~is_stray]
        rows = self.points.rows(self.survey.numbers[positions])
        twins = noise.Twins(narrowed(rows, MOST_COLUMNS), rng)
        shapes = find_shapes(self._smeared(positions))
        elbow = find_elbow([each.k for each in first], [each.score.wcss for each in first])
        is_plain = any(each.valleys.surest >= BEYOND_DOUBT for each in first)
        lead = 0.0 if is_plain else twins.lead()
        return Findings(by_k, self.survey.size, lead, shapes, elbow), twins

    def scout(self, k: int) -> Valleys | None:
        """The valleys in a quick fit of a sample. None if there are too few rows for this K."""
        if k not in self._scouted and self.survey.size >= FEWEST_ROWS_A_CLUSTER * k:
            rng = np.random.default_rng(self._seed)
            table = self._smeared(self.survey.plain_rows(MOST_ROWS_A_CLUSTER * k, rng))
            labels = np.unique(noise.quick_fit(table, k).labels, return_inverse=True)[1]
            self._scouted[k] = find_valleys(table.values, np.ones(table.n), labels)
        return self._scouted.get(k)

    def _smeared(self, positions: Ints) -> Points:
        return Points(narrowed(self.survey.smeared[positions], MOST_COLUMNS))
