"""Whole commands on files."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import embedded_topics, heading, mixture, process, row, write_csv
from tests.terminal import COMMAND

_PEER = """
import sys, pandas
from sklearn import cluster, metrics, preprocessing
points = preprocessing.StandardScaler().fit_transform(pandas.read_csv(sys.argv[1]).dropna())
for k in range(1, 11):
    model = cluster.KMeans(k, random_state=0).fit(points)
    print(k, model.inertia_)
    if k > 1:
        print(metrics.calinski_harabasz_score(points, model.labels_))
        print(metrics.silhouette_score(points, model.labels_, sample_size=2000, random_state=0))
"""
_FIT_IN_MEMORY = """
import sys, polars, kmeans_tui
print(kmeans_tui.fit(polars.read_parquet(sys.argv[1]).to_numpy(order="c"), 8).wcss)
"""


def tables(data):
    """Real tables, fitted with `--missing drop`, against the rows and features expected of each."""
    expected = json.loads((data / "tables/expected.json").read_text())
    wrong = []
    for name, facts in expected.items():
        process(COMMAND, "fit", data / "tables" / name, "-k", "2", "--missing", "drop", "--json")
        found = json.loads(Path("output").read_text())
        if any(found[key] != value for key, value in facts.items()):
            wrong.append(name)
    print(f"{len(expected) - len(wrong)} of {len(expected)} real tables read as expected.", *wrong)


def csv():
    """Whole processes on a CSV of Gaussian clusters, the best of three runs.

    The script reads the file with pandas, standardizes it, and runs scikit-learn's KMeans with
    both scores for K from 1 to 10, which is the work of `elbow -k 1..10`.
    """
    heading("CSV", "Command", "Time", "× the script", "Peak memory, × the file")
    for n in 1000, 1_000_000:
        name = write_csv(n, 8)
        size = os.path.getsize(name)
        script = min(process(sys.executable, "-c", _PEER, name) for _ in range(3))[0]
        for words in "elbow -k 1..10 --json", "fit -k 8 -o out.csv --force":
            command, *options = words.split()
            seconds, peak = min(process(COMMAND, command, name, *options) for _ in range(3))
            row(
                f"{n:,} × 8, {size / 1e6:,.1f} MB",
                f"`{words.removesuffix(' --force')}`",
                f"{seconds:.2f} s",
                f"{script / seconds:.1f}" if command == "elbow" else "",
                f"{peak / size:.1f}" if n > 1000 else "",
            )


def wide():
    """The peak memory of one `fit`: K=8 on wide CSV, and K=256 on float32 embeddings."""
    vectors = embedded_topics(200_000, 384)
    np.save("vectors.npy", vectors)
    pl.DataFrame(vectors).write_parquet("columns.parquet")
    pl.DataFrame({"vector": vectors}).write_parquet("lists.parquet")
    heading("File", "Size", "Time", "Peak memory", "× the file")
    for title, name, k in (
        ("CSV, 2,000 × 5,000", write_csv(2000, 5000), 8),
        ("CSV, 200 × 10,000", write_csv(200, 10_000), 8),
        (".npy, 200,000 × 384", "vectors.npy", 256),
        ("Parquet, 200,000 × 384", "columns.parquet", 256),
        ("Parquet, 200,000 lists of 384", "lists.parquet", 256),
    ):
        size = os.path.getsize(name)
        seconds, peak = process(COMMAND, "fit", name, "-k", str(k))
        row(
            title,
            f"{size / 1e6:,.0f} MB",
            f"{seconds:.1f} s",
            f"{peak / 1e6:,.0f} MB",
            f"{peak / size:.1f}",
        )


def large(sizes=(4_000_000, 40_000_000)):
    """One `fit -k 8 --scale none -o` in the input's own format, on eight Gaussian clusters.

    The smaller size is held in memory and the larger is streamed. The WCSS is compared with that
    of `kmeans_tui.fit` on all the rows in memory. This takes several minutes and 10 GB of disk.
    """
    heading("Rows × 8", "Format", "Time", "Per million rows", "Peak memory", "WCSS above memory's")
    for n in sizes:
        frame = pl.DataFrame(mixture(n, 8, 8).round(6))
        frame.write_parquet("in.parquet")
        frame.write_csv("in.csv")
        del frame
        process(sys.executable, "-c", _FIT_IN_MEMORY, "in.parquet")
        in_memory = float(Path("output").read_text())
        for form in "parquet", "csv":
            options = "-k", "8", "--scale", "none", "-o", f"out.{form}", "--json"
            seconds, peak = process(COMMAND, "fit", f"in.{form}", *options)
            os.remove(f"out.{form}")
            excess = json.loads(Path("output").read_text())["wcss"] / in_memory - 1
            row(
                f"{n:,}",
                form,
                f"{seconds:.0f} s",
                f"{seconds / n * 1e6:.2f} s",
                f"{peak / 1e6:,.0f} MB",
                f"{excess:+.3%}",
            )
