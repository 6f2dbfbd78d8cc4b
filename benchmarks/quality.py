"""Does the search find the best clustering?"""

import json
from functools import partial
from itertools import product

import numpy as np
import polars as pl
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

import kmeans_tui
from benchmarks.measure import geometric_mean, heading, row, timed
from tests.core.test_search import SIXTEEN, WATERMELON
from tests.support import bundled_points, squared_distances

SEEDS = range(10)


def labelled(path):
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    points, labels = table[:, :-1].copy(), table[:, -1]
    if path.stem == "wine":
        points = (points - points.mean(axis=0)) / points.std(axis=0)
    return points, np.array([points[labels == each].mean(axis=0) for each in np.unique(labels)])


def optima(data):
    """Small tables whose optima are known: how many of them a default fit reaches."""
    problems = [
        (np.loadtxt(data / f"optima/{name}.csv", delimiter=",", skiprows=1), int(k), best)
        for name, values in json.loads((data / "optima/best_known.json").read_text()).items()
        for k, best in values.items()
    ]
    for name, values in ("watermelon", WATERMELON), ("sixteen-points", SIXTEEN):
        problems += [(bundled_points(name), k, best) for k, best in enumerate(values, 1)]

    def reached(wcss, best):
        return wcss <= best * (1 + 1e-7) + 6e-7

    heading("", f"Best-known values reached, of {len(problems)}", "Slowest fit")
    for title, fit in (
        ("kmeans-tui", lambda points, k: kmeans_tui.fit(points, k).wcss),
        ("`KMeans()`", lambda points, k: KMeans(k, random_state=0).fit(points).inertia_),
        ("`KMeans(n_init=10)`", lambda points, k: ten_starts(points, k, 0).inertia_),
    ):
        runs = [(*timed(partial(fit, points, k)), best) for points, k, best in problems]
        row(title, sum(reached(*run[1:]) for run in runs), f"{max(runs)[0]:.3f} s")
    hits = [
        reached(kmeans_tui.fit(p, k, seed=s).wcss, best) for p, k, best in problems for s in SEEDS
    ]
    print(f"\nOver ten seeds: {sum(hits)} of {len(hits)}.")


def ten_starts(points, k, seed):
    return KMeans(k, n_init=10, random_state=seed).fit(points)


def finds_all(centers, truth):
    distances = squared_distances(centers, truth)
    return len(set(distances.argmin(axis=0))) == len(set(distances.argmin(axis=1))) == len(truth)


def over_seeds(fit, points, k):
    return [fit(points, k, seed=seed) for seed in SEEDS]


def sets(data):
    """Ten seeds on each set. A run finds every cluster if found and true centers pair off."""
    heading("Set", "Runs that find every cluster", "`n_init=10`", "Time a fit", "Times as fast")
    ratios = []
    for name in "s1", "s2", "s3", "a1", "a3", "unbalance", "r15", "birch1":
        points, truth = labelled(data / f"clusters/{name}.csv")
        repeats = 1 if name == "birch1" else 3
        our_time, ours = timed(partial(over_seeds, kmeans_tui.fit, points, len(truth)), repeats)
        their_time, theirs = timed(partial(over_seeds, ten_starts, points, len(truth)), repeats)
        ratios.append(their_time / our_time)
        row(
            name,
            sum(finds_all(each.centers, truth) for each in ours),
            sum(finds_all(each.cluster_centers_, truth) for each in theirs),
            f"{100 * our_time:.1f} ms",
            f"{ratios[-1]:.1f}",
        )
    row("Geometric mean", "", "", "", f"**{geometric_mean(ratios):.1f}**")


def against_ten_starts(points, k, seeds):
    """Our WCSS for each seed, theirs, and how many times as fast we are."""
    our_time, ours = timed(lambda: [kmeans_tui.fit(points, k, seed=s).wcss for s in seeds])
    their_time, theirs = timed(lambda: [ten_starts(points, k, s).inertia_ for s in seeds])
    return np.array(ours), np.array(theirs), their_time / our_time


