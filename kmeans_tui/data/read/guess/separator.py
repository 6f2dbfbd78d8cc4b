"""What parts the columns of a text.

CleverCSV decides whenever two signs are in question. It takes long to import, so the signs that
cannot be the separator are ruled out first. It also knows no runs of white space.
"""

import re
from collections import Counter

from kmeans_tui.data.read.spelling import is_number
from kmeans_tui.settings.reading import GAPS, ONE_COLUMN, ReadingError

_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])')
_COMMENT = re.compile(r"(?m)^[ \t]*(?:#[ #]|#$|```).*\n?|(?<=\d)[ \t]+# \D.*")
# The ways in which white space parts cells, in order of preference.
_WHITE_SPACE = {"\t": r"\t", " ": r"[ \t]+", GAPS: r"[ \t]{2,}|\t"}


def find_separator(head: str, decimal: str | None) -> str:
    if told := re.match(r'"?sep=([ -~\t])"?\s*\n', head):
        return told[1]
    masked = _QUOTED.sub("~", _COMMENT.sub("", head) or head).replace("\0", "")
    lines = [line for line in masked.split("\n") if line.strip()][:100]
    # Titles and footnotes would outvote the rows of a short table.
    tabular = [line for line in lines if not _is_prose(line)] or lines
    rows = tabular[len(tabular) // 3 :]
    signs = [sign for sign in ",;\t| " if _is_usual(sign, rows) or _is_usual(sign, tabular)]
    if not signs or _is_one_column_of_numbers(lines, signs[0], decimal):
        return ONE_COLUMN
    if any(_has_commas_only_in_numbers(lines, rows, sign) for sign in signs[1:]):
        signs = [sign for sign in signs if sign != ","]
    signs = [sign for sign in signs if sign != " "] or signs  # Cells often hold spaces.
    found = signs[0] if len(signs) == 1 else _ask_clevercsv(tabular, signs)
    return _white_space(lines) if found.isspace() else found


def _is_usual(sign: str, lines: list[str]) -> bool:
    return 2 * sum(sign in line.strip(" ") for line in lines) > len(lines)


def _ask_clevercsv(rows: list[str], signs: list[str]) -> str:
    import clevercsv

    sample = "\n".join(rows[: max(2, 16_000 // len(rows[0]))]).replace('"', "")
    dialect = clevercsv.Detector().detect(sample, signs)
    if dialect is None or not dialect.delimiter:
        raise ReadingError("It is unclear what separates the columns", "separator", "give {}")
    return str(dialect.delimiter)


def _is_prose(line: str) -> bool:
    return not re.search(r"[;\t|]|,\S|  ", line) and bool(re.search(r"(\b[^\W\d]+,? ){3}", line))


def _has_commas_only_in_numbers(lines: list[str], rows: list[str], sign: str) -> bool:
    """Where every number has a comma, CleverCSV often takes that for the separator."""
    cells = [cell for row in rows for cell in row.split(sign) if "," in cell]
    # With no header to tell, "Store 1,95" is a name and a number, parted by a comma.
    could_part = sign == " " and "," in lines[0] and len(cells) <= len(rows)
    return not could_part and all(map(is_number, cells))


def _is_one_column_of_numbers(lines: list[str], sign: str, decimal: str | None) -> bool:
    """Whether one heading stands over numbers such as 1,5 or 1 234."""
    heading, *cells = lines
    if sign in heading or not cells or not all(map(is_number, cells)):
        return False
    if sign == "," and not decimal:
        raise ReadingError(
            f"The file has one heading over values such as {max(cells, key=len).strip()}",
            "decimal",
            "give {} comma or point if that is one number, or --separator , if it is several",
        )
    return True


def _white_space(lines: list[str]) -> str:
    """The first way that cuts between numbers and gives most lines equally many cells."""

    def merit(way: str) -> tuple[bool, int]:
        trimmed = lines if way == "\t" else map(str.strip, lines)
        rows = [re.split(_WHITE_SPACE[way], line) for line in trimmed]
        width, alike = Counter(map(len, rows)).most_common(1)[0]
        middle = [cell.split() for cell in rows[len(rows) // 2][:60] if not is_number(cell)]
        has_joined_numbers = any(words and all(map(is_number, words)) for words in middle)
        return width > 1 and not has_joined_numbers, alike

    return max(_WHITE_SPACE, key=merit)
