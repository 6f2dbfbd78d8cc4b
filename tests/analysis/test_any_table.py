"""Random tables of every kind of column, under random options, from `fit` to `predict`."""

import json
import os

import numpy as np
import polars as pl
import pytest

from kmeans_tui.cli.main import main
from tests.support import columns_csv, write

# Set KMEANS_TUI_TABLES for a longer run.
TABLES = int(os.environ.get("KMEANS_TUI_TABLES", 40))


def random_column(rng, n):
    kinds = [
        lambda: rng.normal(size=n) * 10.0 ** rng.integers(-8, 9),
        lambda: rng.lognormal(3, 2, n).round(2),
        lambda: rng.integers(0, rng.integers(1, 7), n),
        lambda: np.where(rng.random(n) < 0.9, 0, rng.pareto(0.7, n)),
        lambda: np.where(rng.random(n) < 0.2, -999, rng.integers(1, 99, n)),
        lambda: np.full(n, 2.5),
        lambda: rng.choice(["low", "medium", "high"], n),
        lambda: rng.choice(["a", "A", "=b", "c, d", "é"], n),
        lambda: np.array([f"name {i}" for i in range(n)]),
        lambda: (np.datetime64("2020-01-01") + rng.integers(0, 900, n).astype("m8[D]")).astype(str),
        lambda: rng.uniform(-80, 80, n),
    ]
    cells = kinds[rng.integers(len(kinds))]().tolist()
    gaps = rng.choice([0, 0, 0.1, 0.7])
    return ["" if rng.random() < gaps else cell for cell in cells]


def random_options(rng, names):
    choices = {
        "--scale": ["standard", "minmax", "log", "unit", "none"],
        "--missing": ["drop", "median"],
        "--features": ["*", ",".join(names[:2]), names[-1]],
        "--weight": names,
        "--id": [*names, "none"],
        "--where": [f"{names[0]} IS NOT NULL"],
        "--treat": [f"{names[-1]}={how}" for how in ("ratio", "category", "none")],
        "--report": ["report.html"],
    }
    chosen = [(flag, str(rng.choice(values))) for flag, values in choices.items()]
    return [word for pair in chosen if rng.random() < 0.25 for word in pair]


@pytest.mark.parametrize("seed", range(TABLES))
def test_any_table_gives_a_result_or_a_sentence_and_predict_agrees(capfd, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([1, 2, 5, 30, 200]))
    names = rng.choice(
        ["a", "b", "lat", "lon", "spend", "year"], rng.integers(1, 7), False
    ).tolist()
    write(columns_csv(**{name: random_column(rng, n) for name in names}))
    options = random_options(rng, names)
    fit = ["fit", "table.csv", "-k", str(rng.integers(1, 4)), "--k-range", "1..3", *options]
    status = main([*fit, "--header", "yes", "-o", "fit.csv", "--save-model", "m.json", "--json"])
    printed = capfd.readouterr()
    if status:
        assert status == 2 and printed.err.rstrip().endswith((".", "?"))
        return
    found = json.loads(printed.out)
    assert sum(found["sizes"]) == found["rows_used"]
    assert main([*fit, "--header", "yes", "-o", "out.xlsx", "--force"]) == 0
    assert main(["predict", "m.json", "table.csv", "--header", "yes", "-o", "again.csv"]) == 0
    fitted, again = (
        pl.read_csv(name, infer_schema=False)["cluster"] for name in ("fit.csv", "again.csv")
    )
    assert (fitted == again).all() and fitted.count() == found["rows_used"]
