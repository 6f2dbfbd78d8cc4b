"""Who is in each cluster, in the file's own units."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums
from kmeans_tui.core.assess.scores import Silhouettes, silhouettes
from kmeans_tui.core.results import Result
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.text import shortened

EXAMPLE_ROWS = 3
# Of the average cluster's size.
STRAY = 0.05
# In standard deviations of the whole table.
NOTABLE = 0.4
EXTREME = 1.5


@dataclass(frozen=True, eq=False)
class Examples:
    """A few rows of a cluster: their numbers in the file, their values and their distances."""

    rows: Ints
    values: Floats
    distances: Floats


@dataclass(frozen=True, eq=False)
class Profile:
    """The tables are (clusters, features)."""

    features: tuple[str, ...]
    sizes: Ints
    means: Floats
    spreads: Floats
    overall_means: Floats
    ignores_strays: bool
    """True if "overall" leaves out tiny clusters so far away that they would hide all else."""
    digits: list[int]
    """For each feature, how many significant digits tell the clusters apart."""
    differences: Floats
    """From the overall mean, in standard deviations."""
    silhouettes: Silhouettes | None
    typical: tuple[Examples, ...]
    outlying: tuple[Examples, ...]

    def description(self, cluster: int, most: int = 3) -> str:
        """Such as "high income, low spending"."""
        differences = self.differences[cluster]
        traits = [
            f"{'very ' * bool(abs(differences[i]) >= EXTREME)}"
            f"{'high' if differences[i] > 0 else 'low'} {shortened(self.features[i])}"
            for i in (-np.abs(differences)).argsort(kind="stable")[:most]
            if abs(differences[i]) >= NOTABLE
        ]
        return ", ".join(traits) or ("near the average" if self.sizes[cluster] else "empty")

    def silhouette(self, cluster: int) -> float | None:
        return None if self.silhouettes is None else float(self.silhouettes.by_cluster[cluster])


def profile(dataset: Dataset, result: Result, seed: int) -> Profile:
    scaler, sizes = dataset.space, result.sizes
    means, spreads = _moments(dataset, result, unscaled=False)
    weights = np.where(sizes >= STRAY * sizes.sum() / result.k, sizes, 0)
    everyone, crowd = (_deviations(means, spreads, each) for each in (sizes, weights))
    ignores_strays = bool(((everyone > 3 * crowd) & (crowd > 0)).any())
    weights = weights if ignores_strays else sizes
    means, spreads = _moments(dataset, result, unscaled=True)
    overall = np.average(means, axis=0, weights=weights)
    deviations = _deviations(means, spreads, weights)
    deviations[deviations == 0] = np.inf
    differences = (means - overall) / deviations
    digits = 2 + np.ceil(np.log10(np.maximum(np.abs(overall) / deviations, 100)))

    distances = dataset.distances(result)
    # A stable sort of small integers is a radix sort, and linear.
    by_cluster = result.labels.astype(np.uint16).argsort(kind="stable")
    clusters = np.split(by_cluster, sizes.cumsum()[:-1])

    def examples(members: Ints, sign: int) -> Examples:
        keys = sign * distances[members]
        few = np.arange(len(keys))
        if len(keys) > EXAMPLE_ROWS:
            few = keys.argpartition(EXAMPLE_ROWS)[:EXAMPLE_ROWS]
        rows = members[few[np.lexsort((few, keys[few]))]]
        values = scaler.backward(dataset.scaled[rows])
        return Examples(dataset.row_numbers[rows], _tidy(values, dataset), distances[rows])

    return Profile(
        dataset.features,
        sizes,
        _tidy(means, dataset),
        _tidy(spreads, dataset),
        _tidy(overall, dataset),
        ignores_strays,
        digits.clip(max=13).astype(int).tolist(),
        differences * (sizes > 0)[:, None],
        silhouettes(dataset.points, result, seed),
        tuple(examples(members, 1) for members in clusters),
        tuple(examples(members, -1) for members in clusters),
    )


def _moments(dataset: Dataset, result: Result, unscaled: bool) -> tuple[Floats, Floats]:
    """Each cluster's means and deviations: as scaled, or in the file's units."""
    scaler, points = dataset.space, dataset.points
    sizes = np.maximum(result.sizes, 1)[:, None]

    def rows(part: slice) -> Floats:
        scaled = dataset.scaled[part]
        return scaler.backward(scaled) if unscaled else scaled

    def squares(part: slice) -> Floats:
        offsets = rows(part) - means.take(result.labels[part], axis=0)
        return group_sums(offsets * offsets, result.labels[part], result.k)

    means = sum(points.map(lambda at: group_sums(rows(at), result.labels[at], result.k))) / sizes
    return means, np.sqrt(sum(points.map(squares)) / sizes)


def _deviations(means: Floats, spreads: Floats, weights: Ints) -> Floats:
    """Each feature's standard deviation over the clusters together."""
    lengths = np.hypot(means - np.average(means, axis=0, weights=weights), spreads)
    deviations: Floats = np.hypot.reduce(lengths * np.sqrt(weights / weights.sum())[:, None])
    return deviations


def _tidy(values: Floats, dataset: Dataset) -> Floats:
    """Undoing the scaling leaves a zero as 1e-17, which would be shown."""
    noise = 1e-12
    return np.where(np.abs(values) < noise, 0.0, values)
