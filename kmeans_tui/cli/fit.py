"""`kmeans-tui fit`: one clustering, its outputs, and what it found."""

from argparse import Namespace
from dataclasses import replace

from kmeans_tui.analysis.cluster import Clustering, inherited_names, start_run
from kmeans_tui.analysis.opening import open_dataset
from kmeans_tui.cli.console import progress, report_progress, show, show_json, tell
from kmeans_tui.cli.fit_output import fit_json, fit_text
from kmeans_tui.cli.shared import (
    reading_words,
    sweep_with_progress,
    tell_about,
    wants_stdout,
    write_to_stdout,
)
from kmeans_tui.data.read.load import open_source
from kmeans_tui.errors import InputError
from kmeans_tui.outputs import Delivery, Outputs
from kmeans_tui.settings.clustering import Settings, parse
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import count


def run(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    to_stdout = wants_stdout(arguments, arguments.output)
    table_path = None if to_stdout else arguments.output
    outputs = Outputs(table_path, arguments.save_model, arguments.report, arguments.animation)
    outputs.check(arguments.force)
    with progress(reading_words(arguments.data)):
        source = open_source(arguments.data, reading)
        if source.is_large:
            outputs.check(arguments.force, source.first_rows(), source.estimated_rows)
        dataset = open_dataset(source, settings, report_progress)
    table = dataset.values.table
    outputs.check(arguments.force, table, dataset.rows)

    notes, sweep = list(dataset.notes), None
    if settings.k is None:
        sweep = sweep_with_progress(dataset, settings.for_search())
        assert sweep.advice
        settings = replace(settings, k=sweep.advice.useful_k)
        notes.append(f"No -k was given, so the advice is followed. {sweep.advice.reason}")
    names = parse("names", arguments.names) if arguments.names else inherited_names(settings)
    if names and len(names) != settings.k:
        raise InputError(f"--names has {count(len(names), 'name')}, but K is {settings.k}.")
    with progress(f"Clustering with K={settings.k}"):
        result = start_run(dataset, settings).result()
    tell_about(dataset, notes, with_summary=to_stdout or arguments.json)

    clustering = Clustering(arguments.data, reading, table, dataset, settings, result, names)
    with progress("Writing"):
        delivery = Delivery(clustering, sweep, report_progress)
        done = delivery.write(outputs, arguments.force, write_to_stdout if to_stdout else None)
    tell(done)
    if to_stdout:
        return
    with progress("Describing the clusters"):
        about, stability = delivery.about, delivery.stability
    if arguments.json:
        show_json(fit_json(about, stability, notes))
    else:
        show(fit_text(about, stability))
