"""A table that has been read: its cells as they came, and what numbers they hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from kmeans_tui.core.arrays import Floats
from kmeans_tui.errors import InputError
from kmeans_tui.text import nearest_hint

if TYPE_CHECKING:
    import polars as pl

Kind: TypeAlias = Literal[
    "numbers", "text", "text mixed with numbers", "dates or times", "empty", "vectors"
]
Batches: TypeAlias = Callable[[], Iterator["pl.DataFrame"]]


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
    value_labels: Mapping[float, str] | None = None
    """What the codes in `numbers` stand for, if the file says so. `Table.text` shows these."""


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
    origin: Origin = Origin()

    def text(self, name: str) -> "pl.Series":
        """A whole column as the user would read it, trimmed, and null where it is missing."""
        import polars as pl

        from kmeans_tui.data.read.spelling import are_missing
        from kmeans_tui.data.write.labelled import flat

        parts = [flat(batch.get_column(name)).cast(pl.String) for batch in self.batches()]
        cells = pl.concat(parts).str.strip_chars()
        return cells.set(are_missing(cells), None)

    def take(self, rows: Sequence[int]) -> list[list[str]]:
        """The cells of a few rows, in the order asked for, as text to show. A blank is ""."""
        import polars as pl

        from kmeans_tui.data.write.labelled import flat

        found: dict[int, list[str]] = {}
        start = 0
        for batch in self.batches():
            wanted = [row for row in rows if start <= row < start + batch.height]
            if wanted:
                picked = batch[[row - start for row in wanted]]
                texts = [flat(column).cast(pl.String).fill_null("") for column in picked]
                found.update(zip(wanted, map(list, zip(*texts, strict=True)), strict=True))
            start += batch.height
        return [found[row] for row in rows]

    def moments(self, name: str) -> Floats:
        """A column of dates or times as seconds since 1970, and NaN where there is none.

        A time of day counts from midnight, and a duration is its length. Raises InputError if
        nothing tells whether the day or the month comes first.
        """
        from kmeans_tui.data.read.dates import seconds_since_1970

        return seconds_since_1970(name, self.text(name))

    def without_cells(self) -> "Table":
        """Only the numbers, for work that exports nothing."""
        return replace(self, batches=lambda: iter(()))

    def column(self, name: str) -> Column:
        """By its exact name, or else in any letter case."""
        found = [each for each in self.columns if each.name == name] or [
            each for each in self.columns if each.name.casefold() == name.casefold()
        ]
        if len(found) > 1:
            raise InputError(
                f"{name} could be {found[0].name} or {found[1].name}: type one exactly."
            )
        if not found:
            hint = nearest_hint(name, (each.name for each in self.columns))
            raise InputError(f"{self.title} has no column named {name}.{hint}")
        return found[0]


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
