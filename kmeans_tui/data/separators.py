"""What parts the columns of a text."""

import re

from kmeans_tui.data.spelling import is_number

ONE_COLUMN = "\x1f"
SEPARATORS = ",;\t| "
GAP = re.compile(rb"[ \t]{2,}|\t")


def find_separator(content: bytes) -> str:
    if told := re.match(rb'"?sep=([ -~\t])"?\s*[\r\n]', content):
        return told[1].decode()
    rows = _first_lines(content)
    # Titles would outvote the rows of a short table, and long rows only slow the vote.
    rows = rows[min(10, len(rows) // 3) :]
    sample = b"\n".join(rows[: max(2, 16_000 // max(map(len, rows), default=1))])
    text = sample[:64_000].decode(errors="replace").replace("\0", "")
    if plain := _plain_separator([line.strip(" ") for line in text.splitlines()]):
        return plain
    # Slow to import, so it is left for the files that need a vote.
    import clevercsv

    dialect = clevercsv.Detector().detect(text, SEPARATORS)
    if dialect is None:
        raise ValueError("It is unclear what separates the columns: say it with --separator.")
    return dialect.delimiter or ONE_COLUMN


def is_lined_up(content: bytes, separator: str) -> bool:
    """Whether the rows have equally many cells only if a wide gap counts as one separator."""
    lines = [line.strip() for line in _first_lines(content)]
    while lines and not GAP.search(lines[0]):
        del lines[0]
    plainly = {len(line.split(None if separator == " " else b"\t")) for line in lines}
    return len({len(GAP.split(line)) for line in lines}) == 1 < len(plainly)


def _first_lines(content: bytes) -> list[bytes]:
    lines = content[:1_000_000].splitlines()
    return [line for line in lines if line.strip() and not line.startswith((b"# ", b"##"))][:60]


def _plain_separator(lines: list[str]) -> str | None:
    """The only sign that is on most lines, not counting commas inside numbers."""
    usual = [sign for sign in SEPARATORS if 2 * sum(sign in line for line in lines) > len(lines)]
    for sign in usual:
        cells = [cell for line in lines for cell in line.split(sign) if "," in cell]
        if cells and all(sign in line for line in lines) and all(map(is_number, cells)):
            return sign
    return usual[0] if len(usual) == 1 and usual != [" "] else None
