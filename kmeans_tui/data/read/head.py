"""The first rows of a table, and which of their columns hold numbers."""

from collections import Counter

from kmeans_tui.data.read.spelling import is_missing, is_number

COLUMNS_JUDGED = 60

Row = list[str]


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def tally(cells: Row) -> tuple[int, int]:
    """How many cells are numbers, and how many are words."""
    present = [cell for cell in cells if not is_missing(cell)]
    numbers = sum(map(is_number, present))
    return numbers, len(present) - numbers


def without_footnotes(rows: list[Row]) -> list[Row]:
    """The rows up to the last that is at least a third numbers."""
    for end in range(len(rows), 2, -1):
        numbers, words = tally(rows[end - 1])
        if numbers and 2 * numbers >= words:
            return rows[:end]
    return rows


class Body:
    """Rows from far enough down to be typical of the table."""

    def __init__(self, rows: list[Row]) -> None:
        rows = without_footnotes(rows)
        self.rows = rows[len(rows) // 2 :]
        self.width = Counter(len(row) for row in reversed(self.rows)).most_common(1)[0][0]
        self.numeric: list[int] = []
        for i in range(self.width):
            numbers, words = tally([row[i] for row in self.rows[-16:] if i < len(row)])
            if numbers and numbers >= words:
                self.numeric.append(i)
            if len(self.numeric) == COLUMNS_JUDGED:
                break

    @property
    def has_names(self) -> bool:
        return 0 not in self.numeric

    def values_in(self, row: Row) -> Row:
        """The cells that stand in the numeric columns."""
        return [row[i].strip() for i in self.numeric if i < len(row)]
