"""Settings that the first release took still give the labels that it gave."""

import csv
import hashlib
import io

import pytest

# The start of the SHA-256 of the cluster column, as version 0.1.0 wrote it.
RELEASED = {
    "watermelon -k 3": "fa9e360510e7",
    "watermelon -k 4 --init random --seed 3": "9ad0ccd011d8",
    "sixteen-points -k 4": "1e6dced4a895",
    "iris -k 3": "83a3bc265f77",
    "iris -k 5 --init k-means++ --scale minmax": "2857e50e56f6",
    "wine -k 3": "53f41148f8e8",
    "wine -k 4 --scale log --init random --seed 1": "06549680091c",
    "penguins -k 3 --scale standard --missing drop": "b42c526becdc",
    "penguins -k 4 --scale standard --missing median": "9e230b45b299",
    "blobs -k 5": "32ac922911d7",
    "fifteen -k 15 --init random": "bf58cede41ed",
    "units -k 3 --scale standard": "4f1f6ff2b2f5",
    "rings -k 6 --init random --max-iter 3": "9db544e52345",
}


@pytest.mark.parametrize("words", RELEASED)
def test_the_labels_are_those_of_the_first_release(cli, words):
    rows = csv.DictReader(io.StringIO(cli("fit", *words.split(), "-o", "-").out))
    labels = ",".join(row["cluster"] for row in rows)
    assert hashlib.sha256(labels.encode()).hexdigest()[:12] == RELEASED[words]
