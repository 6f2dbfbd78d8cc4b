"""Is this row the header, a row of units, a title, or already data?"""

import re
from itertools import pairwise

from kmeans_tui.data.read.head import Body, Row, filled, tally
from kmeans_tui.data.read.spelling import is_missing

DETAIL = re.compile(
    r":|export|generat|creat|report|source|title|author|^(year|date|rows|version|period)$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|in \w+|.*[%°$€£µ²³].*|\w{1,4}/\w{1,4}\d?|[kcmn]?[gml]|m?s|h|min|ft|in|lbs?|oz"
    r"|years?|yrs?|days?|usd|eur|gbp|pp[mb]|[kh]?pa|k?wh?|k?hz|deg ?[cf]?"
    r"|[mk]?v|ma|rpm|db|units?|count|pcs|-",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"-?[0-9]{1,18}(\.[0-9]*)?%?")
_YEAR = re.compile(r"(19|20)\d\d")


def could_head(row: Row, body: Body) -> bool:
    _, words = tally(body.values_in(row))
    wanted = 0.6 * min(filled(body.rows[0]), len(body.numeric) + 1)
    is_complete = words == len(body.numeric) and (words > 1 or body.has_names)
    return words > 0 and (is_complete or filled(row) >= wanted)


def is_title(row: Row, body: Body) -> bool:
    """Such as "Acme, Inc.", where a space follows the separator as in no row of data."""
    is_prose = row[-1].startswith(" ") and not any(each[-1].startswith(" ") for each in body.rows)
    return is_prose or (
        filled(row) <= 2 and bool(DETAIL.search(row[0])) and row[0].lower() != "year"
    )


def names_in(row: Row, body: Body) -> int:
    """How many numeric columns it would tell apart."""
    return len(set(body.values_in(row)) - {""})


def outranks(upper: Row, lower: Row, body: Body) -> bool:
    """Whether the upper of two rows of words is the header, and not group names or a title."""
    cells = [cell for cell in body.values_in(lower) if not is_missing(cell)]
    has_units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)
    if has_units and filled(body.values_in(upper)) == len(body.numeric):
        return True
    return names_in(upper, body) >= names_in(lower, body) and not is_title(upper, body)


def is_units_row(row: Row, body: Body) -> bool:
    """Or is it the first row of data, with bad cells? That has a name, or values such as <0.1."""
    cells = [cell for cell in body.values_in(row) if not is_missing(cell)]
    if tally(cells)[0] or any(cell.startswith(tuple("<>≤≥")) for cell in cells):
        return False
    names = [
        cell.strip() for i, cell in enumerate(row[: max(body.numeric)]) if i not in body.numeric
    ]
    is_named = any(name and not _UNIT.fullmatch(name) for name in names)
    return any(map(_UNIT.fullmatch, cells)) or (len(cells) > 1 and not is_named)


def is_filler(row: Row) -> bool:
    """A rule of dashes under the header, or the columns' numbers as in (1), (2), (3)."""
    cells = [cell.strip() for cell in row if cell.strip()]
    is_numbering = len(cells) > 1 and all(re.fullmatch(r"\(\d\d?\)", cell) for cell in cells)
    return is_numbering or (bool(cells) and all(re.fullmatch(r"[-=+: ]+", cell) for cell in cells))


def is_row_of_years(row: Row, later: list[Row], body: Body) -> bool:
    cells = body.values_in(row)
    if not cells or not all(map(_YEAR.fullmatch, cells)):
        return False
    years = list(map(int, cells))
    is_orderly = len(set(years)) > 2 and years in (sorted(years), sorted(years, reverse=True))
    below = _values(later, body)
    if is_orderly or (len(set(years)) > 1 and max(years) - min(years) <= 30):
        alike = sum(min(years) - 100 <= value <= max(years) + 100 for value in below)
        return 2 * alike <= len(below) or _has_fractions(below)
    return len(row) > 1 and (_has_fractions(below) or _stands_apart(_values([row], body), below))


def is_numeric_header(row: Row, later: list[Row], body: Body) -> bool:
    """Headings such as years, wavelengths, or the 0, 1, 2 that a data frame writes."""
    values, below = _values([row], body), _values(later, body)
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    if not below or not values:
        return False
    if is_row_of_years(row, later, body):
        return True
    if min(steps, default=1) <= 0 or any(_is_even(each, body) for each in later[:3]):
        return False
    is_whole = not _has_fractions(values) and "." not in "".join(body.values_in(row))
    if tally(body.values_in(row))[1]:
        return is_whole
    is_unlike = _stands_apart(values, below) or (is_whole and _has_fractions(below))
    is_outside = len(values) > 2 and (min(below) > max(values) or max(below) < min(values))
    if is_whole and values == list(range(len(values))):
        return (
            not row[0].strip() or len(values) > 3 or (len(values) > 1 and is_unlike) or is_outside
        )
    if len(steps) == 1 and (len(values) + body.has_names > 4 or (is_outside and body.has_names)):
        return True
    return is_unlike and len(values) + body.has_names > 3


def lacks_first_heading(headings: Row, body: Body) -> bool:
    """Whether the header has no cell over the row names, which is how R writes one."""
    reach = [_reach(row) for row in body.rows]
    is_short = _reach(headings) == max(reach) - 1 and len(headings) < max(map(len, body.rows))
    ends_in_numbers = body.has_names and max(reach) - 1 in body.numeric
    return is_short and (ends_in_numbers or 2 * reach.count(max(reach)) > len(reach))


def _reach(row: Row) -> int:
    """The length of a row, without blanks at its end."""
    return max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0)


def _values(rows: list[Row], body: Body) -> list[float]:
    """The numbers in the first few rows, near enough to compare their sizes."""
    cells = (cell.replace(",", ".") for row in rows[:20] for cell in body.values_in(row))
    return [float(cell.rstrip("%")) for cell in cells if _PLAIN.fullmatch(cell)]


def _has_fractions(values: list[float]) -> bool:
    return 2 * sum(value % 1 > 0 for value in values) > len(values)


def _stands_apart(values: list[float], below: list[float]) -> bool:
    """Whether they lie further from all the others than those do from each other."""
    low, high = min(below, default=0), max(below, default=0)
    return len(below) > 2 and (min(values) > 2 * high - low or max(values) < 2 * low - high)


def _is_even(row: Row, body: Body) -> bool:
    values = _values([row], body)
    return len(values) > 2 and len({round(b - a, 9) for a, b in pairwise(values)}) == 1
