"""Where the table starts, and how many of its rows are the header.

One test decides: a row is data if it has the types and the sizes of the rows below it.
"""

import re
from itertools import pairwise

from kmeans_tui.data.read.guess.body import Body, Row, filled, tally
from kmeans_tui.data.read.spelling import is_missing, is_number
from kmeans_tui.data.table import DISTANCE_COLUMN

_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|in \w+|.*[%°$€£µ²³].*|\w{1,4}/\w{1,4}\d?|[kcmn]?[gmlvw]|m?s|h|min|ft|in|lbs?"
    r"|oz|years?|yrs?|days?|usd|eur|gbp|pp[mb]|[kh]?pa|kwh|k?hz|deg ?[cf]?|rpm|db|units?|pcs"
)
_RULE = re.compile(r"[-=+: ]*|\(\d\d?\)")
_NO_VALUE = re.compile(r"(?i)[<>≤≥].*|unknown|tb[acd]|pending|error|n\.?d\.?")
_DETAIL = re.compile(r"(?i):|export|generat|creat|report|source|title|author")


def find_header(rows: dict[int, Row], body: Body) -> tuple[int, int]:
    """The line on which the table starts, and its number of header rows. `rows` has no blanks."""
    lines = [line for line, row in rows.items() if not _is_remark(row, body)] or list(rows)
    if not body.numeric:
        top = max(lines[:20], key=lambda line: filled(rows[line]))
        recurs = [
            cell in (row[i : i + 1] for row in body.rows if row is not rows[top])
            for i, cell in enumerate([cell] for cell in rows[top])
        ]
        return top, 0 if 2 * sum(recurs) > len(recurs) else 1
    first = _first_row_of_numbers(rows, lines, body)
    above, below = (
        [line for line in lines if line < first],
        [line for line in lines if line > first],
    )
    heads = [line for line in above if _could_head(rows[line], body)]
    header = _header_around(heads[-1], rows, above, body) if heads else []
    reaches_down = not header or header[-1] == above[-1]
    upper = [line for line in header if not _is_prose(rows[line], body)]
    later = [rows[line] for line in below]
    if reaches_down and _are_labels(rows[first], later, [rows[line] for line in upper], body):
        header = [*upper, first]
    if header:
        return header[0], len(header)
    while first - 1 in above and len(rows[first - 1]) == body.width and filled(rows[first - 1]) > 1:
        first -= 1
    last_remark = max((line for line in rows if line < first), default=None)
    if last_remark is not None and len(_split_header(rows[last_remark], body)) > 1:
        return last_remark, 1
    return first, 0


def headings_of(header: list[Row], body: Body) -> Row:
    """From the header row that tells the most columns apart, helped out by the others."""
    if not header:
        return [""] * body.width
    header = [_lined_up(_split_header(row, body) or row, body) for row in header]
    width = max(body.width, *map(len, header))
    header = [row + [""] * (width - len(row)) for row in header]
    naming = [header[0], *(row for row in header[1:] if not _is_units(row, body))]
    best = max(naming, key=lambda row: (_told_apart(row, body), tally(body.values_in(row))[1]))
    spanned = [_spread_right(row) for row in naming[:-1]]
    joined = [
        " ".join(dict.fromkeys(filter(None, cells)))
        for cells in zip(*spanned, naming[-1], strict=True)
    ]
    own = [
        next((cell for cell in cells if cell.strip()), "")
        for cells in zip(best, *header, strict=True)
    ]
    return joined if _told_apart(joined, body) > _told_apart(own, body) else own


def _spread_right(row: Row) -> Row:
    """A name that spans several columns is written only over the first of them."""
    spread = row.copy()
    for i in range(1, len(row)):
        spread[i] = row[i] or spread[i - 1]
    return spread


def _is_remark(row: Row, body: Body) -> bool:
    if len(row) != body.width:
        return body.is_comment(row) or _is_prose(row, body)
    return body.is_comment(row) and row[0].startswith(("# ", "##"))


def _is_prose(row: Row, body: Body) -> bool:
    """Such as "Acme, Inc.", where a space follows the separator as in no row of data."""
    return row[-1].startswith(" ") and not any(each[-1].startswith(" ") for each in body.rows)


def _is_data(row: Row, body: Body) -> bool:
    numbers, words = tally(body.values_in(row))
    return numbers >= max(words, 1) and not all(map(_RULE.fullmatch, row))


def _could_head(row: Row, body: Body) -> bool:
    words = tally(body.values_in(row))[1]
    is_complete = words == len(body.numeric) and (words > 1 or 0 not in body.numeric)
    is_wide = filled(row) >= 0.6 * min(filled(body.rows[0]), len(body.numeric) + 1)
    return words > 0 and (is_complete or is_wide) and not all(map(_RULE.fullmatch, row))


