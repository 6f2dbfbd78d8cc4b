import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_tui.core.points import Points
from kmeans_tui.core.search import importance
from kmeans_tui.core.search.descent import far_rows
from kmeans_tui.core.search.importance import draw_by_importance
from kmeans_tui.core.search.pooling import pooled
from kmeans_tui.core.search.weighted import Weighted


def pools_of(values, count, weights=None, seed=0):
    points = Points(values)
    weights = np.ones(points.n) if weights is None else weights
    rng = np.random.default_rng(seed)
    return points, *pooled(points, np.arange(points.n), weights, count, rng)


def test_a_draw_tells_two_clusterings_apart_better_than_rows_taken_at_random():
    values = np.random.default_rng(0).random((40_000, 2)) - 0.5
    # How much more each row costs when the square is cut across than when it is cut lengthwise.
    lead = np.abs(values[:, 0]) - np.abs(values[:, 1])
    points, errors = Points(values), []
    for seed in range(30):
        numbers, masses = draw_by_importance(points, 2000, np.random.default_rng(seed), 10)
        errors.append(np.average(lead[numbers], weights=masses) - lead.mean())
    assert np.sqrt(np.mean(np.square(errors))) < 0.5 * lead.std() / np.sqrt(2000)


@pytest.mark.parametrize("rows_in_a_line", [1000, importance.ROWS_IN_A_LINE])
def test_a_draw_takes_every_far_row_and_none_without_weight(monkeypatch, rows_in_a_line):
    monkeypatch.setattr(importance, "ROWS_IN_A_LINE", rows_in_a_line)
    rng = np.random.default_rng(1)
    values, weights = rng.normal(size=(20_500, 3)), np.ones(20_500)
    far = [0, 999, 1000, 20_499]
    values[far] *= 1000
    weights[3000:9000] = 0
    numbers, masses = draw_by_importance(Points(values, weights), 500, rng)
    assert set(far) <= set(numbers)
    assert weights[numbers].all()
    assert 400 < len(numbers) < 600
    assert masses.sum() == pytest.approx(weights.sum())


@given(st.integers(0, 1000), st.integers(1, 6), st.sampled_from([None, 0, 1]))
def test_pools_keep_the_weight_the_mean_and_the_spread_of_their_rows(seed, d, decimals):
    rng = np.random.default_rng(seed)
    values, weights = rng.standard_t(3, (3000, d)), rng.uniform(0.1, 5, 3000)
    values = values if decimals is None else values.round(decimals)
    points, pools, founders = pools_of(values, 200, weights, seed)
    rows = points.rows(slice(None))
    assert pools.m == len(set(founders)) <= 200
    assert pools.weights.sum() == pytest.approx(weights.sum())
    assert pools.weights @ pools.rows == pytest.approx(weights @ rows, abs=1e-6)
    assert pools.total_square + pools.hidden_wcss == pytest.approx(weights @ (rows**2).sum(axis=1))


@pytest.mark.parametrize("groups", [8, 30])
@pytest.mark.parametrize("apart", [1e2, 1e5, 1e9])
def test_pools_are_as_fine_however_far_apart_the_groups_lie(groups, apart):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(6000, 2))
    centers = apart * rng.normal(size=(groups, 2))
    _, pools, _ = pools_of(noise + centers[np.arange(6000) % groups], 40 * groups)
    assert pools.hidden_wcss < 0.12 * (noise**2).sum()


def test_pooling_takes_little_memory_when_one_region_holds_every_row():
    values, weights = np.random.default_rng(0).random((30_000, 2)), np.ones(30_000)
    weights[0] = 1e12
    tracemalloc.start()
    _, pools, _ = pools_of(values, 2000, weights)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert pools.m > 1700
    assert peak < 20e6


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_far_rows_differ_and_go_by_weight_and_distance(dtype):
    data = Weighted(np.zeros((100, 1)), np.where(np.arange(100) == 7, 1e6, 1.0))
    distances = np.ones((400, 100), dtype)
    distances[:, 50:], distances[:, 99] = 0, 1e6
    rows = far_rows(data, distances, 3, np.random.default_rng(0))
    assert all(len(set(each)) == 3 and {7, 99} < set(each) for each in rows.tolist())
    assert set(rows.ravel()) == {*range(50), 99}
