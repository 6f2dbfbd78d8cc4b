"""`kmeans-tui predict`: labelling new rows with a saved model."""

from argparse import Namespace
from collections import deque
from typing import Any

import numpy as np

from kmeans_tui.analysis.applying import labelled_parts, open_for
from kmeans_tui.analysis.model.storage import load_model
from kmeans_tui.analysis.predict import Prediction
from kmeans_tui.cli.console import command_look, progress, report_progress, show_json, tell
from kmeans_tui.cli.shared import STANDARD_OUTPUT, reading_words, wants_stdout, write_to_stdout
from kmeans_tui.data.write.export import export
from kmeans_tui.errors import InputError
from kmeans_tui.outputs import Outputs
from kmeans_tui.plot.grid import GridText
from kmeans_tui.present.clusters import drift_grid, drift_sentence
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import count

MOST_CLUSTERS_LISTED = 20


def run(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    output = arguments.output or (None if arguments.json else STANDARD_OUTPUT)
    to_stdout = wants_stdout(arguments, output)
    outputs = Outputs(None if to_stdout else output)
    outputs.check(arguments.force)
    model = load_model(arguments.model)
    if outputs.table and outputs.table.exists() and outputs.table.samefile(arguments.model):
        raise InputError(f"{output} is the model: give the labelled table another name.")
    prediction, done = Prediction(model, settings.where, settings.weight), []
    with progress(reading_words(arguments.data)):
        source = open_for(model, arguments.data, reading)
        outputs.check(arguments.force, source.first_rows(), source.estimated_rows)
        parts = labelled_parts(source, prediction, report_progress)
        if to_stdout:
            done = write_to_stdout(parts)
        elif output:
            done = export(parts, output, arguments.force)
        else:
            deque(parts, maxlen=0)

    drift = prediction.drift
    notes = [*prediction.notes, drift_sentence(drift)] if prediction.rows_used else prediction.notes
    tell([f"Labelled {prediction.rows_used:,} of {count(prediction.rows, 'row')}."])
    if prediction.rows_used and not arguments.json:
        lines = GridText(drift_grid(prediction, drift), np.arange(model.k), command_look()).lines()
        tell(line.plain for line in lines[: MOST_CLUSTERS_LISTED + 1])
    tell([*notes, *done])
    if arguments.json:
        show_json(_json(prediction, notes))


def _json(prediction: Prediction, notes: list[str]) -> dict[str, Any]:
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