def real(data):
    """Six real tables at five values of K and five seeds, against the lowest WCSS yet found.

    That WCSS is no proved optimum, so a figure can be below zero. Speed is a geometric mean. The
    search was tuned on these tables with other seeds; `unseen` has tables that it was not.
    """
    heading("Table", "Mean above the best", "Worst", "`n_init=10`: mean", "Worst", "Times as fast")

    def report(title, cases):
        ours, theirs, speeds = zip(*cases, strict=True)
        excess = [
            f"{sum_up(wcss) - 1:+.2%}" for wcss in (ours, theirs) for sum_up in (np.mean, np.max)
        ]
        row(title, *excess, f"{geometric_mean(speeds):.1f}")

    every_case = []
    for name, bests in json.loads((data / "optima/real/best_found.json").read_text()).items():
        points = np.loadtxt(data / f"optima/real/{name}.csv", delimiter=",", skiprows=1)
        cases = []
        for k, best in bests.items():
            ours, theirs, speed = against_ten_starts(points, int(k), range(5))
            cases.append((ours / best, theirs / best, speed))
        report(name, cases)
        every_case += cases
    report("All", every_case)


def report_against_ten_starts(tables, seeds):
    """`tables` gives titles, each with pairs of points and K. Ours are held to their mean WCSS."""
    heading("Data", "Fits", "Mean against `n_init=10`", "Worst", "Over 0.5% above", "Times as fast")

    def report(title, excess, speeds):
        summary = f"{np.mean(excess):+.2%}", f"{np.max(excess):+.2%}"
        over = np.count_nonzero(np.array(excess) > 0.005)
        row(title, len(excess), *summary, over, f"{geometric_mean(speeds):.1f}")

    all_excess, all_speeds = [], []
    for title, problems in tables:
        cases = [against_ten_starts(points, k, seeds) for points, k in problems]
        excess = [each for ours, theirs, _ in cases for each in ours / theirs.mean() - 1]
        speeds = [speed for *_, speed in cases]
        report(title, excess, speeds)
        all_excess += excess
        all_speeds += speeds
    report("All", all_excess, all_speeds)


def unseen(data):
    """The labelled real tables, standardized, at K=4, 8, 15 and 25 with three seeds."""

    def tables():
        for path in sorted(data.glob("labelled/*.csv")):
            points = pl.read_csv(path, infer_schema_length=None).drop("label").drop_nulls()
            points = StandardScaler().fit_transform(points.to_numpy())
            yield path.stem, [(points, k) for k in (4, 8, 15, 25)]

    report_against_ten_starts(tables(), range(3))


def awkward_kinds(seed):
    """Heavy-tailed, duplicated and ungrouped data, where many clusterings are nearly as good."""
    rng = np.random.default_rng(seed)
    return {
        "lognormal × 3": lambda n: rng.lognormal(size=(n, 3)),
        "Pareto × 2": lambda n: rng.pareto(1.5, (n, 2)),
        "Student's t × 5": lambda n: rng.standard_t(2, (n, 5)),
        "Poisson counts × 3": lambda n: rng.poisson(3.0, (n, 3)).astype(float),
        "800 rows repeated": lambda n: rng.normal(size=(800, 4))[rng.zipf(1.3, n) % 800],
        "uniform × 2": lambda n: rng.random((n, 2)),
    }


def ungrouped():
    """K is 3, 8, 25 and 100, and for the largest tables 3 and 8, with two seeds."""
    sizes = {2000: (3, 8, 25, 100), 20_000: (3, 8, 25, 100), 200_000: (3, 8)}
    report_against_ten_starts(
        (
            (f"{n:,}, {kind}", list(product([make(n)], ks)))
            for kind, make in awkward_kinds(11).items()
            for n, ks in sizes.items()
        ),
        range(2),
    )


def small_k():
    """Many draws of each kind at K=2 to 10, where one choice about an outlier is worth most."""
    sizes = 2000, 4000, 10_000
    report_against_ten_starts(
        (
            (kind, [(make(n), k) for n in sizes for k in range(2, 11)])
            for kind, make in awkward_kinds(12).items()
        ),
        range(4),
    )
