"""Where the table starts, and how many of its rows are the header.

Two tests decide, and both compare a row with the rows below it.

1. Does it have their types and sizes? Then it is data.
2. If not, does it have their shape? Above the data, such a row is a header, and any other a title.

A row under the header that names no columns stays in the table, so that no row is lost.
"""

import re
from itertools import pairwise, takewhile

from kmeans_tui.data.read.guess.body import Body, Row, filled, is_rule, tally
from kmeans_tui.data.read.guess.headings import is_units, split_header, told_apart
from kmeans_tui.data.read.spelling import UNIT, is_missing
from kmeans_tui.data.table import DISTANCE_COLUMN

type Lines = dict[int, Row]

ROWS_COMPARED = 20
# The start of a line such as "Exported,2024-01-05".
DETAIL = re.compile(r"(?i)[^,]*(?::|export|generat|creat|report|source|title|author)|year,\d")
# What stands in a row of data for a number that is not known.
NO_VALUE = re.compile(r"(?i)[<>≤≥].*|unknown|tb[acd]|pending|error|n\.?d\.?")


def find_header(rows: Lines, body: Body) -> tuple[int, int]:
    """The row at which the table starts, and its number of header rows. `rows` has no blanks."""
    lines = {line: row for line, row in rows.items() if not body.is_remark(row)} or rows
    if not body.numeric:
        return _header_over_words(lines, body.width)
    data = _rows_of_data(lines, body)
    shaped = [line for line in lines if line not in data and _has_the_shape(lines[line], body)]
    above = [line for line in shaped if _is_above_the_data(line, rows, data, body)]
    if not above:
        # Rows whose numbers are all missing are data too. The names may stand in a comment.
        top = min(data, default=max(lines))
        while len(row := lines.get(top - 1, [])) == body.width and filled(row) > 1:
            top -= 1
        remark = max((line for line in rows if line < top), default=top)
        return (remark, 1) if len(split_header(rows[remark], body)) > 1 else (top, 0)
    top = above[-1]
    while top - 1 in lines.keys() - data and not _is_title(lines[top - 1], lines[top], body):
        top -= 1
    header = list(takewhile(lambda line: line not in data, (each for each in lines if each >= top)))
    while len(header) > 1 and not _names_columns(lines[header[-1]], body):
        header.pop()
    return top, len(header)


def _rows_of_data(lines: Lines, body: Body) -> list[int]:
    """The first test: the rows with the table's types, but for headings that are numbers."""
    data = [line for line, row in lines.items() if body.has_the_types(row)]
    while len(data) > 1:
        row, below = lines[data[0]], [lines[line] for line in data[1 : ROWS_COMPARED + 1]]
        above = [each for line, each in lines.items() if line < data[0] and not body.is_prose(each)]
        header = [each for each in above if _has_the_shape(each, body)]
        if DISTANCE_COLUMN not in row and not _is_a_series(row, below, header, body):
            break
        data.pop(0)
    return data


def _is_a_series(row: Row, below: list[Row], header: list[Row], body: Body) -> bool:
    """Whether it holds years or counts upwards, and the rows below do not.

    A series may be chance, so it must not share a word with them, and a short one must differ from
    them in size. Under a `header`, only years in a row without a name of its own are headings.
    """
    values, others = body.sizes_in([row]), body.sizes_in(below)
    if not values or not others or len(row) == 1:
        return False
    is_whole = not re.search(r"\d[.,]", " ".join(body.values_in(row)))
    is_outside = min(values) > max(others) or max(values) < min(others)
    is_unlike = is_outside or 2 * sum(each % 1 > 0 for each in others) > len(others)
    if is_whole and all(_is_a_year(value, 0) for value in values):
        years_below = sum(_is_a_year(each, 100) for each in others) / len(below)
        is_named = any(told_apart(each, body) == len(body.numeric) for each in header)
        is_data = 2 * years_below >= len(values) or (is_named and body.has_a_name(row))
        return not is_data and (len(values) > 1 or is_unlike)
    words = {(i, cell) for i, cell in enumerate(row) if i not in body.numeric and cell}
    if header or not _rises(values) or any(words & set(enumerate(each)) for each in below):
        return False
    if _is_long_and_even(values) or row[:2] == ["", "0"]:
        return not _is_long_and_even(body.sizes_in(below[:1]))
    is_long = len(values) > 6 and not any(_rises(body.sizes_in([each])) for each in below)
    is_short = is_unlike and (values[:2] == [0, 1] or (len(values) > 2 and len(row) > 3))
    return is_long or (is_whole and (is_short or tally(body.values_in(row))[1] > 0))


