import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from kmeans_tui.analysis.large import sampling
from kmeans_tui.data.read import file_source
from tests.support import blobs, squared_distances

ROWS = 60_000


@pytest.fixture
def as_large(monkeypatch):
    """Makes a small file count as too large to hold, and come in many parts."""

    def switch():
        monkeypatch.setattr(file_source, "LARGE_NUMBERS", 100_000)
        monkeypatch.setattr(file_source, "BYTES_PER_PART", 200_000)
        monkeypatch.setattr(sampling, "MOST_ROWS", 5000)

    return switch


def written(name, points, **others):
    frame = pl.DataFrame(
        {"n": np.arange(ROWS), **dict(zip("abc", points.T, strict=True)), **others}
    )
    frame = frame.fill_nan(None)
    frame.write_csv(name) if name.endswith("csv") else frame.write_parquet(
        name, row_group_size=5000
    )
    return name


@pytest.mark.parametrize("name", ["big.csv", "big.parquet"])
def test_a_streamed_fit_is_as_good_as_one_in_memory(cli, as_large, name):
    points = blobs(ROWS, 3, 4)
    points = points[points[:, 0].argsort()]
    points[31_000:31_008] += 900
    written(name, points, kind=np.where(points[:, 1] > 0, "up", "down"))
    held = cli("fit", name, "-k", 5, "--json").json
    as_large()
    found = cli("fit", name, "-k", 5, "-o", f"out-{name}", "--save-model", "m.json", "--json").json
    assert "sample" in found["notes"][0] and found["features"] == ["a", "b", "c"]
    assert (found["rows"], found["rows_used"], found["sizes"][-1]) == (ROWS, ROWS, 8)
    assert found["wcss"] == pytest.approx(held["wcss"], rel=1e-3)

    out = (pl.read_csv if name.endswith("csv") else pl.read_parquet)(f"out-{name}")
    scales = points.std(axis=0)
    nearest = squared_distances(points / scales, np.array(found["centers"]) / scales).argmin(axis=1)
    assert out["n"].to_list() == list(range(ROWS)) and np.array_equal(out["cluster"], nearest)
    assert np.bincount(nearest).tolist() == found["sizes"]
    assert all(
        nearest[int(row)] == each["cluster"]
        for each in found["clusters"]
        for row in each["typical"]
    )
    assert cli("predict", "m.json", name, "--json").json["sizes"] == found["sizes"]


def test_gaps_weights_conditions_and_given_rows_hold_in_a_stream(cli, as_large):
    rng = np.random.default_rng(0)
    points = blobs(ROWS, 3, 3, spread=6)
    points[rng.random(ROWS) < 0.1, 2] = np.nan
    written("big.csv", points, w=rng.integers(0, 4, ROWS))
    options = "--where", "n >= 20000", "--weight", "w", "--init", "rows:20001,40001,59999"
    held = cli("fit", "big.csv", *options, "--json").json
    as_large()
    found = cli("fit", "big.csv", *options, "-o", "out.csv", "--json").json
    labels = pl.read_csv("out.csv", infer_schema_length=None)["cluster"]
    assert labels[:20_000].null_count() == labels.null_count() == 20_000
    assert np.bincount(labels.drop_nulls()).tolist() == found["sizes"]
    assert np.array(found["centers"]) == pytest.approx(np.array(held["centers"]), abs=0.15)


def test_a_sample_knows_the_ends_of_each_column_and_counts_for_the_file(cli, as_large):
    points = np.random.default_rng(0).normal(size=(ROWS, 3))
    # Far rows in every part, beside which the tails of the others look ordinary.
    points[::2000] += 400
    points[1::10, 2] = np.nan
    written("big.parquet", points)
    as_large()
    options = "-k", 4, "--missing", "drop", "--save-model", "m.json", "--json"
    notes = " ".join(cli("fit", "big.parquet", *options).json["notes"])
    lows = [each["low"] for each in json.loads(Path("m.json").read_text())["transforms"]]
    assert (lows <= np.delete(points, np.s_[1::10], axis=0).min(axis=0) + 0.2).all()
    left_out = re.search(r"Left out ([\d,]+) rows", notes)[1].replace(",", "")
    assert int(left_out) == pytest.approx(ROWS / 10, rel=0.25)


def test_the_advice_comes_from_a_sample_and_says_so(cli, as_large):
    written("big.csv", blobs(ROWS, 3, 4, seed=1, spread=20))
    as_large()
    ran = cli("elbow", "big.csv", "-k", "1..6", "--json")
    assert (ran.json["useful_k"], ran.json["rows"]) == (4, ROWS) and "a sample of" in ran.err
