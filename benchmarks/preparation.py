"""Is the default preparation of a table the one that an expert would choose?"""

import contextlib
import io
import json
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from benchmarks.measure import heading, row, timed
from kmeans_tui.cli.main import main
from kmeans_tui.data.catalogue import bundled_file

WILD_DRAWS = 5


def run(*words):
    """What the command prints."""
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
        assert main([str(word) for word in words]) == 0, words
    return printed.buffer.getvalue().decode()


def labels_of(path, k, *options):
    """Through `fit`. A row with no cluster counts as one more cluster."""
    run("fit", path, "-k", k, "--json", "-o", "labelled.csv", "--force", *options)
    return pl.read_csv("labelled.csv", infer_schema=False)["cluster"].fill_null("-").to_numpy()


def with_wild_cells(frame, features, seed):
    rng = np.random.default_rng(seed)
    frame = frame.cast(dict.fromkeys(features, pl.Float64))
    for name in rng.choice(features, 2).tolist():
        frame[int(rng.integers(frame.height)), name] = 100 * frame[name].max()
    frame.write_csv("wild.csv")
    return "wild.csv"


def judge(paths):
    heading("Table", "`auto`", "`standard`", "Wild: `auto`", "Wild: `standard`")
    figures = []
    for path in paths:
        frame = pl.read_csv(path, infer_schema_length=None)
        truth, k = frame["label"].to_numpy(), frame["label"].n_unique()
        features = json.loads(run("fit", path, "-k", 1, "--json"))["features"]
        right, steady = [], []
        for options in (), ("--scale", "standard"):
            clean = labels_of(path, k, *options)
            wild = (
                labels_of(with_wild_cells(frame, features, seed), k, *options)
                for seed in range(WILD_DRAWS)
            )
            right.append(adjusted_rand_score(truth, clean))
            steady.append(np.mean([adjusted_rand_score(clean, labels) for labels in wild]))
        figures.append(right + steady)
        row(path.stem, *(f"{each:.2f}" for each in figures[-1]))
    row("Mean", *(f"**{each:.3f}**" for each in np.mean(figures, axis=0)))


def labelled(data):
    """The adjusted Rand index against the known groups, through `fit` with only `-k`. For "wild",
    two cells become a hundred times their column's largest value, in five draws, and the labels
    are set against those of the clean table.
    """
    judge(sorted(data.glob("labelled/*.csv")))


def untuned():
    """The same on real tables that played no part in choosing the rules."""

    for name in "iris", "wine", "breast_cancer":
        bunch = getattr(datasets, f"load_{name}")()
        frame = pl.DataFrame(bunch.data, list(map(str, bunch.feature_names)))
        frame.with_columns(label=pl.Series([f"g{i}" for i in bunch.target])).write_csv(
            f"{name}.csv"
        )
    penguins = pl.read_csv(bundled_file("penguins"), null_values="NA")
    penguins.rename({"species": "label"}).write_csv("penguins.csv")
    judge(sorted(Path().glob("*.csv")))


def shapes(data):
    """On the public sets of clusters, which need no help, `auto` should do no harm."""
    scores = []
    for path in sorted(data.glob("clusters/*.csv")):
        truth = pl.read_csv(path)["label"].to_numpy()
        is_signal, k = truth != 0, len(set(truth) - {0})
        found = labels_of(path, k), labels_of(path, k, "--scale", "standard")
        scores.append([adjusted_rand_score(truth[is_signal], each[is_signal]) for each in found])
        if abs(scores[-1][0] - scores[-1][1]) > 0.03:
            print(f"{path.stem}: {scores[-1][0]:.2f} against {scores[-1][1]:.2f}.")
    auto, standard = np.mean(scores, axis=0)
    print(f"On {len(scores)} sets: `auto` {auto:.3f}, `standard` {standard:.3f}.")


def smallest(data):
    """The smallest cluster of each real table, over default fits at K=2 to 6."""
    least = {}
    for path in sorted(data.glob("tables/*")):
        if path.name != "expected.json":
            fits = (json.loads(run("fit", path, "-k", k, "--json")) for k in range(2, 7))
            least[path.name] = min(min(fit["sizes"]) for fit in fits)
    print(", ".join(f"{name} {size}" for name, size in sorted(least.items(), key=lambda x: x[1])))


def planted(rows, numbers, categories, k, seed):
    """Groups that differ a little in each number and in the odds of each category."""
    rng = np.random.default_rng(seed)
    groups = rng.integers(k, size=rows)
    columns = {}
    for i in range(numbers):
        columns[f"number_{'abcdefgh'[i]}"] = rng.normal(0, 1.2, k)[groups] + rng.normal(size=rows)
    for i in range(categories):
        odds = rng.dirichlet(np.full(rng.integers(2, 9), 0.4), k).cumsum(axis=1)
        levels = (rng.random((rows, 1)) > odds[groups]).sum(axis=1)
        columns[f"kind_{'abcdefgh'[i]}"] = [f"level {'abcdefghi'[level]}" for level in levels]
    return pl.DataFrame(columns), groups


def mixed():
    """Against the kmodes package's k-prototypes at its defaults, on standardized numbers. Our
    time includes reading the file, describing the clusters and writing the labels.
    """
    from kmodes.kprototypes import KPrototypes

    heading("Rows, numbers, categories, K", "Agreement", "k-prototypes", "Times as fast")
    for seed, shape in enumerate([(1000, 2, 6, 3), (2000, 4, 4, 4), (3000, 3, 5, 5)]):
        frame, groups = planted(*shape, seed)
        frame.write_csv("mixed.csv")
        numbers, k = shape[1], shape[3]
        ours, labels = timed(partial(labels_of, "mixed.csv", k, "--features", "*"), 2)
        cells = frame.to_numpy()
        values = cells[:, :numbers].astype(float)
        cells[:, :numbers] = (values - values.mean(axis=0)) / values.std(axis=0)
        categorical = list(range(numbers, frame.width))
        with warnings.catch_warnings(action="ignore"):
            peer = partial(
                KPrototypes(k, random_state=0).fit_predict, cells, categorical=categorical
            )
            theirs, their_labels = timed(peer)
        agreements = (adjusted_rand_score(groups, each) for each in (labels, their_labels))
        row(
            ", ".join(map(str, shape)),
            *(f"{each:.2f}" for each in agreements),
            f"{theirs / ours:.0f}",
        )
