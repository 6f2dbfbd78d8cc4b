import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.analysis.profile import profile
from kmeans_tui.settings.clustering import SCALES
from tests.support import blobs, csv_of, dataset_of, settings_of


def profiled(points, k, **settings):
    dataset = dataset_of(csv_of(points, ["income", "spending"]), **settings)
    result = start_run(dataset, settings_of(k=k)).result()
    return profile(dataset, result, 0), result


@pytest.mark.parametrize("scale", SCALES)
def test_figures_are_in_the_files_units_and_arrows_agree_with_them(scale):
    points = np.exp(blobs(500, 2, 3, spread=2))
    about, result = profiled(points, 4, scale=scale)
    for cluster in range(4):
        members = points[result.labels == cluster]
        assert about.means[cluster] == pytest.approx(members.mean(axis=0))
        assert about.spreads[cluster] == pytest.approx(members.std(axis=0), abs=1e-9)
        assert about.typical[cluster].values == pytest.approx(points[about.typical[cluster].rows])
        assert about.typical[cluster].distances[0] <= about.outlying[cluster].distances[0]
    assert np.array_equal(np.sign(about.differences), np.sign(about.means - about.overall_means))


def test_descriptions_survive_far_outliers():
    groups = np.repeat([[6, 0], [0, 6], [9000, 9000]], [300, 200, 2], axis=0)
    about, _ = profiled(groups + blobs(502, 2, 1, spread=0), 3)
    assert set(about.description(0).split(", ")) == {"high income", "low spending"}


def test_digits_follow_the_spread():
    about, _ = profiled(blobs(100, 2, 2) * [1, 1e-5] + [0, 1], 2)
    assert about.digits[0] == 4 and about.digits[1] >= 6
