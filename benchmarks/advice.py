"""Is the advice on K right? Beside it stand the best silhouette and Calinski-Harabasz of the same
fits."""

import os
import time
from collections import Counter
from dataclasses import fields, replace
from functools import cache

import numpy as np
import polars as pl

from benchmarks.measure import heading, mixture, row
from benchmarks.quality import labelled
from kmeans_tui.analysis.choose import choose_k
from kmeans_tui.analysis.opening import open_dataset
from kmeans_tui.core.assess.advice import advise, advised_sweep
from kmeans_tui.core.assess.choice.decision import THRESHOLDS, decide
from kmeans_tui.core.assess.choice.inquiry import Inquiry
from kmeans_tui.core.points import Points
from kmeans_tui.core.start import Method
from kmeans_tui.core.sweep import sweep_scores
from kmeans_tui.data.read.load import open_source
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading

RULES = "Advice", "Silhouette", "Calinski-Harabasz"
SEED = int(os.environ.get("BENCH_SEED", 1))


def scores_of(points, top):
    return list(sweep_scores(points, range(1, top + 1), Method.AUTO, 0, 300))


def plain_picks(scores):
    """The K with the best silhouette, and that with the best Calinski-Harabasz."""
    return [
        max(scores[1:], key=lambda each: getattr(each, name) or 0).k
        for name in ("silhouette", "calinski_harabasz")
    ]


def public_set(path):
    """The points and the true K. The label 0 marks noise, and is no cluster."""
    labels = pl.read_csv(path, columns=["label"])["label"]
    return Points(labelled(path)[0]), labels.filter(labels != 0).n_unique()


def opened(path):
    """As the commands open a file, with every default."""
    return open_dataset(open_source(str(path), Reading()), Settings(), lambda *_: None)


@cache
def public_halves(data):
    """For each half, each set's name, true K, findings and plain picks."""
    paths = sorted(data.glob("clusters/*.csv"), key=lambda path: path.stem)
    judged = []
    for path in (path for path in paths if path.stem != "birch1"):
        points, k = public_set(path)
        scores = scores_of(points, max(10, int(1.5 * k + 1)))
        judged.append((path.stem, k, Inquiry(points, 0).findings(scores)[0], plain_picks(scores)))
    return {"Developed on": judged[::2], "Held out": judged[1::2]}


def public(data):
    """Exact K on the public sets, each swept from 1 to max(10, 1.5 K + 1). Taken in order of name,
    the first, third and so on served to develop the method. The others were held out until the rule
    and its thresholds were fixed.
    """
    heading("Half", "Sets", *RULES, "No structure", "The advice's misses")
    for half, sets in public_halves(data).items():
        exact, without, misses = np.zeros(3, int), 0, []
        for name, k, findings, plain in sets:
            decision = decide(findings)
            exact += np.array([decision.chosen.k, *plain]) == k
            without += decision.structure == "none"
            if decision.chosen.k != k:
                misses.append(f"{name} ({decision.chosen.k}, not {k})")
        row(half, len(sets), *exact, without, ", ".join(misses))


def noise_tables(rng):
    sizes = [(n, d) for n in (200, 1000, 5000) for d in (2, 3, 5, 10, 20)]
    for shape in [*sizes, (20_000, 2), (20_000, 10)]:
        yield "Uniform", rng.random(shape)
        yield "Gaussian", rng.normal(size=shape)
        yield "Stretched", rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1]))
        yield "Lognormal", rng.lognormal(size=shape)
        yield "Coin flips", rng.integers(2, size=shape)
        yield "Five-point answers", rng.choice(5, shape, p=[0.1, 0.2, 0.3, 0.25, 0.15])


@cache
def noise_findings():
    judged = []
    for kind, values in noise_tables(np.random.default_rng([SEED, 7])):
        points = Points(values)
        scores = scores_of(points, 10)
        judged.append((kind, Inquiry(points, 0).findings(scores)[0]))
    return judged


def noise():
    """Noise called noise, unscaled, with 200 to 20,000 rows and 2 to 20 columns. The plain
    silhouette says so below Kaufman and Rousseeuw's 0.25; Calinski-Harabasz never can.
    """
    tables, by_advice, by_silhouette = Counter(), Counter(), Counter()
    for kind, findings in noise_findings():
        for line in kind, "All":
            tables[line] += 1
            by_advice[line] += decide(findings).structure == "none"
            by_silhouette[line] += max(each.silhouette for each in findings.by_k) < 0.25
    heading("Noise", "Tables", *RULES)
    for line in sorted(tables, key="All".__eq__):
        row(line, tables[line], by_advice[line], by_silhouette[line], 0)


