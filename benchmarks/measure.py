"""Timing, test data and printing, for all the benchmarks."""

import os
import subprocess
import sys
import time

import numpy as np
import polars as pl

# A child's peak memory starts from its parent's, so a small process stands in between.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=open("output", "w"), stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(work, repeats=1):
    """The shortest time, and the result."""
    times = []
    for _ in range(repeats):
        # A peer's idle threads spin for a while, and would be charged to whoever is next.
        time.sleep(0.15)
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def process(*words):
    """The seconds and peak bytes of a whole process, whose output goes to the file `output`."""
    seconds, peak = subprocess.check_output([sys.executable, "-c", _GO_BETWEEN, *words]).split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def mixture(n, d, groups, tails="Gaussian"):
    """Clusters of unit spread. BENCH_SEED gives other data of the same kind."""
    rng = np.random.default_rng([int(os.environ.get("BENCH_SEED", 1)), d, groups])
    centers = rng.uniform(-10, 10, (groups, d))
    points = rng.standard_t(3, (n, d)) if tails == "heavy" else rng.standard_normal((n, d))
    for start in range(0, n, 10_000):
        block = points[start : start + 10_000]
        block += centers[rng.integers(groups, size=len(block))]
    return points


def embedded_topics(n, d):
    """Float32 vectors of length 1, around 300 topics of uneven size.

    Topics and noise alike have a deviation of 1/√i along axis i, before a random rotation.
    """
    rng = np.random.default_rng([int(os.environ.get("BENCH_SEED", 1)), d])
    topics = rng.choice(300, n, p=rng.dirichlet(np.full(300, 0.7)))
    points = rng.standard_normal((300, d), "f4")[topics] + rng.standard_normal((n, d), "f4")
    rotation = np.linalg.qr(rng.standard_normal((d, d))).Q
    points = points @ (rotation / np.sqrt(np.arange(1, d + 1))[:, None]).astype("f4")
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def write_csv(n, d, groups=8):
    name = f"{n}x{d}.csv"
    pl.DataFrame(mixture(n, d, groups), [f"f{i}" for i in range(d)]).write_csv(
        name, float_precision=6
    )
    return name


def geometric_mean(ratios):
    return float(np.exp(np.log(ratios).mean()))


def heading(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
