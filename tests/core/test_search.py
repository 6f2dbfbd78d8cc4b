import tracemalloc
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin
from threadpoolctl import threadpool_limits

import kmeans_tui
from kmeans_tui.core.points import Points
from kmeans_tui.core.search.breeding import Effort, Search
from kmeans_tui.core.search.descent import iterate
from kmeans_tui.core.search.matching import matched
from kmeans_tui.core.search.merging import merged
from kmeans_tui.core.search.runoff import truly_best
from kmeans_tui.core.search.sample import Sample, sample_for
from kmeans_tui.core.search.weighted import Weighted
from tests.support import assert_fixed_point, blobs, bundled_points

WATERMELON = [1.262157, 0.693233, 0.409663, 0.247746, 0.200757, 0.161258, 0.123903]
SIXTEEN = [158.375, 93.466667, 53.4, 30.0, 20.933333, 16.1, 12.266667, 9.0, 6.833333]
IRIS = [681.3706, 152.347952, 78.851441, 57.228473, 46.446182, 39.039987, 34.29823, 29.988944]


@pytest.mark.parametrize(
    ("name", "columns", "best"),
    [("watermelon", None, WATERMELON), ("sixteen-points", None, SIXTEEN), ("iris", range(4), IRIS)],
)
def test_best_known_wcss_is_reached(name, columns, best):
    results = kmeans_tui.sweep(bundled_points(name, columns), range(1, len(best) + 1))
    assert [result.wcss for result in results] == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_every_cluster_of_a_crowded_grid_is_found(seed):
    truth = 10.0 * np.indices((7, 7)).reshape(2, -1).T
    points = truth.repeat(120, axis=0) + np.random.default_rng(seed).normal(0, 1.5, (5880, 2))
    found = kmeans_tui.fit(points, 49, seed=seed).centers
    assert len({tuple(center) for center in (found / 10).round() + 0.0}) == 49


@pytest.mark.parametrize("n", [400, 130_000])
def test_one_answer_whatever_is_swept(n):
    points = blobs(n, 4, 4)
    wide, narrow = (
        kmeans_tui.sweep(points, range(1, 8), seed=3),
        kmeans_tui.sweep(points, [6], seed=3),
    )
    for other in narrow[0], kmeans_tui.fit(points, 6, seed=3):
        assert other.wcss == wide[5].wcss
        assert np.array_equal(other.labels, wide[5].labels)
    assert all(after.wcss < before.wcss for before, after in pairwise(wide))
    for result in wide:
        assert_fixed_point(points, result)
        assert result.sizes.tolist() == sorted(result.sizes, reverse=True)


def test_a_sweep_ends_at_the_distinct_rows():
    results = kmeans_tui.sweep([[1], [1], [2], [5]], range(1, 11))
    assert [(result.k, result.wcss) for result in results][-1] == (3, 0)
    with pytest.raises(ValueError, match="distinct"):
        kmeans_tui.sweep([[1], [2]], [3, 4])


def test_the_search_can_be_watched():
    points = np.random.default_rng(1).random((30_000, 2))
    steps = list(kmeans_tui.steps(points, 30))
    assert all(np.isclose(points, center).all(axis=1).any() for center in steps[0].centers)
    relocations = [step for step in steps if step.kind == "relocate"]
    assert relocations and all(step.on_sample and step.moved for step in relocations)
    assert steps[-1].converged and not steps[-1].on_sample


@pytest.mark.parametrize("distance", [400, 1e6, 1e12])
def test_five_far_rows_get_their_own_cluster_and_spoil_nothing(distance):
    bulk = blobs(300_000, 2, 4, spread=30)
    points = np.vstack([bulk, distance + np.eye(5, 2)])
    result = kmeans_tui.fit(points, 5)
    assert result.sizes[-1] == 5
    assert result.wcss < 1.01 * 2 * len(bulk)


def test_tight_groups_very_far_apart_keep_their_detail():
    points = np.vstack([blobs(1500, 2, 3, spread=30), blobs(1500, 2, 3, seed=1, spread=30) + 1e9])
    assert kmeans_tui.fit(points, 6).wcss < 1.1 * 2 * len(points)


