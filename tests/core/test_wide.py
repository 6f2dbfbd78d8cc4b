"""Wide tables take shortcuts: fewer axes, no centered copy, and fewer full passes."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

import kmeans_tui
from kmeans_tui.core import points as points_module
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.sample import sample_for
from tests.support import blobs


def assert_settled(points, result, weights=None):
    points = points.astype(float)
    weights = np.ones(len(points)) if weights is None else weights
    middle = points.mean(axis=0)
    nearest = pairwise_distances_argmin(points - middle, result.centers - middle)
    assert result.converged and np.array_equal(result.labels, nearest)
    for cluster, center in enumerate(result.centers):
        rows = result.labels == cluster
        np.testing.assert_allclose(center, np.average(points[rows], 0, weights[rows]), 1e-9, 1e-9)
    squares = ((points - result.centers[result.labels]) ** 2).sum(axis=1)
    assert result.wcss == pytest.approx(squares @ weights, rel=1e-8)


@pytest.mark.parametrize(
    ("dtype", "offset", "is_weighted"), [("f8", 1e6, True), ("f4", 0, False), ("f4", 300, True)]
)
def test_a_narrowed_search_ends_at_a_fixed_point_of_the_whole_table(
    dtype, offset, is_weighted, monkeypatch
):
    monkeypatch.setattr(points_module, "MOST_LIFTED_BYTES", 0)
    points = (blobs(6000, 300, 12, spread=0.3) + offset).astype(dtype)
    weights = np.random.default_rng(0).integers(0, 4, 6000) * 1e-3 if is_weighted else None
    assert sample_for(Points(points, weights), 12, 0).narrowed
    results = []
    for threads in 1, 3:
        with threadpool_limits(threads):
            results.append(kmeans_tui.fit(points, 12, weights=weights))
    assert np.array_equal(results[0].centers, results[1].centers)
    assert_settled(points, results[0], weights)
    theirs = KMeans(12, n_init=2, random_state=0).fit(points.astype(float), sample_weight=weights)
    assert results[0].wcss < 1.001 * theirs.inertia_


def test_steps_on_a_narrowed_sample_have_whole_centers_and_a_fair_estimate():
    points = blobs(5000, 320, 6, spread=0.5)
    steps = list(kmeans_tui.steps(points, 6))
    assert all(step.centers.shape == (6, 320) for step in steps)
    estimate = [step for step in steps if step.on_sample][-1]
    assert estimate.wcss == pytest.approx(steps[-1].wcss, rel=0.1)


def test_a_few_rows_far_along_minor_axes_get_their_own_clusters():
    points = blobs(8000, 300, 3, spread=1)
    for row, column in (17, 5), (4321, 150), (7777, 299):
        points[row, column] += 400
    assert sorted(kmeans_tui.fit(points, 6).sizes)[:3] == [1, 1, 1]


def test_identical_wide_rows_with_a_few_others_are_clustered():
    points = np.zeros((3000, 300))
    points[:3] = np.eye(300)[:3]
    assert kmeans_tui.fit(points, 4).wcss == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_few_leaping_centers_make_few_rows_due_and_no_label_wrong(seed):
    rng = np.random.default_rng(seed)
    points = Points(blobs(3000, 60, 40, seed, spread=2))
    lloyd = Lloyd(points, points.rows(np.arange(40)))
    for _ in range(20):
        lloyd.update()
        lloyd.assign()
    for _ in range(5):
        lloyd.assign()
        centers = lloyd.centers + rng.normal(0, 1e-3, lloyd.centers.shape)
        centers[rng.choice(40, 2, replace=False)] = points.rows(rng.integers(3000, size=2))
        lloyd.move_to(centers)
        assert np.mean(lloyd.gaps <= 0) < 0.5
        lloyd.assign()
        assert np.array_equal(lloyd.labels, points.labels(centers))
