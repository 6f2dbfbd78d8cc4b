import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.features.transforms import transform_from_json, transform_to_json
from kmeans_tui.data.features.transforms.answers import in_order
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.clustering import Settings, Treatment
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, clustered, columns_csv, csv_of, dataset_of


def words_of(dataset):
    return [each.words for each in dataset.space.transforms]


@pytest.mark.parametrize("scale", ["standard", "minmax", "log", "none"])
def test_the_plain_scalings_cap_nothing_and_go_back(scale):
    values = blobs(50, 2, 2) * [1, 1000]
    values[3, 0] = 1e6
    dataset = dataset_of(csv_of(values), scale=scale)
    logs = np.sign(values) * np.log1p(np.abs(values))
    expected = {
        "standard": (values - values.mean(axis=0)) / values.std(axis=0),
        "minmax": (values - values.min(axis=0)) / np.ptp(values, axis=0),
        "log": (logs - logs.mean(axis=0)) / logs.std(axis=0),
        "none": values - values[0] + dataset.scaled[0],
    }
    assert dataset.scaled == pytest.approx(expected[scale])
    assert dataset.space.backward(dataset.scaled) == pytest.approx(values)


def test_unit_rows_follow_the_cosine():
    values = blobs(40, 5, 3)
    scaled = dataset_of(csv_of(values), scale="unit").scaled
    assert scaled == pytest.approx(values / np.linalg.norm(values, axis=1, keepdims=True))


@pytest.mark.parametrize("scale", ["auto", "standard"])
@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_sizes_standardize(size, scale):
    dataset = dataset_of(csv_of(blobs(20, 2, 2) * size), scale=scale)
    assert dataset.scaled.std(axis=0) == pytest.approx([1, 1])


@given(st.integers(0, 1000), st.sampled_from([1e-3, 0.37, 100.0, 1e6]))
def test_auto_does_not_depend_on_a_columns_unit(seed, unit):
    rng = np.random.default_rng(seed)
    values = np.column_stack([rng.lognormal(3, 1.5, 200), rng.normal(50, 9, 200)])
    values[:20, 0] = 0
    plain, other = (dataset_of(csv_of(values * each)) for each in (1, unit))
    assert words_of(plain) == ["by ratio", "standardized"]
    assert other.scaled == pytest.approx(plain.scaled, abs=1e-9)


@pytest.mark.parametrize("rows", [40, 3000])
def test_wild_values_take_no_cluster_and_are_named(rows):
    points = blobs(rows, 2, 3, seed=3) + 40
    names = [f"shop {i}" for i in range(rows)]
    clean = clustered(columns_csv(name=names, a=points[:, 0], b=points[:, 1]), 3)
    points[[5, 9], 0] = 4000, 4100
    wild = clustered(columns_csv(name=names, a=points[:, 0], b=points[:, 1]), 3)
    others = np.delete(np.arange(rows), [5, 9])
    assert adjusted_rand_score(clean.result.labels[others], wild.result.labels[others]) > 0.95
    assert "a 4,100 (shop 9), a 4,000 (shop 5)" in " ".join(wild.dataset.notes)


@pytest.mark.parametrize("middle", [0, 100])
def test_a_real_small_group_survives(middle):
    points = np.random.default_rng(0).normal(middle, 1, (5040, 3))
    points[:40, :2] += 25
    found = clustered(csv_of(points), 2)
    assert found.result.sizes.tolist() == [5000, 40] and not found.dataset.placed.wild


def test_items_and_embeddings_share_a_scale_and_other_series_do_not():
    rng = np.random.default_rng(0)
    items = {f"item_{name}": rng.integers(1, 6, 300) for name in "abcd"}
    items["item_a"] = np.where(rng.random(300) < 0.9, 3, items["item_a"])
    dataset = dataset_of(columns_csv(**items, age=rng.normal(40, 9, 300)))
    *spreads, _ = (each.spread for each in dataset.space.transforms)
    assert len(set(spreads)) == 1 and dataset.scaled.var(axis=0).sum() == pytest.approx(5)

    embedding = rng.normal(size=(200, 64)) / np.sqrt(np.arange(1, 65))
    assert set(words_of(dataset_of(csv_of(embedding)))) == {"on a shared scale"}
    measurements = rng.normal(size=(200, 16)) * 10.0 ** rng.integers(-2, 4, 16)
    assert set(words_of(dataset_of(csv_of(measurements)))) == {"standardized"}


def test_one_column_can_be_treated_apart():
    rng = np.random.default_rng(0)
    content = columns_csv(a=rng.lognormal(0, 2, 99), b=rng.random(99), c=rng.integers(1, 6, 99))
    told = Treatment("A", "minmax"), Treatment("c", "category")
    assert words_of(dataset_of(content, treat=told)) == [
        "from 0 to 1",
        "standardized",
        "as a category",
    ]


