"""`kmeans-tui elbow`: the scores for each K, the elbow and the advice."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from kmeans_tui.analysis.choose import Sweep
from kmeans_tui.analysis.opening import open_dataset
from kmeans_tui.cli.console import command_look, progress, report_progress, show, show_json
from kmeans_tui.cli.shared import reading_words, shared_json, sweep_with_progress, tell_about
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.assess.choice.decision import USUAL_K
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.read.load import open_source
from kmeans_tui.present.advice import KEY, sweep_grid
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
    if scores[-1].k < (settings.k_range[-1] if settings.k_range else USUAL_K):
        notes.append(f"The sweep ends at K={scores[-1].k}, the number of distinct rows.")
    if any(each.silhouette_is_estimate for each in scores):
        notes.append("Silhouettes are estimates, from a seeded sample of the rows.")
    tell_about(dataset, notes, with_summary=arguments.json)
    if arguments.json:
        show_json(_json(scores, advice) | shared_json(dataset, settings, notes))
    else:
        show(_text(dataset, sweep, advice))


def _json(scores: Sequence[Score], advice: Advice) -> dict[str, Any]:
    keys = "k", "wcss", "calinski_harabasz", "silhouette", "silhouette_is_estimate"
    return {
        "elbow": advice.elbow,
        "suggested_k": advice.suggested_k,
        "useful_k": advice.useful_k,
        "structure": advice.structure,
        "second_k": advice.second_k,
        "reason": advice.reason,
        "results": [
            {key: getattr(each, key) for key in keys}
            | {"valley": marks.valley, "parted": marks.is_parted, "merit": marks.merit}
            for each, marks in zip(scores, advice.marks, strict=True)
        ],
    }


def _text(dataset: Dataset, sweep: Sweep, advice: Advice) -> Iterator[Text | str]:
    # JSON does without the drawing code, which is slow to import.
    from kmeans_tui.plot.curve import ELBOW, draw_elbow, lies_flat
    from kmeans_tui.plot.grid import GridText

    look, width = command_look(), shutil.get_terminal_size().columns - 1
    yield dataset.summary
    yield ""
    yield advice.headline
    yield ""
    yield from GridText(sweep_grid(sweep.scores, advice), np.arange(0), look).lines()
    yield from textwrap.wrap(KEY, width)
    yield ""
    is_log = lies_flat(sweep.scores, advice.elbow, advice.useful_k)
    title = "WCSS by K, on a log axis" if is_log else "WCSS by K"
    bend = f"{ELBOW} marks the elbow, at K={advice.elbow}" if advice.elbow else "it has no elbow"
    yield f"{title}: {bend}"
    size = min(width, 72), 14
    yield from draw_elbow(sweep.scores, sweep.span, advice.elbow, None, size, look, is_log)
    yield ""
    # In full at the end, where it stays on the screen.
    yield advice.reason
