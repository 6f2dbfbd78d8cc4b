"""What every format hands over: headings, and the cells under them in batches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

import polars as pl

from kmeans_tui.core.arrays import Bools
from kmeans_tui.data.read.guess.body import Body, Row, filled
from kmeans_tui.data.read.guess.header import find_header
from kmeans_tui.data.read.guess.headings import headings_of
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading, Remark
from kmeans_tui.text import count

type Role = Literal["skipped", "header", "data", "total"]


class Line(NamedTuple):
    """One of a file's first rows, and what the plan makes of it."""

    number: int
    role: Role
    cells: Row


@dataclass(eq=False)
class Batch:
    """Some rows of cells. Their columns are known by position, whatever they are called."""

    frame: pl.DataFrame
    share: float = 1.0
    """How much of the file has been read with this batch."""
    true_numbers: Bools | None = None
    """(columns, rows): where a sheet holds a number as such, which has no decimal mark."""
    comments: int = 0

    def cells(self) -> pl.DataFrame:
        return self.frame

    def take(self, wanted: Sequence[tuple[Self, list[int]]]) -> pl.DataFrame:
        """Some rows from each of several batches of this one's file."""
        return pl.concat([batch.frame[rows] for batch, rows in wanted])

    def shrink(self) -> None:
        """Let go of whatever can be made again."""


@dataclass(frozen=True)
class Grid:
    headings: Row
    whole: Callable[[], Iterator[Batch]]
    """All the rows, to be held in memory."""
    rows: int
    """About how many there are."""
    plan: Reading = field(default_factory=Reading)
    stream: Callable[[], Iterator[Batch]] | None = None
    """All the rows in small batches, if the format can be read without holding it whole."""
    bytes_per_row: float = 0
    """The memory that a row's numbers take, if that is not eight bytes for each cell."""
    lines: tuple[Line, ...] = ()
    """For a preview. A format that stores records has none, and no titles or footnotes either."""
    notes: tuple[str, ...] = ()
    typed: frozenset[int] = frozenset()
    """The columns whose type the file declares, so that their text is text whatever it spells."""
    row_names: frozenset[str] = frozenset()
    value_labels: Mapping[str, Mapping[float | str, str]] = field(default_factory=dict)
    formats: tuple[str, ...] = ()
    """The export formats that hold all that this format does."""
    extras: str = ""
    """What the file holds besides the table."""
    has_byte_order_mark: bool = False
    metadata: Mapping[str, str] = field(default_factory=dict)


def grid_of(frame: pl.DataFrame) -> Grid:
    """For a format that stores records with types."""
    typed = frozenset(range(frame.width))
    return Grid(frame.columns, lambda: iter([Batch(frame)]), frame.height, typed=typed)


def unreadable(title: str, what: str, error: BaseException | str) -> InputError:
    cause = str(error).partition("\n")[0][:200].rstrip(".")
    return InputError(f"{title} cannot be read as {what}: {cause}.")


@dataclass(frozen=True)
class Layout:
    """Where the table stands among the first rows of a text or a sheet."""

    body: Body
    headings: Row
    skip: int
    header_rows: int
    first_line: int
    """Where the rows of data begin, counted from 0."""
    lines: tuple[Line, ...]
    notes: tuple[str, ...]
    extras: str


def lay_out(title: str, head: Mapping[int, Row], reading: Reading, separator: str | None) -> Layout:
    """Follow `reading`, and guess what it leaves open. `head` has the first rows by their line."""
    rows = {line: row for line, row in head.items() if filled(row) and line >= (reading.skip or 0)}
    if not rows:
        raise InputError(f"{title} has no rows of data.")
    body = Body(list(rows.values()), separator)
    # A row may take several lines, so the guess counts rows.
    starts = list(head)
    top, header_rows = find_header(
        {i: rows[line] for i, line in enumerate(starts) if line in rows}, body
    )
    skip = starts[top]
    if reading.skip is not None:
        header_rows += sum(line < skip for line in rows)
        skip = reading.skip
    if reading.header:
        told = {"yes": max(header_rows, 1), "no": 0}
        header_rows = told[reading.header] if reading.header in told else int(reading.header)
    # A header's first line may be a comment, as NumPy writes it. Other comments never count.
    lines = [
        line for line in rows if line == skip or (line > skip and not body.is_comment(rows[line]))
    ]
    header = lines[:header_rows]
    first_line = (
        min((line for line in head if line > header[-1]), default=1 << 62) if header else skip
    )

    def role(line: int) -> Role:
        if line in header:
            return "header"
        return (
            "data"
            if line in rows and line >= first_line and not body.is_comment(rows[line])
            else "skipped"
        )

    preview = tuple(Line(line + 1, role(line), row) for line, row in head.items())
    above = [
        row
        for line, row in head.items()
        if line < first_line and line not in header and filled(row)
    ]
    headings = headings_of([rows[line] for line in header], body)
    notes = []
    if above and reading.skip is None:
        fact = f"Skipped {count(len(above), 'line')} above the table"
        notes.append(Remark.of(fact, "skip", "{} gives another number"))
    if not reading.header and (
        len(header) > 1 or any(cell.isdigit() for cell in body.values_in(headings))
    ):
        fact = (
            f"Took {len(header)} rows for the header"
            if len(header) > 1
            else "Took a row of numbers for the header"
        )
        notes.append(Remark.of(fact, "header", "{} gives the number of header rows"))
    has_more = len(header) > 1 or any(filled(rows[line]) > filled(headings) for line in header)
    extras = "the lines above its rows" if above or has_more else ""
    return Layout(body, headings, skip, len(header), first_line, preview, tuple(notes), extras)
