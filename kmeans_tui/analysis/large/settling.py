"""Taking a clustering of a sample to the whole of its file."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kmeans_tui.analysis.cluster import Clustering, Whole, relabelled
from kmeans_tui.analysis.model.model import model_of
from kmeans_tui.analysis.predict import Prediction
from kmeans_tui.analysis.progress import Report, parts_of
from kmeans_tui.core.stream import Part, settle

MOST_PASSES = 3


def settled(clustering: Clustering, report: Report) -> Clustering:
    """With centers that suit every row, and true totals. Clusters keep their numbers."""
    dataset, settings, found = clustering.dataset, clustering.settings, clustering.result
    sample = dataset.sample
    if sample is None or clustering.whole:
        return clustering
    passes, has_gaps = 0, False

    def parts() -> Iterator[Part]:
        nonlocal passes, has_gaps
        passes += 1
        for part in parts_of(sample.source, f"Settling the centers, pass {passes}", report):
            placed = dataset.recipe.apply(part.table, settings.where, settings.weight)
            has_gaps |= bool(len(placed.gaps.rows))
            placed.gaps.borrow_from(placed.scaled, found.centers)
            yield placed.scaled, placed.weights

    totals = settle(parts, found.centers, most_passes=MOST_PASSES if settings.max_iter else 1)
    points = dataset.points
    labels = points.labels(points.inward(totals.centers)).astype(np.int32)
    result = replace(found, centers=totals.centers, converged=totals.converged)
    clustering = replace(clustering, result=relabelled(dataset, result, labels))
    sizes, shares = totals.sizes, totals.shares
    if has_gaps:
        # A borrowed value can tip a row over a border, so they are counted as an export has them.
        tally = prediction_for(clustering)
        labelled = (tally.label(part.table) for part in parts_of(sample.source, "Counting", report))
        deque(labelled, maxlen=0)
        sizes, shares = tally.sizes, tally.mass / tally.mass.sum()
    return replace(clustering, whole=Whole(sizes, shares, totals.wcss))


def prediction_for(clustering: Clustering) -> Prediction:
    """What labels the rows of the very file that was clustered. They cannot have drifted."""
    settings = clustering.settings
    return Prediction(replace(model_of(clustering), baseline=None), settings.where, settings.weight)
