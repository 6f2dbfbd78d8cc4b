"""Does the search find the best clustering, and the advice the right K?"""

import json
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

import kmeans_tui
from benchmarks.measure import geometric_mean, heading, row, timed
from kmeans_tui.core.assess.advice import advise
from kmeans_tui.core.points import Points
from kmeans_tui.core.start import Method
from kmeans_tui.core.sweep import sweep_scores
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


def swept(values, top):
    """The suggested K, and how often WCSS rose with K."""
    points = Points(values)
    scores = list(sweep_scores(points, range(1, top + 1), Method.AUTO, 0, 300))
    return advise(points, scores, 0).suggested_k, (
        np.diff([each.wcss for each in scores]) > 0
    ).sum()


def advice(data):
    paths = [path for path in sorted(data.glob("clusters/*.csv")) if path.stem != "birch1"]
    misses, rises = [], 0
    for path in paths:
        points, truth = labelled(path)
        suggested, rose = swept(points, max(10, int(1.5 * len(truth) + 1)))
        misses += [f"{path.stem} ({suggested}, not {len(truth)})"] * (suggested != len(truth))
        rises += rose
    print(f"Exact on {len(paths) - len(misses)} of {len(paths)}. Missed: {', '.join(misses)}.")
    print(f"WCSS rose with K {rises} times.")
    print(f"sixteen-points: {swept(bundled_points('sixteen-points'), 10)[0]}.")


def noise():
    rng, outcomes = np.random.default_rng(7), []
    for n in 200, 2000, 20_000:
        for d in 2, 3, 5, 8, 12:
            round_cloud = rng.normal(size=(n, d))
            for points in rng.random((n, d)), round_cloud, round_cloud @ rng.normal(size=(d, d)):
                outcomes.append(swept(points, 10))
    suggested, rises = np.array(outcomes).T
    print(f"No structure on {(suggested == 1).sum()} of {len(outcomes)}.")
    print(f"WCSS rose with K {rises.sum()} times.")


def ungrouped():
    """Without real groups, many clusterings are nearly as good, and a sample can misrank them."""
    rng, size, ks = np.random.default_rng(11), (100_000, 3), range(2, 11)
    excess = []
    for points in rng.lognormal(size=size), rng.exponential(size=size), rng.poisson(2.0, size):
        best = np.array([ten_starts(points, k, 0).inertia_ for k in ks])
        sweeps = [kmeans_tui.sweep(points, ks, seed=seed) for seed in SEEDS]
        excess.append(np.array([[each.wcss for each in sweep] for sweep in sweeps]) / best - 1)
    excess = np.array(excess)
    print(f"{(excess > 0.005).sum()} of {excess.size} fits end over 0.5% above ten restarts.")
    print(f"The worst is {excess.max():+.2%}, and the mean {excess.mean():+.2%}.")
