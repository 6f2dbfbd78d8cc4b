import numpy as np
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA

import kmeans_tui
from kmeans_tui.core.assess import projection
from kmeans_tui.core.assess.lineage import change_between, inherit_colours
from kmeans_tui.core.assess.scores import adjusted_rand_index, cross_table, score, silhouettes
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.core.points import Points
from kmeans_tui.present.narration import change_words
from tests.support import blobs


@pytest.mark.parametrize("k", [2, 5])
def test_scores_match_scikit_learn(k):
    points = np.vstack([blobs(700, 3, 4), [[90, 90, 90]]])
    result = kmeans_tui.fit(points, k)
    found = score(Points(points), result, 0)
    assert found.silhouette == pytest.approx(metrics.silhouette_score(points, result.labels))
    assert found.calinski_harabasz == pytest.approx(
        metrics.calinski_harabasz_score(points, result.labels)
    )
    assert not found.silhouette_is_estimate
    each = metrics.silhouette_samples(points, result.labels)
    assert np.sort(silhouettes(Points(points), result, 0).values) == pytest.approx(np.sort(each))


def test_a_large_silhouette_is_a_close_estimate_that_includes_tiny_clusters():
    points = np.vstack([blobs(7000, 2, 3), 900 + np.eye(2)])
    result = kmeans_tui.fit(points, 4)
    found = silhouettes(Points(points), result, 0)
    assert found.is_estimate and found.by_cluster[3] > 0.99
    assert found.mean == pytest.approx(metrics.silhouette_score(points, result.labels), abs=0.02)


@pytest.mark.parametrize("k", [1, 3])
def test_scores_are_undefined_for_one_cluster_and_for_all_singletons(k):
    points = np.array([[0.0], [1], [5]])
    found = score(Points(points), kmeans_tui.fit(points, k), 0)
    assert (found.silhouette, found.calinski_harabasz) == (None, None)


@pytest.mark.parametrize("shape", [(3, 4), (1, 1), (1, 3)])
def test_rand_index_matches_scikit_learn(shape):
    rng = np.random.default_rng(0)
    these = rng.integers(shape[0], size=200)
    those = (these + rng.integers(2, size=200)) % shape[1]
    ours = adjusted_rand_index(cross_table(these, those, shape))
    assert ours == pytest.approx(metrics.adjusted_rand_score(these, those))


@pytest.mark.parametrize("shape", [(500, 6), (5, 12)])
def test_components_match_scikit_learn(shape):
    points = blobs(*shape, 3) + 100
    ours, theirs = projection.principal_components(Points(points)), PCA(2).fit(points)
    assert ours.shares[:2] == pytest.approx(theirs.explained_variance_ratio_)
    assert np.abs(ours.axes[:2]) == pytest.approx(np.abs(theirs.components_))
    assert ours.mean == pytest.approx(theirs.mean_)


def test_sampled_components_do_not_miss_far_rows(monkeypatch):
    monkeypatch.setattr(projection, "MOST_CELLS", 6000)
    points = blobs(50_000, 3, 3)
    points[:3, 2] = 5000
    shares = projection.principal_components(Points(points)).shares
    assert shares == pytest.approx(PCA().fit(points).explained_variance_ratio_, abs=0.01)


def test_the_telling_pair_is_the_one_with_groups():
    points = np.random.default_rng(0).normal(size=(600, 5))
    points[:300, 1] += 8
    points[::2, 4] += 8
    assert projection.telling_pair(points) == (1, 4)


def test_the_telling_pair_passes_over_an_even_spread_that_stands_alone():
    rng = np.random.default_rng(0)
    groups = rng.normal(size=(900, 2)) + 3 * rng.integers(2, size=(900, 1))
    assert projection.telling_pair(np.column_stack([rng.random(900), groups])) == (1, 2)


def three_groups():
    centers = np.repeat([[0, 0], [0, 12], [90, 0]], [81, 51, 100], axis=0)
    return centers + np.random.default_rng(0).normal(size=centers.shape)


def test_a_split_is_told_and_keeps_its_colours():
    two, three = kmeans_tui.sweep(three_groups(), [2, 3])
    sentence = "".join(
        map(str, change_words(two, three, change_between(two, three), ["age", "mass"]))
    )
    drop = round(100 * (1 - three.wcss / two.wcss))
    assert sentence == f"2 → 3: cluster 0 splits 81 / 51, mainly on mass; WCSS −{drop}%"
    # The 100 are cluster 1 of two but cluster 0 of three, and the larger child is the heir.
    assert inherit_colours(two, np.array([0, 1]), three).tolist() == [1, 0, 2]


def test_a_rearrangement_is_not_called_a_split():
    two, three = kmeans_tui.sweep(np.arange(300.0)[:, None], [2, 3])
    assert "the clusters are rearranged" in change_words(
        two, three, change_between(two, three), ["x"]
    )


def test_stability_tells_real_clusters_from_arbitrary_ones():
    points = three_groups()
    assert stability(Points(points), kmeans_tui.fit(points, 3), 0).min() > 0.99
    cloud = np.random.default_rng(0).normal(size=(300, 4))
    assert stability(Points(cloud), kmeans_tui.fit(cloud, 4), 0).mean() < 0.7


def test_weighted_scores_are_those_of_repeated_rows():
    points, weights = blobs(300, 3, 4), np.random.default_rng(0).integers(4, size=300)
    result = kmeans_tui.fit(points, 3, weights=weights)
    found = score(Points(points, weights), result, 0)
    repeated = points.repeat(weights, axis=0), result.labels.repeat(weights)
    assert found.silhouette == pytest.approx(metrics.silhouette_score(*repeated))
    assert found.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(*repeated))
    assert not found.silhouette_is_estimate


def test_rows_without_weight_do_not_unsettle_clusters():
    groups = three_groups()
    between = np.random.default_rng(0).uniform(0, 90, (2000, 2))
    points, weights = np.vstack([groups, between]), np.repeat([2.5, 0], [len(groups), 2000])
    result = kmeans_tui.fit(points, 3, weights=weights)
    assert stability(Points(points, weights), result, 0).min() > 0.99


@pytest.mark.parametrize(("d", "k"), [(1500, 6), (20, 120)])
def test_wide_rows_and_many_clusters_are_still_judged_rightly(d, k):
    points = blobs(2000, d, k).astype(np.float32)
    result = kmeans_tui.fit(points, k)
    assert np.median(stability(Points(points), result, 0)) > 0.95
    exact = metrics.silhouette_score(points, result.labels)
    assert silhouettes(Points(points), result, 0).mean == pytest.approx(exact, abs=0.01)
    cloud = np.random.default_rng(0).normal(size=points.shape)
    assert stability(Points(cloud), kmeans_tui.fit(cloud, k), 0).mean() < 0.7
