"""What a clustering leaves behind for next month's file."""

from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.data.features.placed import Recipe
from kmeans_tui.data.features.statistics import quantile
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading

USUAL = 0.99
SAMPLED_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Baseline:
    """How the fitted rows lay, for new ones to be set against."""

    shares: Floats
    usual_distance: float
    """From their center, 99% of the rows were no further than this, with nothing held back."""


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    scaled_centers: Floats
    names: tuple[str, ...]
    """One for each cluster, blank where it has none."""
    settings: Settings
    reading: Reading
    """The options that the fitted file was read with, but for the decimal mark."""
    decimal_marks: dict[str, str]
    baseline: Baseline | None
    """None in a model that is too old to have one."""

    @property
    def k(self) -> int:
        return len(self.scaled_centers)

    @property
    def features(self) -> tuple[str, ...]:
        return self.recipe.space.features


def model_of(clustering: Clustering) -> Model:
    dataset, result = clustering.dataset, clustering.result
    columns = map(clustering.table.column, dataset.features)
    return Model(
        dataset.recipe,
        result.centers,
        clustering.names or ("",) * result.k,
        replace(clustering.settings, scale=dataset.scale, k_range=None),
        replace(clustering.reading, decimal=None),
        {each.name: each.decimal_mark for each in columns if each.decimal_mark},
        _baseline(clustering),
    )


def _baseline(clustering: Clustering) -> Baseline:
    dataset, result = clustering.dataset, clustering.result
    rows = spaced_sample(len(dataset.scaled), max(2000, SAMPLED_CELLS // dataset.space.width))
    offsets = dataset.placed.true_offsets(rows, result.centers[result.labels[rows]])
    distances = np.asarray(np.hypot.reduce(offsets, axis=1, initial=0))
    weights = None if dataset.weights is None else dataset.weights[rows]
    return Baseline(result.shares, quantile(distances, USUAL, weights))
