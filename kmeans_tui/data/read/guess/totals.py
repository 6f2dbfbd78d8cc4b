"""Rows that are about other rows: totals, subtotals and averages, and the notes under a table.

Two tests decide, and both compare a row with the rows next to it.

1. Does it hold their sums, to more digits than chance would explain? A label such as "Total" makes
   chance a poorer explanation, so fewer digits are then enough.
2. Does it hold the statistic that its label names, such as "Average" or "Max"?
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.data.read.guess.vocabulary import NOTE, SUM, Statistic, statistic_named

# How many digits must agree to explain chance away, with a label and without one.
DIGITS_WITH_A_LABEL = 2
DIGITS_WITHOUT = 3
# One column of long fractions is not enough to pick a row out of many.
MOST_DIGITS_PER_COLUMN = 4
# So many rows at either end of a table may sum up all of it.
CLOSING_ROWS = 3
# In a longer table, a row without a label is looked at only if it stands at either end.
SHORT_TABLE = 5_000
# So many cells are added up one row at a time, for all the suspected rows together.
CELLS_ADDED_UP = 2_000_000


def find_totals(columns: Sequence[Floats], labels: Mapping[int, str], before: Floats) -> list[int]:
    """`labels` has the rows whose words suggest it, and `before` the sums of earlier parts."""
    is_total = np.zeros(len(columns[0]), bool)
    _mark(columns, labels, is_total, before)
    # A total may also stand above its rows, so the table is then read from the bottom up.
    upside_down = {len(is_total) - 1 - row: label for row, label in labels.items()}
    _mark([column[::-1] for column in columns], upside_down, is_total[::-1], 0 * before)
    # A label that mostly stands on ordinary rows is a category, and agreed only by chance.
    on_totals = Counter(label for row, label in labels.items() if is_total[row])
    on_others = Counter(label for row, label in labels.items() if not is_total[row])
    categories = on_others - on_totals
    return [row for row in np.flatnonzero(is_total).tolist() if labels.get(row) not in categories]


def is_note(cells: Sequence[str], width: int, is_set_apart: bool) -> bool:
    """Whether the filled cells of a row without numbers, under the last with any, are a note."""
    lacks_the_shape = width > 1 and (len(cells) == 1 or 2 * len(cells) < width)
    return lacks_the_shape and (is_set_apart or bool(NOTE.match(cells[0])))


def _mark(
    columns: Sequence[Floats], labels: Mapping[int, str], is_total: Bools, before: Floats
) -> None:
    """Mark the rows that sum up rows before them."""
    suspects = sorted({*labels, *_peaks(columns)} - {0})
    reach = max(100, CELLS_ADDED_UP // (len(suspects) + 10) // len(columns))
    for row in suspects:
        start, label = max(0, row - reach), labels.get(row, "")
        is_closing = row >= len(is_total) - CLOSING_ROWS
        earlier = np.stack([column[start:row] for column in columns], axis=1, dtype=float)
        earlier = earlier[~is_total[start:row]]
        values = np.array([column[row] for column in columns], float)
        if is_total[row] or not len(earlier) or np.isnan(values).all():
            continue
        if statistic := statistic_named(label):
            since_a_total = int(np.append(is_total[start:row][::-1], True).argmax())
            group = earlier[-since_a_total:]
            follows_another = is_total[row - 1] and labels.get(row - 1) != label
            is_total[row] = follows_another or any(
                _holds_statistic(statistic, values, rows, is_closing) for rows in (group, earlier)
            )
        if is_closing and (start or before.any()):
            # The rows that are out of reach, or in earlier parts, stand in as one.
            far = [np.nansum(each[:start][~is_total[:start]], dtype=float) for each in columns]
            earlier = np.vstack([before + far, earlier])
        is_total[row] |= _holds_sums(values, earlier, label, len(is_total), is_closing)


def _holds_sums(values: Floats, earlier: Floats, label: str, rows: int, is_closing: bool) -> bool:
    """The first test, tried on the last earlier row, on the last two, and so on."""
    digits, shares = _agreement(values, earlier)
    if re.search(rf"(?i)\b(?:{SUM})\b", label):
        is_expected = (shares > 0.5) | (is_closing and bool(statistic_named(label)))
        ends_a_group_of_one = shares[0] == 1 and np.nanmax(abs(values)) > 9
        needed = np.where(is_expected, 0, DIGITS_WITH_A_LABEL)
        return bool((digits > needed).any() or ends_a_group_of_one)
    spans_the_table = is_closing and len(earlier) > 4
    if spans_the_table and shares[-1] > 0.5 and digits[-1] > DIGITS_WITHOUT:
        return True
    # Any other group could start and end anywhere, and ten times the tries explain one more digit.
    return bool((digits[shares == 1] > DIGITS_WITHOUT + np.log10(rows**2)).any())


def _agreement(values: Floats, earlier: Floats) -> tuple[Floats, Floats]:
    """For each number of rows added up: the digits that agree, and the share of the columns."""
    is_filled = np.nan_to_num(values) != 0
    values, nearest_first = values[is_filled], np.nan_to_num(earlier[::-1, is_filled])
    digit, sizes = _last_digits(values), abs(values)
    misses = abs(nearest_first.cumsum(axis=0) - values)
    # The rounding of each row adds up, but may not explain much of the total.
    growth = np.sqrt(np.arange(1, len(earlier) + 1))[:, None]
    agree = misses <= np.minimum(digit * growth, 0.02 * sizes) + 1e-7 * sizes
    shares = agree.sum(axis=1) / max(1, len(values))
    digits = np.log10(1 + sizes / growth / np.maximum(misses, digit / 2))
    # To repeat a single number is no sum.
    are_sums = agree & ((nearest_first != 0).cumsum(axis=0) > 1)
    return np.where(are_sums, np.minimum(digits, MOST_DIGITS_PER_COLUMN), 0).sum(axis=1), shares


def _holds_statistic(statistic: Statistic, values: Floats, rows: Floats, is_closing: bool) -> bool:
    """The second test: whether most values are that statistic of their column."""
    # A closing row may weigh its means, or add up rows that were filtered out of the list.
    is_loose = is_closing and statistic is np.mean
    if is_loose and len(rows) > 1 and (abs(values) > np.nansum(abs(rows), axis=0)).all():
        return True
    agreeing = 0
    for value, digit, column in zip(values, _last_digits(values), rows.T, strict=True):
        if len(column := column[~np.isnan(column)]) > 1:
            leeway = column.std() / 2 if is_loose else 0
            agreeing += bool(abs(statistic(column) - value) <= max(digit / 2, leeway))
    return bool(2 * agreeing > np.count_nonzero(~np.isnan(values)))


def _peaks(columns: Sequence[Floats]) -> list[int]:
    """The unlabelled rows worth testing: as large as the few before them put together."""
    span, start = (2, 0) if len(columns[0]) <= SHORT_TABLE else (20, len(columns[0]) - 23)
    sizes = np.abs(np.nan_to_num(np.array([column[start:] for column in columns], float).T))
    running = np.vstack([np.zeros(len(columns)), sizes.cumsum(axis=0)])
    sizes, recent = sizes[span:], running[span:-1] - running[: -span - 1]
    large, present = (sizes > 0.98 * recent).sum(axis=1), (sizes > 0).sum(axis=1)
    # A last row may hold averages beside its sums.
    is_last = np.arange(len(sizes)) >= len(sizes) - CLOSING_ROWS
    peaks = np.flatnonzero(np.where(is_last, 2 * large > present, (large == present) & (large > 1)))
    return [start + span + int(row) for row in peaks[-200:]]


def _last_digits(values: Floats) -> Floats:
    """The worth of each value's last digit: 1 for 120, and 0.01 for 3.25."""
    places = (len(f"{each:.9f}".rstrip("0").partition(".")[2]) for each in values)
    return np.array([10.0**-each for each in places])
