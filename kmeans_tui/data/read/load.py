"""Opening DATA: a path, standard input or a bundled name."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.catalogue import CATALOGUE, bundled_file, generated_table
from kmeans_tui.data.limits import MEMORY_PER_BYTE, require_memory
from kmeans_tui.data.table import Origin, Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import nearest_hint

PIECE = 32 << 20


def load_table(data: str, reading: Reading, stdin: BinaryIO | None = None) -> Table:
    """Raises InputError, with a sentence for the user, if `data` cannot be used."""
    return table_reader(data, stdin)(reading, {})


def table_reader(
    data: str, stdin: BinaryIO | None = None
) -> Callable[[Reading, Mapping[str, str]], Table]:
    """Fetches `data` once. The result reads it, given options and columns' known decimal marks."""
    if data == "-":
        return partial(_parse, "standard input", _read_all(stdin or sys.stdin.buffer))
    path = Path(os.path.expanduser(data))
    if data in CATALOGUE and not path.is_file():
        return lambda *_: _bundled(data)
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            size = status.st_size
            require_memory(size * MEMORY_PER_BYTE)
            content = file.read() if size else _read_all(file)
    except FileNotFoundError:
        neighbours = os.listdir(path.parent) if os.access(path.parent, os.R_OK) else []
        hint = nearest_hint(path.name, [*CATALOGUE, *neighbours[:2000]])
        raise InputError(f"There is no file or bundled dataset named {data}.{hint}") from None
    except OSError as error:
        raise InputError(f"Cannot read {data}: {error.strerror}.") from None

    def read(reading: Reading, marks: Mapping[str, str]) -> Table:
        table = _parse(path.name, content, reading, marks)
        extras = "what it holds besides the table"
        if not content.startswith((b"PK", b"\xd0\xcf")) and not table.notes:
            extras = ""
        formats = ("parquet",) if content.startswith(b"PAR1") else ("csv", "tsv")
        files = frozenset([(status.st_dev, status.st_ino)])
        return replace(table, origin=Origin(files, formats, extras))

    return read


def _bundled(name: str) -> Table:
    entry = CATALOGUE[name]
    if entry.generate:
        table = generated_table(name)
    else:
        table = _parse(name, bundled_file(name).read_bytes(), Reading(separator=","), {})
    return replace(table, default_scale=entry.scale, default_k=entry.k, lesson=entry.lesson)


def _read_all(stream: BinaryIO | gzip.GzipFile, packed: io.BytesIO | None = None) -> bytes:
    """Read a stream of unknown length, stopping as soon as it is sure to be too long."""
    content = io.BytesIO()
    while piece := stream.read(PIECE):
        check_cancelled()
        content.write(piece)
        # What is still packed will probably grow as the rest did. Half that is a safe guess.
        outlook = max(1, len(packed.getvalue()) / packed.tell() / 2) if packed else 1
        require_memory(content.tell() * outlook * MEMORY_PER_BYTE)
    return content.getvalue()


def _parse(title: str, content: bytes, reading: Reading, marks: Mapping[str, str]) -> Table:
    if content.startswith(b"\x1f\x8b"):
        packed = io.BytesIO(content)
        try:
            content = _read_all(gzip.GzipFile(fileobj=packed), packed)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{title} is a damaged gzip file: {error}.") from None
    if not content or content.isspace():
        raise InputError(f"{title} is empty.")
    # Polars takes long to import, and generated data does without it.
    from kmeans_tui.data.read.formats import read_table

    return read_table(title, content, reading, marks)
