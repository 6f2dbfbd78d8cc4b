import csv
import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.support import ROOT, blobs, columns_csv, csv_of, customers, write

SAMPLES = ROOT / "tests/analysis"


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def labels_in(text):
    return [row["cluster"] for row in csv.DictReader(io.StringIO(text, newline=""))]


@pytest.mark.parametrize(
    "options",
    [
        [],
        *(["--scale", scale] for scale in ("log", "none", "unit")),
        *(["--missing", how] for how in ("median", "drop")),
    ],
)
def test_predict_gives_fits_labels_with_columns_in_any_order(cli, options):
    points = blobs(400, 3, 3) + np.array([0, 0, 1.7e9])
    points[5::9, 1], points[7, 0], points[20:23, 0] = float("nan"), 5000, -999
    write(csv_of(points, ["a", "b", "c"]))
    write(csv_of(points[:, ::-1], ["C", "B", "A"]), "new.csv")
    named = ["--names", "low,,high,=top", "--save-model", "m.json"]
    fitted = rows_of(cli("fit", "table.csv", "-k", 4, "-o", "-", *named, *options).out)
    predicted = rows_of(cli("predict", "m.json", "new.csv").out)
    assert [(row[3], row[5]) for row in predicted] == [(row[3], row[5]) for row in fitted]
    assert {row[5] for row in fitted[1:]} == {"low", "", "high", "'=top"}
    distances = [[float(row[4] or 0) for row in each[1:]] for each in (predicted, fitted)]
    assert distances[0] == pytest.approx(distances[1], abs=1e-6)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a;b\n1,200;1\n3,400;2\n9;4\n", ["--decimal", "comma"]),
        ("a;b\n1.200;1\n3.400;2\n9.000;4\n", ["--decimal", "comma"]),
        ("7,9\n1,2\n30,5\n31,9\n", ["--header", "yes"]),
        ("a:b\n1:2\n30:5\n31:9\n", ["--separator", ":"]),
    ],
)
def test_predict_reads_a_file_as_fit_did(cli, content, options):
    fitted = cli("fit", write(content), "-k", 2, "-o", "-", "--save-model", "m.json", *options)
    assert cli("predict", "m.json", "table.csv").out == fitted.out


def test_predict_keeps_the_decimal_mark_that_only_the_fitted_rows_showed(cli):
    write("a;b\n1.200;1\n3,5;2\n9.000,5;4\n8.000;3\n")
    fitted = labels_in(cli("fit", "table.csv", "-k", 2, "-o", "-", "--save-model", "m.json").out)
    assert labels_in(cli("predict", "m.json", write("a;b\n8.000;3\n")).out) == fitted[-1:]
    assert "--decimal" in cli("predict", "m.json", write("a,b\n8.000,3\n"), status=2).err


def test_new_levels_are_counted_and_said(cli):
    cli("fit", write(customers()), "-k", 3, "--features", "age,plan", "--save-model", "m.json")
    ran = cli("predict", "m.json", write("age,plan\n25,gold\n65,gold\n45,TEAM\n"))
    assert labels_in(ran.out) == ["0", "2", "1"]
    assert "plan has a level that the model has never seen in 2 rows: gold" in ran.err


@pytest.mark.parametrize("scale", ["auto", "standard"])
def test_drift_is_quiet_on_like_rows_and_names_the_column_on_others(cli, scale):
    fitted = cli(
        "fit", write(customers()), "-k", 3, "--scale", scale, "--save-model", "m.json", "--json"
    )
    same = cli("predict", "m.json", "table.csv", "--json").json["drift"]
    assert (
        same["shares_now"] == same["shares_then"] == [c["share"] for c in fitted.json["clusters"]]
    )
    assert same["beyond_share"] == pytest.approx(0.01)
    assert "Warning" not in cli("predict", "m.json", write(customers(seed=1))).err
    said = cli("predict", "m.json", write(customers(seed=1, unit=100))).err
    assert "Warning" in said and "because of spend" in said and "at fitting" in said


