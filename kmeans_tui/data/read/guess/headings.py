"""The name of each column, given the rows of the header."""

import re

from kmeans_tui.data.read.guess.body import Body, Row, filled, is_rule, tally
from kmeans_tui.data.read.spelling import UNIT, is_missing


def headings_of(header: list[Row], body: Body) -> Row:
    """From the header row that tells the most columns apart, or from all if none is enough."""
    header = [_lined_up(split_header(row, body) or row, body) for row in header] or [[]]
    width = max(body.width, *map(len, header))
    header = [row + [""] * (width - len(row)) for row in header]
    naming = [header[0], *(row for row in header[1:] if not is_units(row, body))]
    best = max(naming, key=lambda row: (told_apart(row, body), tally(body.values_in(row))[1]))
    own = [next(filter(str.strip, cells), "") for cells in zip(best, *header, strict=True)]
    # A name that spans several columns is written only over the first of them.
    for row in naming[:-1]:
        for i in range(1, width):
            row[i] = row[i] or row[i - 1]
    joined = [" ".join(dict.fromkeys(filter(None, cells))) for cells in zip(*naming, strict=True)]
    return joined if told_apart(joined, body) > told_apart(own, body) else own


def told_apart(row: Row, body: Body) -> int:
    return len(set(body.values_in(row)) - {""})


def is_units(row: Row, body: Body) -> bool:
    cells = [cell for cell in body.values_in(row) if not is_missing(cell)]
    return is_rule(row) or 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def split_header(row: Row, body: Body) -> Row:
    """The names in a header that is a comment, or has spaces where the rows have tabs."""
    if row[0].endswith(":") and tally(row) == (0, body.width + 1):
        return row[1:]  # Such as "Data: y x".
    line = re.sub(r"^#+ (?!of )", "", body.line_of(row))
    is_spaced = body.separator == " " or (body.separator == "\t" and len(row) == 1)
    names = line.split() if is_spaced else line.split(body.separator or "\0")
    lacks_one = len(names) == body.width - 1 and 0 not in body.numeric and len(row) == 1
    fits = (len(names) == body.width or lacks_one) and not tally(names)[0]
    return names if fits and (len(row) == 1 or line != body.line_of(row)) else []


def _lined_up(row: Row, body: Body) -> Row:
    """R writes no heading over its row names, so its header is one cell short."""
    reach = max(i for each in body.rows for i, cell in enumerate(each, 1) if cell.strip())
    is_short = len(row) < body.width and filled(row) == filled(row[: reach - 1]) == reach - 1
    return ["", *row] if is_short else row
