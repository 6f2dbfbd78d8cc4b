"""The Python API against scikit-learn, scikit-learn-intelex and faiss."""

import os
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info

import kmeans_tui
from benchmarks.measure import (
    embedded_topics,
    geometric_mean,
    heading,
    mixture,
    process,
    row,
    timed,
)

KS = range(1, 11)
# rows, columns, true clusters, tails
SWEEPS = [
    (100_000, 2, 6, "Gaussian"),
    (100_000, 8, 5, "heavy"),
    (100_000, 128, 6, "Gaussian"),
    (200_000, 16, 8, "Gaussian"),
    (200_000, 32, 10, "heavy"),
    (1_000_000, 2, 8, "Gaussian"),
    (1_000_000, 4, 7, "heavy"),
    (1_000_000, 16, 8, "Gaussian"),
]
EMBEDDINGS = [(100_000, 384, 40), (50_000, 768, 100), (100_000, 384, 256), (100_000, 128, 1000)]
LLOYDS = [
    (100_000, 2, 8),
    (100_000, 2, 100),
    (100_000, 64, 32),
    (200_000, 8, 50),
    (200_000, 16, 10),
    (1_000_000, 2, 8),
]


def their_sweep(points, starts):
    return [KMeans(k, n_init=starts, random_state=0).fit(points).inertia_ for k in KS]


def sweep():
    """K=1..10 on `mixture` data. Our WCSS is against ten restarts', so below zero is better."""
    heading("Data", "Time", "× `KMeans()`", "× `n_init=10`", "WCSS: worst K", "Mean", "Converged")
    ratios = []
    for n, d, groups, tails in SWEEPS:
        points = mixture(n, d, groups, tails)
        ours, results = timed(partial(kmeans_tui.sweep, points, KS), 3)
        one, _ = timed(partial(their_sweep, points, 1), 3)
        ten, best = timed(partial(their_sweep, points, 10))
        excess = np.array([each.wcss for each in results]) / best - 1
        ratios.append((one / ours, ten / ours))
        row(
            f"{n:,} × {d}, {groups} {tails}",
            f"{ours:.2f} s",
            f"{one / ours:.1f}",
            f"{ten / ours:.0f}",
            f"{excess.max():+.2%}",
            f"{excess.mean():+.2%}",
            sum(each.converged for each in results),
        )
    one, ten = map(geometric_mean, zip(*ratios, strict=True))
    row("Geometric mean", "", f"**{one:.1f}**", f"**{ten:.0f}**", "", "", "")


def single():
    """One fit at the true K, which cannot share its sample with other values of K."""
    heading("Data", "K", "Time", "× `KMeans()`")
    for n, d, k, tails in [(1000, 4, 5, "Gaussian"), *SWEEPS[::2], SWEEPS[-1]]:
        points = mixture(n, d, k, tails)
        ours, _ = timed(partial(kmeans_tui.fit, points, k), 3)
        theirs, _ = timed(partial(KMeans(k, random_state=0).fit, points), 3)
        row(f"{n:,} × {d}, {tails}", k, f"{1000 * ours:.0f} ms", f"{theirs / ours:.1f}")


@cache
def loaded_faiss():
    """With NumPy's BLAS kernels, since its own OpenBLAS picks slow ones on a newer CPU."""
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ.setdefault("OPENBLAS_CORETYPE", library["architecture"])
    import faiss

    return faiss


def faiss_lloyd(points32, start, iterations):
    n, d = points32.shape
    # By default it stops as soon as its float32 WCSS repeats, far short of the same centers.
    model = loaded_faiss().Kmeans(
        d, len(start), niter=iterations, max_points_per_centroid=n, early_stop_threshold=-1.0
    )
    model.train(points32, init_centroids=start.astype("f4"))


def common_start(points, k):
    """Random rows, from which no cluster empties: each library mends that in its own way."""
    for first in range(0, len(points), k):
        start = points[first : first + k]
        if all(step.kind != "reseed" for step in kmeans_tui.steps(points, k, start)):
            return start
    raise ValueError("A cluster empties from every start.")


