import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.clustering import SCALES, Settings
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, csv_of, dataset_of, settings_of

RNG = np.random.default_rng(0)
WHOLE = RNG.integers(10, 9000, 60).tolist()


def beside_two_features(name, cells):
    rows = zip(blobs(60, 2, 2).tolist(), cells, strict=False)
    return f"a,b,{name}\n" + "".join(f"{a},{b},{cell}\n" for (a, b), cell in rows)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("town", ["Leeds", "York"] * 30, "text"),
        ("when", ["2024-01-05"] * 60, "dates or times"),
        ("clock", ["18.00.00"] * 60, "dates or times"),
        ("order_date", [20240100 + i % 28 + 1 for i in WHOLE], "dates or times"),
        ("Start date", [40_000 + i for i in WHOLE], "dates or times"),
        ("c", [4.5] * 60, "constant"),
        ("c", WHOLE[:29] + [""] * 31, "more than half empty"),
        ("c", range(1, 61), "a row counter"),
        *((name, WHOLE, "an identifier") for name in ("HOST_ID", "CustomerID", "Sample Number")),
        *((name, WHOLE, "an identifier") for name in ("__index_level_0__", "IDNumber", "EMPID")),
        *((name, WHOLE, None) for name in ("Key accounts", "ID card fee")),
        ("Sales per day", [19_500_000 + i for i in WHOLE], None),
        *((name, WHOLE, None) for name in ("paid", "Number of orders", "UV index", "width")),
        *((name, WHOLE, "a label") for name in ("label", "cluster_2", "distance_to_center")),
        ("c", [1, 2, 3] * 20, "a category code"),
        ("c", [1, 2, 3] * 16, None),
        ("c", [1, 2, 3, 4] * 15, None),
    ],
)
def test_default_features(name, cells, reason):
    dataset = dataset_of(beside_two_features(name, cells))
    assert dataset.skipped.get(name) == reason
    assert (name in dataset.features) == (reason is None)


def test_codes_stay_if_little_else_is_there():
    assert dataset_of("a,c\n" + "".join(f"{v}.5,{v % 2}\n" for v in WHOLE)).features == ("a", "c")


def test_overrides_ignore_case_and_suggest_names():
    content = beside_two_features("Customer_ID", WHOLE)
    assert dataset_of(content, features=("customer_id", "A")).features == ("Customer_ID", "a")
    assert dataset_of(content, exclude=("B",)).features == ("a",)
    with pytest.raises(ValueError, match="Did you mean Customer_ID"):
        dataset_of(content, features=("custmer_id",))


def test_missing_rows_are_dropped_or_filled_and_said():
    content = "a,b\n1.5,10\n2.5,NA\n3.5,30\n4.5,80\n"
    dropped, filled = dataset_of(content), dataset_of(content, missing="median")
    assert dropped.used.tolist() == [True, False, True, True]
    assert dropped.notes == ("Left out 1 row with missing values in b (1).",)
    assert filled.space.backward(filled.scaled)[1] == pytest.approx([2.5, 30])


@pytest.mark.parametrize("scale", SCALES)
def test_scaling_and_back(scale):
    values = blobs(50, 2, 2) * [1, 1000]
    dataset = dataset_of(csv_of(values), scale=scale)
    logs = np.sign(values) * np.log1p(np.abs(values))
    expected = {
        "standard": (values - values.mean(axis=0)) / values.std(axis=0),
        "minmax": (values - values.min(axis=0)) / np.ptp(values, axis=0),
        "log": (logs - logs.mean(axis=0)) / logs.std(axis=0),
        "none": values - dataset.space.offset,
    }
    assert dataset.scaled == pytest.approx(expected[scale])
    assert dataset.space.backward(dataset.scaled) == pytest.approx(values)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_sizes_standardize(size):
    assert dataset_of(csv_of(blobs(20, 2, 2) * size)).scaled.std(axis=0) == pytest.approx([1, 1])


def test_starting_rows_count_rows_of_the_file():
    dataset = dataset_of("a\n1.5\nNA\n7.5\n9.5\n", scale="none")
    start = next(iter(start_run(dataset, settings_of(k=2, init="rows:3,2"))))
    assert dataset.space.backward(start.centers).tolist() == [[9.5], [7.5]]
    with pytest.raises(ValueError, match="Row 1 has a missing value"):
        start_run(dataset, settings_of(k=1, init="rows:1"))


@pytest.mark.parametrize("name", CATALOGUE)
def test_bundled_data_is_as_listed(name):
    table = load_table(name, Reading())
    assert table.rows == CATALOGUE[name].rows
    assert len(prepare(table, Settings()).features) >= 2
