"""Rows that are about other rows: totals, subtotals and averages, and the notes under a table.

Two tests decide, and both compare a row with the rows next to it.

1. Does it hold their sums, to more digits than chance would explain? A label such as "Total" makes
   chance a poorer explanation, so fewer digits are then enough.
2. Does it hold the statistic that its label names, such as "Average" or "Max"?
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats

SUM = (
    r"(?:grand |sub-? ?|sous-)?tota(?:ls?|le?s|le|lt|al|ux)|sum|summ[ae]|suma|\w*summe"
    r"|(?:ins)?gesamt\w*|razem|celkem|toplam|yhteensä|итого?|всего|[合总小總][计計]|[합소총]계"
)
# A row of totals often holds the means of the columns that cannot be added up.
STATISTICS = (
    (rf"{SUM}|(?:class |overall )?(?:mean|average)|avg|mittelwert|moyenne|overall|all", np.mean),
    (r"max(?:imum)?", np.max),
    (r"min(?:imum)?", np.min),
    (r"median", np.median),
    (r"count", len),
    (r"sd|variance|st(?:andar)?d?\.? ?(?:dev|deviation|error)?", lambda cells: cells.std(ddof=1)),
)
# The cells that are worth a closer look, as a pattern for Polars.
LABEL = rf"(?i)(?-u:\b)(?:{SUM})|(?:{SUM})\s*$|^\W*(?:{'|'.join(dict(STATISTICS))})\W*$"
NOTE = re.compile(r"(?i)(?:source|note)s?\b.*[:.]|[*©†(\[]|\w+(?: \w+)?: |\d+ rows|(?:\S+ +){6}")

# So many rows at either end of a table may sum up all of it.
CLOSING_ROWS = 3
# In a longer table, a row without a label is looked at only if it stands at either end.
SHORT_TABLE = 5_000
# So many cells are added up one row at a time, for all the suspected rows together.
CELLS_ADDED_UP = 2_000_000
# How many digits must agree to explain chance away: after "Total", "Total Wine" and any other name.
DIGITS_WITH_A_BARE_LABEL, DIGITS_WITH_A_LABEL, DIGITS_WITHOUT = 1, 2, 3.5


def find_totals(columns: Sequence[Floats], labels: Mapping[int, str], before: Floats) -> list[int]:
    """`labels` has the rows whose words suggest it, and `before` the sums of earlier parts."""
    is_total = np.zeros(len(columns[0]), bool)
    upside_down = {len(is_total) - 1 - row: label for row, label in labels.items()}
    _mark(columns, labels, is_total, before)
    # Subtotals may also stand above their rows. A grand total adds up only once they are known.
    if _mark([column[::-1] for column in columns], upside_down, is_total[::-1], 0 * before):
        _mark(columns, labels, is_total, before)
    # A label that mostly stands on ordinary rows is a category, and agreed only by chance.
    on_totals = Counter(label for row, label in labels.items() if is_total[row])
    categories = Counter(labels.values()) - on_totals - on_totals
    return [row for row in np.flatnonzero(is_total).tolist() if labels.get(row) not in categories]


def is_note(cells: Sequence[str], width: int, is_set_apart: bool) -> bool:
    """Whether the filled cells of a row without numbers, under the last with any, are a note."""
    lacks_the_shape = width > 1 and (len(cells) == 1 or 2 * len(cells) < width)
    return lacks_the_shape and (is_set_apart or bool(NOTE.match(cells[0])))


def _mark(
    columns: Sequence[Floats], labels: Mapping[int, str], is_total: Bools, before: Floats
) -> bool:
    """Mark the rows that sum up rows before them. Returns whether any suspect is a total."""
    suspects = sorted({*labels, *_peaks(columns)} - {0})
    reach = max(100, CELLS_ADDED_UP // (len(suspects) + 10) // len(columns))
    for row in suspects:
        start, label = max(0, row - reach), labels.get(row, "")
        is_closing = row >= len(is_total) - CLOSING_ROWS
        near = np.stack([column[start : row + 1] for column in columns], axis=1, dtype=float)
        values, earlier = near[-1], near[:-1][~is_total[start:row]]
        if is_total[row] or not len(earlier) or np.isnan(values).all():
            continue
        since_a_total = int(np.append(is_total[start:row][::-1], True).argmax())
        if statistic := _statistic_named(label):
            follows_another = since_a_total == 0 and labels.get(row - 1) != label
            group = earlier[-since_a_total:]
            is_total[row] = follows_another or _holds(statistic, values, group, is_closing)
        if is_closing and (start or before.any()):
            # The rows that are out of reach, or in earlier parts, stand in as one.
            far = [np.nansum(each[:start][~is_total[:start]], dtype=float) for each in columns]
            earlier = np.vstack([before + far, earlier])
        # A group could start and end anywhere, and ten times the tries explain one more digit.
        needed = np.full(len(earlier), DIGITS_WITHOUT + 2 * np.log10(len(is_total)))
        if is_labelled := re.search(rf"(?i)\b(?:{SUM})\b", label):
            needed[:] = DIGITS_WITH_A_BARE_LABEL if statistic else DIGITS_WITH_A_LABEL
        elif is_closing and len(earlier) > 4:
            needed[-1] = DIGITS_WITHOUT
        digits = _digits_of_sums(values, earlier, since_a_total if is_labelled else 0)
        is_total[row] |= (digits > needed).any()
    return bool(is_total[suspects].any())


def _digits_of_sums(values: Floats, earlier: Floats, group: int) -> Floats:
    """The first test: how many digits agree with the last earlier row, the last two, and so on."""
    # A copy of a column is no further evidence.
    _, own = np.unique(np.vstack([values, earlier[-2:]]), axis=1, return_index=True)
    own = own[np.nan_to_num(values[own]) != 0]
    values, nearest_first = values[own], np.nan_to_num(earlier[::-1, own])
    digit, sizes = _last_digits(values), abs(values)
    misses = abs(nearest_first.cumsum(axis=0) - values)
    # The rounding of each row adds up, but may not explain much of the total.
    growth = np.sqrt(counts := np.arange(1, len(earlier) + 1)[:, None])
    agree = misses <= np.minimum(digit * growth, 0.02 * sizes) + 1e-7 * sizes
    digits = np.log10(1 + sizes / growth / np.maximum(misses, digit / 2))
    # To repeat a single number is no sum, unless that is all there is in a labelled `group`.
    are_sums = agree & (((nearest_first != 0).cumsum(axis=0) > 1) | (counts == group))
    is_rare = sizes > np.quantile(abs(nearest_first[:200]), 0.9, axis=0)
    # A column adds at most four digits, a size that few rows have one, and disagreement takes two.
    evidence = (np.minimum(digits, 4) * are_sums).sum(axis=1) + (are_sums & is_rare).any(axis=1)
    return np.asarray(evidence - 2 * (~agree).sum(axis=1) / max(1, len(values)))


def _statistic_named(label: str) -> Any:
    named = (each for words, each in STATISTICS if re.fullmatch(rf"(?i)\W*(?:{words})\W*", label))
    return next(named, None)


def _holds(statistic: Any, values: Floats, rows: Floats, is_closing: bool) -> bool:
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
    """The unlabelled rows worth testing: as large as the two before them put together."""
    start = 0 if len(columns[0]) <= SHORT_TABLE else -CLOSING_ROWS - 2
    sizes = np.abs(np.nan_to_num(np.array([column[start:] for column in columns], float).T))
    large = (sizes[2:] > 0.98 * (sizes[1:-1] + sizes[:-2])).sum(axis=1)
    present, rows_left = (sizes[2:] > 0).sum(axis=1), np.arange(len(large), 0, -1)
    # A last row may hold averages beside its sums.
    needed = np.where(rows_left <= CLOSING_ROWS, present // 2 + 1, np.maximum(present, 2))
    return [len(columns[0]) - int(left) for left in rows_left[large >= needed][-200:]]


def _last_digits(values: Floats) -> Floats:
    """The worth of each value's last digit: 1 for 120, and 0.01 for 3.25."""
    places = (len(f"{each:.9f}".rstrip("0").partition(".")[2]) for each in values)
    return np.array([10.0**-each for each in places])