@pytest.mark.parametrize("order", [("lat", "lon"), ("lon", "lat")])
def test_coordinates_wrap_and_distances_are_kilometres(order):
    rng = np.random.default_rng(0)
    places = np.repeat([[-17, 180], [60, 10], [-17, 120]], 30, axis=0) + rng.normal(size=(90, 2))
    places[:, 1] = (places[:, 1] + 180) % 360 - 180
    columns = dict(zip(("lat", "lon"), places.T, strict=True))
    found = clustered(columns_csv(**{name: columns[name] for name in order}), 3)
    assert found.result.sizes.tolist() == [30, 30, 30]
    centers = found.dataset.space.backward(found.result.centers)[
        :, [order.index("lat"), order.index("lon")]
    ]
    angles = haversine_distances(np.radians(places), np.radians(centers))
    assert found.distances == pytest.approx(angles.min(axis=1) * 6371.0088)


@pytest.mark.parametrize("levels", [2, 5, 40])
def test_a_category_counts_as_much_as_one_number(levels):
    rng = np.random.default_rng(0)
    content = columns_csv(
        x=rng.normal(size=800), kind=[f"k{i}" for i in rng.integers(levels, size=800)]
    )
    variances = dataset_of(content).scaled.var(axis=0)
    assert variances[1:].sum() == pytest.approx(variances[0], rel=0.02)


@pytest.mark.parametrize("cells", [("usual", "rare"), (0, 1)])
def test_a_rare_level_takes_no_cluster(cells):
    a, b = np.random.default_rng(0).normal(size=(2, 1000))
    content = columns_csv(a=a, b=b, kind=np.repeat(cells, [992, 8]))
    assert clustered(content, 5, features=("a", "b", "kind")).result.sizes.min() > 100


def test_centers_show_shares_dates_and_places_on_a_scale():
    content = columns_csv(
        plan=["free", "Free", "free", "paid"],
        mood=["Strongly disagree", "Agree", "Neutral", "Agree"],
        day=["2024-01-01", "2024-01-03", "2024-01-05", "2024-01-07"],
    )
    found = clustered(content, 1, features=("plan", "mood", "day"))
    plan, mood, day = found.dataset.space.center(found.result.centers[0])
    assert (plan, day) == ({"free": 0.75, "paid": 0.25}, "2024-01-04 00:00:00")
    assert mood == pytest.approx(2.25)


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree,Somewhat disagree,Neither agree nor disagree,Agree,Strongly Agree",
        "Very dissatisfied,Dissatisfied,Neutral,Very satisfied",
        "not at all likely,not very likely,somewhat likely,extremely likely",
        "Never,Rarely,Sometimes,Often,Always",
        "low,medium,high,very_high",
        "Poor,Fair,Good,Excellent",
        "5-17,18-24,25-64,65+",
    ],
)
def test_answer_scales_are_put_in_order(scale):
    assert in_order(sorted(scale.split(","))) == tuple(scale.split(","))


def test_other_categories_have_no_order():
    assert in_order(["Agree", "Disagree", "Banana"]) is in_order(["North", "South", "East"]) is None


def test_a_float32_vector_stays_float32_and_keeps_its_shape():
    vectors = blobs(100, 40, 3).astype("f4")
    pl.DataFrame({"text": [f"t{i}" for i in range(100)], "v": vectors}).write_parquet("v.parquet")
    dataset = prepare(load_table("v.parquet", Reading()), Settings())
    assert (dataset.features, dataset.scaled.dtype) == (("v",), np.float32)
    assert dataset.scaled.var(axis=0).mean() == pytest.approx(1, rel=1e-4)
    assert dataset.space.backward(dataset.scaled) == pytest.approx(vectors, rel=1e-5)


def test_vectors_that_mostly_have_gaps_do_not_stop_the_other_columns():
    dataset = dataset_of("x,v\n" + "".join(f'{i * i}.5,"[{i},null]"\n' for i in range(9)))
    assert (dataset.features, dataset.skipped) == (("x",), {"v": "more than half empty"})


def test_every_transform_goes_into_json_and_back():
    rng = np.random.default_rng(0)
    content = columns_csv(
        amount=rng.lognormal(0, 2, 60),
        age=rng.normal(size=60),
        lat=rng.random(60),
        lon=rng.random(60),
        kind=["a", "b", "c"] * 20,
        mood=["low", "medium", "high"] * 20,
        day=["2024-01-01", "2024-03-09"] * 30,
    )
    dataset = dataset_of(content, features=("*",))
    assert len({type(each) for each in dataset.space.transforms}) == 6
    for transform in dataset.space.transforms:
        again, values = (
            transform_from_json(transform_to_json(transform)),
            transform.read(dataset.values),
        )
        assert np.array_equal(again.forward(values), transform.forward(values))
        assert again.backward(again.forward(values)) == pytest.approx(values)
