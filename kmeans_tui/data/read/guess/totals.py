"""Rows that are about other rows: totals, subtotals and averages, and the notes under a table.

One test decides: a total holds the sums of the rows next to it. The less its label says so, the
more of its numbers must agree.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.data.read.guess.vocabulary import NOTE, SUM, Statistic, statistic_named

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
    uses, failures = (
        Counter(labels.values()),
        Counter(v for k, v in labels.items() if not is_total[k]),
    )
    totals = map(int, np.flatnonzero(is_total))
    return [row for row in totals if 2 * failures[labels.get(row, "")] <= uses[labels.get(row, "")]]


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
        start, label, is_last = max(0, row - reach), labels.get(row, ""), row >= len(is_total) - 3
        earlier = np.stack([column[start:row] for column in columns], axis=1, dtype=float)
        earlier = earlier[~is_total[start:row]]
        values = np.array([column[row] for column in columns], float)
        if is_total[row] or not len(earlier) or np.isnan(values).all():
            continue
        if statistic := statistic_named(label):
            group = earlier[-int(np.append(is_total[start:row][::-1], True).argmax()) :]
            follows_another = is_total[row - 1] and labels.get(row - 1) != label
            is_total[row] = follows_another or any(
                _are(statistic, values, rows, is_last) for rows in (group, earlier)
            )
        if is_last and (start or before.any()):
            far = [np.nansum(each[:start][~is_total[:start]], dtype=float) for each in columns]
            earlier = np.vstack([before + far, earlier])
        is_total[row] |= _are_sums(values, earlier, label, len(is_total), is_last)


def _peaks(columns: Sequence[Floats]) -> list[int]:
    """The rows whose numbers are as large as the few before them put together."""
    span, start = (2, 0) if len(columns[0]) <= SHORT_TABLE else (20, len(columns[0]) - 23)
    sizes = np.abs(np.nan_to_num(np.array([column[start:] for column in columns], float).T))
    running = np.vstack([np.zeros(len(columns)), sizes.cumsum(axis=0)])
    sizes, recent = sizes[span:], running[span:-1] - running[: -span - 1]
    large, present = (sizes > 0.98 * recent).sum(axis=1), (sizes > 0).sum(axis=1)
    # A last row may hold averages beside its sums.
    is_last = np.arange(len(sizes)) >= len(sizes) - 3
    peaks = np.flatnonzero(np.where(is_last, 2 * large > present, (large == present) & (large > 1)))
    return [start + span + int(row) for row in peaks[-200:]]


def _last_digits(values: Floats) -> Floats:
    """The worth of each value's last digit: 1 for 120, and 0.01 for 3.25."""
    places = (len(f"{each:.9f}".rstrip("0").partition(".")[2]) for each in values)
    return np.array([10.0**-each for each in places])


def _are_sums(values: Floats, earlier: Floats, label: str, rows: int, is_last: bool) -> bool:
    """Whether the values are the sums of the last few earlier rows, however many that may be."""
    nearest_first, digit, sizes = np.nan_to_num(earlier[::-1]), _last_digits(values), abs(values)
    roots = np.sqrt(np.arange(1, len(earlier) + 1))[:, None]
    misses = np.abs(nearest_first.cumsum(axis=0) - values)
    agree = (misses <= np.minimum(digit * roots, 0.02 * sizes) + 1e-7 * sizes) & (sizes > 0)
    shares = agree.sum(axis=1) / np.count_nonzero(sizes > 0)
    # To repeat a single number is no sum, unless the whole row repeats a group of one.
    are_sums = agree & ((nearest_first != 0).cumsum(axis=0) > 1)
    # How many digits agree, beyond those that chance would explain.
    digits = np.where(are_sums, np.log10(sizes / roots / np.maximum(misses, digit / 2)), 0)
    if re.search(rf"(?i)\b(?:{SUM})\b", label):
        closes_the_table = is_last and bool(statistic_named(label))
        is_telling = (shares > 0.5) | (digits.sum(axis=1) > 2) | closes_the_table
        # Under a list that was filtered or cut short, the total is more than the rows shown.
        if closes_the_table and len(earlier) > 1 and (sizes > abs(nearest_first).sum(axis=0)).all():
            return True
        is_group_of_one = shares[0] == 1 and np.nanmax(sizes) > 9
        return bool(is_group_of_one or are_sums[is_telling].any())
    sums_all = is_last and len(earlier) >= 5 and shares[-1] > 0.5 and digits[-1].sum() > 3
    beside_the_best = digits.sum(axis=1) - digits.max(axis=1)
    return bool(sums_all or (beside_the_best[shares == 1] > 3 + np.log10(rows)).any())


def _are(statistic: Statistic, values: Floats, rows: Floats, is_last: bool) -> bool:
    """Whether most values are that statistic of their column."""
    agreeing = 0
    for value, digit, column in zip(values, _last_digits(values), rows.T, strict=True):
        if len(column := column[~np.isnan(column)]) > 1:
            # The mean in a last row is often weighted, so there it need only be near the middle.
            leeway = column.std() / 2 if is_last and statistic is np.mean else 0
            agreeing += bool(abs(statistic(column) - value) <= max(digit / 2, leeway))
    return bool(2 * agreeing > np.count_nonzero(~np.isnan(values)))