def test_a_refit_keeps_numbers_names_and_features(cli):
    options = "-k", 3, "--features", "age,spend,plan", "--names", "young,big,old"
    cli("fit", write(customers()), *options, "--save-model", "m.json")
    # Now the smallest segment is the largest.
    later = pl.read_csv(io.StringIO(customers(seed=1)))
    later = pl.concat([later, *[later.filter(plan="paid")] * 4])
    later.write_csv("later.csv")
    found = cli("fit", "later.csv", "--init", "model:m.json", "--json").json
    assert (found["names"], found["features"]) == (
        ["young", "big", "old"],
        ["age", "spend", "plan"],
    )
    assert [max(plan, key=plan.get) for *_, plan in found["centers"]] == ["free", "team", "paid"]
    assert np.argmax(found["sizes"]) == 2
    assert "3 clusters" in cli("fit", "later.csv", "--init", "model:m.json", "-k", 4, status=2).err
    assert (
        "features are"
        in cli("fit", "later.csv", "--init", "model:m.json", "--features", "age", status=2).err
    )


@pytest.mark.parametrize("version", [1, 2])
def test_models_of_every_version_open(cli, version):
    write("height,weight\n150,50\n190,\n")
    ran = cli("predict", SAMPLES / f"model-v{version}.json", "table.csv", "-o", "out.csv", "--json")
    rows = rows_of(Path("out.csv").read_text())
    assert [(row[2], row[4]) for row in rows[1:]] == [("0", "small"), ("1", "large")]
    assert (ran.json["drift"] is None) == (version == 1)


@pytest.mark.parametrize("kind", ["standard", "minmax", "log", "none"])
@pytest.mark.parametrize("fill", [None, [3.0, -2.0]])
def test_version_1_predicts_as_its_manual_said(cli, kind, fill):
    rng = np.random.default_rng(0)
    points, centers = rng.normal(0, 30, (200, 2)), rng.normal(size=(2, 2))
    points[0, 1], points[1:4, 0] = np.nan, -999
    scaling = {"kind": kind, "offset": [0.5, -1.0], "spread": [2.0, 3.0]}
    model = json.loads((SAMPLES / "model-v1.json").read_text())
    model |= {"scaling": scaling, "fill_values": fill, "scaled_centers": centers.tolist()}
    write(json.dumps(model), "m.json"), write(csv_of(points, ["height", "weight"]))
    points[0, 1] = fill[1] if fill else np.nan
    bent = np.sign(points) * np.log1p(np.abs(points)) if kind == "log" else points
    squares = ((((bent - [0.5, -1]) / [2, 3])[:, None] - centers) ** 2).sum(axis=2)
    expected = ["" if np.isnan(row[0]) else str(row.argmin()) for row in squares]
    assert labels_in(cli("predict", "m.json", "table.csv").out) == expected


@pytest.mark.parametrize(
    ("version", "change", "cause"),
    [
        (2, {"version": 3}, "newer"),
        (2, {"version": 0}, "damaged"),
        (2, {"format": "other"}, "not a kmeans-tui model"),
        (2, {"scaled_centers": [[1]]}, "damaged"),
        (2, {"transforms": [{"kind": "cubic"}]}, "damaged"),
        (
            2,
            {
                "transforms": [
                    {"kind": "number", "column": n, "spread": "1"} for n in ("height", "weight")
                ]
            },
            "damaged",
        ),
        (2, {"missing": "median", "fill_values": None}, "damaged"),
        (2, {"names": "ab"}, "damaged"),
        (1, {"scaling": {"kind": "standard"}}, "damaged"),
        (1, {"features": ["height", "wieght"]}, "no column named wieght. Did you mean weight"),
    ],
)
def test_unusable_models(cli, version, change, cause):
    model = json.loads((SAMPLES / f"model-v{version}.json").read_text())
    write(json.dumps(model | change), "m.json")
    assert cause in cli("predict", "m.json", write("height,weight\n1,2\n"), status=2).err


def test_a_smaller_unit_is_blamed_though_its_values_stay_within_reach(cli):
    rng = np.random.default_rng(0)
    mass, speed = rng.uniform(1600, 5000, 400), rng.standard_t(4, 400)
    cli("fit", write(columns_csv(mass=mass, speed=speed)), "-k", 3, "--save-model", "m.json")
    said = cli("predict", "m.json", write(columns_csv(mass=mass * 0.4536, speed=speed))).err
    assert "Warning" in said and "because of mass" in said