def _first_row_of_numbers(rows: dict[int, Row], lines: list[int], body: Body) -> int:
    """Past details such as "Rows,120", and settings that a blank line parts from the header."""
    data = [line for line in lines if _is_data(rows[line], body)] or lines[-1:]
    heads = [line for line in lines if tally(body.values_in(rows[line])) == (0, len(body.numeric))]
    for line in reversed(heads):
        before = [each for each in data if each < line]
        is_new = all(rows[line] != rows[each] for each in heads if each < line)
        is_set_apart = line - 1 not in rows and line + 1 in rows and is_new
        are_details = line == heads[0] and all(
            filled(rows[each]) <= 2 < body.width or _are_years(rows[each], body) for each in before
        )
        if len(before) <= min(20, len(data) // 2) and (is_set_apart or are_details):
            return data[len(before)]
    return data[0]


def _header_around(line: int, rows: dict[int, Row], above: list[int], body: Body) -> list[int]:
    """The lines of the header that includes `line`, or ends just before it."""
    for upper in reversed([each for each in above if each < line]):
        row = rows[upper]
        is_title = filled(row) < 2 < body.width or (filled(row) == 2 and _DETAIL.search(row[0]))
        is_title = is_title or (row[-1].startswith(" ") and not rows[line][-1].startswith(" "))
        if upper != line - 1 or is_title or not tally(body.values_in(row))[1]:
            break
        line = upper
    header = [line]
    for lower in above[above.index(line) + 1 :]:
        cells = [cell for cell in body.values_in(rows[lower]) if not is_missing(cell)]
        words = [cell for cell in cells if not _NO_VALUE.fullmatch(cell)]
        if len(words) < 2 and not _is_units(rows[lower], body):
            break
        header.append(lower)
    return header


def _is_units(row: Row, body: Body) -> bool:
    cells = [cell for cell in body.values_in(row) if not is_missing(cell)]
    has_units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)
    return has_units or all(map(_RULE.fullmatch, row))


def _are_labels(row: Row, below: list[Row], header: list[Row], body: Body) -> bool:
    """Whether a row's numbers are headings: years, wavelengths or the 0, 1, 2 of a data frame."""
    values, others = _sizes([row], body), _sizes(below[:20], body)
    if any(cell.startswith(DISTANCE_COLUMN) for cell in row):
        return True
    if not values or not others:
        return False
    low, high = min(others), max(others)
    are_whole = not any(
        "." in cell or "," in cell for cell in body.values_in(row) if is_number(cell)
    )
    is_far = len(others) > 2 and (min(values) > 2 * high - low or max(values) < 2 * low - high)
    is_unlike = is_far or (are_whole and 2 * sum(value % 1 > 0 for value in others) > len(others))
    if _are_years(row, body):
        is_named = any(name.lower() != "year" for name in body.names_in(row)) if header else False
        if is_named and max(_told_apart(each, body) for each in header) == len(body.numeric):
            return False
        alike = sum(min(values) - 100 <= value <= max(values) + 100 for value in others)
        return (is_unlike and len(row) > 1) or (len(values) > 1 and 2 * alike < len(others))
    if header or any(b <= a for a, b in pairwise(values)) or _is_even(_sizes(below[:1], body)):
        return False
    if tally(body.values_in(row))[1]:
        return are_whole
    is_outside = len(values) > 2 and (min(values) > high or max(values) < low)
    if are_whole and values == list(range(len(values))):
        return (
            not row[0].strip() or len(values) > 3 or is_outside or (len(values) > 1 and is_unlike)
        )
    return (
        len(row) > 3
        and len(values) > 2
        and (is_unlike or (_is_even(values) and (is_outside or len(row) > 4)))
    )


def _are_years(row: Row, body: Body) -> bool:
    cells = [cell for cell in body.values_in(row) if is_number(cell)]
    return bool(cells) and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)


def _sizes(rows: list[Row], body: Body) -> list[float]:
    """The rows' plain numbers, near enough to compare."""
    cells = (cell.replace(",", ".").rstrip("%") for row in rows for cell in body.values_in(row))
    return [float(cell) for cell in cells if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", cell)]


def _is_even(values: list[float]) -> bool:
    return len(values) > 2 and len({round(b - a, 9) for a, b in pairwise(values)}) == 1


def _told_apart(row: Row, body: Body) -> int:
    return len(set(body.values_in(row)) - {""})


def _split_header(row: Row, body: Body) -> Row:
    """The names in a header that is a comment, or has spaces where the rows have tabs."""
    if row[0].startswith("# ") and not row[0].startswith("# of "):
        row = [row[0][2:], *row[1:]]
    elif row[0] == "#" and len(row) > body.width:
        row = row[1:]
    elif len(row) > 1 or body.separator != "\t":
        return []
    names = row[0].split() if len(row) == 1 and body.separator == "\t" else row
    fits = len(names) == body.width or (len(names) == body.width - 1 and 0 not in body.numeric)
    return names if fits and not tally(names)[0] else []


def _lined_up(row: Row, body: Body) -> Row:
    """R writes no heading over its row names, so its header is one cell short."""
    reach = max(i for each in body.rows for i, cell in enumerate(each, 1) if cell.strip())
    is_short = filled(row) == reach - 1 == filled(row[: reach - 1]) and len(row) < body.width
    return ["", *row] if is_short else row
