import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.data.features.rows import Reason
from kmeans_tui.errors import InputError
from tests.support import blobs, clustered, columns_csv, csv_of, dataset_of, settings_of

RNG = np.random.default_rng(0)


def test_missing_rows_are_dropped_or_filled_and_said():
    content = "a,b\n1.5,10\n2.5,NA\n3.5,30\n4.5,80\n"
    dropped, filled = (dataset_of(content, missing=how) for how in ("drop", "median"))
    assert dropped.used.tolist() == [True, False, True, True]
    assert dropped.notes == ("Left out 1 row with missing values in b (1).",)
    assert filled.space.backward(filled.scaled)[1] == pytest.approx([2.5, 30])


@pytest.mark.parametrize("share", [0.05, 0.45])
def test_a_row_with_gaps_goes_where_its_other_features_point(share):
    points = blobs(600, 8, 4, spread=1.5)
    points[np.random.default_rng(1).random(points.shape) < share] = np.nan
    found = clustered(csv_of(points), 4)
    dataset, result = found.dataset, found.result
    assert np.array_equal(dataset.used, np.isnan(points).sum(axis=1) <= 4)
    scaled = np.where(np.isnan(points[dataset.used]), np.nan, dataset.scaled)
    nearest = np.nansum((scaled[:, None] - result.centers) ** 2, axis=2).argmin(axis=1)
    assert np.array_equal(result.labels, nearest)
    *_, last = start_run(dataset, found.settings)
    assert last.sizes.tolist() == result.sizes.tolist() == np.bincount(nearest).tolist()


def test_a_group_that_always_lacks_one_feature_keeps_its_cluster():
    points = np.repeat([[0.0, 0, 0], [20, 0, 0], [0, 20, 0]], [300, 300, 40], axis=0)
    points += RNG.normal(size=points.shape)
    points[600:, 2] = np.nan
    assert clustered(csv_of(points), 3).result.sizes.tolist() == [300, 300, 40]


@pytest.mark.parametrize(
    ("cells", "odd", "is_code"),
    [
        (RNG.uniform(2, 60, 80).round(1), [-9, -9], True),
        (RNG.integers(300, 2000, 80), [-200] * 9, True),
        (RNG.normal(0, 5, 80).round(1), [-999] * 3, True),
        (RNG.integers(18, 80, 80), [9999, 9999], True),
        (RNG.integers(1, 6, 80), [98, 99, 99, 98], True),
        (RNG.integers(1, 6, 80), [-9, -8, -8, -9], True),
        (RNG.uniform(2, 60, 80).round(1), [-9], False),
        (RNG.integers(-8, 20, 80), [-9, -9], False),
        (RNG.integers(0, 2, 80), [-1] * 20, False),
        (RNG.integers(20, 96, 80), [99, 99], False),
        (RNG.choice([99, 199, 499], 80), [999] * 5, False),
        (RNG.integers(99, 800, 80), [999] * 5, False),
    ],
)
def test_codes_for_missing(cells, odd, is_code):
    column = np.append(cells, odd)
    content = columns_csv(a=RNG.random(len(column)), x=column, b=RNG.random(len(column)))
    dataset = dataset_of(content, missing="drop", features=("a", "x"))
    assert dataset.used.sum() == (80 if is_code else len(column))
    assert any(f"{min(odd)}" in note and "--na" in note for note in dataset.notes) == is_code
    assert dataset_of(content, missing="drop", features=("a", "x"), na=("none",)).used.all()


def test_more_missing_values_can_be_named():
    content = columns_csv(a=[1.5, 7, 3, 4, 5], kind=["x", "y", "unknown", "x", "y"])
    dataset = dataset_of(content, features=("a", "kind"), missing="drop", na=("7", "Unknown"))
    assert dataset.used.tolist() == [True, False, False, True, True]