def thresholds(data):
    """The same decisions with each threshold in turn at two thirds and three halves of itself."""
    sets = [each for half in public_halves(data).values() for each in half]

    def outcome(limits):
        exact = sum(decide(findings, limits).chosen.k == k for _, k, findings, _ in sets)
        return exact, sum(decide(each, limits).structure == "none" for _, each in noise_findings())

    counts = f"Exact, of {len(sets)}", f"Noise called noise, of {len(noise_findings())}"
    heading("Threshold", "Values", *counts)
    for name in (each.name for each in fields(THRESHOLDS)):
        values = [factor * getattr(THRESHOLDS, name) for factor in (2 / 3, 1, 3 / 2)]
        outcomes = [outcome(replace(THRESHOLDS, **{name: value})) for value in values]
        columns = values, *zip(*outcomes, strict=True)
        row(name, *(", ".join(f"{each:.3g}" for each in column) for column in columns))


def no_range(data):
    """With no range given. The plain scores choose among the K that the advice went on to try."""
    cases = {name: public_set(data / f"clusters/{name}.csv") for name in ("a1", "a3", "birch1")}
    cases["50 clusters in 64 columns"] = Points(mixture(10_000, 64, 50)), 50
    heading("Data", "True K", *RULES, "Values of K tried")
    for name, (points, k) in cases.items():
        *_, sweep = advised_sweep(points, None, Method.AUTO, 0, 300)
        row(name, k, sweep.advice.useful_k, *plain_picks(sweep.scores), len(sweep.scores))


def ranges(data):
    """The K for each real table, with default scaling, for the ranges 1..10, 1..14 and 1..30.
    These tables served to develop the method.
    """
    heading("Table", "Structure", *RULES)
    for path in sorted(data.glob("tables/*")):
        if path.suffix == ".json":
            continue
        points = opened(path).points
        scores, inquiry = scores_of(points, 30), Inquiry(points, 0)
        advices = [advise(inquiry, scores[:top]) for top in (10, 14, 30)]
        plain = zip(*(plain_picks(scores[:top]) for top in (10, 14, 30)), strict=True)
        structures = dict.fromkeys(each.structure for each in advices)
        columns = structures, [each.useful_k for each in advices], *plain
        row(path.name, *(", ".join(map(str, column)) for column in columns))


def mixed_groups(kind, d, rng):
    """Two to eight groups of about unit spread, whose centers are six or more apart."""
    k, n = int(rng.integers(2, 9)), int(rng.integers(600, 3000))
    spread = 6 / np.sqrt(d)
    while True:
        centers = rng.normal(0, spread, (k, d))
        if np.linalg.norm(centers[:, None] - centers, axis=2)[np.triu_indices(k, 1)].min() >= 6:
            break
        spread *= 1.02
    odds = np.geomspace(1, 10, k) if kind == "Uneven" else np.ones(k)
    labels = rng.choice(k, n, p=odds / odds.sum())
    offsets = rng.normal(size=(n, d))
    for group in range(k):
        if kind == "Uneven":
            offsets[labels == group] *= rng.uniform(0.6, 1.4)
        if kind == "Stretched":
            turn = np.linalg.qr(rng.normal(size=(d, d))).Q
            offsets[labels == group] = offsets[labels == group] * np.geomspace(0.45, 1.8, d) @ turn
    values = centers[labels] + offsets
    if kind == "Lognormal":
        values = np.exp(0.35 * values) * 10 ** rng.uniform(0, 4, d)
    return values, k


def mixtures():
    """Generated after the method was fixed, with 2 to 64 columns, saved as CSV and taken through
    `elbow` with every default. Uneven groups differ up to tenfold in size; stretched ones are four
    times as long as they are thin.
    """
    heading("Mixture", "Tables", *RULES)
    for number, kind in enumerate(("Uneven", "Stretched", "Lognormal")):
        rng, widths = np.random.default_rng([SEED, 11, number]), [2, 4, 8, 16, 32, 64] * 5
        exact = np.zeros(3, int)
        for d in widths:
            values, k = mixed_groups(kind, d, rng)
            pl.DataFrame(values, [f"f{i}" for i in range(d)]).write_csv("mixture.csv")
            sweep = choose_k(opened("mixture.csv"), Settings())
            exact += np.array([sweep.advice.useful_k, *plain_picks(sweep.scores)]) == k
        row(kind, len(widths), *exact)


def cost():
    """A million rows with eight clusters and no range: the sweep of 1..10, and all that follows."""
    heading("Columns", "K", "Sweep", "Advice", "Advice / sweep")
    for d in 4, 8, 32:
        points, start = Points(mixture(1_000_000, d, 8)), time.perf_counter()
        times = [
            (time.perf_counter() - start, sweep)
            for sweep in advised_sweep(points, None, Method.AUTO, 0, 300)
        ]
        swept, (total, last) = times[9][0], times[-1]
        seconds = f"{swept:.2f} s", f"{total - swept:.2f} s"
        row(d, last.advice.useful_k, *seconds, f"{total / swept - 1:.2f}")
