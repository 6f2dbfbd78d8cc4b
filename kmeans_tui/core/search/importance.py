"""Drawing rows so that a few can stand for all, and no far group is missed."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points, label_type, row_keys
from kmeans_tui.core.seeding import draw

ROWS_PER_REGION = 32
# The far rows that are drawn for certain, for each region. They do not count as typical.
FAR_ROWS_PER_REGION = 8


class Survey:
    """A rough clustering of a table into regions, which says how much any row matters.

    Half of all importance goes to rows by their squared distance from their region's center, a
    quarter to all rows alike, and a quarter to all regions alike. Weights multiply it.
    """

    def __init__(self, points: Points, regions: int, rng: np.random.Generator) -> None:
        centers = _rough_centers(points, regions, rng)
        self._centers = points.outward(centers)
        self.regions, distances = _place(points, centers)
        self.region_masses = np.bincount(self.regions, points.masses, len(centers))
        self._unit = points.unit
        far = FAR_ROWS_PER_REGION * regions
        costs = distances if points.masses is None else distances * points.masses
        total = threshold(costs + 1e-30, far) * far
        masses = self.region_masses
        # A region that holds no weight here may still hold some in another part of the table.
        shares = np.where(masses > 0, masses / masses.sum(), 1 / points.n)
        floors = total / masses.sum() * (1 + 1 / (len(shares) * shares)) / 2
        self._floors = np.minimum(floors, 1e37).astype(np.float32)
        self.importance = distances + self._floors.take(self.regions)
        """Of each row of the table, for each unit of its weight."""

    def importance_of(self, others: Points) -> Floats:
        """The same for other rows with the same columns."""
        regions, distances = _place(others, others.inward(self._centers))
        importance: Floats = distances.astype(float) * (others.unit / self._unit) ** 2
        importance += self._floors.take(regions)
        return importance


def threshold(importance: Floats, count: float) -> float:
    """The importance that earns one of about `count` draws, given that no row can take two."""
    if np.count_nonzero(importance) <= count:
        return float(importance[importance > 0].min())
    level = float(importance.sum(dtype=float)) / count
    while (capped := float(np.minimum(importance, level).sum(dtype=float)) / count) < 0.8 * level:
        level = capped
    return capped


def draw_above(importance: Floats, level: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Every row of importance `level` or more, and the others in proportion.

    Returns their numbers, and how many rows each stands for, which makes sums over them unbiased.
    """
    (numbers,) = (rng.random(len(importance), np.float32) * level < importance).nonzero()
    return numbers, np.maximum(level / importance[numbers].astype(float), 1)


def _rough_centers(points: Points, count: int, rng: np.random.Generator) -> Floats:
    """Up to `count` distinct rows, well spread."""
    few = points.rows(spaced_sample(points.n, ROWS_PER_REGION * count, int(rng.integers(1 << 32))))
    centers = few[rng.integers(len(few), size=1)]
    while len(centers) < count:
        distances = pairwise_squared(centers, few).min(axis=0)
        more = min(1 + len(centers) // 2, count - len(centers))
        centers = np.concatenate([centers, few[draw(distances, more, rng)]])
    distinct = {key: number for number, key in enumerate(row_keys(centers))}
    return centers[list(distinct.values())]


def _place(points: Points, centers: Floats) -> tuple[Ints, Floats]:
    """Each row's region, and roughly its squared distance from that region's center."""
    regions = np.empty(points.n, label_type(len(centers)))
    distances = np.empty(points.n, np.float32)

    def place(part: slice) -> None:
        found = points.nearest(centers, part, leeway=0.1)
        regions[part], distances[part] = found.labels, found.near * found.near

    points.map(place)
    return regions, distances
