"""How a column of numbers is spread in each cluster, on one axis."""

import math
from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.describe.description import numbers_of
from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.data.features.judging.shapes import is_skewed_amount, knee_of, tame_limits
from kmeans_tui.data.features.statistics import is_whole, ordered_sample, without_extremes
from kmeans_tui.data.features.transforms.numbers import Date, Number, Ratio

MOST_ROWS = 200_000
FEW_VALUES = 25


@dataclass(frozen=True, eq=False)
class Distribution:
    scale: Number
    """From the file's units to places along the axis, which runs from 0 to 1."""
    places: Floats
    labels: Ints
    weights: Floats | None
    k: int
    steps: int | None
    """If its values are a few whole numbers: how many, from the least to the greatest."""

    def histograms(self, bins: int) -> Floats:
        """(clusters, bins) heights, each cluster's highest being 1."""
        # With fewer rows than this a bin, a histogram shows only chance.
        wanted = self.steps or max(8, int(2.5 * np.sqrt(len(self.places) / self.k)))
        count = min(bins, wanted)
        cells = np.minimum(self.places * count, count - 1).astype(np.intp)
        mass = np.bincount(
            self.labels.astype(np.intp) * count + cells, self.weights, self.k * count
        )
        heights = mass.reshape(self.k, count)[:, (2 * np.arange(bins) + 1) * count // (2 * bins)]
        return np.asarray(heights / np.maximum(heights.max(axis=1, keepdims=True), 1e-300))


def distribution_of(
    name: str,
    values: Floats,
    labels: Ints,
    weights: Floats | None,
    k: int,
    is_date: bool = False,
    may_be_by_ratio: bool = True,
) -> Distribution:
    """Wild values are counted at the end of the axis, and do not stretch it."""
    known = np.flatnonzero(~np.isnan(values))
    rows = known[spaced_sample(len(known), MOST_ROWS)]
    if len(rows) < len(known):
        # Even the smallest cluster is drawn from enough of its rows.
        sizes = np.bincount(labels[known], minlength=k)
        rows = np.union1d(rows, known[sizes[labels[known]] < 2000])
    values = values[rows].astype(float)
    ordered = ordered_sample(values)
    bulk = without_extremes(ordered)
    are_steps = is_whole(ordered) and bulk[-1] - bulk[0] < FEW_VALUES
    scale = Date(name) if is_date else Number(name)
    if may_be_by_ratio and not (is_date or are_steps) and is_skewed_amount(ordered):
        scale = Ratio(name, knee=knee_of(ordered))
    bent = scale.bend(values)
    limits = tame_limits(bent)
    low, high = max(float(bent.min()), limits[0]), min(float(bent.max()), limits[1])
    if are_steps:
        low, high = math.ceil(low) - 0.5, math.floor(high) + 0.5
    elif 0 < low < high / 20:
        low = 0.0  # An axis that nearly starts at zero reads better if it does.
    scale = replace(scale, offset=low, spread=min(high - low, 1e308) or 1.0)
    places = scale.forward(values).clip(0, 1)
    weights = None if weights is None else weights[rows]
    steps = max(1, round(high - low)) if are_steps else None
    return Distribution(scale, places, labels[rows], weights, k, steps)


def cluster_distribution(clustering: Clustering, name: str) -> Distribution:
    column, result = clustering.table.column(name), clustering.result
    values, is_date = numbers_of(clustering, column), column.kind == "dates or times"
    return distribution_of(
        name, values, result.labels, clustering.dataset.weights, result.k, is_date
    )
