"""fit, elbow, predict and datasets."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_tui.analysis.choose import Sweep, sweeping
from kmeans_tui.analysis.cluster import Clustering, inherited_names, start_run
from kmeans_tui.analysis.model.model import Model
from kmeans_tui.analysis.model.storage import load_model
from kmeans_tui.analysis.predict import Prediction, require_features
from kmeans_tui.cli import printing
from kmeans_tui.cli.console import progress, report_progress, show, show_json, tell
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.threads import stop_signal
from kmeans_tui.data.features.dataset import Dataset, prepare
from kmeans_tui.data.read.load import load_table, table_reader
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.outputs import Outputs, labelled_by
from kmeans_tui.settings.clustering import Settings, parse
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import count

if TYPE_CHECKING:
    from kmeans_tui.data.write.labelled import Labelled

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
            _predict(arguments, reading, settings)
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
    outputs.check(arguments.force, table)
    dataset = prepare(table, settings)
    notes = list(dataset.notes)
    sweep = None
    if settings.k is None:
        sweep, advice = _sweep(dataset, settings.for_search())
        settings = replace(settings, k=advice.useful_k)
        notes.append(f"No -k was given, so K={settings.k} is used. {advice.reason}")
    names = parse("names", arguments.names) if arguments.names else inherited_names(settings)
    if names and len(names) != settings.k:
        raise InputError(f"--names has {count(len(names), 'name')}, but K is {settings.k}.")
    with progress(f"Clustering with K={settings.k}"):
        result = start_run(dataset, settings).result()
    clustering = Clustering(arguments.data, reading, table, dataset, settings, result, names)

    _tell_about(dataset, notes, with_summary=to_stdout or arguments.json)
    with progress("Writing"):
        done = outputs.write(clustering, sweep, arguments.force)
    tell(done)
    if to_stdout:
        _write_labels(labelled_by(clustering), STANDARD_OUTPUT, force=False)
    elif arguments.json:
        show_json(printing.fit_json(clustering, notes))
    else:
        show(printing.fit_text(clustering))


def _elbow(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    # The cells and then the table are let go at once, which on a large file halves the memory.
    dataset = prepare(_load(arguments.data, reading), settings).without_table()
    sweep, advice = _sweep(dataset, settings)
    scores = sweep.scores
    notes = list(dataset.notes)
    if scores[-1].k < (settings.k_range or range(1, 11))[-1]:
        notes.append(f"The sweep ends at K={scores[-1].k}, the number of distinct rows.")
    if any(each.silhouette_is_estimate for each in scores):
        notes.append("Silhouettes are estimates, from a seeded sample of the rows.")
    _tell_about(dataset, notes, with_summary=arguments.json)
    if arguments.json:
        show_json(printing.elbow_json(dataset, settings, scores, advice, notes))
    else:
        show(printing.elbow_text(dataset, scores, advice))


def _predict(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    output = arguments.output or (None if arguments.json else STANDARD_OUTPUT)
    if not _wants_stdout(arguments, output):
        Outputs(output).check(arguments.force)
    model = load_model(arguments.model)
    table = _load(arguments.data, reading, lambda *given: _read_for(model, *given))
    prediction = Prediction(model, settings.where, settings.weight)
    found = prediction.label(table)
    tell([f"Labelled {len(found.labels):,} of {count(table.rows, 'row')}.", *prediction.notes])
    if output:
        from kmeans_tui.data.write.labelled import Labelled

        labelled = Labelled(table, found.used, found.labels, found.distances, model.names)
        _write_labels(labelled, output, arguments.force)
    if arguments.json:
        show_json(printing.predict_json(prediction, prediction.notes))


def _read_for(model: Model, data: str, told: Reading) -> Table:
    """`data` as it stands or, if the features are not found so, as the fitted file was read."""
    as_before = Reading.parsed(model.reading.typed() | told.typed())
    read, errors = table_reader(data), {}
    for reading in dict.fromkeys([replace(told, sheet=as_before.sheet), told, as_before]):
        try:
            table = read(reading, model.decimal_marks)
            require_features(model, table)
            return table
        except InputError as error:
            errors[reading] = error
    raise errors[told]


def _wants_stdout(arguments: Namespace, output: Path | None) -> bool:
    if output == STANDARD_OUTPUT and arguments.json:
        raise InputError("-o - and --json both want standard output: give -o a file name.")
    return output == STANDARD_OUTPUT


def _load(data: str, reading: Reading, load: Callable[[str, Reading], Table] = load_table) -> Table:
    with progress(f"Reading {'standard input' if data == '-' else data}"):
        return load(data, reading)


def _sweep(dataset: Dataset, settings: Settings) -> tuple[Sweep, Advice]:
    with progress("Choosing K"):
        for sweep in sweeping(dataset, settings):
            report_progress(f"Choosing K: {sweep.progress.rstrip('…')}")
    assert sweep.advice
    return sweep, sweep.advice


def _tell_about(dataset: Dataset, notes: list[str], with_summary: bool) -> None:
    tell([dataset.summary] * with_summary + dataset.skipped_notes + notes)


def _write_labels(labelled: "Labelled", path: Path, force: bool) -> None:
    from kmeans_tui.data.write.export import export, write_delimited

    if path == STANDARD_OUTPUT:
        tell(write_delimited(labelled, sys.stdout.buffer, on_screen=sys.stdout.isatty()))
    else:
        with progress("Writing"):
            notes = export(labelled, path, force)
        tell(notes)
