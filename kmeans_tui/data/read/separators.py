"""What parts the columns of a text."""

import re

from kmeans_tui.data.read.spelling import is_number
from kmeans_tui.errors import InputError

ONE_COLUMN = "\x1f"
SEPARATORS = ",;\t| "
GAP = re.compile(rb"[ \t]{2,}|\t")


def find_separator(content: bytes) -> str:
    if told := re.match(rb'"?sep=([ -~\t])"?\s*[\r\n]', content):
        return told[1].decode()
    lines = [line.decode(errors="replace").replace("\0", "") for line in _first_lines(content)]
    lines = [line for line in lines if not _is_prose(line)] or lines
    # Titles would outvote the rows of a short table, and long rows only slow the vote.
    rows = lines[min(10, len(lines) // 3) :]
    rows = rows[: max(2, 16_000 // max(map(len, rows), default=1))]
    if plain := _plain_separator(lines, rows):
        return plain
    # Slow to import, so it is left for the files that need a vote.
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(rows)[:64_000], SEPARATORS)
    if dialect is None:
        raise InputError("It is unclear what separates the columns: say it with --separator.")
    return dialect.delimiter or ONE_COLUMN


def is_lined_up(content: bytes, separator: str) -> bool:
    """Whether the rows have equally many cells only if a wide gap counts as one separator."""
    every = _first_lines(content)
    lines = [line for line in every if GAP.search(line.strip())]
    widths = {len(GAP.split(line.strip())) for line in lines}
    plainly = {
        len(line.split() if separator == " " else line.strip().split(b"\t")) for line in lines
    }
    return len(widths) == 1 < len(plainly) and len(every) - len(lines) < min(5, len(lines))


def _first_lines(content: bytes) -> list[bytes]:
    lines = content[:1_000_000].splitlines()
    return [line for line in lines if line.strip() and not line.startswith((b"# ", b"##"))][:60]


def _is_prose(line: str) -> bool:
    return not re.search(r"[;\t|]|,\S|  ", line) and bool(re.search(r"(\b[^\W\d]+,? ){3}", line))


def _plain_separator(lines: list[str], rows: list[str]) -> str | None:
    """The separator, where no vote is needed. `rows` are the lower of the `lines`."""
    lines, rows = ([re.sub('"[^"]*"', "q", line) for line in each] for each in (lines, rows))
    usual = [sign for sign in SEPARATORS if 2 * sum(sign in row for row in rows) > len(rows)]
    for sign in usual:
        if sign != "," and _has_commas_only_in_numbers(lines if sign == " " else rows, sign):
            return sign
    signs = [sign for sign in usual if sign != " "]
    steady = [sign for sign in signs if len({line.count(sign) for line in lines}) == 1]
    return steady[0] if len(steady) == 1 else signs[0] if len(usual) == len(signs) == 1 else None


def _has_commas_only_in_numbers(lines: list[str], sign: str) -> bool:
    cells = [cell for line in lines for cell in line.split(sign) if "," in cell]
    # With no header to tell, "Store 1,95" is a name and a number, parted by a comma.
    could_part = sign == " " and "," in lines[0] and len(cells) <= len(lines)
    is_everywhere = all(sign in line.strip(" ") for line in lines)
    return bool(cells) and is_everywhere and not could_part and all(map(is_number, cells))
