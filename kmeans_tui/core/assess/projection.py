"""Two dimensions out of many: principal components, and the most telling pair of columns."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.points import Points
from kmeans_tui.core.threads import single_threaded_blas

MOST_CELLS = 4_000_000
MOST_CANDIDATES = 50


@dataclass(frozen=True, eq=False)
class Components:
    """Principal axes as (count, d) rows, strongest first, through `mean`."""

    mean: Floats
    axes: Floats
    shares: Floats
    """Of the total variance."""

    def project(self, rows: Floats) -> Floats:
        """(n, 2) coordinates on the first two axes."""
        coordinates: Floats = (rows - self.mean) @ self.axes[:2].T
        return coordinates


def principal_components(points: Points) -> Components:
    """From every row, or on a large table from a sample and the rows furthest out."""
    numbers = spaced_sample(points.n, max(2000, MOST_CELLS // points.d))
    weights = np.full(len(numbers), points.n / len(numbers))
    if len(numbers) < points.n:
        # A handful of far rows can hold most of the variance. They stand only for themselves.
        norms = points.norms
        limit = max(np.partition(norms[numbers], -20)[-20], 4 * norms.mean(dtype=float))
        far, numbers = np.flatnonzero(norms > limit), numbers[norms[numbers] <= limit]
        weights = np.append(weights[: len(numbers)], np.ones(len(far)))
        numbers = np.append(numbers, far)
    rows = points.rows(numbers)
    with single_threaded_blas:
        mean = weights @ rows / weights.sum()
        rows -= mean
        rows *= np.sqrt(weights)[:, None]
        if len(rows) < points.d:
            _, singular, axes = np.linalg.svd(rows, full_matrices=False)
            variances = singular**2
        else:
            variances, vectors = np.linalg.eigh(rows.T @ rows)
            variances, axes = np.maximum(variances[::-1], 0), vectors.T[::-1]
    # An axis has no direction of its own. Fixing one keeps the picture from flipping.
    axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    return Components(points.outward(mean), axes, variances / max(variances.sum(), 1e-300))


def telling_pair(rows: Floats) -> tuple[int, int]:
    """The two columns in which the rows fall most clearly into groups, without repeating each
    other. A column scores by how much of its variance one cut removes.
    """
    sample = rows[spaced_sample(len(rows), 1000)]
    n, d = sample.shape
    if d <= 2 or n < 3:
        return 0, min(1, d - 1)
    sample = sample - sample.mean(axis=0)
    sample /= np.maximum(np.abs(sample).max(axis=0), 1e-300)
    sample /= np.maximum(np.linalg.norm(sample, axis=0), 1e-300)
    ordered = np.sort(sample, axis=0)
    below = np.arange(1, n)[:, None]
    removed = (ordered.cumsum(axis=0)[:-1] ** 2 * n / (below * (n - below))).max(axis=0)
    # A column of a few codes splits perfectly, and draws as stripes.
    variety = np.minimum((np.diff(ordered, axis=0) > 0).sum(axis=0) / min(n - 1, 15), 1)
    merit = removed * variety * _spread_out(ordered)
    # Groups show in several columns at once. An evenly spread one that stands alone is noise.
    leading = (-merit).argsort(kind="stable")[:MOST_CANDIDATES]
    merit[leading] *= 1 + _dependence(sample[:, leading])
    first = int(merit.argmax())
    partners = merit * (1 - (sample.T @ sample[:, first]) ** 4 / 4)
    partners[first] = -1
    second = int(partners.argmax())
    return min(first, second), max(first, second)


def _spread_out(ordered: Floats) -> Floats:
    """For each sorted column, 1 unless its extremes would squash most rows into a corner."""
    tenth = len(ordered) // 10
    bulk = (ordered[-1 - tenth] - ordered[tenth]) / np.maximum(ordered[-1] - ordered[0], 1e-300)
    return np.asarray(np.minimum(np.sqrt(bulk / 0.3), 1))


def _dependence(sample: Floats) -> Floats:
    """Each column's strongest rank correlation with another."""
    ranks = sample.argsort(axis=0).argsort(axis=0) - (len(sample) - 1) / 2
    ranks /= np.linalg.norm(ranks, axis=0)
    return np.asarray(np.sort(np.abs(ranks.T @ ranks), axis=1)[:, -2])
