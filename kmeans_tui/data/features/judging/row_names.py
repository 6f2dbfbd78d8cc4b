"""The column that names the rows, and the one whose text says what a row is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kmeans_tui.core.arrays import Ints, spaced_sample
from kmeans_tui.data.features.judging import roles
from kmeans_tui.data.table import Column, Table

SAMPLED_ROWS = 300
FEW_ROWS = 10
# Of the cells of a column that names rows, at least this share differ.
MOSTLY_DISTINCT = 0.8
LONGEST_NAME = 60
_NAME_LIKE = re.compile(r"(.* )?(name|title|country|city|company)")
# A report is handed on, so contact details never name its rows unasked.
_PRIVATE = re.compile(r"(.* )?(e ?mail|phone|mobile|address|ssn|password|iban|ip)( .*)?")


@dataclass(frozen=True, eq=False)
class RowNames:
    table: Table
    told: str | None
    """A column, "none" for row numbers, or None to look for one."""
    roles: Mapping[str, str]
    prefers_text: bool = False
    """Beside embeddings, a row is known by what it says."""
    file_rows: Ints | None = None
    """If the table is a sample, where each of its rows stands in the file."""

    @cached_property
    def column(self) -> Column | None:
        if self.told:
            return None if self.told.lower() == "none" else self.table.column(self.told)
        if self.prefers_text and self.distinct_text:
            return max(self.distinct_text, key=self.distinct_text.__getitem__)
        names = [each for each, length in self.distinct_text.items() if length <= LONGEST_NAME]
        identifiers = [
            each
            for each in self.table.columns
            if self.roles.get(each.name) in (roles.IDENTIFIER, roles.COUNTER)
            and not _PRIVATE.fullmatch(roles.words_of(each.name))
            and each.numbers is not None
            and _is_mostly_distinct(each.numbers[:SAMPLED_ROWS].tolist())
        ]
        named_so = [each for each in names if _NAME_LIKE.fullmatch(roles.words_of(each.name))]
        return next(iter([*named_so, *names, *identifiers, *self.distinct_text]), None)

    @cached_property
    def text_column(self) -> Column | None:
        """The wordiest column: beside embeddings, it is what was embedded."""
        if self.told and self.told.lower() == "none":
            return None
        return max(self.distinct_text, key=self.distinct_text.__getitem__, default=self.column)

    def number_of(self, row: int) -> int:
        """In the file, counted from 0."""
        return row if self.file_rows is None else int(self.file_rows[row])

    def row_numbered(self, number: int) -> int | None:
        """The inverse, if the table has that row."""
        if self.file_rows is None:
            return number if number < self.table.rows else None
        row = int(self.file_rows.searchsorted(number))
        return row if number in self.file_rows[row : row + 1] else None

    def of(self, rows: Sequence[int]) -> list[str]:
        """Names for some rows of the table. A row with none goes by its number."""
        return self.cells(self.column, rows)

    def cells(self, column: Column | None, rows: Sequence[int]) -> list[str]:
        if column is None:
            return [str(self.number_of(row)) for row in rows]
        if len(rows) <= FEW_ROWS:
            at = self.table.columns.index(column)
            cells = [row[at] for row in self.table.take(rows)]
        else:
            cells = self.table.text(column.name).gather(list(rows)).fill_null("").to_list()
        found = (" ".join(cell.split()) for cell in cells)
        return [text or f"row {self.number_of(row)}" for text, row in zip(found, rows, strict=True)]

    @cached_property
    def sampled_text(self) -> dict[Column, list[str]]:
        """Some cells of each column of text."""
        columns = self.table.columns
        texts = [at for at, each in enumerate(columns) if each.kind.startswith("text")]
        if not texts:
            return {}
        most = max(20, min(SAMPLED_ROWS, 100_000 // len(columns)))
        sample = self.table.take(spaced_sample(self.table.rows, most).tolist())
        return {columns[at]: [row[at] for row in sample] for at in texts}

    @cached_property
    def distinct_text(self) -> dict[Column, float]:
        """The text columns that hardly repeat, with the mean length of their cells."""
        found = {}
        for column, cells in self.sampled_text.items():
            # Long texts may repeat, as the same complaint does, and are still no categories.
            length = sum(map(len, cells)) / len(cells)
            is_distinct = _is_mostly_distinct(cells) or (length > 25 and len(set(cells)) > 30)
            if is_distinct and not _PRIVATE.fullmatch(roles.words_of(column.name)):
                found[column] = length
        return found


def _is_mostly_distinct(cells: Sequence[object]) -> bool:
    return len(set(cells) - {""}) >= MOSTLY_DISTINCT * len(cells)
