"""Where the table starts, and how many of its rows are the header.

Two tests decide, and both compare a row with the rows below it.

1. Does it have their types and sizes? The first row that does is where the data starts.
2. Does it have their shape? Above the data, such a row is a header, and any other is a title.

A row under the header that names no columns stays in the table, so that no row is lost.
"""

from kmeans_tui.data.read.guess.body import Body, Row, filled, is_rule, tally
from kmeans_tui.data.read.guess.headings import is_units, split_header
from kmeans_tui.data.read.guess.series import are_headings
from kmeans_tui.data.read.guess.vocabulary import DETAIL, NO_VALUE
from kmeans_tui.data.read.spelling import UNIT, is_missing

ROWS_COMPARED = 20


def find_header(rows: dict[int, Row], body: Body) -> tuple[int, int]:
    """The row at which the table starts, and its number of header rows. `rows` has no blanks."""
    lines = [line for line, row in rows.items() if not body.is_remark(row)] or list(rows)
    if not body.numeric:
        return _header_over_words(rows, lines)
    lines = _past_preamble(rows, lines, body)
    start = _start_of_data([rows[line] for line in lines], body)
    above = lines[:start]
    shaped = [line for line in above if _has_the_shape(rows[line], body)]
    if not shaped:
        return _start_without_header(rows, above, lines[start], body)
    top = shaped[-1]
    while top - 1 in above and not _is_title(rows[top - 1], rows[top], body):
        top -= 1
    bottom = max(line for line in above if line == top or _names_columns(rows[line], body))
    return top, sum(top <= line <= bottom for line in above)


def _start_of_data(rows: list[Row], body: Body) -> int:
    """The first test: the first row with the types and the sizes of the rows below it."""
    with_types = [i for i, row in enumerate(rows) if body.has_the_types(row)]
    for place, i in enumerate(with_types):
        header = [row for row in rows[:i] if _has_the_shape(row, body) and not body.is_prose(row)]
        below = [rows[each] for each in with_types[place + 1 :][:ROWS_COMPARED]]
        if not are_headings(rows[i], header, below, body):
            return i
    return len(rows) - 1


def _has_the_shape(row: Row, body: Body) -> bool:
    """The second test: whether it has a cell over most columns. The first may go without."""
    if not row[0] and filled(row) == body.width - 1:
        return not is_rule(row)
    columns = min(filled(body.rows[0]), len(body.numeric) + 1)
    return _stands_over_numbers(row, body) and filled(row) >= 0.6 * columns


def _is_title(row: Row, under: Row, body: Body) -> bool:
    """Whether a row that adjoins the header lacks its shape, so that it is no part of it."""
    is_too_wide = filled(row) > len(under) and len(under) >= body.width
    if is_too_wide or body.is_prose(row):
        return True
    return not _stands_over_numbers(row, body) or _is_detail(row, under, body)


def _is_detail(row: Row, under: Row, body: Body) -> bool:
    """Whether it has at most two cells, as "Rows,120" does, and the row `under` needs neither."""
    if filled(row[2:]):
        return False
    if DETAIL.match(",".join(row)) or (not filled(row[1:]) and len(under) > 1):
        return True
    # Over just two columns, the row under it could also be its units, or data with a bad cell.
    are_names = len(_names_in(under, body)) > 1 and not any(map(UNIT.fullmatch, under))
    return bool(under[0]) and (filled(under) > 2 or are_names)


def _stands_over_numbers(row: Row, body: Body) -> bool:
    return any(tally(body.values_in(row))) and not is_rule(row)


def _names_columns(row: Row, body: Body) -> bool:
    """Whether a row above the data has names, units or years, and not just "error" throughout."""
    return len(_names_in(row, body)) > 1 or is_units(row, body) or body.has_the_types(row)


def _names_in(row: Row, body: Body) -> set[str]:
    cells = body.values_in(row)
    return {cell for cell in cells if not is_missing(cell) and not NO_VALUE.fullmatch(cell)}


def _past_preamble(rows: dict[int, Row], lines: list[int], body: Body) -> list[int]:
    """Without the few numbers above a header that are details, or that a blank line sets apart."""
    numbers = [line for line in lines if body.has_the_types(rows[line])]
    words = [line for line in lines if tally(body.values_in(rows[line])) == (0, len(body.numeric))]
    for line in reversed(words):
        before = [each for each in numbers if each < line]
        is_repeated = any(rows[each] == rows[line] for each in words if each < line)
        if is_repeated or not 0 < len(before) <= min(ROWS_COMPARED, len(numbers) // 2):
            continue
        is_set_apart = line - 1 not in rows and line + 1 in rows
        are_details = all(_is_detail(rows[each], rows[line], body) for each in before)
        if is_set_apart or (are_details and line == words[0]):
            return [each for each in lines if each > before[-1]]
    return lines


def _start_without_header(
    rows: dict[int, Row], above: list[int], start: int, body: Body
) -> tuple[int, int]:
    """Rows whose numbers are all missing are data too. The names may stand in a comment."""
    while start - 1 in above and len(rows[start - 1]) == body.width and filled(rows[start - 1]) > 1:
        start -= 1
    remark = max((line for line in rows if line < start), default=start)
    return (remark, 1) if len(split_header(rows[remark], body)) > 1 else (start, 0)


def _header_over_words(rows: dict[int, Row], lines: list[int]) -> tuple[int, int]:
    """Types tell nothing here, so a header is known by its cells not coming again below."""
    top = max(lines[:ROWS_COMPARED], key=lambda line: filled(rows[line]))
    later = {pair for line in lines if line > top for pair in enumerate(rows[line])}
    repeated = later & set(enumerate(rows[top]))
    return top, 0 if 2 * len(repeated) > len(rows[top]) else 1
