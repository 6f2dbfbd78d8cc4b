"""A table of results that knows nothing of where it will be shown: a screen, a page or a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    text: str = ""
    value: float | None = None
    """The number behind the text, for a spreadsheet."""
    cluster: int | None = None
    """The cluster whose mark and colour go with it."""
    heat: float | None = None
    """How far from the ordinary it is, in standard deviations, in a column that is shaded."""
    is_quiet: bool = False


@dataclass(frozen=True)
class Heading:
    text: str = ""
    is_words: bool = False
    """Words stand to the left and may be cut short. Numbers stand to the right, and never are."""
    cluster: int | None = None


@dataclass(frozen=True)
class Grid:
    headings: Sequence[Heading]
    rows: Sequence[Sequence[Cell]]

    def with_columns(self, columns: Sequence[int]) -> Grid:
        rows = [[row[column] for column in columns] for row in self.rows]
        return Grid([self.headings[column] for column in columns], rows)

    def for_sheet(self) -> list[list[str | float | None]]:
        return [
            [heading.text for heading in self.headings],
            *(
                [cell.text or None if cell.value is None else cell.value for cell in row]
                for row in self.rows
            ),
        ]
