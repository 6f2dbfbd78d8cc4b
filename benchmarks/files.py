"""Whole commands on files."""

import json
import os
import sys
from pathlib import Path

from benchmarks.measure import heading, process, row, write_csv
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


def tables(data):
    expected = json.loads((data / "tables/expected.json").read_text())
    wrong = []
    for name, facts in expected.items():
        process(COMMAND, "fit", data / "tables" / name, "-k", "2", "--json")
        found = json.loads(Path("output").read_text())
        wrong += [name] * any(found[key] != value for key, value in facts.items())
    print(f"{len(expected) - len(wrong)} of {len(expected)} real tables read as expected.", *wrong)


def csv():
    heading("CSV", "Command", "Time", "× the script", "Peak memory, × the file")
    for n, repeats in (1000, 3), (1_000_000, 3), (10_000_000, 1):
        name = write_csv(n, 8)
        size = os.path.getsize(name)
        script = min(process(sys.executable, "-c", _PEER, name) for _ in range(repeats))[0]
        for words in "elbow --json", "fit -k 8 -o out.csv --force":
            command, *options = words.split()
            seconds, peak = min(process(COMMAND, command, name, *options) for _ in range(repeats))
            row(
                f"{n:,} × 8, {size / 1e6:,.1f} MB",
                f"`{words.removesuffix(' --force')}`",
                f"{seconds:.2f} s",
                f"{script / seconds:.1f}" if command == "elbow" else "",
                f"{peak / size:.1f}" if n > 1000 else "",
            )
