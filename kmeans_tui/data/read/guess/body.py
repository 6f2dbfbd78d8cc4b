"""What the rows of a table are like, which is the measure for any line that may not be one."""

import re
from collections import Counter
from itertools import islice

from kmeans_tui.data.read.spelling import is_missing, is_number

HEAD_ROWS = 120
COLUMNS_JUDGED = 60

type Row = list[str]


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def tally(cells: Row) -> tuple[int, int]:
    """How many cells are numbers, and how many are words."""
    present = [cell for cell in cells if not is_missing(cell)]
    numbers = sum(map(is_number, present))
    return numbers, len(present) - numbers


def _are_mostly_numbers(cells: Row) -> bool:
    numbers, words = tally(cells)
    return numbers >= max(words, 1)


def is_rule(row: Row) -> bool:
    """A line of dashes, or the columns' numbers as in (1), (2), (3)."""
    return all(re.fullmatch(r"[-=+: ]*|\(\d\d?\)", cell) for cell in row)


def starts_like_a_comment(row: Row) -> bool:
    return row[0].lstrip().startswith(("#", "```")) and not is_missing(row[0])


class Body:
    """Typical rows: those with numbers, from far enough down to be past any header."""

    def __init__(self, head: list[Row], separator: str | None = None) -> None:
        self.separator = separator
        rows = [row for row in head if not starts_like_a_comment(row)]
        rows = rows if len(rows) > 1 else head
        counts = [tally(row[:COLUMNS_JUDGED])[0] for row in rows]
        # A few lines with more numbers than the rest, such as a dated title, are not typical.
        usual = sorted(counts)[-1 - max(sum(map(bool, counts)) // 10, len(counts) // 20)]
        rows = [row for row, count in zip(rows, counts, strict=True) if 3 * count >= usual]
        self.rows = rows[len(rows) // 2 :][-20:]
        self.width = Counter(len(row) for row in reversed(self.rows)).most_common(1)[0][0]
        self._starts_with_numbers = all(is_number(row[0]) for row in rows)
        columns = ([row[i] for row in self.rows if i < len(row)] for i in range(self.width))
        numeric = (i for i, cells in enumerate(columns) if _are_mostly_numbers(cells))
        self.numeric = list(islice(numeric, COLUMNS_JUDGED))

    def line_of(self, row: Row) -> str:
        return (self.separator or "\0").join(row)

    def values_in(self, row: Row) -> Row:
        """The cells that stand in the columns of numbers."""
        return [row[i].strip() for i in self.numeric if i < len(row)]

    def sizes_in(self, rows: list[Row]) -> list[float]:
        """The rows' plain numbers, near enough to compare."""
        cells = (cell.replace(",", ".").rstrip("%") for row in rows for cell in self.values_in(row))
        return [float(cell) for cell in cells if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", cell)]

    def has_a_name(self, row: Row) -> bool:
        """Whether a word other than "year" stands to the left of its last number."""
        left = (cell for i, cell in enumerate(row[: self.numeric[-1]]) if i not in self.numeric)
        return any(cell.strip().lower() not in ("", "year") for cell in left)

    def stands_over_numbers(self, row: Row) -> bool:
        return any(tally(self.values_in(row))) and not is_rule(row)

    def has_the_types(self, row: Row) -> bool:
        return _are_mostly_numbers(self.values_in(row)) and not is_rule(row)

    def is_prose(self, row: Row) -> bool:
        """Such as "Acme, Inc.", where spaces follow the separators as in no row of data."""
        spaces = sum(cell.startswith(" ") for cell in row)
        is_usual = any(cell.startswith(" ") for each in self.rows for cell in each[1:])
        return 2 * spaces >= max(1, len(row) - 1) and not is_usual

    def is_remark(self, row: Row) -> bool:
        """Whether it is a comment or a sentence, and cannot be a header such as "#,x,y"."""
        could_be_headings = len(row) == self.width and not re.match(r"#[ #]", self.line_of(row))
        return not could_be_headings and (self.is_comment(row) or self.is_prose(row))

    def is_comment(self, row: Row) -> bool:
        """A line that starts with # is a row all the same if it has the table's cells and types."""
        if not starts_like_a_comment(row):
            return False
        numbers, words = tally(self.values_in(row))
        is_commented_out = self._starts_with_numbers and row[0].lstrip()[1:2] in ("", " ")
        lacks_only_last_words = numbers > 0 and self.numeric[-1] < len(row) < self.width
        fits = len(row) == self.width or (lacks_only_last_words and self.separator != " ")
        return not fits or words > numbers or is_commented_out
