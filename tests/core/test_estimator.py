import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import kmeans_tui
from kmeans_tui.estimator import KMeans
from tests.support import ROOT, blobs, squared_distances

# scikit-learn's own KMeans fails these too: on 15 random rows, many clusterings are nearly as good.
BY_CHANCE = {
    f"check_sample_weight_equivalence_on_{kind}_data": "The start is drawn by chance."
    for kind in ("dense", "sparse")
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([KMeans()], expected_failed_checks=lambda _: BY_CHANCE)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_gives_what_fit_gives_and_survives_pickling():
    points, weights = blobs(500, 3, 4), np.arange(500) % 3
    result = kmeans_tui.fit(points, 5, seed=7, weights=weights)
    model = KMeans(5, random_state=7).fit(points, sample_weight=weights)
    model = pickle.loads(pickle.dumps(model))
    assert np.array_equal(model.labels_, result.labels)
    assert np.array_equal(model.predict(points), result.labels)
    assert model.inertia_ == result.wcss
    assert model.score(points, sample_weight=weights) == pytest.approx(-result.wcss)
    np.testing.assert_allclose(
        model.transform(points) ** 2, squared_distances(points, result.centers)
    )


def test_too_few_distinct_rows_repeat_a_center():
    with pytest.warns(ConvergenceWarning, match="2 distinct"):
        model = KMeans(3).fit([[0], [0], [0], [5]])
    assert model.cluster_centers_.tolist() == [[0], [5], [5]]
    assert model.predict([[6]]).tolist() == [1]


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), KMeans(random_state=0))
    search = GridSearchCV(pipeline, {"kmeans__n_clusters": [1, 3]}, cv=2).fit(blobs(90, 2, 3))
    assert search.best_params_ == {"kmeans__n_clusters": 3}
    assert search.best_estimator_.get_feature_names_out()[-1] == "kmeans2"


def test_auto_takes_the_advice():
    model = KMeans("auto", random_state=0).fit(blobs(600, 3, 4, spread=30))
    assert (model.n_clusters, model.n_clusters_, len(model.cluster_centers_)) == ("auto", 4, 4)


def test_importing_the_package_does_not_import_scikit_learn():
    code = "import sys, kmeans_tui; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
