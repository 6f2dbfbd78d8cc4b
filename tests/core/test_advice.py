import numpy as np
import pytest

from kmeans_tui.core.assess.advice import advise, find_elbow
from kmeans_tui.core.points import Points
from kmeans_tui.core.start import Method
from kmeans_tui.core.sweep import sweep_scores
from tests.support import blobs, bundled_points


def advice_on(values, ks=range(1, 11), is_log=False):
    points = Points(values)
    return advise(points, list(sweep_scores(points, ks, Method.AUTO, 0, 300)), 0, is_log)


def test_the_elbow():
    assert find_elbow(range(1, 7), [100, 50, 10, 9, 8, 7]) == 3
    assert find_elbow(range(1, 9), [100, 40, 25, 15, 5, 4.6, 4.3, 4]) == 5
    assert find_elbow(range(1, 6), [50, 40, 30, 20, 10]) is None
    assert find_elbow([1, 2], [9, 1]) is None


@pytest.mark.parametrize("k", [2, 4, 7])
def test_clear_clusters_are_counted(k):
    advice = advice_on(blobs(1200, 5, k, seed=k))
    assert advice.suggested_k == advice.useful_k == advice.elbow == k
    assert f"K={k}" in advice.reason


@pytest.mark.parametrize("d", [2, 12])
@pytest.mark.parametrize(
    "shape", ["uniform", "round", "stretched", "skewed", "exponential", "whole"]
)
def test_noise_has_no_structure_but_still_gets_a_useful_k(shape, d):
    rng = np.random.default_rng(d)
    normal = rng.normal(size=(1500, d))
    noise = {
        "uniform": rng.random(normal.shape),
        "round": normal,
        "stretched": normal @ rng.normal(size=(d, d)),
        "skewed": np.exp(normal),
        "exponential": rng.exponential(size=normal.shape),
        "whole": rng.integers(1, 11, normal.shape),
    }
    advice = advice_on(noise[shape])
    assert advice.suggested_k == 1 < advice.useful_k
    assert "no cluster structure" in advice.reason


def test_a_small_group_beside_a_large_one_is_structure():
    points = np.random.default_rng(0).normal(size=(3000, 10))
    points[:300, 0] += 6
    assert advice_on(points).suggested_k == 2


@pytest.mark.parametrize(
    ("centers", "sizes"),
    [
        ([[0], [10], [20]], 300),
        ([[0, 0], [10, 0], [5, 9]], [3000, 60, 60]),
        ([[0, 0], [50, 50]], [15_000, 5]),
        ([[0, 0], [0, 50], [50, 0], [50, 50]], 2),
    ],
    ids=["one column", "unequal", "tiny and far", "four pairs"],
)
def test_separate_groups_are_not_sliced(centers, sizes):
    points = np.repeat(centers, sizes, axis=0)
    noise = np.random.default_rng(0).normal(size=points.shape)
    assert advice_on(points + noise).suggested_k == len(centers)


def test_the_edge_of_the_range_asks_for_more():
    assert "try a wider range" in advice_on(blobs(1500, 8, 9), range(1, 6)).reason


def test_a_tiny_table_is_thin_evidence():
    advice = advice_on(bundled_points("sixteen-points"), range(1, 10))
    assert advice.elbow == 4 and advice.suggested_k in (4, 5)
    assert "thin" in advice.reason and "K=5 close" in advice.reason


@pytest.mark.parametrize(
    ("points", "expected"), [([[3.0]], 1), ([[3.0]] * 90, 1), ([[0.0], [1.0], [9.0]] * 30, 3)]
)
def test_degenerate_tables(points, expected):
    assert advice_on(points).suggested_k == expected


def test_skewed_groups_are_not_sliced_to_the_edge_of_the_range():
    rng = np.random.default_rng(1)
    segments = np.array([[200, 2, 50], [30, 7, 280], [90, 4, 720], [10, 26, 900], [15, 60, 24_000]])
    points = segments.repeat([1600, 1000, 800, 480, 120], axis=0) * rng.lognormal(
        0, 0.35, (4000, 3)
    )
    advice = advice_on(points / points.std(axis=0))
    assert 3 <= advice.suggested_k <= 6 and "log scaling" in advice.reason


def test_mostly_zeros_after_a_log_are_two_groups_and_need_no_second_log():
    rng = np.random.default_rng(0)
    claims = np.column_stack([rng.integers(1, 9, 150), rng.lognormal(7, 1, 150)])
    points = np.log1p(np.vstack([np.zeros((850, 2)), claims]))
    advice = advice_on(points / points.std(axis=0), is_log=True)
    assert advice.suggested_k == 2 and "log" not in advice.reason


def test_a_cluster_of_outliers_is_pointed_out():
    assert "check those rows" in advice_on(np.vstack([blobs(450, 2, 3), [[999, 0]]])).reason
