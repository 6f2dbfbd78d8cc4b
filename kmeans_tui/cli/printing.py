"""What each command prints, to be read or as JSON."""

import shutil
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.predict import Prediction
from kmeans_tui.analysis.profile import profile
from kmeans_tui.cli.console import command_look
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.summaries import cluster_rows, cluster_sides, feature_rows, sweep_rows
from kmeans_tui.plot.tables import Cell, aligned
from kmeans_tui.present.narration import ending
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import number


def _shared_json(dataset: Dataset, settings: Settings, notes: Sequence[str]) -> dict[str, Any]:
    return {
        "seed": settings.seed,
        "scale": dataset.scale,
        "rows": len(dataset.used),
        "rows_used": len(dataset.scaled),
        "features": dataset.features,
        "skipped_columns": dataset.skipped,
        "notes": notes,
    }


def fit_json(clustering: Clustering, notes: Sequence[str]) -> dict[str, Any]:
    dataset, result = clustering.dataset, clustering.result
    return {
        "k": result.k,
        "wcss": result.wcss,
        "distance_sum": float(dataset.distances(result).sum()),
        "iterations": result.iterations,
        "converged": result.converged,
        "sizes": result.sizes.tolist(),
        "centers": [dataset.space.center(center) for center in result.centers],
        **({"names": clustering.names} if clustering.names else {}),
        **_shared_json(dataset, clustering.settings, notes),
    }


def fit_text(clustering: Clustering) -> Iterator[Text | str]:
    dataset, result, look = clustering.dataset, clustering.result, command_look()
    about = profile(dataset, result, clustering.settings.seed)
    # Twenty more searches would keep the user waiting at a larger K.
    steadiness = (
        stability(dataset.points, result, clustering.settings.seed) if result.k <= 50 else None
    )
    clusters, colours = range(result.k), np.arange(result.k)
    yield dataset.summary
    how = ending(result.converged, result.iterations)
    yield f"K={result.k} · WCSS {number(result.wcss, 7)} · {how}"
    yield ""
    listed = cluster_rows(about, clusters, clustering.names, steadiness, colours, look)
    yield from aligned(listed, cluster_sides(listed))
    features = range(len(dataset.features))
    at_once = max(1, (shutil.get_terminal_size().columns - 28) // 16)
    for first in clusters[::at_once]:
        some = clusters[first : first + at_once]
        yield ""
        yield from aligned(feature_rows(about, features, some, some, colours, look), "<>", gap=1)
    yield ""
    rows: list[list[Cell]] = [
        ["cluster", "most typical rows", "most outlying rows (counted from 0)"]
    ]
    for cluster, *examples in zip(clusters, about.typical, about.outlying, strict=True):
        rows.append([str(cluster), *(", ".join(map(str, each.rows)) for each in examples)])
    yield from aligned(rows, "<")


def elbow_json(
    dataset: Dataset,
    settings: Settings,
    scores: Sequence[Score],
    advice: Advice,
    notes: Sequence[str],
) -> dict[str, Any]:
    keys = "k", "wcss", "calinski_harabasz", "silhouette", "silhouette_is_estimate"
    return {
        "elbow": advice.elbow,
        "suggested_k": advice.suggested_k,
        "useful_k": advice.useful_k,
        "reason": advice.reason,
        "results": [{key: getattr(each, key) for key in keys} for each in scores],
        **_shared_json(dataset, settings, notes),
    }


def elbow_text(dataset: Dataset, scores: Sequence[Score], advice: Advice) -> Iterator[Text | str]:
    # Plotext is slow to import, and JSON does without it.
    from kmeans_tui.plot.curve import ELBOW, draw_elbow

    yield dataset.summary
    yield ""
    yield from aligned(sweep_rows(scores, advice), ">>>>><")
    yield ""
    bend = f"{ELBOW} marks the elbow, at K={advice.elbow}" if advice.elbow else "it has no elbow"
    yield f"WCSS by K: {bend}"
    size = min(shutil.get_terminal_size().columns - 1, 72), 14
    span = range(scores[0].k, scores[-1].k + 1)
    yield from draw_elbow(scores, span, advice.elbow, None, size, command_look())
    yield ""
    yield f"Suggested K: {advice.suggested_k}. {advice.reason}"


def predict_json(prediction: Prediction, notes: Sequence[str]) -> dict[str, Any]:
    drift = prediction.drift
    return {
        "k": prediction.model.k,
        "sizes": prediction.sizes.tolist(),
        "rows": prediction.rows,
        "rows_used": prediction.rows_used,
        "features": prediction.model.features,
        "drift": drift
        and {
            "shares_then": drift.shares_then.tolist(),
            "shares_now": drift.shares_now.tolist(),
            "beyond_share": drift.beyond_share,
            "column": drift.column,
        },
        "notes": notes,
    }


def datasets_json() -> list[dict[str, Any]]:
    return [
        {"name": name, "rows": each.rows, "k": each.k, "scale": each.scale, "lesson": each.lesson}
        for name, each in CATALOGUE.items()
    ]


def datasets_text() -> list[Text]:
    rows = [[name, f"{each.rows:,}", str(each.k), each.lesson] for name, each in CATALOGUE.items()]
    return aligned([["name", "rows", "K", "what it shows"], *rows], "<>><")
