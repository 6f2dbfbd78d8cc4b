import numpy as np
import pytest

from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, columns_csv, dataset_of

RNG = np.random.default_rng(0)
WHOLE = RNG.integers(10, 9000, 60).tolist()
NEAR_ONE = (np.array(WHOLE) / np.mean(WHOLE)).round(3).tolist()


def beside_two_features(name, cells):
    a, b = blobs(len(cells), 2, 2).T
    return columns_csv(a=a, **{name: cells}, b=b)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("town", ["Leeds", "York"] * 30, "text"),
        ("when", ["2024-01-05"] * 60, "dates or times"),
        ("clock", ["18.00.00"] * 60, "dates or times"),
        ("order_date", [20240100 + i % 28 + 1 for i in WHOLE], "dates or times"),
        ("Start date", [40_000 + i for i in WHOLE], "dates or times"),
        ("c", [4.5] * 60, "constant"),
        ("c", [0.3, 0.1 + 0.2] * 30, "constant"),
        ("c", [0.0, 0.1 + 0.2 - 0.3] * 30, "constant"),
        ("c", WHOLE[:29] + [""] * 31, "more than half empty"),
        ("c", range(1, 61), "a row counter"),
        *((name, WHOLE, "an identifier") for name in ("HOST_ID", "CustomerID", "Sample Number")),
        *((name, WHOLE, "an identifier") for name in ("rownames", "IDNumber", "EMPID")),
        *((name, WHOLE, None) for name in ("Key accounts", "ID card fee")),
        ("Sales per day", [19_500_000 + i for i in WHOLE], None),
        *((name, WHOLE, None) for name in ("paid", "Number of orders", "UV index", "width")),
        *((name, WHOLE, "a label") for name in ("label", "cluster_2", "distance_to_center")),
        *(("c", [1, 2, 3] * times, "a category code") for times in (5, 16, 200)),
        *(("c", [0, 1, 1] * times, "a yes/no flag") for times in (5, 200)),
        ("c", [0, 1] * 30 + [100], "a yes/no flag"),
        ("c", [1, 2, 3, 4] * 15, None),
        ("Sales region", [1, 2, 3, 4, 7] * 12, "a category code"),
        ("c", [0, 0, 1, 2] * 15, None),
        ("children", [1, 2, 3] * 20, None),
        ("gear", [3, 4, 5] * 20, None),
        ("cowcode2", [2, 20, 200, 365] * 15, "a category code"),
        ("individual", sorted(WHOLE[:15] * 4), "an identifier"),
        ("signup", [20240100 + i % 28 + 1 for i in WHOLE], "dates or times"),
        *((name, WHOLE, "a survey weight") for name in ("sampling_weight", "fnlwgt", "pweight")),
        ("weight", NEAR_ONE, "a survey weight"),
        *((name, WHOLE, None) for name in ("weight", "Parcel weight (g)", "wt")),
    ],
)
def test_default_features(name, cells, reason):
    dataset = dataset_of(beside_two_features(name, list(cells)))
    assert dataset.skipped.get(name) == reason
    assert (name in dataset.features) == (reason is None)


def test_columns_without_names_are_judged_by_their_values():
    a, b = blobs(30, 2, 2).round(2).T
    table = columns_csv(i=RNG.integers(10**6, 10**7, 30), a=a, b=b, c=np.repeat([1, 2, 3, 4, 5], 6))
    dataset = dataset_of(table.partition("\n")[2])
    assert dataset.skipped == {"column_1": "an identifier", "column_4": "a label"}


def test_three_point_items_are_kept_by_their_neighbours():
    items = {name: RNG.integers(1, 4, 90) for name in ("calm", "tidy", "kind")}
    a, b = blobs(90, 2, 2).T
    assert len(dataset_of(columns_csv(a=a, b=b, **items)).features) == 5


def test_categories_step_in_only_where_numbers_are_few():
    a, b = blobs(60, 2, 2).T
    others = {"plan": ["free", "paid", "team"] * 20, "member": [0, 1] * 30}
    others |= {"species": ["x", "y"] * 30, "who": [f"w{i}" for i in range(60)]}
    assert dataset_of(columns_csv(a=a, **others)).features == ("a", "plan", "member")
    assert dataset_of(columns_csv(a=a, b=b, **others)).features == ("a", "b")


def test_coordinates_are_used_only_when_they_are_all_there_is():
    places = {"Lat": RNG.uniform(40, 50, 40), "Long": RNG.uniform(0, 9, 40)}
    assert dataset_of(columns_csv(**places)).space.globe
    dataset = dataset_of(columns_csv(**places, price=RNG.random(40), size=RNG.random(40)))
    assert dataset.features == ("price", "size")


def test_overrides_ignore_case_and_suggest_names():
    content = beside_two_features("Customer_ID", WHOLE)
    assert dataset_of(content, features=("customer_id", "A")).features == ("Customer_ID", "a")
    assert dataset_of(content, exclude=("B",)).features == ("a",)
    with pytest.raises(InputError, match="Did you mean Customer_ID"):
        dataset_of(content, features=("custmer_id",))


def test_a_pattern_is_a_name_if_a_column_has_it():
    content = columns_csv(**{name: RNG.random(9) for name in ("Q1_a", "Q2_a", "q2_b", "x*", "xy")})
    assert dataset_of(content, features=("Q2_*",)).features == ("Q2_a", "q2_b")
    assert dataset_of(content, features=("x*",)).features == ("x*",)
    assert dataset_of(content, exclude=("Q?_a",)).features == ("q2_b", "x*", "xy")
    with pytest.raises(InputError, match="matches Z"):
        dataset_of(content, features=("Z*",))


@pytest.mark.parametrize(
    ("told", "names"), [(None, ["Town 0", "Town 7"]), ("code", ["c0", "c7"]), ("none", ["0", "7"])]
)
def test_rows_are_named_by_the_likeliest_column(told, names):
    a, b = blobs(30, 2, 2).T
    texts = {"email": "u{}@example.org", "code": "c{}", "name": "Town {}"}
    cells = {title: [form.format(i) for i in range(30)] for title, form in texts.items()}
    assert dataset_of(columns_csv(**cells, a=a, b=b), id=told).names.of([0, 7]) == names


@pytest.mark.parametrize("name", CATALOGUE)
def test_bundled_data_is_as_listed(name):
    table = load_table(name, Reading())
    dataset = prepare(table, Settings())
    assert table.rows == CATALOGUE[name].rows
    assert len(dataset.features) == dataset.space.width >= 2
