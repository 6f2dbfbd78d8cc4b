"""The bytes behind DATA: a file, a folder or a pipe, with any compression undone."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import MEMORY_PER_BYTE, require_disk, require_memory
from kmeans_tui.errors import InputError
from kmeans_tui.text import listing

ENDINGS = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".json", ".jsonl", ".ndjson", ".geojson"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".pq", ".arrow", ".feather", ".npy"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt", ".arff", ".sqlite", ".sqlite3", ".db"),
    *(".gz", ".bz2", ".xz", ".zst", ".zip"),
)
"""How the names of readable files usually end. This is for listing them: content tells formats."""
PIECE = 1 << 20
PIECES_MEASURED = 16
# A pipe's content is kept in memory up to this size, and beyond it in a temporary file.
MOST_PIPED_IN_MEMORY = 32 << 20
_PACKERS: dict[str, tuple[tuple[bytes, ...], Any]] = {
    "gzip": ((b"\x1f\x8b",), gzip.open),
    "bzip2": (tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)), bz2.open),
    "xz": ((b"\xfd7zXZ\0",), lzma.open),
    "zstd": ((b"\x28\xb5\x2f\xfd",), zstd.open),
}
_WORKBOOK_PARTS = "xl/workbook.xml", "xl/workbook.bin", "content.xml"
_PAPERWORK = "readme", "license", "licence", "metadata", "index", "."
ARCHIVE_DAMAGE = (
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)


@dataclass(frozen=True, eq=False)
class File:
    title: str
    stored: Path | bytes
    identities: frozenset[tuple[int, int]] = frozenset()
    """The device and inode of each file on disk that this stands for."""
    packing: str | None = None
    member: str | None = None
    """The one table of a zip archive."""

    @property
    def is_folder(self) -> bool:
        return isinstance(self.stored, Path) and self.stored.is_dir()

    @cached_property
    def head(self) -> bytes:
        """The first megabyte."""
        return next(self.pieces(), (b"", 1.0))[0]

    @cached_property
    def size(self) -> int:
        """After unpacking, for which it is an estimate from the first megabytes."""
        if not self.packing:
            return self._stored_size
        sizes = [(len(piece), share) for piece, share in islice(self.pieces(), PIECES_MEASURED)]
        unpacked = sum(size for size, _ in sizes)
        return round(unpacked / sizes[-1][1]) if len(sizes) == PIECES_MEASURED else unpacked

    def pieces(self, size: int = PIECE) -> Iterator[tuple[bytes, float]]:
        """The content from its start, each piece with the share of the file that is then read."""
        with self._opened() as (raw, stream):
            length = self._stored_size
            while piece := stream.read(size):
                check_cancelled()
                yield piece, min(1.0, raw.tell() / length)

    def read(self) -> bytes:
        """The whole content, for the formats that cannot be read piece by piece."""
        require_memory(self.size * MEMORY_PER_BYTE)
        content = io.BytesIO()
        for piece, _ in self.pieces(16 * PIECE):
            content.write(piece)
            require_memory(content.tell() * MEMORY_PER_BYTE)
        return content.getvalue()

    def path_or_bytes(self) -> Path | bytes:
        """For libraries that read a file by themselves."""
        return self.read() if self.packing else self.stored

    @property
    def _stored_size(self) -> int:
        return len(self.stored) if isinstance(self.stored, bytes) else self.stored.stat().st_size

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        stored = self.stored
        with io.BytesIO(stored) if isinstance(stored, bytes) else stored.open("rb") as raw:
            raw.seek(0)
            if not self.packing:
                yield raw, raw
                return
            try:
                with ExitStack() as stack:
                    if self.member:
                        stream = stack.enter_context(zipfile.ZipFile(raw)).open(self.member)
                    else:
                        stream = _PACKERS[self.packing][1](raw)
                    yield raw, stack.enter_context(stream)
            except ARCHIVE_DAMAGE as error:
                raise InputError(
                    f"{self.title} is a damaged {self.packing} file: {error}."
                ) from None


def file_at(path: Path) -> File:
    """Raises OSError if there is nothing to read there."""
    if path.is_dir():
        return File(
            path.resolve().name, path, frozenset(_identity(each.stat()) for each in files_in(path))
        )
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            return piped_file(path.name, stream)
    return _unpacked(File(path.name, path, frozenset([_identity(status)])))


def files_in(folder: Path) -> list[Path]:
    """The Parquet files of a table that is a folder, with part 2 before part 10."""
    found = []
    for parent, folders, names in os.walk(folder.absolute()):
        # Only a partition such as year=2024 belongs to the table, unlike _temporary or a backup.
        folders[:] = [name for name in folders if "=" in name or not names]
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        found += [Path(parent, name) for name in names if _is_parquet(Path(parent, name))]
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def _is_parquet(path: Path) -> bool:
    if path.name.startswith((".", "_")) or not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1" or path.suffix == ".parquet"


def piped_file(title: str, stream: IO[bytes]) -> File:
    """A stream can be read only once, so its content is kept."""
    identities: frozenset[tuple[int, int]] = frozenset()
    with suppress(OSError):
        identities = frozenset([_identity(os.fstat(stream.fileno()))])
    start = stream.read(MOST_PIPED_IN_MEMORY)
    if len(start) < MOST_PIPED_IN_MEMORY:
        return _unpacked(File(title, start, identities))
    if b"\n" not in start and b"\r" not in start:
        raise InputError(f"{title} is not a table: its first {len(start) >> 20} MB are one line.")
    # The file has no name, so that it is gone however the program ends.
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    piece = start
    while piece:
        check_cancelled()
        require_disk(Path(tempfile.gettempdir()), 2 * len(piece))
        copy.write(piece)
        piece = stream.read(MOST_PIPED_IN_MEMORY)
    copy.flush()
    file = _unpacked(File(title, Path(f"/dev/fd/{copy.fileno()}"), identities))
    weakref.finalize(file, copy.close)
    return file


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _unpacked(file: File) -> File:
    for packing, (marks, _) in _PACKERS.items():
        if file.head.startswith(marks):
            return replace(file, packing=packing)
    if file.head.startswith(b"PK\x03\x04") and (member := _one_table(file)):
        return replace(file, packing="zip", member=member)
    return file


def _one_table(file: File) -> str | None:
    """The table in a zip archive, or None if the archive is a workbook."""
    try:
        stored = file.stored
        with zipfile.ZipFile(
            io.BytesIO(stored) if isinstance(stored, bytes) else stored
        ) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
    except ARCHIVE_DAMAGE:
        raise InputError(f"{file.title} is a damaged zip archive or workbook.") from None
    if any(name.replace("\\", "/").lower() in _WORKBOOK_PARTS for name in names):
        return None
    tables = [name for name in names if not Path(name).name.lower().startswith(_PAPERWORK)] or names
    if len(tables) != 1:
        raise InputError(
            f"{file.title} is a zip archive of {listing(tables) or 'nothing'}: unpack it, and "
            "name one table."
        )
    return tables[0]
