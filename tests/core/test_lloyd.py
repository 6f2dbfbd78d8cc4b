from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

import kmeans_tui
from tests.support import assert_fixed_point, blobs, bundled_points, squared_distances

STARTS = ["auto", "k-means++", "random"]


@st.composite
def problems(draw):
    """Small tables full of ties and duplicates, at sizes from tiny to huge, with a valid K."""
    shape = draw(st.integers(1, 40)), draw(st.integers(1, 4))
    values = draw(st.sampled_from([st.integers(-3, 3), st.integers(-10_000, 10_000)]))
    points = draw(arrays(int, shape, elements=values, fill=st.nothing()))
    points = points * draw(st.sampled_from([1.0, 0.1, 1e-120, 1e140]))
    k = draw(st.integers(1, min(8, len(np.unique(points, axis=0)))))
    return points, k, draw(st.sampled_from(STARTS)), draw(st.integers(0, 99))


@given(problems())
def test_wcss_never_rises_and_each_step_is_true(problem):
    points = problem[0]
    steps = list(kmeans_tui.steps(*problem))
    slack = (1e-13 * np.abs(points).max()) ** 2 * len(points)
    assert (steps[0].kind, steps[0].labels, steps[0].wcss) == ("start", None, None)
    for before, after in pairwise(steps[1:]):
        assert after.wcss <= before.wcss * (1 + 1e-9) + slack
    for step in steps[1:]:
        actual = ((points - step.centers[step.labels]) ** 2).sum()
        assert step.wcss == pytest.approx(actual, rel=1e-9, abs=slack)
        assert step.sizes.tolist() == np.bincount(step.labels, minlength=problem[1]).tolist()


@given(problems())
def test_a_run_ends_at_a_fixed_point_and_its_last_step_is_the_fit(problem):
    result = kmeans_tui.fit(*problem)
    assert_fixed_point(problem[0], result)
    *earlier, last = kmeans_tui.steps(*problem)
    assert last.converged and not any(step.converged or step.last for step in earlier)
    assert np.array_equal(last.centers, result.centers)
    assert np.array_equal(last.labels, result.labels)


@pytest.mark.parametrize(
    ("n", "d", "k"), [(300, 1, 4), (2000, 2, 25), (5000, 40, 7), (120_000, 3, 6), (3000, 2, 300)]
)
def test_same_start_gives_scikit_learns_answer(n, d, k):
    points = blobs(n, d, 5, seed=n)
    theirs = KMeans(k, init=points[:k], n_init=1, tol=0, algorithm="lloyd").fit(points)
    ours = kmeans_tui.fit(points, k, init=points[:k])
    assert np.array_equal(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.centers, theirs.cluster_centers_, atol=1e-9)
    assert ours.wcss == pytest.approx(theirs.inertia_, rel=1e-9)


def test_assign_and_update_are_separate_and_frozen():
    steps = list(kmeans_tui.steps(blobs(200, 2, 3), 3, "random"))
    assert [step.kind for step in steps[:4]] == ["start", "assign", "update", "assign"]
    assert np.array_equal(steps[0].centers, steps[1].centers)
    assert np.array_equal(steps[1].labels, steps[2].labels)
    assert steps[3].changed == np.count_nonzero(steps[2].labels != steps[3].labels)
    with pytest.raises(ValueError, match="read-only"):
        steps[2].centers[0] = 0


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("n", [500, 5000])
@pytest.mark.parametrize("limit", [0, 1, 2])
def test_the_iteration_limit_is_kept_and_reported(init, n, limit):
    points = np.random.default_rng(0).random((n, 2))
    result = kmeans_tui.fit(points, 9, init, max_iter=limit)
    assert (result.iterations, result.converged) == (limit, False)
    assert np.array_equal(result.labels, squared_distances(points, result.centers).argmin(axis=1))


