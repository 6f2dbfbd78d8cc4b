"""Opening DATA: a path, standard input or a bundled name."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from kmeans_tui.data.catalogue import CATALOGUE, bundled_file, generated_table
from kmeans_tui.data.read.file import File, file_at, piped_file
from kmeans_tui.data.read.source import Source, TableSource
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import nearest_hint

_handed_over: list[BinaryIO] = []
_BUNDLED_PLAN = Reading(separator=",", encoding="utf-8", header="yes", totals="data")


def load_table(data: str, reading: Reading, stdin: BinaryIO | None = None) -> Table:
    """Raises InputError, with a sentence for the user, if `data` cannot be used."""
    return open_source(data, reading, stdin=stdin).table()


def table_reader(
    data: str, stdin: BinaryIO | None = None
) -> Callable[[Reading, Mapping[str, str]], Table]:
    """The result reads `data`, given options and the decimal marks that columns had before."""
    return lambda reading, marks: open_source(data, reading, marks, stdin).table()


def open_source(
    data: str,
    reading: Reading,
    marks: Mapping[str, str] | None = None,
    stdin: BinaryIO | None = None,
) -> Source:
    """Look at `data` and make the plan. A pipe can be opened again, with another `reading`."""
    if is_bundled(data):
        return TableSource(_bundled(data))
    return _source_of(find_file(data, stdin), reading, marks or {})


def is_bundled(data: str) -> bool:
    return data in CATALOGUE and not Path(data).is_file()


def find_file(data: str, stdin: BinaryIO | None = None) -> File:
    if data == "-":
        # The app hands over the pipe once, and then makes standard input the keyboard.
        if stdin:
            _handed_over[:] = [stdin]
        is_keyboard = bool(_handed_over) and sys.stdin.isatty()
        return _standard_input(stdin or (_handed_over[0] if is_keyboard else sys.stdin.buffer))
    path = Path(os.path.expanduser(data))
    try:
        return _named_pipe(path, path.stat().st_ino) if path.is_fifo() else file_at(path)
    except FileNotFoundError:
        neighbours = os.listdir(path.parent) if os.access(path.parent, os.R_OK) else []
        hint = nearest_hint(path.name, [*CATALOGUE, *neighbours[:2000]])
        raise InputError(f"There is no file or bundled dataset named {data}.{hint}") from None
    except OSError as error:
        raise InputError(f"Cannot read {data}: {error.strerror}.") from None


@lru_cache(maxsize=1)
def _standard_input(stream: BinaryIO) -> File:
    return piped_file("standard input", stream)


@lru_cache(maxsize=1)
def _named_pipe(path: Path, inode: int) -> File:
    return file_at(path)


def _source_of(file: File, reading: Reading, marks: Mapping[str, str]) -> Source:
    # Polars takes long to import, and generated data does without it.
    from kmeans_tui.data.read.file_source import FileSource

    return FileSource(file, reading, marks)


def _bundled(name: str) -> Table:
    entry = CATALOGUE[name]
    if entry.generate:
        table = generated_table(name)
    else:
        file = replace(file_at(bundled_file(name)), title=name)
        table = _source_of(file, _BUNDLED_PLAN, {}).table()
    return replace(table, default_scale=entry.scale, default_k=entry.k, lesson=entry.lesson)