def test_rare_rows_among_duplicates_are_found():
    points = np.vstack(
        [np.zeros((50_000, 2)), np.ones((50_000, 2)), np.arange(2, 22).reshape(-1, 2)]
    )
    result = kmeans_tui.fit(points, 12)
    assert (result.wcss, result.converged) == (0, True)


@pytest.mark.parametrize(
    "points",
    [
        blobs(8000, 4, 3) + np.random.default_rng(0).standard_t(2, (8000, 4)),
        np.random.default_rng(2).pareto(1, (15_000, 1)),
        np.random.default_rng(3).pareto(1.5, (15_000, 2)),
    ],
)
def test_heavy_tails_are_as_good_as_ten_restarts(points):
    for result in kmeans_tui.sweep(points, [3, 6, 10]):
        assert (
            result.wcss <= 1.005 * KMeans(result.k, n_init=10, random_state=0).fit(points).inertia_
        )


def test_close_calls_that_pooling_blurs_are_settled_on_real_rows():
    points = np.random.default_rng(5).lognormal(size=(20_000, 3))
    best = KMeans(8, n_init=10, random_state=0).fit(points).inertia_
    assert all(kmeans_tui.fit(points, 8, seed=seed).wcss < 1.005 * best for seed in range(8))


def test_a_heavy_tail_at_a_large_k_beats_ten_restarts():
    rng = np.random.default_rng(0)
    size = rng.lognormal(0, 1.6, (5000, 1))
    points = size * rng.lognormal(0, 0.4, (5000, 4)) * [1, 3, 30, 100]
    best = KMeans(40, n_init=10, random_state=0).fit(points).inertia_
    assert all(kmeans_tui.fit(points, 40, seed=seed).wcss < best for seed in range(3))


def test_very_wide_rows_are_searched_without_whole_copies():
    points = blobs(1500, 3000, 6) + 1e6
    tracemalloc.start()
    result = kmeans_tui.fit(points, 6)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * points.nbytes
    assert result.converged and result.wcss < 1.01 * points.size


def test_wide_rows_and_many_centers_end_at_the_same_fixed_point_on_any_threads():
    points = blobs(9000, 64, 40, spread=0.5)
    results = []
    for threads in 1, 3:
        with threadpool_limits(threads):
            results.append(kmeans_tui.fit(points, 140))
    assert np.array_equal(results[0].centers, results[1].centers)
    result = results[0]
    assert result.converged
    assert np.array_equal(result.labels, pairwise_distances_argmin(points, result.centers))
    means = [points[result.labels == cluster].mean(axis=0) for cluster in range(140)]
    np.testing.assert_allclose(result.centers, means, atol=1e-9)


@pytest.mark.parametrize("n", [150, 1500])
def test_a_random_start_is_run_to_its_end_and_then_rescued(n):
    truth = 20.0 * np.indices((3, 3)).reshape(2, -1).T
    points = truth[np.arange(n) % 9] + np.random.default_rng(0).normal(size=(n, 2))
    plain = list(kmeans_tui.steps(points, 9, "random"))
    searched = list(kmeans_tui.steps(points, 9, "random+search"))
    assert [step.wcss for step in searched[: len(plain)]] == [step.wcss for step in plain]
    relocations = [step for step in searched if step.kind == "relocate"]
    assert 1 <= len(relocations) <= 5
    assert searched[-1].wcss == pytest.approx(kmeans_tui.fit(points, 9).wcss)
    assert searched[-1].wcss < plain[-1].wcss / 2


def test_a_better_clustering_keeps_the_numbers_of_the_centers_that_stay():
    before = np.array([[0.0], [1], [50], [105]])
    after = np.array([[110.0], [50], [101], [0.4]])
    order, jumped = matched(before, after)
    assert (after[order, 0].tolist(), jumped) == ([0.4, 110, 50, 101], (1,))


@pytest.mark.parametrize("dtype", [np.float64, None])
def test_merging_joins_the_cheapest_pairs(dtype):
    centers = np.array([[[0.0], [1], [10], [14], [20]]])
    masses = np.array([[1.0, 3, 100, 100, 1]])
    fewer = merged(centers, masses, 3, dtype, np.ones((1, 5)))
    assert fewer[0, :, 0] == pytest.approx([0.75, 10, 1420 / 101])