def test_an_empty_cluster_restarts_at_a_far_point_in_a_step_of_its_own():
    points = np.array([[0.0], [1], [2], [10], [11], [30]])
    steps = list(kmeans_tui.steps(points, 3, init=[[0], [10], [500]]))
    (reseed,) = [step for step in steps if step.kind == "reseed"]
    assert (reseed.moved, reseed.centers[2, 0], reseed.converged) == ((2,), 30, False)
    assert steps[-1].converged and steps[-1].sizes.tolist() == [3, 2, 1]


def test_identical_starting_centers_are_pulled_apart():
    points = blobs(100, 2, 4)
    assert_fixed_point(points, kmeans_tui.fit(points, 4, init=np.zeros((4, 2))))


def test_a_tie_goes_to_the_lower_number():
    for start in [[0.1], [0.3]], [[0.3], [0.1]]:
        assert kmeans_tui.fit([[0.1], [0.2], [0.3]], 2, start, max_iter=0).labels[1] == 0


@pytest.mark.parametrize("init", STARTS)
def test_a_large_offset_changes_no_label(init):
    for points in (
        bundled_points("sixteen-points"),
        bundled_points("watermelon"),
        blobs(20_000, 3, 6),
    ):
        moved = kmeans_tui.fit(points + 1.7e9, 5, init)
        assert np.array_equal(moved.labels, kmeans_tui.fit(points, 5, init).labels)


@pytest.mark.parametrize("init", STARTS)
def test_threads_change_nothing_and_are_given_back(init):
    points = blobs(110_000, 5, 4)
    results = []
    for threads in 1, 2, 4:
        with threadpool_limits(threads):
            before = threadpool_info()
            results.append(kmeans_tui.fit(points, 6, init, max_iter=30))
            assert threadpool_info() == before
    for other in results[1:]:
        assert np.array_equal(other.labels, results[0].labels)
        assert np.array_equal(other.centers, results[0].centers)


def test_the_input_is_untouched_and_its_layout_does_not_matter():
    points = np.asfortranarray(blobs(300, 3, 3))
    points.flags.writeable = False
    assert kmeans_tui.fit(points, 3).wcss == kmeans_tui.fit(points.tolist(), 3).wcss


def test_random_takes_distinct_rows():
    points = np.array([[0.0]] * 500 + [[1.0], [2.0]])
    assert sorted(next(kmeans_tui.steps(points, 3, "random")).centers[:, 0]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        ([[1], [1], [2]], {"k": 3}, "2 distinct rows"),
        ([[0.0], [-0.0]], {"k": 2}, "1 distinct row"),
        ([[1], [np.nan]], {"k": 1}, "NaN"),
        ([[1], [np.inf]], {"k": 1}, "infinity"),
        ([[1e200], [-1e200]], {"k": 1}, "too large"),
        ([], {"k": 1}, "shape"),
        ([1, 2, 3], {"k": 1}, "shape"),
        ([["a"]], {"k": 1}, "numbers"),
        ([[1j]], {"k": 1}, "numbers"),
        ([[1, 2], [3]], {"k": 1}, "numbers"),
        ([[1], [2]], {"k": 0}, "K must"),
        ([[1], [2]], {"k": 1.5}, "K must"),
        ([[1], [2]], {"k": 1, "seed": -1}, "seed"),
        ([[1], [2]], {"k": 1, "max_iter": None}, "limit"),
        ([[1], [2]], {"k": 1, "init": "best"}, "start must"),
        ([[1], [2]], {"k": 2, "init": "rows:0"}, "2 starting rows"),
        ([[1], [2]], {"k": 1, "init": "rows:2"}, "no row 2"),
        ([[1], [2]], {"k": 1, "init": [[1, 2]]}, "1 values"),
        ([[1], [2]], {"k": 1, "init": [[np.nan]]}, "finite"),
    ],
)
def test_bad_input_raises_at_once(points, options, cause):
    for function in kmeans_tui.fit, kmeans_tui.steps:
        with pytest.raises(ValueError, match=cause):
            function(points, **options)
