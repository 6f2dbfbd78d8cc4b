"""Whether a row of numbers holds headings: years, wavelengths or the 0, 1, 2 of a data frame.

Headings form a series that the rows below do not. A short series may be chance, so its numbers
must also differ in size from those below.
"""

import re
from itertools import pairwise

from kmeans_tui.data.read.guess.body import Body, Row, tally
from kmeans_tui.data.read.guess.headings import told_apart
from kmeans_tui.data.table import DISTANCE_COLUMN


def are_headings(row: Row, header: list[Row], below: list[Row], body: Body) -> bool:
    """`header` has the rows of the header that stand above this one."""
    if DISTANCE_COLUMN in row:  # An export of ours.
        return True
    values, others = _sizes([row], body), _sizes(below, body)
    if not values or not others or len(row) == 1:
        return False
    if all(1900 <= value < 2100 and value % 1 == 0 for value in values):
        years_per_row = sum(1800 < other < 2200 for other in others) / len(below)
        if 2 * years_per_row >= len(values) or _is_a_named_row(row, header, body):
            return False
        return len(values) > 1 or _is_unlike(values, others)
    if header or any(a >= b for a, b in pairwise(values)):
        return False
    if _is_long_and_even(row, body):
        return not _is_long_and_even(below[0], body)
    if re.search(r"\d[.,]", " ".join(body.values_in(row))):
        return False
    has_words_too = tally(body.values_in(row))[1] > 0
    is_series = values[:2] == [0, 1] or (len(values) > 2 and len(row) > 3)
    return has_words_too or (is_series and _is_unlike(values, others))


def _is_a_named_row(row: Row, header: list[Row], body: Body) -> bool:
    """Such as "Ash,2019,2020", under a header that needs no years to tell its columns apart."""
    has_a_name = any(name.lower() != "year" for name in body.names_in(row))
    return has_a_name and any(told_apart(each, body) == len(body.numeric) for each in header)


def _is_long_and_even(row: Row, body: Body) -> bool:
    """A data frame's own numbering counts sooner, above all after the blank over its index."""
    values = _sizes([row], body)
    if values == list(range(len(values))):
        return len(values) > 3 or not row[0]
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    return len(steps) == 1 and len(values) > 2 and len(row) > 4


def _is_unlike(values: list[float], others: list[float]) -> bool:
    """Whether whole numbers stand over fractions, or lie outside the `others`."""
    are_fractions = 2 * sum(other % 1 > 0 for other in others) > len(others)
    return are_fractions or min(values) > max(others) or max(values) < min(others)


def _sizes(rows: list[Row], body: Body) -> list[float]:
    """The rows' plain numbers, near enough to compare."""
    cells = (cell.replace(",", ".").rstrip("%") for row in rows for cell in body.values_in(row))
    return [float(cell) for cell in cells if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", cell)]
