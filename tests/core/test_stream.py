import numpy as np
import pytest

import kmeans_tui
from kmeans_tui.core import stream
from tests.support import blobs, squared_distances


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    monkeypatch.setattr(stream, "MOST_BORDER_CELLS", 30_000)


def cut(points, weights=None, rows=20_000):
    return [
        (points[at : at + rows], None if weights is None else weights[at : at + rows])
        for at in range(0, len(points), rows)
    ]


def streamed_fit(parts, k):
    drawn = [stream.draw_from_part(part, 2000, 0, at) for at, part in enumerate(parts)]
    rows = [part[0][numbers] for part, (numbers, _) in zip(parts, drawn, strict=True)]
    weights = np.concatenate([weights for _, weights in drawn])
    centers = kmeans_tui.fit(np.vstack(rows), k, weights=weights).centers
    return stream.settle(lambda: parts, centers, by_size=True)


def tables():
    rng = np.random.default_rng(0)
    grouped = blobs(120_000, 3, 6)
    yield "grouped", grouped, None, 6
    yield "sorted", grouped[grouped[:, 0].argsort()], None, 6
    yield "far from zero", grouped + 1e9, None, 6
    yield "float32", grouped.astype(np.float32), None, 6
    yield "one cluster", grouped, None, 1
    yield "ungrouped", rng.random((120_000, 2)), None, 4
    weights = rng.lognormal(size=120_000)
    weights[20_000:45_000] = 0
    yield "weighted", grouped, weights, 6


@pytest.mark.parametrize(
    ("points", "weights", "k"), [pytest.param(*case, id=name) for name, *case in tables()]
)
def test_a_stream_gives_true_totals_as_good_as_a_fit_in_memory(points, weights, k):
    settled = streamed_fit([*cut(points, weights), (points[:0], None)], k)
    distances = squared_distances(points, settled.centers)
    labels, masses = distances.argmin(axis=1), np.ones(len(points)) if weights is None else weights
    assert settled.sizes.tolist() == np.bincount(labels).tolist()
    np.testing.assert_allclose(settled.shares, np.bincount(labels, masses) / masses.sum())
    assert (np.diff(settled.shares) <= 0).all()
    assert settled.wcss == pytest.approx(masses @ distances.min(axis=1), rel=1e-9)
    assert settled.wcss <= 1.001 * kmeans_tui.fit(points, k, weights=weights).wcss
    assert settled.converged


def test_a_tiny_far_group_in_one_late_part_is_found():
    points = blobs(200_000, 2, 4, spread=30)
    points[150_000:150_003] = 5000 + np.eye(3, 2)
    assert streamed_fit(cut(points), 5).sizes[-1] == 3


def test_a_part_is_stood_for_by_about_as_many_rows_as_asked():
    points, weights = np.random.default_rng(0).pareto(1, (50_000, 2)), np.arange(50_000.0)
    numbers, stands_for = stream.draw_from_part((points, weights), 1000, 0, 0)
    assert 700 < len(numbers) < 1300
    assert stands_for.sum() == pytest.approx(weights.sum())
    assert points.sum(axis=1).argmax() in numbers


def test_one_pass_leaves_the_centers_where_they_are():
    points = blobs(50_000, 2, 3)
    settled = stream.settle(lambda: cut(points), points[:3], most_passes=1)
    assert np.array_equal(settled.centers, points[:3])
    assert (settled.passes, settled.converged) == (1, False)


def test_distinct_groups_are_settled_in_a_single_pass():
    settled = streamed_fit(cut(blobs(120_000, 3, 4, spread=30)), 4)
    assert (settled.passes, settled.converged) == (1, True)


@pytest.mark.parametrize("error", [0.001, 0.01, 0.1, 1])
@pytest.mark.parametrize("most_passes", [2, 4])
def test_totals_are_true_however_far_the_centers_move(error, most_passes):
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(60_000, 2)), rng.random(60_000)
    weights[:20_000] = 0
    centers = kmeans_tui.fit(points, 5, weights=weights).centers + rng.normal(0, error, (5, 2))
    settled = stream.settle(lambda: cut(points, weights), centers, most_passes=most_passes)
    distances = squared_distances(points, settled.centers)
    assert settled.sizes.tolist() == np.bincount(distances.argmin(axis=1)).tolist()
    assert settled.wcss == pytest.approx(weights @ distances.min(axis=1), rel=1e-9)