@pytest.mark.parametrize("scale", ["auto", "standard", "minmax"])
def test_whole_weights_are_repeated_rows(scale):
    rng = np.random.default_rng(2)
    points, weights = blobs(90, 2, 3) + 30, rng.integers(1, 6, 90)
    points[:, 1] = np.exp(points[:, 1] / 5)
    a, b = points.T
    weighted = clustered(columns_csv(a=a, b=b, n=weights), 3, weight="n", scale=scale)
    repeated = clustered(csv_of(points.repeat(weights, axis=0)), 3, scale=scale)
    assert weighted.dataset.features == ("a", "b") and weighted.sizes.sum() == 90
    assert weighted.wcss == pytest.approx(repeated.wcss)
    assert weighted.result.centers == pytest.approx(repeated.result.centers)
    assert weighted.shares == pytest.approx(repeated.shares)


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, -2, 1], "negative"), ([0, 0, 0], "zero"), (list("xyz"), "numbers")]
)
def test_bad_weights(weights, cause):
    with pytest.raises(InputError, match=cause):
        dataset_of(columns_csv(a=[1.5, 2, 4], n=weights), weight="n")


PEOPLE = columns_csv(
    age=[12, 30, 45, "", 70],
    spend=[1.5, 2.5, 9.5, 3.5, 4.0],
    joined=[f"202{i}-03-01" for i in range(5)],
    **{"home town": ["Leeds", "York", "Leeds", "York", "Hull"]},
)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("age >= 18", [1, 2, 4]),
        ("AGE IS NULL OR \"home town\" IN ('Hull', 'Leeds')", [0, 2, 3, 4]),
        ("joined > '2022-06-01' -- a remark", [3, 4]),
    ],
)
def test_a_condition_selects_rows(where, rows):
    dataset = dataset_of(PEOPLE, where=where, features=("spend",))
    assert dataset.row_numbers.tolist() == rows
    assert set(dataset.placed.rows.reasons[~dataset.used]) == {Reason.CONDITION}
    assert dataset.scaled.mean() == pytest.approx(0)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("agee > 1", "Did you mean age"),
        ("age >", "cannot be used"),
        ("age + 1", "true or false"),
        ("age > 200", "No row"),
    ],
)
def test_bad_conditions(where, cause):
    with pytest.raises(InputError, match=cause):
        dataset_of(PEOPLE, where=where)


def test_starting_rows_count_rows_of_the_file():
    dataset = dataset_of("a\n1.5\nNA\n7.5\n9.5\n", scale="none")
    start = next(iter(start_run(dataset, settings_of(k=2, init="rows:3,2"))))
    assert dataset.space.backward(start.centers).tolist() == [[9.5], [7.5]]
    with pytest.raises(InputError, match=r"Row 1 is left out \(missing values"):
        start_run(dataset, settings_of(k=1, init="rows:1"))


def test_a_code_in_one_column_leaves_another_columns_real_values_alone():
    income = np.append(RNG.uniform(20, 90, 64).round(1), [-1] * 6)
    dataset = dataset_of(columns_csv(income=income, change=np.arange(70) % 7 - 1))
    assert set(dataset.values.missing_codes) == {"income"}


def test_prices_are_no_codes_and_one_code_can_be_kept_without_the_others():
    prices = columns_csv(price=[9, 19, 29, 49, 99, 999] * 9, size=RNG.random(54))
    assert dataset_of(prices, missing="drop").used.all()
    content = columns_csv(a=[*RNG.random(30), -9, -9, 0.5], b=[*RNG.random(32), 77])
    assert dataset_of(content, missing="drop", na=("none", "77")).used.sum() == 32


def test_dont_know_is_a_gap_in_an_ordered_answer_and_a_battery_is_pointed_out():
    answers = ["Disagree", "Neutral", "Agree", "Don't know"] * 10
    a, b = RNG.random((2, 40))
    content = columns_csv(a=a, b=b, q1=answers, q2=answers[::-1], q3=answers)
    assert "ordered answers" in dataset_of(content).notes[-1]
    dataset = dataset_of(content, features=("q1",))
    assert dataset.space.backward(dataset.scaled).ravel() == pytest.approx([1, 2, 3] * 10)


def test_a_category_may_have_a_number_for_a_level():
    content = columns_csv(drive=["front", "rear", "4"] * 10)
    assert dataset_of(content, features=("drive",)).space.width == 3


def test_a_gap_in_a_small_table_borrows_from_its_neighbour():
    content = "x,y\n0.1,0.1\n2.1,0.5\n1.1,1.5\n10.1,10.5\n12.1,10.5\n11.5,\n"
    dataset = dataset_of(content, scale="none")
    assert dataset.space.backward(dataset.scaled)[-1] == pytest.approx([11.5, 10.5])
