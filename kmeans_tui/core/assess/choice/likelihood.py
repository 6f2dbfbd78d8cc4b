"""How well do the clusters describe the rows, for the numbers that they take to state?

This is the integrated completed likelihood (ICL) of Biernacki, Celeux and Govaert: each cluster
is a Gaussian, and each row counts under its own cluster only. Slicing a group gains nothing by
it, even where the group is stretched or much larger than the others.
"""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums

# Keeps a covariance invertible where rows lie on a line, as a share of the whole variance.
LEAST_VARIANCE = 1e-12
FEW_AXES = 8


def likelihood_gain(rows: Floats, weights: Floats, labels: Ints) -> float:
    """The gain in ICL over one cluster, for each row.

    `rows` are on principal axes, strongest first. `labels` count from 0, and none is unused.
    """
    # A few centers differ along a few axes, and further axes only add parameters. Many need more.
    views = [rows] if rows.shape[1] <= FEW_AXES else [rows[:, :FEW_AXES], rows]
    as_one = np.zeros_like(labels)
    return max(_icl(view, weights, labels) - _icl(view, weights, as_one) for view in views)


def _icl(rows: Floats, weights: Floats, labels: Ints) -> float:
    """With one shape for all clusters or one each, whichever is better."""
    d, n = rows.shape[1], weights.sum()
    masses = np.bincount(labels, weights)
    k = len(masses)
    centers = group_sums(rows, labels, k, weights) / masses[:, None]
    offsets = (rows - centers[labels]) * np.sqrt(weights)[:, None]
    by_cluster = np.split(offsets[labels.argsort()], np.bincount(labels).cumsum()[:-1])
    scatters = np.array([each.T @ each for each in by_cluster])
    floor = LEAST_VARIANCE * rows.var(axis=0).sum() + 1e-100
    pooled = scatters.sum(axis=0) / n + floor * np.eye(d)
    # A few rows' worth of the pooled shape steadies the shape of a small cluster.
    own = (scatters + (d + 2) * pooled) / (masses + d + 2)[:, None, None]

    def penalized(shapes: Floats) -> float:
        spread = (masses * np.linalg.slogdet(shapes).logabsdet).sum()
        misfit = np.trace(np.linalg.solve(shapes, scatters), axis1=1, axis2=2).sum()
        parameters = k * (d + 1) + len(shapes) * d * (d + 1) / 2
        return float(masses @ np.log(masses / n) - (spread + misfit + parameters * np.log(n)) / 2)

    return max(penalized(pooled[None]), penalized(own)) / float(n)