def _is_a_year(value: float, leeway: int) -> bool:
    """Or a year and a month, such as 202401."""
    return 1900 - leeway <= (value if value < 10_000 else value // 100) < 2100 + leeway


def _rises(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def _is_long_and_even(values: list[float]) -> bool:
    return len(values) > 3 and len({round(b - a, 9) for a, b in pairwise(values)}) == 1


def _has_the_shape(row: Row, body: Body) -> bool:
    """The second test: whether it has a cell over most columns. The first may go without."""
    if not row[0] and filled(row) == body.width - 1:
        return not is_rule(row)
    columns = min(filled(body.rows[0]), len(body.numeric) + 1)
    return body.stands_over_numbers(row) and filled(row) >= 0.6 * columns


def _is_above_the_data(line: int, rows: Lines, data: list[int], body: Body) -> bool:
    """A few numbers may stand above a row of names, if they lack the table's types or shape."""
    if not (numbers := [each for each in data if each < line]):
        return True
    last = max((each for each in numbers if not tally(body.values_in(rows[each]))[1]), default=-1)
    # Beyond a blank line, it is enough that whatever heads them is shorter.
    apart = set() if line - 1 in rows else set(numbers) - {min(rows)}
    lengths = [filled(row[1:]) for each, row in rows.items() if each <= last and each not in apart]
    are_names = tally(body.values_in(rows[line])) == (0, len(body.numeric))
    are_few = len(numbers) <= min(ROWS_COMPARED, len(data) // 2)
    return are_names and are_few and max(lengths, default=-1) < filled(rows[line][1:])


def _is_title(row: Row, under: Row, body: Body) -> bool:
    """Whether a row that adjoins the header is no part of it."""
    is_too_wide = filled(row) > len(under) and len(under) >= body.width
    if is_too_wide or body.is_prose(row) or not body.stands_over_numbers(row):
        return True
    # Two cells are a label and its value, as in "Rows,120", if the row under them can do without.
    are_names = told_apart(under, body) > 1 and not any(map(UNIT.fullmatch, under))
    is_enough = bool(under[0]) and (filled(under) > 2 or are_names)
    return not filled(row[2:]) and (is_enough or bool(DETAIL.match(",".join(row))))


def _names_columns(row: Row, body: Body) -> bool:
    """Whether a row above the data has names, units or years, and not just "error" throughout."""
    names = {cell for cell in body.values_in(row) if not is_missing(cell)}
    has_names = sum(not NO_VALUE.fullmatch(name) for name in names) > 1
    lacks_its_own = not row[0] and 0 not in body.numeric and bool(names)
    return has_names or lacks_its_own or is_units(row, body) or body.has_the_types(row)


def _header_over_words(lines: Lines, width: int) -> tuple[int, int]:
    """Types tell nothing here, so a header is known by its cells not coming again below."""
    top = max(list(lines)[:ROWS_COMPARED], key=lambda line: filled(lines[line][1:width]))
    later = {pair for line, row in lines.items() if line > top for pair in enumerate(row)}
    repeated = later & set(enumerate(lines[top]))
    return top, 0 if 2 * len(repeated) > len(lines[top]) else 1
