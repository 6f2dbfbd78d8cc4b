"""Data and checks that several tests share."""

import csv
import io
from pathlib import Path

import numpy as np

from kmeans_tui.analysis.cluster import Clustering, start_run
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


def columns_csv(**columns):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def clustered(content, k, **others):
    table, settings = table_of(content), settings_of(k=k, **others)
    dataset = prepare(table, settings)
    result = start_run(dataset, settings).result()
    return Clustering("table.csv", Reading(), table, dataset, settings, result)


def customers(rows=600, seed=0, unit=1):
    """Three segments, with a name, an amount, a category and an outcome that follows them."""
    rng = np.random.default_rng(seed)
    segment = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
    return columns_csv(
        name=[f"Shop {i}" for i in range(rows)],
        age=(np.array([25, 45, 65])[segment] + rng.normal(0, 3, rows)).round(1),
        spend=(np.array([40, 2000, 300])[segment] * rng.lognormal(0, 0.4, rows) * unit).round(2),
        plan=np.array(["free", "team", "paid"])[segment],
        colour=rng.choice(list("abcdefghijklmnopqrstuvwxyz"), rows),
        churn=np.where(rng.random(rows) < np.array([0.5, 0.05, 0.2])[segment], "Yes", "No"),
    )
