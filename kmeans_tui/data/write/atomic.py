"""Where output may go, and writing a file whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.errors import InputError

SHEET_ROWS = 1_048_575
_unfinished: set[Path] = set()


def export_format(path: Path, rows: int = 0) -> str:
    """The format that a file name asks for. Raises InputError if that cannot be written."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix.lstrip(".") or "csv"
    suffix = {"txt": "csv", "tab": "tsv", "pq": "parquet"}.get(suffix, suffix)
    if suffix not in ("csv", "tsv", *(() if name.endswith(".gz") else ("parquet", "xlsx"))):
        raise InputError(
            f"Cannot write {path.name}: end the name in .csv, .tsv, .parquet or .xlsx."
        )
    if suffix == "xlsx" and rows > SHEET_ROWS:
        raise InputError(
            f"A sheet holds {SHEET_ROWS:,} rows, not {rows:,}: write .csv or .parquet."
        )
    return suffix


def check_target(path: Path, force: bool) -> None:
    """Raise at once what would otherwise spoil the write at the end of a long job."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file in it.")
    if path.is_file() and not force:
        raise InputError(f"{path} exists already: add --force to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def atomic_file(path: Path, force: bool) -> Iterator[BinaryIO]:
    """A file that appears under its name only once it is complete."""
    check_target(path, force)
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe must be written to, not replaced.
            with path.open("wb") as file:
                yield file
        else:
            yield from _replace(path.resolve(), force)
    except OSError as error:
        cause = error.strerror or str(error).partition(" (os error")[0]
        raise OSError(error.errno, f"Cannot write {path}: {cause}") from None


def _replace(path: Path, force: bool) -> Iterator[BinaryIO]:
    partial = path.with_name(f".kmeans-tui-{secrets.token_hex(6)}.part")
    _unfinished.add(partial)
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        check_cancelled()
        check_target(path, force)
        partial.replace(path)
    finally:
        if partial.exists():
            partial.unlink()
        _unfinished.discard(partial)


@contextmanager
def scratch_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        _unfinished.add(Path(name))
        try:
            yield name
        finally:
            _unfinished.discard(Path(name))


def discard_unfinished() -> None:
    """For an exit that cannot wait for writers to clean up after themselves."""
    for partial in list(_unfinished):
        with suppress(OSError):
            shutil.rmtree(partial) if partial.is_dir() else partial.unlink()
