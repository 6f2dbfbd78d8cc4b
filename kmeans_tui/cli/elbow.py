"""`kmeans-tui elbow`: the scores for each K, the elbow and the advice."""

import shutil
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from kmeans_tui.analysis.opening import open_dataset
from kmeans_tui.cli.console import command_look, progress, report_progress, show, show_json
from kmeans_tui.cli.shared import reading_words, shared_json, sweep_with_progress, tell_about
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.read.load import open_source
from kmeans_tui.plot.summaries import sweep_rows
from kmeans_tui.plot.tables import aligned
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading


def run(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    with progress(reading_words(arguments.data)):
        # The table is let go at once, which on a large file halves the memory.
        dataset = open_dataset(
            open_source(arguments.data, reading), settings, report_progress
        ).without_table()
    sweep = sweep_with_progress(dataset, settings)
    scores, advice = sweep.scores, sweep.advice
    assert advice
    notes = list(dataset.notes)
    if scores[-1].k < (settings.k_range or range(1, 11))[-1]:
        notes.append(f"The sweep ends at K={scores[-1].k}, the number of distinct rows.")
    if any(each.silhouette_is_estimate for each in scores):
        notes.append("Silhouettes are estimates, from a seeded sample of the rows.")
    tell_about(dataset, notes, with_summary=arguments.json)
    if arguments.json:
        show_json(_json(scores, advice) | shared_json(dataset, settings, notes))
    else:
        show(_text(dataset, scores, advice))


def _json(scores: Sequence[Score], advice: Advice) -> dict[str, Any]:
    keys = "k", "wcss", "calinski_harabasz", "silhouette", "silhouette_is_estimate"
    return {
        "elbow": advice.elbow,
        "suggested_k": advice.suggested_k,
        "useful_k": advice.useful_k,
        "structure": advice.structure,
        "reason": advice.reason,
        "results": [{key: getattr(each, key) for key in keys} for each in scores],
    }


def _text(dataset: Dataset, scores: Sequence[Score], advice: Advice) -> Iterator[Text | str]:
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
    yield advice.reason
