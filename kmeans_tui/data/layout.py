"""Finding the table in its first rows: past titles and comments, to the header and the data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from kmeans_tui.data.spelling import is_missing, is_number
from kmeans_tui.text import count

HEAD_ROWS = 80
COLUMNS_JUDGED = 60
_UNIT = re.compile(
    r"[(\[].*[)\]]|in \w+|.*[%°$€£µ²³].*|\w{1,4}/\w{1,4}\d?|[kcmn]?[gml]|m?s|h|min|ft|in|lbs?|oz"
    r"|years?|yrs?|days?|usd|eur|gbp|pp[mb]|[kh]?pa|k?wh?|k?hz|deg ?[cf]?|units?|count|pcs|-",
    re.IGNORECASE,
)

_DETAIL = re.compile(r":|export|generat|creat|report|source|title|author", re.IGNORECASE)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    """One for each column; blank where the file has none."""
    first_row: int
    numeric_share: float
    """Of the rows that were seen, the share that are data with numbers in it."""
    notes: tuple[str, ...] = ()


def find_layout(head: list[Row], header: str | None, separator: str = ",") -> Layout:
    """`header` is "yes", "no" or None, to judge by the rows."""
    rows = {i: row for i, row in enumerate(head) if _filled(row) and not _is_comment(row)}
    if not rows:
        return Layout([""] * len(head[0]) if head else [], len(head), 0.0)
    body = list(rows.values())[len(rows) // 2 :]
    width = Counter(len(row) for row in reversed(body)).most_common(1)[0][0]
    numeric = _numeric_columns(body, width)
    first = next((i for i, row in rows.items() if _is_data(row, numeric, body)), None)
    if first is None:
        widest = max(rows, key=lambda i: _filled(rows[i]))
        return Layout(_padded(rows[widest], width), widest + 1, 0.0)

    above = [i for i in rows if i < first and _could_head(rows[i], body, numeric)]
    later = [row for i, row in rows.items() if i > first]
    is_header = _is_numeric_header(rows[first], later, numeric)
    if header == "no":
        first, above = (above[-1] if above else first), []
    elif not above and (is_header or header == "yes"):
        first, above = first + 1, [first]
    share = sum(i >= first for i in rows) / len(rows)
    if not above:
        headings = [] if header else _commented_header(head[:first], width, separator)
        return Layout(_padded(headings, width), first, share, _skipped(rows, first))

    at, first, notes = above[-1], above[-1] + 1, []
    if at - 1 in above and _outranks(rows[at - 1], rows[at]):
        if _is_units_row(rows[at], numeric):
            notes.append("Skipped a row of units under the header.")
        else:
            first = at
        at -= 1
    elif all(cell.strip() in ("", "-") for cell in rows.get(first, ["no"])):
        # Units for columns that have none.
        first += 1
    headings = rows[at]
    if len(headings) == width - 1 and all(row[-1].strip() for row in body if len(row) == width):
        headings = ["", *headings]
    return Layout(_padded(headings, width), first, share, (*_skipped(rows, at), *notes))


def _skipped(rows: dict[int, Row], start: int) -> tuple[str, ...]:
    skipped = sum(i < start for i in rows)
    return (f"Skipped {count(skipped, 'line')} above the table.",) if skipped else ()


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_comment(row: Row) -> bool:
    return _filled(row) == 1 and row[0].startswith(("#", "```", "sep=")) and not is_missing(row[0])


def _padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))


def _tally(cells: list[str]) -> tuple[int, int]:
    """How many cells are numbers, and how many are words."""
    present = [cell for cell in cells if not is_missing(cell)]
    numbers = sum(map(is_number, present))
    return numbers, len(present) - numbers


def _at(row: Row, columns: list[int]) -> Row:
    return [row[i] for i in columns if i < len(row)]


def _numeric_columns(body: list[Row], width: int) -> list[int]:
    numeric: list[int] = []
    for i in range(width):
        numbers, words = _tally([row[i] for row in body[-16:] if i < len(row)])
        if numbers and numbers >= words:
            numeric.append(i)
        if len(numeric) == COLUMNS_JUDGED:
            break
    return numeric


def _is_data(row: Row, numeric: list[int], body: list[Row]) -> bool:
    numbers, words = _tally(_at(row, numeric))
    # "Rows,120" above a wider table is a detail of the export, not a row with gaps.
    is_detail = _filled(row) <= 2 < _filled(body[0]) and not is_number(row[0]) and bool(row[0])
    return numbers >= max(words, 1) and not is_detail


def _could_head(row: Row, body: list[Row], numeric: list[int]) -> bool:
    _, words = _tally(_at(row, numeric))
    return words > 0 and _filled(row) >= min(_filled(body[0]), len(numeric) + 1) * 0.6


def _outranks(upper: Row, lower: Row) -> bool:
    """Whether the upper of two rows of words is the header, and not group names or a title."""
    upper_names, lower_names = ({cell.strip() for cell in row} - {""} for row in (upper, lower))
    is_detail = len(upper_names) <= 2 and _DETAIL.search(upper[0])
    return len(upper_names) >= len(lower_names) and not is_detail


def _is_units_row(row: Row, numeric: list[int]) -> bool:
    """Or is it the first row of data, with a bad cell?"""
    cells = [cell.strip() for cell in _at(row, numeric) if cell.strip()]
    return len(cells) > 1 or any(map(_UNIT.fullmatch, cells))


def _is_numeric_header(row: Row, later: list[Row], numeric: list[int]) -> bool:
    """Headings such as years, or the 0, 1, 2 that a data frame writes."""
    cells = [cell.strip() for cell in _at(row, numeric)]
    numbers = [cell for cell in cells if is_number(cell)]
    if not later or not all(cell.isascii() and cell.isdecimal() for cell in numbers):
        return False
    values = [float(cell) for cell in numbers]
    steps = {b - a for a, b in pairwise(values)}
    if _tally(cells)[1] and min(steps, default=1) > 0:
        return True
    if len(steps) != 1:
        return False
    if 1800 <= min(values) <= max(values) <= 2200 and 0 not in steps:
        below = [cell.strip() for each in later[:5] for cell in _at(each, numeric)]
        return not all(re.fullmatch(r"(1[89]|2[01])\d\d", cell) for cell in below)
    has_fractions = all(any("." in cell for cell in each) for each in later[:10])
    return steps == {1} and values[0] == 0 and (not row[0].strip() or has_fractions)


def _commented_header(above: list[Row], width: int, separator: str) -> Row:
    """The names in a last comment such as "# x,y", which is how NumPy writes a header."""
    comments = [row[0] for row in above if row and row[0].startswith("#")]
    line = re.sub(r"^#+\s*(?!\s*of )", "", comments[-1]) if comments else ""
    names = line.split() if separator == " " else line.split(separator)
    return names if len(names) == width > 1 and not any(map(is_number, names)) else []
