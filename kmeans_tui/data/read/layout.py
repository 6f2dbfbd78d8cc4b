"""Finding the table in its first rows: past titles and comments, to the header and the data."""

import re
from dataclasses import dataclass

from kmeans_tui.data.read import headers
from kmeans_tui.data.read.head import Body, Row, filled, tally
from kmeans_tui.data.read.spelling import is_missing, is_number
from kmeans_tui.text import count

HEAD_ROWS = 80


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    """One for each column; blank where the file has none."""
    first_row: int
    numbers: int
    """How many were seen in its first rows and columns, apart from a row counter."""
    notes: tuple[str, ...] = ()


def find_layout(head: list[Row], header: str | None, separator: str = ",") -> Layout:
    """`header` is "yes", "no" or None, to judge by the rows."""
    rows = {i: row for i, row in enumerate(head) if filled(row) and not _is_comment(row)}
    if not rows:
        return Layout([""] * len(head[0]) if head else [], len(head), 0)
    body = Body(list(rows.values()))
    first = _first_data_row(rows, body)
    if first is None:
        widest = max(rows, key=lambda i: filled(rows[i]))
        return Layout(_padded(rows[widest], body.width), widest + 1, 0)

    above = [i for i in rows if i < first and headers.could_head(rows[i], body)]
    above = [i for i in above if not headers.is_filler(rows[i])]
    later = [row for i, row in rows.items() if i > first]
    numbers, notes = _count_numbers([rows[first], *later], body), []
    if header == "no":
        first, above = (above[-1] if above else first), []
    elif (header and not above) or _heads_despite_numbers(rows, first, above, later, body):
        above = [first]
        notes += ["Took a row of numbers for the header; --header no makes it data."] * (not header)
    if not above:
        while _is_row_with_gaps(rows.get(first - 1, []), body):
            first -= 1
        headings = [] if header else _commented_header(head[:first], body.width, separator)
        return Layout(_padded(headings, body.width), first, numbers, _skipped(rows, first))

    at = above[-1]
    if at - 1 in above and headers.outranks(rows[at - 1], rows[at], body):
        at -= 1
    under = rows.get(at + 1, [])
    has_units = headers.is_filler(under) or headers.is_units_row(under, body)
    notes += ["Skipped a row of units under the header."] * has_units
    headings = _padded([""] * headers.lacks_first_heading(rows[at], body) + rows[at], body.width)
    return Layout(headings, at + 1 + has_units, numbers, (*_skipped(rows, at), *notes))


def _first_data_row(rows: dict[int, Row], body: Body) -> int | None:
    data = [i for i, row in rows.items() if _is_data(row, body)]
    heads = [i for i, row in rows.items() if i not in data and headers.could_head(row, body)]
    # An instrument lists its settings, leaves a line blank and only then starts the table.
    for at in heads:
        is_set_apart = at - 1 not in rows and at + 1 in rows and not tally(rows[at])[0]
        before = [rows[i] for i in rows if i < at]
        if is_set_apart and len(before) <= min(20, len(rows) // 2) and rows[at] not in before:
            data = [i for i in data if i > at] or data
    # "Year,2024" or a lone "2024" looks like data, but stands above a row of words.
    for i in data:
        is_lone = bool(rows[i][0]) and filled(rows[i]) == 1 < len(body.numeric)
        if not (is_lone or headers.DETAIL.search(rows[i][0])):
            return next(at for at in data if at == i or (heads and heads[0] < at < i))
    return next(iter(data), None)


def _heads_despite_numbers(
    rows: dict[int, Row], first: int, above: list[int], later: list[Row], body: Body
) -> bool:
    if not above:
        return headers.is_numeric_header(rows[first], later, body)
    words = rows[above[-1]]
    is_poor = headers.names_in(words, body) < len(body.numeric) or headers.is_title(words, body)
    return is_poor and headers.is_row_of_years(rows[first], later, body)


def _is_data(row: Row, body: Body) -> bool:
    numbers, words = tally(body.values_in(row))
    # "Rows,120" above a wider table is a detail of the export, not a row with gaps.
    is_detail = filled(row) <= 2 < filled(body.rows[0]) and not is_number(row[0]) and bool(row[0])
    return numbers >= max(words, 1) and not is_detail


def _is_row_with_gaps(row: Row, body: Body) -> bool:
    numbers, words = tally(body.values_in(row))
    return len(row) == body.width and numbers > words and not headers.DETAIL.search(row[0])


def _count_numbers(data: list[Row], body: Body) -> int:
    columns = ([row[i] for row in data if i < len(row)] for i in body.numeric[:4])
    return sum(tally(cells)[0] for cells in columns if cells[:4] != ["1", "2", "3", "4"])


def _skipped(rows: dict[int, Row], start: int) -> tuple[str, ...]:
    skipped = sum(i < start for i in rows)
    return (f"Skipped {count(skipped, 'line')} above the table.",) if skipped else ()


def _is_comment(row: Row) -> bool:
    return filled(row) == 1 and row[0].startswith(("#", "```", "sep=")) and not is_missing(row[0])


def _padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))


def _commented_header(above: list[Row], width: int, separator: str) -> Row:
    """The names in a last comment such as "# x,y", which is how NumPy writes a header."""
    comments = [row[0] for row in above if row and row[0].startswith("#")]
    line = re.sub(r"^#+\s*(?!\s*of )", "", comments[-1]) if comments else ""
    names = line.split() if separator == " " else line.split(separator)
    return names if len(names) == width > 1 and not any(map(is_number, names)) else []