def lloyd():
    """Lloyd alone from the same rows, against the fastest of three peers, to the same centers."""
    from sklearnex.cluster import KMeans as IntelKMeans

    heading("Data", "K", "Iterations", "Time", "Fastest peer", "Times as fast", "Same centers")
    ratios = []
    for n, d, k in LLOYDS:
        points = mixture(n, d, k)
        start = common_start(points, k)
        options = {"init": start, "n_init": 1, "tol": 0}
        ours, result = timed(partial(kmeans_tui.fit, points, k, start), 3)
        seconds, model = timed(partial(KMeans(k, **options).fit, points), 3)
        points32 = points.astype("f4")
        peers = {
            "scikit-learn": seconds,
            "intelex": timed(partial(IntelKMeans(k, **options).fit, points), 3)[0],
            "faiss": timed(partial(faiss_lloyd, points32, start, model.n_iter_), 3)[0],
        }
        fastest = min(peers, key=peers.get)
        ratios.append(peers[fastest] / ours)
        same = "yes" if np.allclose(result.centers, model.cluster_centers_) else "no"
        row(
            f"{n:,} × {d}",
            k,
            result.iterations,
            f"{ours:.3f} s",
            fastest,
            f"{ratios[-1]:.1f}",
            same,
        )
    row("Geometric mean", "", "", "", "", f"**{geometric_mean(ratios):.1f}**", "")


def faiss_fit(points, k, seed):
    """The WCSS of every row, which takes faiss one search after its training on a sample."""
    model = loaded_faiss().Kmeans(points.shape[1], k, seed=seed)
    model.train(points)
    return model.index.search(points, 1)[0].sum(dtype=float)


def over_three_seeds(fit):
    """The mean time and WCSS. The seed decides how many iterations a fit takes."""
    return np.mean([timed(partial(fit, seed)) for seed in range(3)], axis=0)


def our_fit(points, k, seed):
    return kmeans_tui.fit(points, k, seed=seed).wcss


def their_fit(points, k, seed):
    return KMeans(k, random_state=seed).fit(points).inertia_


def embeddings():
    """Three fits of `embedded_topics`, with every peer at its defaults, to a label for each row.

    faiss makes 25 iterations on at most 256 rows a center, and scikit-learn stops at a tolerance.
    We go on until no label changes. Our WCSS is given against theirs, so below zero is better.
    """
    loaded_faiss()
    heading("Data", "K", "Time", "× faiss", "WCSS", "× `KMeans()`", "WCSS")
    ratios = []
    for n, d, k in EMBEDDINGS:
        points = embedded_topics(n, d)
        ours, wcss = over_three_seeds(partial(our_fit, points, k))
        faiss_time, faiss_wcss = over_three_seeds(partial(faiss_fit, points, k))
        their_time, their_wcss = over_three_seeds(partial(their_fit, points, k))
        ratios.append((faiss_time / ours, their_time / ours))
        row(
            f"{n:,} × {d}",
            k,
            f"{ours:.1f} s",
            f"{faiss_time / ours:.2f}",
            f"{wcss / faiss_wcss - 1:+.2%}",
            f"{their_time / ours:.1f}",
            f"{wcss / their_wcss - 1:+.2%}",
        )
    to_faiss, to_theirs = map(geometric_mean, zip(*ratios, strict=True))
    row("Geometric mean", "", "", f"**{to_faiss:.2f}**", "", f"**{to_theirs:.1f}**", "")


_ONE_FIT = """
import sys, time, numpy, kmeans_tui
points = numpy.load("points.npy")
start = time.perf_counter()
kmeans_tui.fit(points, int(sys.argv[1]))
print(time.perf_counter() - start)
"""


def scale():
    """One fit in a process of its own, whose memory includes the interpreter and the array."""
    heading("Data", "K", "Time", "Peak memory of the process", "× the array")
    for make, n, d, k in (
        (partial(mixture, groups=10), 1_000_000, 8, 10),
        (partial(mixture, groups=10), 10_000_000, 8, 10),
        (embedded_topics, 200_000, 384, 256),
    ):
        np.save("points.npy", make(n, d))
        _, peak = process(sys.executable, "-c", _ONE_FIT, str(k))
        seconds, size = float(Path("output").read_text()), Path("points.npy").stat().st_size
        row(f"{n:,} × {d}", k, f"{seconds:.2f} s", f"{peak / 1e6:,.0f} MB", f"{peak / size:.1f}")
