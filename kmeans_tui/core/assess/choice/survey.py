"""The rows that the evidence for K is taken from: one sample, shared by every K."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.axes import leading_axes
from kmeans_tui.core.points import Points

MOST_ROWS = 20_000
MOST_CELLS = 4_000_000
FEWEST_ROWS = 1000
MOST_AXES = 32
# A column whose first rows hold no tie is taken to be continuous.
ROWS_SEARCHED_FOR_TIES = 500


@dataclass(frozen=True, eq=False)
class Survey:
    """Some rows, in the core's own coordinates."""

    points: Points
    numbers: Ints
    """Which of the points they are."""
    weights: Floats
    """Scaled to add up to the number of equal rows that would tell as much (Kish's count)."""
    smeared: Floats
    """The rows, with each tied value spread over the step to the next value."""
    compact: Floats
    """The same on the leading principal axes."""

    @property
    def size(self) -> int:
        return round(float(self.weights.sum()))

    def labels(self, centers: Floats) -> Ints:
        """Each row's nearest center. `centers` are in the caller's coordinates."""
        return self.points.nearest(self.points.inward(centers), self.numbers).labels

    def plain_rows(self, most: int, rng: np.random.Generator) -> Ints:
        """Positions of up to `most` rows, drawn by weight so that they can count alike."""
        return _drawn_by(self.weights, min(most, self.size), rng)


def take_survey(points: Points, seed: int) -> Survey:
    rng = np.random.default_rng(seed)
    numbers, weights = _sampled(points, rng)
    weights = weights * weights.sum() / (weights @ weights)
    rows = points.rows(numbers)
    axes = leading_axes(rows, MOST_AXES)
    _smear_ties(rows)
    return Survey(points, numbers, weights, rows, rows @ axes)


def _sampled(points: Points, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Row numbers, and the weight that each stands for."""
    masses = np.ones(points.n) if points.masses is None else points.masses
    most = min(max(MOST_CELLS // points.d, FEWEST_ROWS), MOST_ROWS)
    if np.count_nonzero(masses) <= most:
        numbers = np.flatnonzero(masses)
        return numbers, masses[numbers]
    # Part of the sample goes to rows by their distance, or it would miss a small, far group.
    squares = masses * points.norms
    odds = 0.75 * masses / masses.sum() + 0.25 * squares / max(squares.sum(), 1e-300)
    numbers = np.unique(_drawn_by(odds, most, rng))
    return numbers, masses[numbers] / np.minimum(most * odds[numbers], 1)


def _drawn_by(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions at equal steps through the shuffled odds, so that none repeats without need."""
    order = rng.permutation(len(odds))
    ends = odds[order].cumsum()
    steps = (np.arange(count) + 0.5) * ends[-1] / count
    return np.asarray(order[ends.searchsorted(steps)])


def _smear_ties(rows: Floats) -> None:
    """Flags and five-point answers leave gaps between their values that mean nothing.

    Noise with a deviation of half the step is just enough to fill such a gap.
    """
    # The same noise for every seed, so that the same clusters always get the same evidence.
    rng = np.random.default_rng(0)
    first = np.sort(rows[:ROWS_SEARCHED_FOR_TIES], axis=0)
    for column in np.flatnonzero((first[1:] == first[:-1]).any(axis=0)):
        values, which, counts = np.unique(rows[:, column], return_inverse=True, return_counts=True)
        if len(values) > 1:
            gaps = np.diff(values)
            steps = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
            steps[counts == 1] = 0
            rows[:, column] += steps[which] / 2 * rng.standard_normal(len(rows))
