"""What a plan makes of a file's first rows, for a user who may want to overrule it."""

from dataclasses import dataclass

from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.file_source import FileSource
from kmeans_tui.data.read.grid import Line
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

ROWS_SHOWN = 100


@dataclass(frozen=True)
class Preview:
    plan: Reading
    """As far as it could be made."""
    lines: tuple[Line, ...]
    problem: InputError | None = None
    """Why the file cannot be read by this plan."""


def preview(file: File, reading: Reading) -> Preview:
    try:
        source = FileSource(file, reading, {})
    except InputError as error:
        return Preview(reading, _raw_lines(file), error)
    try:
        table = source.first_rows()
    except InputError as error:
        return Preview(source.plan, source.lines, error)
    return Preview(table.plan, _with_totals(source.lines, table) or _records(table))


def _raw_lines(file: File) -> tuple[Line, ...]:
    if file.is_folder or b"\0" in file.head:
        return ()
    lines = file.head.decode(errors="replace").splitlines()[:ROWS_SHOWN]
    return tuple(Line(number, "data", [line[:200]]) for number, line in enumerate(lines, 1))


def _with_totals(lines: tuple[Line, ...], table: Table) -> tuple[Line, ...]:
    """Totals and footnotes are known only once the rows have been read."""
    marked, row = [], 0
    for line in lines:
        if line.role == "data":
            if row >= table.rows:
                line = line._replace(role="skipped")
            elif row in table.totals:
                line = line._replace(role="total")
            row += 1
        marked.append(line)
    return tuple(marked)


def _records(table: Table) -> tuple[Line, ...]:
    rows = table.take(range(min(ROWS_SHOWN, table.rows)))
    header = Line(0, "header", [column.name for column in table.columns])
    return header, *(
        Line(row + 1, "total" if row in table.totals else "data", cells)
        for row, cells in enumerate(rows)
    )