def test_which_outliers_share_a_center_is_settled_as_well_as_by_ten_restarts():
    rng = np.random.default_rng(3)
    for k in (2, 3, 4) * 4:
        points = rng.standard_t(2, (1500, 5))
        best = KMeans(k, n_init=10, random_state=0).fit(points).inertia_
        assert kmeans_tui.fit(points, k).wcss < 1.005 * best


@pytest.mark.parametrize(("seed", "shape", "freedom"), [(19, (2000, 2), 2), (0, (6000, 10), 2.5)])
def test_splitting_a_dense_cloud_is_weighed_fairly_against_outliers(seed, shape, freedom):
    points = np.random.default_rng(seed).standard_t(freedom, shape)
    best = KMeans(4, n_init=10, random_state=0).fit(points).inertia_
    assert kmeans_tui.fit(points, 4).wcss < 1.003 * best


@pytest.mark.parametrize(("d", "is_pooled"), [(2, True), (4, True), (20, False)])
def test_only_rows_with_near_neighbours_are_pooled(d, is_pooled):
    points = Points(np.random.default_rng(0).normal(size=(6000, d)))
    assert (sample_for(points, 5, 0).data.hidden_wcss > 0) == is_pooled


def test_the_search_keeps_clusterings_that_differ():
    points = Points(np.random.default_rng(0).random((1500, 2)))
    data = sample_for(points, 8, 0).data
    start = iterate(data, data.rows[None, :8], data.total_square)
    search = Search(data, start, Effort.fitting(data, start, points.n), np.random.default_rng(0))
    list(search.improvements())
    pairs = list(combinations(search.finalists.labels, 2))
    assert pairs and all(adjusted_rand_score(*pair) < 0.95 for pair in pairs)


def test_every_row_overrules_a_sample_that_misranks_two_clusterings():
    rng = np.random.default_rng(0)
    points = Points(rng.random((50_000, 2)) * [1.02, 1])
    # These rows happen to be spread more from top to bottom, unlike the table.
    few = points.rows(np.arange(400)) * [1 / 1.06, 1]
    sample = Sample(Weighted(few - few.mean(axis=0), np.full(400, 125.0)), np.arange(400), 400)
    cuts = np.array([[[0, -0.25], [0, 0.25]], [[-0.25, 0], [0.25, 0]]])
    finalists = iterate(sample.data, cuts, sample.data.total_square)
    assert finalists.wcss[0] < finalists.wcss[1]
    finalists = finalists._replace(centers=cuts + points.rows(slice(None)).mean(axis=0))
    assert np.array_equal(truly_best(points, sample, finalists), finalists.centers[1])


@pytest.mark.parametrize(("n", "d", "k"), [(1500, 20, 70), (3000, 200, 75)])
def test_copies_of_a_row_move_together(n, d, k):
    distinct = blobs(80, d, 5, seed=1)
    which = np.random.default_rng(1).integers(80, size=n)
    best = KMeans(k, n_init=10, random_state=0).fit(distinct, sample_weight=np.bincount(which))
    assert kmeans_tui.fit(distinct[which], k).wcss < 1.005 * best.inertia_


@pytest.mark.parametrize("seed", range(8))
def test_rounding_after_a_long_move_is_not_taken_for_a_good_clustering(seed):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(300, 2))
    data = Weighted(noise, np.ones(300))
    moved = iterate(data, 1e12 * rng.normal(size=(1, 1, 2)), 1e27)
    assert moved.wcss[0] >= 300 * noise.var(axis=0).sum()


def test_spare_centers_are_used_as_well_between_groups_that_lie_very_far_apart():
    rng = np.random.default_rng(2)
    noise = rng.normal(size=(6000, 2))
    centers = rng.normal(size=(8, 2))[np.arange(6000) % 8]
    near, far = (kmeans_tui.fit(noise + apart * centers, 13, seed=2).wcss for apart in (1e3, 1e12))
    assert far < 1.01 * near
