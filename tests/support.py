"""Data and checks that several tests share."""

from pathlib import Path

import numpy as np

from kmeans_tui.data.catalogue import bundled_file
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading

ROOT = Path(__file__).parent.parent


def blobs(n, d, k, seed=0, spread=8):
    rng = np.random.default_rng(seed)
    centers = rng.normal(0, spread, (k, d))
    return centers[rng.integers(k, size=n)] + rng.normal(size=(n, d))


def bundled_points(name, columns=None):
    return np.loadtxt(bundled_file(name), delimiter=",", skiprows=1, usecols=columns)


def squared_distances(points, centers):
    return ((points[:, None] - centers) ** 2).sum(axis=2)


def assert_fixed_point(points, result):
    """Each center is its cluster's mean, each point is with its nearest center, WCSS is true."""
    assert result.converged
    size = np.abs(points).max()
    for cluster, center in enumerate(result.centers):
        members = points[result.labels == cluster]
        assert len(members) == result.sizes[cluster] > 0
        np.testing.assert_allclose(center, members.mean(axis=0), rtol=1e-9, atol=1e-12 * size)
    distances = squared_distances(points, result.centers)
    own = distances[np.arange(len(points)), result.labels]
    slack = (1e-13 * size) ** 2
    assert (own <= distances.min(axis=1) * (1 + 1e-9) + slack).all()
    np.testing.assert_allclose(result.wcss, own.sum(), rtol=1e-8, atol=slack * len(points))


def write(content, name="table.csv"):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def table_of(content, name="table.csv", **reading):
    return load_table(write(content, name), Reading(**reading))


def settings_of(init=None, **others):
    return Settings(**others).changed({"init": init} if init else {})


def dataset_of(content, **settings):
    return prepare(table_of(content), Settings(**settings))


def csv_of(points, names=None):
    names = names or [f"f{i}" for i in range(len(points[0]))]
    rows = (",".join(map(repr, row)) for row in np.asarray(points).tolist())
    return "\n".join([",".join(names), *rows]) + "\n"
