"""Looking into a result: the Rows view, the Clusters view and the profiles."""

import time
from functools import partial
from statistics import median

import numpy as np
import polars as pl

from benchmarks.app import opened, rest
from benchmarks.measure import heading, mixture, row, timed, write_csv
from kmeans_tui.analysis.cluster import Clustering, start_run
from kmeans_tui.analysis.describe.description import describe, stability_of
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from tests.terminal import DOWN, RIGHT


def until(terminal, keys, pattern):
    start = time.perf_counter()
    terminal.send(keys)
    seconds = terminal.expect(pattern) - start
    rest(terminal, 0.05)
    return seconds


def rows():
    """From a key to the screen in the Rows view, on a CSV of a million named rows of 8 numbers."""
    frame = pl.DataFrame(mixture(1_000_000, 8, 8), [f"f{i}" for i in range(8)])
    names = np.random.default_rng(0).permutation(frame.height)
    frame.insert_column(0, ("customer " + pl.Series(names).cast(pl.String)).alias("name"))
    frame.write_csv("named.csv", float_precision=6)
    heading("Action", "Time")
    with opened("named.csv", "-k", "8") as terminal:
        terminal.expect("elbow K=|no elbow")
        rest(terminal)
        row("Opening the view", f"{1000 * until(terminal, '5', ' 1 of 1,000,000'):.0f} ms")
        rest(terminal)
        steps = [until(terminal, DOWN, f" {at} of 1,000,000") for at in range(2, 302)]
        row(
            "A row down: median, slowest", f"{1000 * median(steps):.0f}, {1000 * max(steps):.0f} ms"
        )
        row("To the last row", f"{1000 * until(terminal, 'G', '1,000,000 of 1,000,000'):.0f} ms")
        until(terminal, "/", "Find a row")
        until(terminal, "customer 654321", "654321")
        seconds = until(terminal, "\r", "customer 654321 is in")
        row("The first find", f"{1000 * seconds:.0f} ms")
        row("A sort by name", f"{1000 * until(terminal, 's', 'name▲'):.0f} ms")
        until(terminal, RIGHT * 4, "column 5 of")
        row("A sort by a number", f"{1000 * until(terminal, 's', 'f0▲'):.0f} ms")


def describing():
    """The two halves of `fit` on a wide table; and the Clusters view at K=1,000 on 20,000 × 8,
    from its key until the last thing on it is drawn.
    """
    table, settings = load_table(write_csv(2000, 5000), Reading()), Settings(k=8)
    preparing, dataset = timed(partial(prepare, table, settings))
    running, result = timed(lambda: start_run(dataset, settings).result())
    found = Clustering("", Reading(), table, dataset, settings, result)
    describing, _ = timed(lambda: (describe(found), stability_of(found)))
    print(f"2,000 × 5,000: preparing {preparing:.2f} s, k-means {running:.2f} s, ", end="")
    print(f"describing {describing:.2f} s.")
    with opened(write_csv(20_000, 8), "-k", "1000", "--k-range", "1..3") as terminal:
        terminal.expect(r"step 0 of \d+")
        rest(terminal, 2)
        start = time.perf_counter()
        terminal.send("4")
        terminal.expect("stable|doubtful")
        print(f"The Clusters view at K=1,000 is idle after {rest(terminal) - start:.1f} s.")
