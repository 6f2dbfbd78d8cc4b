"""The most typical and the most outlying rows of each cluster."""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.arrays import Ints

EXAMPLE_ROWS = 3
# Rows that differ only in what is not clustered look alike too, so a few spare ones are found.
CANDIDATES = 2 * EXAMPLE_ROWS


@dataclass(frozen=True)
class Example:
    row: int
    """In the table."""
    name: str
    text: str
    """Its wordiest cell, where clusters are described by their rows."""
    distance: float


def examples(clustering: Clustering, with_text: bool) -> list[tuple[list[Example], list[Example]]]:
    """For each cluster, its typical and its outlying rows. None duplicates another."""
    dataset, result, distances = clustering.dataset, clustering.result, clustering.distances
    has_gaps = np.zeros(len(distances), bool)
    has_gaps[dataset.placed.gaps.rows] = True
    is_wild = np.isin(dataset.row_numbers, [each.row for each in dataset.placed.wild])
    # A stable sort of small integers is a radix sort, and linear.
    by_cluster = result.labels.astype(np.uint16).argsort(kind="stable")
    ends = np.bincount(result.labels, minlength=result.k).cumsum()
    candidates = []
    for members in np.split(by_cluster, ends[:-1]):
        members = members[distances[members].argsort()]
        # A row with gaps is near its center for want of evidence, so complete ones go first.
        nearest = members[has_gaps[members].argsort(kind="stable")]
        furthest = members[::-1][(~is_wild[members[::-1]]).argsort(kind="stable")]
        candidates += [_distinct(clustering, nearest), _distinct(clustering, furthest)]

    used = [row for some in candidates for row in some]
    rows = dataset.row_numbers[used].tolist()
    names = dataset.names.of(rows)
    texts = dataset.names.cells(dataset.names.text_column, rows) if with_text else names
    found = {
        at: Example(row, name, text, float(distances[at]))
        for at, row, name, text in zip(used, rows, names, texts, strict=True)
    }
    pairs = []
    for nearest_rows, furthest_rows in zip(candidates[::2], candidates[1::2], strict=True):
        typical = _unlike([found[row] for row in nearest_rows], [])
        pairs.append((typical, _unlike([found[row] for row in furthest_rows], typical)))
    return pairs


def _distinct(clustering: Clustering, ordered: Ints) -> list[int]:
    """The first few of these rows that differ in their features."""
    scaled, distances = clustering.dataset.scaled, clustering.distances[ordered]
    chosen: dict[bytes, int] = {}
    start = 0
    while start < len(ordered) and len(chosen) < CANDIDATES:
        # Duplicates are equally far, so a long run of them can be passed over at once.
        is_as_far = distances[start : start + 50_000] == distances[start]
        run = len(is_as_far) if is_as_far.all() else int(is_as_far.argmin())
        for row in np.sort(ordered[start : start + run])[:20].tolist():
            chosen.setdefault(scaled[row].tobytes(), row)
        start += max(run, 1)
    return list(chosen.values())[:CANDIDATES]


def _unlike(candidates: list[Example], taken: list[Example]) -> list[Example]:
    seen = {each.text for each in taken}
    kept = []
    for each in candidates:
        if each.text not in seen:
            seen.add(each.text)
            kept.append(each)
    return kept[:EXAMPLE_ROWS]
