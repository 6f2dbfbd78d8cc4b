import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_moons

from kmeans_tui import choose_k
from kmeans_tui.core.assess.advice import advised_sweep
from kmeans_tui.core.assess.choice.elbow import find_elbow
from kmeans_tui.core.assess.choice.valleys import find_valleys
from kmeans_tui.core.points import Points
from kmeans_tui.core.start import Method
from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, bundled_points

USUAL = range(1, 11)


def clouds(centers, sizes, seed=0):
    points = np.repeat(np.array(centers, float), sizes, axis=0)
    return points + np.random.default_rng(seed).normal(size=points.shape)


def bundled(name):
    return prepare(load_table(name, Reading()), Settings()).points.values


def test_the_elbow():
    assert find_elbow(range(1, 7), [100, 50, 10, 9, 8, 7]) == 3
    assert find_elbow(range(1, 9), [100, 40, 25, 15, 5, 4.6, 4.3, 4]) == 5
    assert find_elbow(range(1, 6), [50, 40, 30, 20, 10]) is None
    assert find_elbow([1, 2], [9, 1]) is None


@pytest.mark.parametrize("k", [2, 4, 7])
def test_clear_clusters_are_counted(k):
    advice = choose_k(blobs(1200, 5, k, seed=k))
    assert advice.suggested_k == advice.useful_k == advice.elbow == k
    assert advice.structure == "distinct"
    assert advice.reason.startswith(f"Use K={k}: ") and "wider" not in advice.reason


def test_overlapping_groups_are_segments():
    advice = choose_k(clouds([[0, 0], [3.2, 0], [1.6, 2.8]], 700))
    assert (advice.suggested_k, advice.structure) == (3, "overlapping")
    assert "useful segments" in advice.reason


@pytest.mark.parametrize("d", [2, 12])
@pytest.mark.parametrize(
    "shape", ["uniform", "round", "stretched", "skewed", "exponential", "whole", "coins"]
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
        "coins": rng.integers(2, size=normal.shape),
    }
    advice = choose_k(noise[shape], USUAL)
    assert advice.suggested_k == 1 < advice.useful_k
    assert advice.structure == "none" and "no cluster structure" in advice.reason


def test_noise_with_more_columns_than_rows_has_no_structure():
    points = np.random.default_rng(0).normal(size=(420, 500)).astype(np.float32)
    assert choose_k(points, range(1, 5)).structure == "none"


def test_flags_that_go_together_are_groups():
    rng = np.random.default_rng(0)
    patterns = np.kron(np.eye(3), np.ones(5))[rng.integers(3, size=900)]
    assert choose_k(np.abs(patterns - (rng.random(patterns.shape) < 0.08))).suggested_k == 3


def test_a_small_group_beside_a_large_one_is_structure():
    points = np.random.default_rng(0).normal(size=(3000, 10))
    points[:300, 0] += 6
    assert choose_k(points).suggested_k == 2


@pytest.mark.parametrize(
    ("centers", "sizes"),
    [
        ([[0], [10], [20]], 300),
        ([[0, 0], [10, 0], [5, 9]], [3000, 60, 60]),
        ([[0, 0], [50, 50]], [15_000, 5]),
        ([[0, 0], [20, 0], [300, 300]], [100_000, 100_000, 8]),
        ([[0, 0], [0, 50], [50, 0], [50, 50]], 2),
    ],
    ids=["one column", "unequal", "tiny and far", "too few for a plain sample", "four pairs"],
)
def test_separate_groups_are_not_sliced(centers, sizes):
    assert choose_k(clouds(centers, sizes)).suggested_k == len(centers)


def test_a_cluster_of_outliers_is_pointed_out_and_is_no_group():
    three = clouds([[0, 0], [10, 0], [5, 9]], 150)
    far = choose_k(np.vstack([three, [[999, 0], [999, 1]]]))
    assert far.useful_k == 4 and "check those rows" in far.reason
    assert choose_k(np.vstack([three, [[5, 30]]])).useful_k == 3
    assert choose_k(np.vstack([clouds([[0, 0]], 400), [[999, 999]]])).structure == "none"


def test_a_second_good_k_is_named():
    advice = choose_k(bundled("penguins"))
    assert {advice.useful_k, advice.second_k} == {2, 3}
    assert f"K={advice.second_k} is also good" in advice.reason


@pytest.mark.parametrize("name", ["rings", "stretched"])
def test_shapes_that_k_means_cuts_across_make_it_the_wrong_tool(name):
    for ks in None, USUAL:
        advice = choose_k(bundled(name), ks)
        assert "wrong tool" in advice.headline and "wider" not in advice.reason
        assert advice.useful_k == CATALOGUE[name].k


def test_moons_are_still_the_wrong_shape_when_they_are_standardized():
    moons = make_moons(500, noise=0.05, random_state=0)[0]
    assert "wrong tool" in choose_k(moons / moons.std(axis=0)).headline


def test_the_answer_does_not_follow_the_range():
    rng = np.random.default_rng(0)
    months, price = rng.integers(1, 73, 1500), rng.uniform(20, 120, 1500)
    points = np.column_stack([months, price, months * price])
    answers = [choose_k(points / points.std(axis=0), range(1, top + 1)) for top in (10, 16)]
    assert len({each.useful_k for each in answers}) == 1 and answers[0].useful_k < 10


def test_the_edge_of_the_range_asks_for_more():
    advice = choose_k(blobs(1500, 8, 9), range(1, 6))
    assert advice.useful_k <= 5 and "try a wider range" in advice.reason


