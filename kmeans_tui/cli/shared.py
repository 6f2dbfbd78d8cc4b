"""What the commands have in common: opening the data, sweeping, and telling about it."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kmeans_tui.analysis.choose import Sweep, sweeping
from kmeans_tui.cli.console import progress, report_progress, tell
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings

if TYPE_CHECKING:
    from kmeans_tui.data.write.labelled import Labelled

STANDARD_OUTPUT = Path("-")


def reading_words(data: str) -> str:
    return f"Reading {'standard input' if data == '-' else data}"


def sweep_with_progress(dataset: Dataset, settings: Settings) -> Sweep:
    with progress("Choosing K"):
        for sweep in sweeping(dataset, settings):
            report_progress(f"Choosing K: {sweep.progress.rstrip('…')}")
    return sweep


def wants_stdout(arguments: Namespace, output: Path | None) -> bool:
    if output == STANDARD_OUTPUT and arguments.json:
        raise InputError("-o - and --json both want standard output: give -o a file name.")
    return output == STANDARD_OUTPUT


def write_to_stdout(parts: Iterable[Labelled]) -> list[str]:
    from kmeans_tui.data.write.export import write_delimited

    return write_delimited(parts, sys.stdout.buffer, on_screen=sys.stdout.isatty())


def tell_about(dataset: Dataset, notes: Sequence[str], with_summary: bool) -> None:
    if with_summary:
        tell([dataset.summary])
    tell([*dataset.skipped_notes, *notes])


def shared_json(dataset: Dataset, settings: Settings, notes: Sequence[str]) -> dict[str, Any]:
    return {
        "seed": settings.seed,
        "scale": dataset.scale,
        "scaling": {name: each.words for each in dataset.space.transforms for name in each.columns},
        "rows": dataset.rows,
        "rows_used": dataset.rows_used,
        "features": dataset.features,
        "skipped_columns": dataset.skipped,
        "reading": dataset.values.table.plan.typed(),
        "notes": notes,
    }
