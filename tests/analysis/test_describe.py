import numpy as np
import polars as pl
import pytest

from kmeans_tui.analysis.describe.description import describe
from kmeans_tui.analysis.rows import Figure, Order, RowList, Subset
from kmeans_tui.present import profiles
from tests.support import blobs, clustered, columns_csv, csv_of, customers, write


def profiles_of(clustering):
    about = describe(clustering)
    return about, {each.column: each for each in about.profiles}


@pytest.mark.parametrize("scale", ["auto", "standard", "log", "unit", "none"])
def test_figures_are_in_the_files_units_and_arrows_agree_with_them(scale):
    points = np.exp(blobs(500, 2, 3, spread=2))
    points[::50, 1] = np.nan
    found = clustered(csv_of(points, ["income", "spending"]), 4, scale=scale)
    _, by_name = profiles_of(found)
    for values, profile in zip(points.T, (by_name["income"], by_name["spending"]), strict=True):
        groups = [values[found.result.labels == each] for each in range(4)] + [values]
        assert profile.means == pytest.approx([np.nanmean(each) for each in groups])
        assert profile.spreads == pytest.approx([np.nanstd(each) for each in groups], abs=1e-9)
        assert profile.medians == pytest.approx([np.nanmedian(each) for each in groups])
        assert profile.parts == pytest.approx(
            [np.nansum(g) / np.nansum(values) for g in groups[:4]]
        )
        assert (profile.differences * (profile.typical[:-1] - profile.typical[-1]) >= 0).all()


def test_weights_go_through_the_profiles():
    rng = np.random.default_rng(0)
    columns = {
        "a": blobs(80, 1, 2)[:, 0],
        "b": rng.lognormal(0, 1.5, 80),
        "c": rng.choice(["x", "y"], 80),
    }
    weights = rng.integers(1, 5, 80)
    repeated = {name: values.repeat(weights) for name, values in columns.items()}
    _, these = profiles_of(
        clustered(columns_csv(**columns, n=weights), 2, weight="n", features=("a",))
    )
    _, those = profiles_of(clustered(columns_csv(**repeated), 2, features=("a",)))
    for figure in "means", "spreads", "medians", "parts":
        assert getattr(these["b"], figure) == pytest.approx(getattr(those["b"], figure))
    assert sorted(these["c"].shares[0]) == pytest.approx(sorted(those["c"].shares[0]))


def test_strength_is_fair_to_numbers_and_categories():
    about, by_name = profiles_of(clustered(customers(), 3))
    assert by_name["plan"].strength > 0.99 and by_name["age"].strength > 0.85
    assert by_name["colour"].strength < 0.02 < by_name["churn"].strength < 0.3
    strengths = [each.strength for each in about.profiles]
    assert strengths == sorted(strengths, reverse=True) and len(strengths) == 6


def test_how_columns_read():
    found = clustered(customers(), 3)
    about, by_name = profiles_of(found)
    churn = pl.read_csv("table.csv")["churn"].to_numpy() == "Yes"
    own, overall = churn[found.result.labels == 0].mean(), churn.mean()
    assert profiles.evidence(by_name["churn"], 0) == f"churn = Yes {own:.0%} (all: {overall:.0%})"
    assert "median" in profiles.evidence(by_name["spend"], 1)
    assert profiles.part_of_total(about, by_name["spend"], 1).endswith("% of spend")
    assert not profiles.part_of_total(about, by_name["age"], 1)
    assert set(profiles.description(about, 0).split(", ")) == {"low age", "low spend"}
    assert about.other_marks(1, 1) == [by_name["churn"]]


def test_only_years_are_written_as_years():
    rng = np.random.default_rng(0)
    content = columns_csv(rent=rng.normal(2000, 20, 50), built=rng.integers(1950, 2020, 50))
    _, by_name = profiles_of(clustered(content, 2))
    assert "," in profiles.figure(by_name["rent"], 2004.0)
    assert profiles.figure(by_name["built"], 2004.0) == "2004"


def test_digits_tell_clusters_apart_far_from_zero():
    _, by_name = profiles_of(clustered(csv_of(blobs(100, 2, 2) * [1, 1e-5] + [0, 1]), 2))
    assert len({profiles.figure(by_name["f1"], each) for each in by_name["f1"].means}) == 3


def test_descriptions_survive_far_outliers():
    groups = np.repeat([[6, 0], [0, 6], [9000, 9000]], [300, 200, 2], axis=0)
    content = csv_of(groups + blobs(502, 2, 1, spread=0), ["income", "spending"])
    about, _ = profiles_of(clustered(content, 3, scale="none"))
    assert set(profiles.description(about, 0).split(", ")) == {"high income", "low spending"}