@pytest.mark.parametrize(("d", "k"), [(8, 11), (64, 27)])
def test_with_no_range_the_sweep_widens_and_closes_in(d, k):
    sweeps = list(advised_sweep(Points(blobs(40 * k, d, k)), None, Method.AUTO, 0, 300))
    tried = [each.k for each in sweeps[-1].scores]
    assert (sweeps[-1].advice.useful_k, sweeps[-1].advice.structure) == (k, "distinct")
    assert tried == sorted(set(tried)) and {k - 1, k, k + 1} <= set(tried) and len(tried) < 25
    assert sweeps[0].span == USUAL and sweeps[-1].span[-1] == tried[-1]
    assert all(each.progress for each in sweeps[:-1]) and not sweeps[-1].progress


def test_many_groups_that_a_few_principal_components_cannot_part_are_counted():
    points = blobs(3000, 200, 30, spread=0.5)
    assert choose_k(points, [1, 10, 20, 28, 29, 30, 31]).useful_k == 30


def test_long_tails_around_many_groups_add_no_groups():
    rng = np.random.default_rng(0)
    centers = rng.normal(0, 40, (12, 32)).repeat(64, axis=0)
    points = centers + rng.normal(size=centers.shape) * rng.lognormal(0, 0.8, (768, 1))
    assert choose_k(points, range(10, 17)).useful_k == 12


def test_many_small_groups_that_look_like_an_even_spread_are_found():
    grid = [[8 * x, 8 * y] for x in range(7) for y in range(7)]
    assert choose_k(clouds(grid, 60)).useful_k == 49


def test_weights_count_as_repeated_rows():
    points = clouds([[0, 0], [12, 0], [6, 11], [90, 90]], [100, 100, 100, 100])
    weights = np.random.default_rng(0).integers(1, 4, 400) * (np.arange(400) < 300)
    weighted, repeated = choose_k(points, weights=weights), choose_k(points.repeat(weights, 0))
    assert weighted.reason == repeated.reason and weighted.useful_k == 3


def test_large_weights_do_not_turn_noise_into_groups():
    rng = np.random.default_rng(0)
    advice = choose_k(rng.normal(size=(600, 3)), weights=rng.lognormal(8, 0.7, 600))
    assert advice.structure == "none"


def with_noise(points, ks):
    *_, sweep = advised_sweep(Points(points), ks, Method.AUTO, 0, 300, with_noise=True)
    return sweep.advice


def test_the_marks_of_noise_stand_beside_those_of_the_data():
    advice = with_noise(blobs(3000, 4, 4) * 1000, USUAL)
    assert [each.k for each in advice.noise] == [each.k for each in advice.marks] == list(USUAL)
    assert advice.noise[0].wcss == pytest.approx(advice.marks[0].wcss)
    assert advice.noise[3].wcss > advice.marks[3].wcss and advice.marks[3].is_parted


def test_an_even_spread_has_no_valleys_though_its_clusters_narrow_towards_their_borders():
    rows = np.random.default_rng(0).uniform(-2, 2, (60_000, 2))
    angles = np.arange(6) * np.pi / 3
    centers = np.vstack([[0, 0], np.column_stack([np.cos(angles), np.sin(angles)])])
    labels = ((rows[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    is_near = np.hypot(*rows.T) < 1.5
    valleys = find_valleys(rows[is_near], np.ones(is_near.sum()), labels[is_near])
    assert valleys.depths[valleys.pairs[:, 0] == 0].max() < 0.1


def test_a_tiny_table_is_thin_evidence():
    advice = choose_k(bundled_points("sixteen-points"), range(1, 10))
    assert advice.elbow == 4 and advice.suggested_k in (4, 5)
    assert "thin" in advice.reason and "K=5 is close" in advice.reason


@pytest.mark.parametrize(
    ("points", "expected"), [([[3.0]], 1), ([[3.0]] * 90, 1), ([[0.0], [1.0], [9.0]] * 30, 3)]
)
def test_degenerate_tables(points, expected):
    assert choose_k(points).suggested_k == expected


def test_skewed_groups_are_not_sliced_to_the_edge_of_the_range():
    rng = np.random.default_rng(1)
    segments = np.array([[200, 2, 50], [30, 7, 280], [90, 4, 720], [10, 26, 900], [15, 60, 24_000]])
    points = segments.repeat([1600, 1000, 800, 480, 120], axis=0) * rng.lognormal(
        0, 0.35, (4000, 3)
    )
    assert 3 <= choose_k(points / points.std(axis=0)).suggested_k <= 6


def test_mostly_zeros_after_a_log_are_two_groups():
    rng = np.random.default_rng(0)
    claims = np.column_stack([rng.integers(1, 9, 150), rng.lognormal(7, 1, 150)])
    points = np.log1p(np.vstack([np.zeros((850, 2)), claims]))
    assert choose_k(points / points.std(axis=0)).suggested_k == 2


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    points=arrays(
        float,
        st.tuples(st.integers(1, 70), st.integers(1, 4)),
        elements=st.sampled_from([0.0, 1.0, 2.5, -3.0, 1e9]),
    ),
    unit=st.sampled_from([1e-120, 1.0, 1e100]),
    ks=st.sampled_from([None, [1], [1, 2], [1, 4, 12]]),
)
def test_any_table_gets_a_k_that_was_tried(points, unit, ks):
    advice = with_noise(points * unit, ks)
    assert advice.useful_k in [each.k for each in advice.marks]
    assert (advice.suggested_k == 1) == (advice.structure == "none")
    assert np.isfinite([each.merit or 0 for each in advice.marks + advice.noise]).all()


@pytest.mark.parametrize("ks", [[], 5, [0, 1], [2.5], [50]])
def test_values_of_k_are_checked(ks):
    with pytest.raises(InputError):
        choose_k(blobs(20, 2, 2), ks)
