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
    r"|years?|yrs?|days?|usd|eur|gbp|pp[mb]|[kh]?pa|k?wh?|k?hz|deg ?[cf]?"
    r"|[mk]?v|ma|rpm|db|units?|count|pcs|-",
    re.IGNORECASE,
)
_WHOLE = re.compile("[0-9]{1,18}")
_DETAIL = re.compile(
    r":|export|generat|creat|report|source|title|author|^(year|date|rows|version|period)$",
    re.IGNORECASE,
)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    """One for each column; blank where the file has none."""
    first_row: int
    numbers: int
    """How many were seen in its first rows and columns."""
    notes: tuple[str, ...] = ()


def find_layout(head: list[Row], header: str | None, separator: str = ",") -> Layout:
    """`header` is "yes", "no" or None, to judge by the rows."""
    rows = {i: row for i, row in enumerate(head) if _filled(row) and not _is_comment(row)}
    if not rows:
        return Layout([""] * len(head[0]) if head else [], len(head), 0)
    body = list(rows.values())[len(rows) // 2 :]
    width = Counter(len(row) for row in reversed(body)).most_common(1)[0][0]
    numeric = _numeric_columns(body, width)
    first = _first_data_row(rows, numeric, body)
    if first is None:
        widest = max(rows, key=lambda i: _filled(rows[i]))
        return Layout(_padded(rows[widest], width), widest + 1, 0)

    above = [i for i in rows if i < first and _could_head(rows[i], body, numeric)]
    later = [row for i, row in rows.items() if i > first]
    notes = []
    if header == "no":
        first, above = (above[-1] if above else first), []
    elif not above and (header or _is_numeric_header(rows[first], later, numeric)):
        first, above = first + 1, [first]
        notes += ["Took the first row for a header; --header no makes it data."] * (not header)
    numbers = sum(_tally(_at(row, numeric[:4]))[0] for i, row in rows.items() if i >= first)
    if not above:
        while _is_row_with_gaps(rows.get(first - 1, []), numeric, width):
            first -= 1
        headings = [] if header else _commented_header(head[:first], width, separator)
        return Layout(_padded(headings, width), first, numbers, _skipped(rows, first))

    at, first = above[-1], above[-1] + 1
    if at - 1 in above and _outranks(rows[at - 1], rows[at], numeric, body):
        if _is_units_row(rows[at], numeric):
            notes.append("Skipped a row of units under the header.")
        else:
            first = at
        at -= 1
    elif all(cell.strip() in ("", "-") for cell in rows.get(first, ["no"])):
        # Units for columns that have none.
        first += 1
    headings = [""] * _lacks_first_heading(rows[at], body, numeric) + rows[at]
    return Layout(_padded(headings, width), first, numbers, (*_skipped(rows, at), *notes))


def _first_data_row(rows: dict[int, Row], numeric: list[int], body: list[Row]) -> int | None:
    data = [i for i, row in rows.items() if _is_data(row, numeric, body)]
    # "Year,2024" or a lone "2024" looks like data, but stands above a row of words.
    for i in rows:
        if i in data and not (_DETAIL.search(rows[i][0]) or _filled(rows[i]) == 1 < len(numeric)):
            heads = [at for at in rows if at < i and _could_head(rows[at], body, numeric)]
            return next(at for at in data if at > min(heads, default=-1))
    return next(iter(data), None)


def _is_row_with_gaps(row: Row, numeric: list[int], width: int) -> bool:
    numbers, words = _tally(_at(row, numeric))
    return len(row) == width and numbers > words and not _DETAIL.search(row[0])


def _lacks_first_heading(headings: Row, body: list[Row], numeric: list[int]) -> bool:
    """Whether the header has no cell over the row names, which is how R writes one."""
    reach = [_reach(row) for row in body]
    is_short = _reach(headings) == max(reach) - 1 and len(headings) < max(map(len, body))
    has_names = 0 not in numeric and max(reach) - 1 in numeric
    return is_short and (has_names or 2 * reach.count(max(reach)) > len(body))


def _reach(row: Row) -> int:
    """The length of a row, without blanks at its end."""
    return max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0)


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
    wanted = 0.6 * min(_filled(body[0]), len(numeric) + 1)
    return words > 0 and (words == len(numeric) > (0 in numeric) or _filled(row) >= wanted)


