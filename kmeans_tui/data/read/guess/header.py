"""Where the table starts, and how many of its rows are the header.

One test decides: a row is data if it has the types and the sizes of the rows below it.
"""

import re
from itertools import pairwise, takewhile

from kmeans_tui.data.read.guess.body import Body, Row, filled, tally
from kmeans_tui.data.read.guess.headings import is_rule, is_units, split_header, told_apart
from kmeans_tui.data.read.spelling import is_missing
from kmeans_tui.data.table import DISTANCE_COLUMN

_NO_VALUE = re.compile(r"(?i)[<>≤≥].*|unknown|tb[acd]|pending|error|n\.?d\.?")
_DETAIL = re.compile(r"(?i):|export|generat|creat|report|source|title|author")


def find_header(rows: dict[int, Row], body: Body) -> tuple[int, int]:
    """The row at which the table starts, and its number of header rows. `rows` has no blanks."""
    lines = [line for line, row in rows.items() if not _is_remark(row, body)] or list(rows)
    if not body.numeric:
        # Among words, a header is known by its cells not coming again in their columns.
        top = max(lines[:20], key=lambda line: filled(rows[line]))
        later = {pair for line in lines if line > top for pair in enumerate(rows[line])}
        return top, 0 if 2 * len(later & set(enumerate(rows[top]))) > len(rows[top]) else 1
    first = _first_row_of_numbers(rows, lines, body)
    above = [line for line in lines if line < first]
    header = _header_among(above, rows, body)
    upper = [line for line in header if not _is_prose(rows[line], body)]
    below = [rows[line] for line in lines if line > first]
    if _are_labels(rows[first], below, [rows[line] for line in upper], body):
        header = [_top_of(upper[0] if upper else first, lines, rows, body), first]
        header += takewhile(
            lambda line: is_units(rows[line], body), lines[lines.index(first) + 1 :]
        )
    if header:
        return header[0], sum(header[0] <= line <= header[-1] for line in lines)
    while first - 1 in above and len(rows[first - 1]) == body.width and filled(rows[first - 1]) > 1:
        first -= 1
    remark = max((line for line in rows if line < first), default=first)
    return (remark, 1) if len(split_header(rows[remark], body)) > 1 else (first, 0)


def _is_remark(row: Row, body: Body) -> bool:
    could_be_headings = len(row) == body.width and not re.match(r"#[ #]", body.line_of(row))
    return not could_be_headings and (body.is_comment(row) or _is_prose(row, body))


def _is_prose(row: Row, body: Body) -> bool:
    """Such as "Acme, Inc.", where a space follows the separator as in no row of data."""
    cells = (cell for each in body.rows for cell in each[1:])
    return row[-1].startswith(" ") and not any(cell.startswith(" ") for cell in cells)


def _first_row_of_numbers(rows: dict[int, Row], lines: list[int], body: Body) -> int:
    """Past details such as "Rows,120", and settings that a blank line parts from the header."""
    types = {line: tally(body.values_in(rows[line])) for line in lines if not is_rule(rows[line])}
    data = [line for line, (numbers, words) in types.items() if numbers >= max(words, 1)]
    heads = [line for line in types if types[line] == (0, len(body.numeric))]
    for line in reversed(heads):
        before = [rows[each] for each in data if each < line]
        is_new = all(rows[line] != rows[each] for each in heads if each < line)
        is_set_apart = line - 1 not in rows and line + 1 in rows and is_new
        are_details = all(filled(row) <= 2 < body.width or _are_years(row, body) for row in before)
        is_preamble = is_set_apart or (are_details and line == heads[0])
        if is_preamble and len(before) <= min(20, len(data) // 2) and data:
            return data[len(before)]
    return data[0] if data else lines[-1]


def _header_among(lines: list[int], rows: dict[int, Row], body: Body) -> list[int]:
    """The last row that names most columns, and the rows of words that adjoin it."""

    def names_most_columns(row: Row) -> bool:
        is_wide = filled(row) >= 0.6 * min(filled(body.rows[0]), len(body.numeric) + 1)
        has_blank_corner = not row[0] and filled(row) == body.width - 1
        return (
            has_blank_corner or (is_wide and tally(body.values_in(row))[1] > 0)
        ) and not is_rule(row)

    def is_further_header(line: int) -> bool:
        """And not the first row of data, with something other than numbers in its cells."""
        cells = [cell for cell in body.values_in(rows[line]) if not is_missing(cell)]
        words = [cell for cell in cells if not _NO_VALUE.fullmatch(cell)]
        are_names = len(set(words)) > 1 or (len(words) > 1 and len(words[0]) > 15)
        return are_names or is_units(rows[line], body)

    if not (heads := [line for line in lines if names_most_columns(rows[line])]):
        return []
    top = _top_of(heads[-1], lines, rows, body)
    return [top, *takewhile(is_further_header, lines[lines.index(top) + 1 :])]


def _top_of(line: int, lines: list[int], rows: dict[int, Row], body: Body) -> int:
    """From a row of the header, up through the rows with words over the numbers, to any title."""
    while line - 1 in lines and tally(body.values_in(row := rows[line - 1]))[1]:
        is_lone = filled(row) == 1 and body.width > (1 if row[0] else 2)
        if is_lone or _is_prose(row, body) or (filled(row) == 2 and _DETAIL.search(row[0])):
            break
        line -= 1
    return line


def _are_labels(row: Row, below: list[Row], header: list[Row], body: Body) -> bool:
    """Whether a row's numbers are headings: years, wavelengths or the 0, 1, 2 of a data frame."""
    values, others = _sizes([row], body), _sizes(below[:20], body)
    if DISTANCE_COLUMN in row or not values or not others:
        return DISTANCE_COLUMN in row
    are_whole = not re.search(r"\d[.,]", " ".join(body.values_in(row)))
    is_rounder = are_whole and 2 * sum(value % 1 > 0 for value in others) > len(others)
    is_unlike = is_rounder or min(values) > max(others) or max(values) < min(others)
    if _are_years(row, body):
        is_named = any(name.lower() != "year" for name in body.names_in(row))
        if is_named and any(told_apart(each, body) == len(body.numeric) for each in header):
            return False
        # Under a header, one column of years is enough to make this an ordinary row.
        years = sum(1800 < value < 2200 for value in others)
        are_years_too = years * (len(values) if header else 2) >= len(others)
        return len(row) > 1 and not are_years_too and (is_unlike or len(values) > 1)
    if header or min(_steps(values), default=1) <= 0 or _is_even(_sizes(below[:1], body)):
        return False
    if are_whole and values == list(range(len(values))):
        return not row[0].strip() or len(values) > 3 or (len(values) > 1 and is_unlike)
    is_beside_words = are_whole and tally(body.values_in(row))[1] > 0
    is_series = len(row) > 3 and len(values) > 2 and (are_whole or _is_even(values))
    return is_beside_words or (is_series and is_unlike) or (_is_even(values) and len(row) > 4)


def _are_years(row: Row, body: Body) -> bool:
    values = _sizes([row], body)
    return bool(values) and all(1900 <= value < 2100 and value % 1 == 0 for value in values)


def _sizes(rows: list[Row], body: Body) -> list[float]:
    """The rows' plain numbers, near enough to compare."""
    cells = (cell.replace(",", ".").rstrip("%") for row in rows for cell in body.values_in(row))
    return [float(cell) for cell in cells if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", cell)]


def _steps(values: list[float]) -> set[float]:
    return {round(b - a, 9) for a, b in pairwise(values)}


def _is_even(values: list[float]) -> bool:
    return len(values) > 2 and len(_steps(values)) == 1
