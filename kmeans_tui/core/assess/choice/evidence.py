"""What the rows say about one clustering."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools
from kmeans_tui.core.assess.choice.likelihood import likelihood_gain
from kmeans_tui.core.assess.choice.survey import Survey
from kmeans_tui.core.assess.choice.valleys import Valleys, find_valleys
from kmeans_tui.core.assess.scores import Score

# A cluster holds only strays if it has fewer rows than this, and under this part of an even share.
FEWEST_IN_A_GROUP = 5
STRAY_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    score: Score
    groups: int
    """How many of the clusters hold more than strays."""
    is_stray: Bools
    """For each row of the survey."""
    likelihood: float
    """The gain in ICL over one cluster, for each row."""
    valleys: Valleys
    """Between the groups. Strays are left out."""

    @property
    def k(self) -> int:
        return self.score.k

    @property
    def silhouette(self) -> float:
        return self.score.silhouette or 0.0


def examine(survey: Survey, score: Score) -> Evidence:
    clusters, labels = np.unique(survey.labels(score.centers), return_inverse=True)
    is_small = (score.sizes < FEWEST_IN_A_GROUP) & (score.shares < STRAY_SHARE / score.k)
    is_stray = is_small[clusters][labels]
    groups, grouped = np.unique(labels[~is_stray], return_inverse=True)
    valleys = find_valleys(survey.smeared[~is_stray], survey.weights[~is_stray], grouped)
    gain = likelihood_gain(survey.compact, survey.weights, labels)
    return Evidence(score, len(groups), is_stray, gain, valleys)
