"""fit, elbow, predict and datasets."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_tui.cli import printing
from kmeans_tui.cli.console import progress, report_progress, show, show_json, tell
from kmeans_tui.core.advice import Advice
from kmeans_tui.core.scores import Score
from kmeans_tui.core.starts import NAMED_STARTS
from kmeans_tui.core.sweep import sweep_scores
from kmeans_tui.core.threads import stop_signal
from kmeans_tui.data.clustering import Clustering
from kmeans_tui.data.dataset import Dataset, prepare
from kmeans_tui.data.load import load_table
from kmeans_tui.data.model import load_model
from kmeans_tui.data.table import Table
from kmeans_tui.outputs import Outputs
from kmeans_tui.settings import Reading, Settings, parse
from kmeans_tui.text import count

if TYPE_CHECKING:
    from kmeans_tui.data.labelled import Labelled

STANDARD_OUTPUT = Path("-")


def run_command(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    stop = threading.Event()
    token = stop_signal.set(stop)
    # Ending by an exception lets a half-written file be removed.
    signals = [
        each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL
    ]
    for each in signals:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        if arguments.command == "fit":
            _fit(arguments, reading, settings)
        elif arguments.command == "elbow":
            _elbow(arguments, reading, settings)
        elif arguments.command == "predict":
            _predict(arguments, reading)
        elif arguments.json:
            show_json(printing.datasets_json())
        else:
            show(printing.datasets_text())
    finally:
        stop.set()
        stop_signal.reset(token)
        for each in signals:
            signal.signal(each, signal.SIG_DFL)


def _fit(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    to_stdout = _wants_stdout(arguments, arguments.output)
    outputs = Outputs(
        None if to_stdout else arguments.output, arguments.save_model, arguments.report
    )
    outputs.check(arguments.force)
    table = _load(arguments.data, reading)
    outputs.check(arguments.force, table.rows)
    dataset = prepare(table, settings)
    notes = list(dataset.notes)
    scores: list[Score] = []
    if settings.k is None:
        scores, advice = _sweep(dataset, replace(settings, init="auto"))
        settings = replace(settings, k=advice.useful_k)
        notes.append(f"No -k was given, so K={settings.k} is used. {advice.reason}")
    names = parse("names", arguments.names) if arguments.names else ()
    if names and len(names) != settings.k:
        raise ValueError(f"--names has {count(len(names), 'name')}, but K is {settings.k}.")
    with progress(f"Clustering with K={settings.k}"):
        result = dataset.run(settings).result()
    clustering = Clustering(arguments.data, reading, table, dataset, settings, result, names)

    _tell_about(dataset, notes, with_summary=to_stdout or arguments.json)
    with progress("Writing"):
        done = outputs.write(clustering, scores, arguments.force)
    tell(done)
    if to_stdout:
        from kmeans_tui.data.labelled import labelled_by

        _write_labels(labelled_by(clustering), STANDARD_OUTPUT, force=False)
    elif arguments.json:
        show_json(printing.fit_json(clustering, notes))
    else:
        show(printing.fit_text(clustering))


def _elbow(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    if settings.init not in NAMED_STARTS:
        raise ValueError("Given rows or centers fit only one K: use them with fit.")
    # The cells and then the table are let go at once, which on a large file halves the memory.
    dataset = prepare(_load(arguments.data, reading).without_cells(), settings)
    scores, advice = _sweep(dataset, settings)
    notes = list(dataset.notes)
    if scores[-1].k < settings.k_range[-1]:
        notes.append(f"The sweep ends at K={scores[-1].k}, the number of distinct rows.")
    if any(each.silhouette_is_estimate for each in scores):
        notes.append("Silhouettes are estimates, from a seeded sample of the rows.")
    _tell_about(dataset, notes, with_summary=arguments.json)
    if arguments.json:
        show_json(printing.elbow_json(dataset, settings, scores, advice, notes))
    else:
        show(printing.elbow_text(dataset, scores, advice))


def _predict(arguments: Namespace, reading: Reading) -> None:
    output = arguments.output or (None if arguments.json else STANDARD_OUTPUT)
    if not _wants_stdout(arguments, output):
        Outputs(output).check(arguments.force)
    model = load_model(arguments.model)
    table = _load(arguments.data, reading, model.read)
    found = model.predict(table)
    tell([f"Labelled {len(found.labels):,} of {count(table.rows, 'row')}.", *found.notes])
    if output:
        from kmeans_tui.data.labelled import Labelled

        labelled = Labelled(table, found.used, found.labels, found.distances, model.names)
        _write_labels(labelled, output, arguments.force)
    if arguments.json:
        show_json(printing.predict_json(model, found))


def _wants_stdout(arguments: Namespace, output: Path | None) -> bool:
    if output == STANDARD_OUTPUT and arguments.json:
        raise ValueError("-o - and --json both want standard output: give -o a file name.")
    return output == STANDARD_OUTPUT


def _load(data: str, reading: Reading, load: Callable[[str, Reading], Table] = load_table) -> Table:
    with progress(f"Reading {'standard input' if data == '-' else data}"):
        return load(data, reading)


def _sweep(dataset: Dataset, settings: Settings) -> tuple[list[Score], Advice]:
    ks, scores = settings.k_range, []
    with progress(f"Trying K={ks[0]} to {ks[-1]}"):
        for each in sweep_scores(
            dataset.points, ks, settings.init, settings.seed, settings.max_iter
        ):
            scores.append(each)
            report_progress(f"Trying K={ks[0]} to {ks[-1]}: {len(scores)} of {len(ks)} done")
        return scores, dataset.advice(scores, settings.seed)


def _tell_about(dataset: Dataset, notes: list[str], with_summary: bool) -> None:
    tell([dataset.summary] * with_summary + dataset.skipped_notes + notes)


def _write_labels(labelled: "Labelled", path: Path, force: bool) -> None:
    from kmeans_tui.data.export import export, write_delimited

    if path == STANDARD_OUTPUT:
        tell(write_delimited(labelled, sys.stdout.buffer, on_screen=sys.stdout.isatty()))
    else:
        with progress("Writing"):
            notes = export(labelled, path, force)
        tell(notes)