def _outranks(upper: Row, lower: Row, numeric: list[int], body: list[Row]) -> bool:
    """Whether the upper of two rows of words is the header, and not group names or a title."""
    # In a title such as "Acme, Inc." a space follows the separator, as in no other row.
    is_prose = upper[-1].startswith(" ") and not any(row[-1].startswith(" ") for row in body)
    is_detail = _filled(upper) <= 2 and _DETAIL.search(upper[0]) and upper[0].lower() != "year"
    if _has_units(lower, numeric) and _filled(_at(upper, numeric)) == len(numeric):
        return True
    above, below = ({cell.strip() for cell in _at(row, numeric)} - {""} for row in (upper, lower))
    return len(above) >= len(below) and not is_detail and not is_prose


def _has_units(row: Row, numeric: list[int]) -> bool:
    """Whether most of its words are ones that we know as units."""
    cells = [cell.strip() for cell in _at(row, numeric) if not is_missing(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _is_units_row(row: Row, numeric: list[int]) -> bool:
    """Or is it the first row of data, with bad cells? That has a name, or values such as <0.1."""
    cells = [cell.strip() for cell in _at(row, numeric) if not is_missing(cell)]
    if any(cell.startswith(tuple("<>≤≥")) for cell in cells):
        return False
    others = [cell.strip() for i, cell in enumerate(row[: max(numeric)]) if i not in numeric]
    is_named = any(cell and not _UNIT.fullmatch(cell) for cell in others)
    return any(map(_UNIT.fullmatch, cells)) or (len(cells) > 1 and not is_named)


def _is_numeric_header(row: Row, later: list[Row], numeric: list[int]) -> bool:
    """Headings such as years, wavelengths, or the 0, 1, 2 that a data frame writes."""
    cells, values = _at(row, numeric), _whole_numbers(row, numeric)
    steps = {b - a for a, b in pairwise(values)}
    if not later or not values or not (min(steps, default=1) > 0 or max(steps) < 0):
        return False
    if _tally(cells)[1]:
        return min(steps, default=1) > 0
    below = [cell.strip() for each in later[:20] for cell in _at(each, numeric) if is_number(cell)]
    wholes = [int(cell) for cell in below if _WHOLE.fullmatch(cell)]
    has_fractions = 2 * len(wholes) < len(below)
    stands_apart = has_fractions or not any(min(values) <= each <= max(values) for each in wholes)
    has_names = 0 not in numeric and len(row) > 1
    if 1800 <= min(values) <= max(values) <= 2200:
        if 2 * sum(1000 <= each <= 3000 for each in wholes) > len(below) and not stands_apart:
            return False
        is_lone = len(values) == 1
        return not is_lone or (has_names and not any(1500 <= each <= 2500 for each in wholes))
    if len(steps) != 1 or min(steps) < 0 or any(_is_even(each, numeric) for each in later[:3]):
        return False
    if values[:2] == [0, 1] and (has_fractions or not row[0].strip()):
        return True
    return len(values) > 4 or (len(values) > 2 and stands_apart and (has_names or has_fractions))


def _whole_numbers(row: Row, numeric: list[int]) -> list[int]:
    """The numbers of a row, or none unless they are all plain whole ones."""
    cells = [cell.strip() for cell in _at(row, numeric) if is_number(cell)]
    return list(map(int, cells)) if all(map(_WHOLE.fullmatch, cells)) else []


def _is_even(row: Row, numeric: list[int]) -> bool:
    values = _whole_numbers(row, numeric)
    return len(values) > 2 and len({b - a for a, b in pairwise(values)}) == 1


def _commented_header(above: list[Row], width: int, separator: str) -> Row:
    """The names in a last comment such as "# x,y", which is how NumPy writes a header."""
    comments = [row[0] for row in above if row and row[0].startswith("#")]
    line = re.sub(r"^#+\s*(?!\s*of )", "", comments[-1]) if comments else ""
    names = line.split() if separator == " " else line.split(separator)
    return names if len(names) == width > 1 and not any(map(is_number, names)) else []
