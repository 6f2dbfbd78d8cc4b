"""A table or a view of an SQLite database."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.formats.json_rows import column_of
from kmeans_tui.data.read.grid import Grid, grid_of, unreadable
from kmeans_tui.data.read.sheet_cells import choice_note, named
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

_TABLES = """
    SELECT name, type FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
"""


def read(file: File, reading: Reading) -> Grid:
    try:
        with closing(_connect(file)) as database:
            types = dict(database.execute(_TABLES))
            name = (
                named(file.title, "table", list(types), reading.sheet)
                if reading.sheet
                else _largest(database, types, file.title)
            )
            cursor = database.execute(f"SELECT * FROM {_quoted(name)}")
            headings = [column[0] for column in cursor.description]
            rows: list[tuple[object, ...]] = []
            while more := cursor.fetchmany(20_000):
                rows += more
                # Python's objects take about three times the memory of a table's cells.
                require_room_for(3 * len(rows), len(headings))
    except (sqlite3.Error, UnicodeError) as error:
        check_cancelled()
        raise unreadable(file.title, "an SQLite database", error) from None
    frame = pl.DataFrame(
        {str(i): column_of([row[i] for row in rows]) for i in range(len(headings))}
    )
    notes = () if reading.sheet else choice_note("table", name, list(types))
    return replace(
        grid_of(frame),
        headings=headings,
        plan=Reading(sheet=name),
        notes=notes,
        extras="the database",
    )


def _connect(file: File) -> sqlite3.Connection:
    stored = file.path_or_bytes()
    if isinstance(stored, Path) and not stored.is_relative_to("/dev/fd"):
        # Without a write-ahead log to look at, nothing need be written next to the file.
        has_log = Path(f"{stored.resolve()}-wal").exists() or file.head[18:19] != b"\x02"
        database = sqlite3.connect(
            f"{stored.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}", uri=True
        )
    else:
        database = sqlite3.connect(":memory:")
        content = file.read()
        # These two bytes ask for a write-ahead log, which a database in memory cannot have.
        database.deserialize(content[:18] + b"\x01\x01" + content[20:])
    database.text_factory = lambda text: text.decode(errors="backslashreplace")
    database.set_progress_handler(check_cancelled, 100_000)
    return database


def _largest(database: sqlite3.Connection, types: dict[str, str], title: str) -> str:
    sizes = {}
    for name in (name for name, kind in types.items() if kind == "table"):
        # A virtual table may need an extension that is not here.
        with suppress(sqlite3.OperationalError):
            sizes[name] = database.execute(f"SELECT count(*) FROM {_quoted(name)}").fetchone()[0]
    if not sizes:
        raise InputError(f"{title} is a database without tables.")
    return max(sizes, key=sizes.__getitem__)


def _quoted(name: str) -> str:
    return '"' + str(name).replace('"', '""') + '"'
