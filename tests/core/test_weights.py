import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import kmeans_tui
from kmeans_tui.core import points as points_module
from kmeans_tui.core.points import Points
from kmeans_tui.core.seeding import odds_of_next_center
from tests.support import blobs, squared_distances

STARTS = ["auto", "k-means++", "random"]


@pytest.mark.parametrize("n", [60, 1500, 30_000])
@pytest.mark.parametrize("given_start", [False, True])
def test_whole_weights_are_repeated_rows(n, given_start):
    points = blobs(n, 3, 4, spread=30)
    weights = np.random.default_rng(1).integers(0, 5, n)
    init = points[weights > 0][:4] if given_start else "auto"
    weighted = kmeans_tui.fit(points, 4, init, weights=weights)
    repeated = kmeans_tui.fit(points.repeat(weights, axis=0), 4, init)
    assert weighted.wcss == pytest.approx(repeated.wcss, rel=1e-9)
    np.testing.assert_allclose(weighted.centers, repeated.centers, atol=1e-9)
    np.testing.assert_allclose(weighted.shares, repeated.sizes / weights.sum())
    assert weighted.sizes.tolist() == np.bincount(weighted.labels).tolist()


def test_same_start_gives_scikit_learns_answer():
    points, weights = blobs(9000, 5, 6), np.random.default_rng(0).lognormal(size=9000)
    theirs = KMeans(9, init=points[:9], n_init=1, tol=0).fit(points, sample_weight=weights)
    ours = kmeans_tui.fit(points, 9, points[:9], weights=weights)
    assert np.array_equal(ours.labels, theirs.labels_)
    assert ours.wcss == pytest.approx(theirs.inertia_, rel=1e-9)


@given(
    st.sampled_from([12, 300, 9000]),
    st.sampled_from(STARTS),
    st.sampled_from([0, 1, 12]),
    st.sampled_from([1e-200, 1.0, 1e200]),
    st.integers(0, 99),
)
def test_any_weights_end_at_a_weighted_fixed_point(n, init, spread, unit, seed):
    rng = np.random.default_rng(seed)
    points, weights = blobs(n, 2, 3, seed), unit * rng.lognormal(0, spread, n)
    weights[::3] = 0
    steps = list(kmeans_tui.steps(points, 5, init, seed, weights=weights))
    last, labels = steps[-1], steps[-1].labels
    assert last.converged
    assert all(step.shares.sum() == pytest.approx(1) for step in steps[1:])
    assert all(step.sizes.sum() == pytest.approx(n, abs=5) for step in steps[1:])
    for cluster, center in enumerate(last.centers):
        mean = np.average(points[labels == cluster], axis=0, weights=weights[labels == cluster])
        np.testing.assert_allclose(center, mean, atol=1e-8)
    true_wcss = weights @ squared_distances(points, last.centers).min(axis=1)
    assert last.wcss == pytest.approx(true_wcss, rel=1e-8, abs=1e-28 * weights.sum())
    if init == "auto":
        assert (np.diff(last.shares) < 1e-11).all()


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("n", [50, 20_000])
def test_rows_of_no_weight_get_a_label_and_no_center(init, n):
    points = np.vstack([blobs(n, 2, 3), np.full((n, 2), 1e4)])
    result = kmeans_tui.fit(points, 3, init, weights=np.repeat([1, 0], n))
    assert np.abs(result.centers).max() < 100
    assert result.sizes.sum() == 2 * n


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, 1], "one weight for each"),
        (2, "one weight for each"),
        ([1, -1, 1], "zero or more"),
        ([1, np.nan, 1], "NaN"),
        ([0, 0, 0], "Every weight"),
        (["a", "b", "c"], "real numbers"),
        ([1, 0, 0], "1 distinct row of a weight"),
        ([1e308] * 3, "too large"),
    ],
)
def test_bad_weights_are_named(weights, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans_tui.fit([[1], [2], [3]], 2, weights=weights)


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("most_lifted", [0, 1 << 30])
def test_float32_is_not_copied_and_gives_the_same_answer(init, most_lifted, monkeypatch):
    monkeypatch.setattr(points_module, "MOST_LIFTED_BYTES", most_lifted)
    single = (blobs(6000, 20, 5) + 100).astype(np.float32)
    assert Points(single).values is single
    ours, double = kmeans_tui.fit(single, 7, init), kmeans_tui.fit(single.astype(float), 7, init)
    assert np.array_equal(ours.labels, double.labels)
    assert ours.wcss == pytest.approx(double.wcss, rel=1e-9)


def test_odds_of_the_next_center_follow_weight_and_squared_distance():
    points, rows = Points([[0], [1], [3], [9]], [1, 2, 1, 0]), np.arange(4)
    assert odds_of_next_center(points, np.empty((0, 1)), rows).tolist() == [0.25, 0.5, 0.25, 0]
    assert odds_of_next_center(points, np.array([[0.0]]), rows[1:]) == pytest.approx(
        [2 / 11, 9 / 11, 0]
    )
    assert not odds_of_next_center(points, points.values, rows).any()


def test_a_few_very_heavy_rows_do_not_take_many_starting_centers_each():
    points = np.random.default_rng(0).normal(size=(1500, 100))
    weights = np.random.default_rng(1).lognormal(0, 6, 1500)
    steps = list(kmeans_tui.steps(points, 60, weights=weights))
    assert len(np.unique(steps[0].centers, axis=0)) == 60
    assert steps[-1].wcss <= 1.005 * kmeans_tui.fit(points, 60, "k-means++", weights=weights).wcss
