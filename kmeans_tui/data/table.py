"""A table that has been read: its cells as they came, and what numbers they hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kmeans_tui.core.arrays import Floats
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import nearest_hint

if TYPE_CHECKING:
    import polars as pl

type Kind = Literal[
    "numbers", "text", "text mixed with numbers", "dates or times", "empty", "vectors"
]
type Batches = Callable[[], Iterator[pl.DataFrame]]

DISTANCE_COLUMN = "distance_to_center"
"""An export adds this column, by which it is also known again."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """Unique in its table, and never empty."""
    heading: str
    """As the file has it."""
    kind: Kind
    numbers: Floats | None = None
    """NaN where a cell is missing or is not a number. None if no cell is a number."""
    unreadable: int = 0
    """Cells that are neither numbers nor marked as missing."""
    example: str = ""
    """One of them."""
    decimal_mark: str | None = None
    """Point or comma, if the file or the user has shown which."""
    vectors: Floats | None = None
    """(rows, length), if each cell is a list of that many numbers. NaN where one is missing."""
    value_labels: Mapping[float | str, str] | None = None
    """What its codes stand for, if the file declares them. An export keeps the codes."""
    is_typed: bool = False
    """Whether the file declares its type, so that its text is text whatever it spells."""
    is_row_names: bool = False
    """Whether the file says that it names the rows, as pandas does of its index."""
    cells: pl.Series | None = None
    """Kept for all but numbers written as text, so that `Table.text` need not read again."""


@dataclass(frozen=True)
class Origin:
    """The files that a table was read from, which an output must not spoil."""

    files: frozenset[tuple[int, int]] = frozenset()
    """The device and inode of each, which are the same under any name or link."""
    formats: tuple[str, ...] = ()
    """The export formats that hold all that the file's own format does."""
    extras: str = ""
    """What the file holds besides the table, such as "its other sheets"."""
    has_byte_order_mark: bool = False
    metadata: Mapping[str, str] = field(default_factory=dict)
    """What a Parquet file notes about its table."""

    def includes(self, path: Path) -> bool:
        if not path.is_file():
            return False
        status = path.stat()
        return (status.st_dev, status.st_ino) in self.files


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    rows: int
    columns: tuple[Column, ...]
    batches: Batches
    """The cells as they came, some rows at a time, under the columns' names."""
    notes: tuple[str, ...] = ()
    default_scale: str = "auto"
    default_k: int | None = None
    lesson: str = ""
    totals: tuple[int, ...] = ()
    """The rows that are taken for totals of others. They have their cells, and NaN for numbers."""
    origin: Origin = field(default_factory=Origin)
    plan: Reading = field(default_factory=Reading)
    """How the file was read, with whatever was guessed filled in."""
    cells_at: Callable[[Sequence[int]], pl.DataFrame] | None = None
    """The cells of a few rows, where that is quicker than going through the batches."""

    def text(self, name: str, with_labels: bool = True) -> pl.Series:
        """A whole column as the user would read it, trimmed, and null where it is missing.

        A code that has a value label shows as that label, unless `with_labels` is False.
        """
        import polars as pl

        from kmeans_tui.data.flat import as_text
        from kmeans_tui.data.read.spelling import are_missing

        column = self.column(name)
        cells = column.cells
        if cells is None:
            cells = pl.concat([batch.get_column(column.name) for batch in self.batches()])
        texts = as_text(cells).str.strip_chars()
        missing = are_missing(texts)
        if column.kind == "text" and missing.sum() > texts.null_count():
            # Among words, None is a level like Low and High.
            missing &= ~texts.str.contains("(?i)^(?:none|nil)$").fill_null(False)
        if missing.sum() > texts.null_count():
            texts = texts.set(missing, None)
        return _labelled(texts, column) if with_labels else texts

    def take(self, rows: Sequence[int]) -> list[list[str]]:
        """The cells of a few rows, in the order asked for, as text to show. A blank is ""."""
        import polars as pl

        from kmeans_tui.data.flat import as_text

        if not len(rows):
            return []
        frame = (
            self.cells_at(rows)
            if self.cells_at
            else pl.concat(self.batches(), rechunk=False)[list(rows)]
        )
        texts = [
            _labelled(as_text(cells), column).to_list()
            for cells, column in zip(frame, self.columns, strict=True)
        ]
        return [[cell or "" for cell in row] for row in zip(*texts, strict=True)]

    def moments(self, name: str) -> Floats:
        """A column of dates or times as seconds since 1970, and NaN where there is none.

        A time of day counts from midnight, and a duration is its length. Raises InputError if
        nothing tells whether the day or the month comes first.
        """
        from kmeans_tui.data.read.dates import seconds_since_1970

        return seconds_since_1970(name, self.text(name))

    def without_cells(self) -> Table:
        """Only the numbers and the columns of words, for work that exports nothing."""
        return replace(self, batches=lambda: iter(()), cells_at=None)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {each.name: each for each in self.columns}

    def column(self, name: str) -> Column:
        """By its exact name, or else in any letter case."""
        if name in self._by_name:
            return self._by_name[name]
        found = [each for each in self.columns if each.name.casefold() == name.casefold()]
        if len(found) > 1:
            raise InputError(
                f"{name} could be {found[0].name} or {found[1].name}: type one exactly."
            )
        if not found:
            hint = nearest_hint(name, (each.name for each in self.columns))
            raise InputError(f"{self.title} has no column named {name}.{hint}")
        return found[0]


def _labelled(codes: pl.Series, column: Column) -> pl.Series:
    if not column.value_labels:
        return codes
    labels = {str(code): label for code, label in column.value_labels.items()}
    return codes.replace(labels | {code.removesuffix(".0"): text for code, text in labels.items()})


def unique_names(headings: Sequence[str]) -> list[str]:
    """A name for each heading: `column_3` for a blank one, `x_2` for the second `x`."""
    wanted = [" ".join(text.split()) or f"column_{i}" for i, text in enumerate(headings, 1)]
    reserved = set(wanted)
    uses: dict[str, int] = {}
    names = []
    for name in wanted:
        unique = name
        if name in uses:
            while unique in reserved:
                uses[name] += 1
                unique = f"{name}_{uses[name]}"
        uses.setdefault(name, 1)
        reserved.add(unique)
        names.append(unique)
    return names
