"""Drawing rows so that a few can stand for all, and no far group is missed."""

import math

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points, label_type, row_keys
from kmeans_tui.core.seeding import draw
from kmeans_tui.core.threads import over_blocks

MOST_REGIONS = 32
ROWS_PER_REGION = 32
# The far rows that are drawn for certain, for each region. They do not count as typical.
FAR_ROWS_PER_REGION = 8
# So many regions, rivals and bands make cells that two bytes can number, and those sort fastest.
BANDS = 32
# Rows are lined up for the draw so many at a time, which bounds its memory.
ROWS_IN_A_LINE = 1 << 18


def draw_by_importance(
    points: Points, count: int, rng: np.random.Generator, regions: int = MOST_REGIONS
) -> tuple[Ints, Floats]:
    """The numbers of about `count` distinct rows, in order, and the mass that each stands for.

    A rough clustering cuts the table into regions. Half the odds go to rows by their squared
    distance from their region's center, a quarter to all rows alike, and a quarter to all regions
    alike. Weights multiply the odds.
    """
    masses = points.masses
    if (points.n if masses is None else np.count_nonzero(masses)) <= count:
        return every_row(points)
    centers = _rough_centers(points, min(regions, MOST_REGIONS), rng)
    labels, cells, distances = _place(points, centers)
    region_masses = np.bincount(labels, masses, len(centers))
    costs = distances if masses is None else distances * masses
    far = min(FAR_ROWS_PER_REGION * len(centers), count)
    typical_cost = _threshold(costs + 1e-30, far) * far
    floors = 1 / region_masses.sum() + 1 / (
        len(centers) * np.where(region_masses, region_masses, 1)
    )
    floors = (floors * typical_cost / 2).astype(costs.dtype).take(labels)
    odds = costs + (floors if masses is None else floors * masses)

    level = _threshold(odds, count)
    numbers = _draw_evenly(odds, level, cells, rng)
    stands_for = np.maximum(level / odds[numbers].astype(float), 1)
    if masses is not None:
        stands_for *= masses[numbers]
    # The draw gives each region about its true mass, and scaling makes that exact.
    drawn = labels[numbers]
    return numbers, stands_for * (region_masses[drawn] / np.bincount(drawn, stands_for)[drawn])


def every_row(points: Points) -> tuple[Ints, Floats]:
    """The numbers and masses of all rows that weigh anything."""
    masses = np.ones(points.n) if points.masses is None else points.masses
    (numbers,) = masses.nonzero()
    return numbers, masses[numbers]


def _threshold(odds: Floats, count: int) -> float:
    """The odds that earn one of about `count` draws, given that no row can take two."""
    if np.count_nonzero(odds) <= count:
        return float(odds[odds > 0].min())
    level = float(odds.sum(dtype=float)) / count
    while (capped := float(np.minimum(odds, level).sum(dtype=float)) / count) < 0.8 * level:
        level = capped
    return capped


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


def _place(points: Points, centers: Floats) -> tuple[Ints, Ints, Floats]:
    """Each row's region, its cell, and roughly its squared distance from the region's center.

    The rows of a cell have the same two nearest centers, and are about as near to their border.
    """
    regions = np.empty(points.n, label_type(len(centers)))
    cells = np.empty(points.n, np.uint16)
    distances = np.empty(points.n, np.float32)

    def place(part: slice) -> None:
        found = points.nearest(centers, part, leeway=0.1)
        regions[part], distances[part] = found.labels, found.near * found.near
        bands = (found.near / (found.near + found.next + 1e-30) * (BANDS - 1)).astype(np.int32)
        cells[part] = (found.labels * MOST_REGIONS + found.rivals) * BANDS + bands

    points.map(place)
    return regions, cells, distances


def _draw_evenly(odds: Floats, level: float, cells: Ints, rng: np.random.Generator) -> Ints:
    """Rows, each with a chance of its odds over `level`, and from every cell its fair share.

    The rows are lined up by cell, each as long as its chance, and one is taken at every whole
    step. Drawn one by one, they would leave crowds and gaps that favour the wrong clustering.
    """
    first_steps = rng.random(math.ceil(len(odds) / ROWS_IN_A_LINE))
    is_drawn = np.zeros(len(odds), bool)

    def draw_from(part: slice) -> None:
        order = cells[part].argsort(kind="stable")
        ends = np.minimum(odds[part].take(order) / level, 1).cumsum(dtype=float)
        steps = np.arange(first_steps[part.start // ROWS_IN_A_LINE], ends[-1])
        is_drawn[part][order[ends[:-1].searchsorted(steps, side="right")]] = True

    over_blocks(draw_from, len(odds), ROWS_IN_A_LINE)
    return is_drawn.nonzero()[0]
