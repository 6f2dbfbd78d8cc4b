"""Wording that the app, the commands and the report share."""

import difflib
import math
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

LONGEST_NAME = 26
# Control codes, line separators, direction overrides, and the bytes of a name that is not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ASCII = str.maketrans(
    {"·": "-", "×": "x", "→": ">", "←": "<", "↑": "^", "↓": "v", "−": "-", "…": "~", "≈": "~"}
    | {"±": "~", "●": "o", "•": "o", "◆": "*", "◇": "*", "▸": ">", "▶": ">", "▼": "v", "▲": "^"}
    | {"“": '"', "”": '"', "✓": "x", "²": "2", "’": "'", "σ": "s"}
    | dict.fromkeys("─━═╌▔▁", "-")
    | dict.fromkeys("│┃║╎▏▕▎▊", "|")
    | dict.fromkeys("┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛╸╺", "+")
    | dict.fromkeys("■█▉▋▌▍▐▀▄▂▃▅▆▇", "#")
    | dict.fromkeys("░▒▓", ":")
)


def printable(text: str) -> str:
    """A user's text with anything that a terminal would obey spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def in_ascii(text: str) -> str:
    """Our own symbols as their nearest ASCII, one for one."""
    return text.translate(_ASCII)


def number(value: float | None, digits: int = 4) -> str:
    """About `digits` significant digits, in plain notation where that is short."""
    if value is None:
        return "-"
    size = abs(value)
    if size == 0 or not 1e-4 <= size < 1e12:
        return f"{value + 0.0:.{digits}g}"
    places = max(0, digits - 1 - math.floor(math.log10(size)))
    plain = f"{value:,.{places}f}"
    return plain.rstrip("0").rstrip(".") if places else plain


def feature_value(value: float, digits: int = 4) -> str:
    """The same, but what may be a year gets no thousands mark."""
    text = number(value, digits)
    return text.replace(",", "") if 1800 <= value <= 2100 else text


def shortened(name: str, most: int = LONGEST_NAME) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    if cell_len(name) <= most:
        return name
    tail = set_cell_size(name[::-1], (most - 1) // 2).rstrip()[::-1]
    return f"{set_cell_size(name, most // 2).rstrip()}…{tail}"


def percent(share: float) -> str:
    """Never 0% for something that is there, nor 100% for less than all."""
    if 0.995 <= share < 1 - 1e-9:
        return ">99%"
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def decimal(value: float | None, is_estimate: bool = False) -> str:
    """A score between -1 and 1."""
    return "-" if value is None else f"{'≈' if is_estimate else ''}{value:z.2f}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(items: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def nearest_hint(typed: str, names: Iterable[str]) -> str:
    """ " Did you mean …?", or nothing."""
    by_lower_case = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(typed.casefold(), by_lower_case, 1, 0.5)
    return f" Did you mean {by_lower_case[close[0]]}?" if close else ""


def explain(error: BaseException) -> str:
    """An expected failure as one sentence."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows or features."
    if isinstance(error, OSError) and error.strerror:
        subject = f"{error.filename}: " if error.filename else ""
        return printable(f"{subject}{error.strerror}.")
    return printable(str(error))


def short_number(value: float | None) -> str:
    """In five characters or so, as in 2.51M."""
    for unit, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value and max(unit, 1e4) <= abs(value) < 1e12:
            return f"{number(value / unit, 3)}{suffix}"
    return number(value, 4 if value and 1 <= abs(value) < 1e4 else 3)