def test_example_rows_are_never_duplicates():
    points = blobs(24, 2, 2, seed=1).round(2).repeat(300, axis=0)
    about, _ = profiles_of(clustered(csv_of(points), 2))
    for typical, outlying in zip(about.typical, about.outlying, strict=True):
        rows = [each.row for each in typical + outlying]
        assert len(typical) == 3 and len(np.unique(points[rows], axis=0)) == len(rows)


@pytest.mark.parametrize("as_list", [True, False])
def test_embeddings_are_described_by_their_rows_text(cli, as_list):
    rng = np.random.default_rng(0)
    topics = np.repeat([0, 1], [60, 40])
    vectors = rng.normal(size=(2, 64))[topics] + rng.normal(0, 0.3, (100, 64))
    texts = [
        f"A sentence about {['cats', 'boats'][each]}, number {i}" for i, each in enumerate(topics)
    ]
    numbers = {"v": vectors} if as_list else {f"e{i}": each for i, each in enumerate(vectors.T)}
    pl.DataFrame({"id": [f"d{i}" for i in range(100)], "text": texts, **numbers}).write_parquet(
        "e.pq"
    )
    first, second = cli("fit", "e.pq", "-k", 2, "--json").json["clusters"]
    assert "cats" in first["description"] and "boats" in second["description"]
    assert "cats" in cli("fit", "e.pq", "-k", 2, "--id", "id").out


@pytest.mark.parametrize(("columns", "k"), [(3, 3), (40, 6), (400, 60)])
def test_fit_prints_about_a_screenful_and_the_json_has_it_all(cli, columns, k):
    names = [
        f"m{'abcdefghijklmnopqrst'[i % 20]}{'abcdefghijklmnopqrst'[i // 20]}"
        for i in range(columns)
    ]
    write(csv_of(blobs(300, columns, k), names))
    assert len(cli("fit", "table.csv", "-k", k).out.splitlines()) <= 42
    found = cli("fit", "table.csv", "-k", k, "--json").json
    assert (len(found["clusters"]), len(found["profiles"])) == (k, columns)
    assert set(found["clusters"][0]) >= {
        "name",
        "rows",
        "share",
        "silhouette",
        "stability",
        "typical",
    }


def test_rows_are_limited_sorted_and_found():
    content = customers(60) + "Gap Ltd,,,free,a,No\nOdd one,45,99999999,team,b,No\n"
    found = clustered(content, 3)
    rows, frame = RowList(found), pl.read_csv("table.csv")
    assert rows.listed(Subset.LEFT_OUT, Order()).tolist() == [60]
    assert 61 in rows.listed(Subset.OUTLIERS, Order())
    by_spend = rows.listed(Subset.ALL, Order(found.table.column("spend"), True))
    assert frame["spend"][by_spend].equals(frame["spend"].sort(descending=True, nulls_last=True))
    members = rows.listed(1, Order(Figure.DISTANCE))
    assert len(members) == found.sizes[1] and (np.diff(rows.distances[members]) >= 0).all()
    squares = ((found.dataset.scaled[:, None] - found.result.centers) ** 2).sum(axis=2)
    assert np.array_equal(rows.second_nearest(found.dataset.row_numbers), squares.argsort()[:, 1])
    assert rows.matching("shop 5").tolist() == [5, *range(50, 60)]
    assert len(rows.matching("TEAM")) == (frame["plan"] == "team").sum()
    assert rows.matching("#61").tolist() == [61] and not len(rows.matching("(.*"))


def test_longitudes_are_averaged_across_the_date_line():
    east = np.random.default_rng(0).normal(180, 1, 60)
    content = columns_csv(lat=np.linspace(-18, -16, 60), lon=(east + 180) % 360 - 180)
    _, by_name = profiles_of(clustered(content, 2))
    assert (np.abs(by_name["lon"].means) > 178).all() and (by_name["lon"].spreads < 2).all()


def test_a_long_series_of_measurements_is_described_by_its_columns():
    values = np.abs(blobs(90, 60, 3)) + 1
    years = {str(1960 + i): each for i, each in enumerate(values.T)}
    about, _ = profiles_of(clustered(columns_csv(land=[f"L{i}" for i in range(90)], **years), 3))
    assert "high" in profiles.description(about, 0) or "low" in profiles.description(about, 0)


def test_an_ordered_answer_reads_as_its_mean_place():
    mood = ["Agree", "Strongly agree", "Don't know"] * 10 + ["Disagree"] * 20
    about, by_name = profiles_of(clustered(columns_csv(mood=mood), 2, missing="drop"))
    high = int(by_name["mood"].differences.argmax())
    assert profiles.description(about, high) == "high mood"
    assert profiles.evidence(by_name["mood"], high) == "mood: 2.5 (all: 1.8), where 1 is Disagree"
