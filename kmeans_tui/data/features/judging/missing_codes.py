"""Numbers that stand for "missing", such as −9, −200 or 9999."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.statistics import present
from kmeans_tui.data.features.values import Values
from kmeans_tui.data.table import Table
from kmeans_tui.text import count, listing

_LOOKS_LIKE_A_CODE = re.compile(r"-?9+(\.9+)?|-?9+[78]|-(1|7+|8+|[1-9]00+)")
# Surveys use a few side by side, as in -9, -8 and -7.
MOST_CODES = 3
TRUST_NUMBERS = "none"
# The gap before a code is more than this many times the steps between true values.
CLEAR_GAP = 2


def find_missing(table: Table, told: Sequence[str]) -> tuple[Values, list[str]]:
    """The table's values and a note on the codes. `told` is what the user gave as `--na`."""
    values = with_told_missing(table, told)
    if TRUST_NUMBERS in told:
        return values, []
    columns = {each.name: each.numbers for each in table.columns if each.numbers is not None}
    found, codes = _codes_by_column(columns), dict(values.missing_codes)
    for name, more in found.items():
        codes[name] = (*codes.get(name, ()), *more)
    return Values(table, codes, values.missing_words), _notes(columns, found)


def with_told_missing(table: Table, told: Sequence[str]) -> Values:
    """Without looking for any codes."""
    words = tuple(word for word in told if word != TRUST_NUMBERS)
    given = tuple(number for number in map(_as_number, words) if number is not None)
    numeric = [each.name for each in table.columns if each.numbers is not None]
    return Values(table, dict.fromkeys(numeric, given) if given else {}, words)


def _as_number(word: str) -> float | None:
    try:
        number = float(word.replace("−", "-"))
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _codes_by_column(columns: dict[str, Floats]) -> dict[str, tuple[float, ...]]:
    """A code has to prove itself once. It then holds wherever it stands apart from the rest."""
    suspects = {name: _apart_at_the_ends(present(numbers)) for name, numbers in columns.items()}
    repeats: Counter[float] = Counter()
    for name, values in suspects.items():
        repeats.update({code: int((columns[name] == code).sum()) for code in values})
    codes = sorted(code for code, times in repeats.items() if times > 1)
    if not codes:
        return {}
    by_column = {}
    for name, numbers in columns.items():
        rest = present(numbers[~np.isin(numbers, np.array(codes, numbers.dtype))])
        holding = tuple(code for code in codes if _is_far_from(code, rest, is_proved=True))
        if holding:
            by_column[name] = holding
    return by_column


def _apart_at_the_ends(values: Floats) -> list[float]:
    """The lowest and highest few values, if they look like codes and stand apart from the rest."""
    found: list[float] = []
    for outermost in np.min, np.max:
        rest = values
        peeled: list[float] = []
        apart: list[float] = []
        while len(rest) and len(peeled) < MOST_CODES:
            value = outermost(rest)
            if not _LOOKS_LIKE_A_CODE.fullmatch(f"{value:.7g}"):
                break
            rest = rest[rest != value]
            peeled.append(float(value))
            if len(rest) and _is_far_from(float(value), rest, is_proved=False):
                apart = list(peeled)
        found += apart
    return found


def _is_far_from(code: float, rest: Floats, is_proved: bool) -> bool:
    if not len(rest):
        return True
    low, high = float(rest.min()), float(rest.max())
    gap = max(low - code, code - high)
    if gap <= 0 or (low == high and not is_proved):
        return False
    distinct = np.unique(rest[:: len(rest) // 20_000 + 1])
    if code > 0 and (distinct.round() % 10 == 9).mean() > 0.5:
        return False  # Among prices such as 19 and 49, 99 is one more.
    steps = np.diff(distinct)
    if not len(steps) or (gap >= high - low and gap > CLEAR_GAP * steps.max()):
        return True
    # A large amount may well be 999, but a negative one among positives needs only a clear gap.
    if code > 0 or (low < 0 and not is_proved):
        return False
    return bool(gap > CLEAR_GAP * np.median(steps[:10]))


def _notes(columns: dict[str, Floats], found: dict[str, tuple[float, ...]]) -> list[str]:
    tally: Counter[str] = Counter()
    codes = set()
    for name, values in found.items():
        for code in values:
            if cells := int((columns[name] == code).sum()):
                tally[name] += cells
                codes.add(code)
    if not tally:
        return []
    named = " and ".join(f"{code:.7g}" for code in sorted(codes))
    return [
        f"Took {named} to mean missing, in {count(tally.total(), 'cell')} of "
        f"{listing(list(tally), 3)}; --na none takes every number at its word."
    ]
