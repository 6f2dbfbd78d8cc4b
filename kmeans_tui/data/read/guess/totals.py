"""Rows that are about other rows: totals, subtotals and averages, and the notes under a table.

One test decides: a total holds the sums of the rows next to it. The less its label says so, the
more of its numbers must agree.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats

_SUM = (
    r"(?:grand |sub-? ?|sous-)?tota(?:ls?|le?s|le|lt|al|ux)|sum|summ[ae]|suma|\w*summe"
    r"|(?:ins)?gesamt\w*|razem|celkem|toplam|yhteensä|итого?|всего|[合总小總][计計]|[합소총]계"
)
_MEAN = r"(?:class |overall )?(?:mean|average)|avg|mittelwert|moyenne|overall|all"
_STATISTIC = (
    r"(?:max|min)(?:imum)?|count|median|variance|sd|st(?:andar)?d?\.? ?(?:dev|deviation|error)?"
)
LABEL = rf"(?i)(?-u:\b)(?:{_SUM})|(?:{_SUM})\s*$|^\W*(?:{_MEAN}|{_STATISTIC})\W*$"
"""The cells that are worth a closer look, as a pattern for Polars."""
_IS_A_SUMMARY = re.compile(rf"(?i)\W*(?:{_SUM}|{_MEAN}|{_STATISTIC})\W*")
_MENTIONS_A_SUM = re.compile(rf"(?i)\b(?:{_SUM})\b")
_NOTE = re.compile(r"(?i)(?:source|note)s?\b.*[:.]|[*©†(\[]|\w+(?: \w+)?: |\d+ rows|(?:\S+ +){6}")

COLUMNS_JUDGED = 30
# In a longer table, a row without a label is looked at only if it stands at either end.
SHORT_TABLE = 5_000
# With more labelled rows than this, "Total" is one of a column's categories.
MOST_LABELS = 2_000
# So many cells are added up one row at a time, for all the suspected rows together.
CELLS_ADDED_UP = 2_000_000


def find_totals(columns: Sequence[Floats], labels: Mapping[int, str], before: Floats) -> list[int]:
    """`labels` has the cells that match LABEL, by row, and `before` the sums of earlier parts."""
    columns = columns[:COLUMNS_JUDGED]
    is_total = np.zeros(len(columns[0]), bool)
    labels = labels if len(labels) <= MOST_LABELS else {}
    with np.errstate(all="ignore"):
        _mark(columns, labels, is_total, before[:COLUMNS_JUDGED])
        # A total may also stand above its rows, so the table is then read from the bottom up.
        upside_down = {len(is_total) - 1 - row: label for row, label in labels.items()}
        _mark([column[::-1] for column in columns], upside_down, is_total[::-1], 0)
    return [int(row) for row in np.flatnonzero(is_total)]


def is_note(cells: Sequence[str], width: int, is_set_apart: bool) -> bool:
    """Whether the filled cells of a row without numbers, under the last with any, are a note."""
    return (
        width > 1
        and (len(cells) == 1 or 2 * len(cells) < width)
        and (is_set_apart or bool(_NOTE.match(cells[0])))
    )


def _mark(
    columns: Sequence[Floats], labels: Mapping[int, str], is_total: Bools, before: Floats | int
) -> None:
    """Mark the rows that sum up rows before them."""
    suspects = sorted({*labels, *_peaks(columns)})
    reach = max(100, CELLS_ADDED_UP // (len(suspects) + 10) // len(columns))
    for row in suspects:
        start = max(0, row - reach)
        earlier = np.stack([column[start:row] for column in columns], axis=1)[~is_total[start:row]]
        values = np.array([column[row] for column in columns], float)
        if is_total[row] or not len(earlier) or np.isnan(values).all():
            continue
        label, is_at_end = labels.get(row, ""), row >= len(is_total) - 3
        summands = earlier
        if is_at_end and (start or np.any(before)):
            far = [np.nansum(each[:start][~is_total[:start]], dtype=float) for each in columns]
            summands = np.vstack([np.add(far, before), earlier])
        is_total[row] = _are_sums(values, summands, label, len(is_total), is_at_end)
        if _IS_A_SUMMARY.fullmatch(label) and not is_total[row]:
            group = earlier[-int(np.append(is_total[start:row][::-1], True).argmax()) :]
            is_total[row] = is_total[row - 1] or any(
                _are_statistics(values, rows, label, is_at_end) for rows in (group, earlier)
            )


def _peaks(columns: Sequence[Floats]) -> list[int]:
    """The rows in which most numbers are as large as the few before them put together."""
    rows = len(columns[0])
    span, start = (2, 0) if rows <= SHORT_TABLE else (20, rows - 23)
    sizes = np.abs(
        np.nan_to_num(np.stack([column[start:] for column in columns], axis=1, dtype=float))
    )
    running = np.vstack([np.zeros(len(columns)), sizes.cumsum(axis=0)])
    are_large = (sizes[span:] >= 0.98 * (running[span:-1] - running[: -span - 1])) & (
        sizes[span:] > 0
    )
    peaks = np.flatnonzero(2 * are_large.sum(axis=1) > (sizes[span:] > 0).sum(axis=1))
    return [start + span + int(row) for row in peaks[-200:]]


def _last_digits(values: Floats) -> Floats:
    """The worth of each value's last digit: 1 for 120, and 0.01 for 3.25."""
    return np.array(
        [10.0 ** -len(f"{value:.9f}".rstrip("0").partition(".")[2]) for value in values]
    )


def _are_sums(values: Floats, earlier: Floats, label: str, rows: int, is_at_end: bool) -> bool:
    """Whether the values are the sums of the last few earlier rows, however many that may be."""
    nearest_first = np.nan_to_num(earlier[::-1])
    runs = np.arange(1, len(earlier) + 1)[:, None]
    digit, sizes = _last_digits(values), np.abs(values)
    misses = np.abs(nearest_first.cumsum(axis=0, dtype=float) - values)
    agree = (misses <= np.minimum(digit * np.sqrt(runs), 0.02 * sizes) + 1e-7 * sizes) & (sizes > 0)
    shares = agree.sum(axis=1) / np.count_nonzero(sizes > 0)
    # To repeat a single number is no sum, unless the whole row repeats a group of one.
    are_sums = agree & ((nearest_first != 0).cumsum(axis=0) > 1)
    if _MENTIONS_A_SUM.search(label) or _IS_A_SUMMARY.fullmatch(label):
        enough = 0 if _IS_A_SUMMARY.fullmatch(label) else 0.5
        return bool(
            ((shares > enough) & are_sums.any(axis=1)).any() or (shares[0] == 1 and sizes.max() > 9)
        )
    # With no label, so many digits must agree that chance cannot explain it.
    digits = np.log10(
        sizes / np.sqrt(runs) / np.maximum(misses, digit / 2),
        where=are_sums,
        out=np.zeros(misses.shape),
    )
    if is_at_end and len(earlier) >= 5 and shares[-1] > 0.5 and digits[-1].sum() > 3:
        return True
    beside_the_best = digits.sum(axis=1) - digits.max(axis=1)
    return bool(((shares == 1) & (beside_the_best > 3 + np.log10(rows))).any())


def _are_statistics(values: Floats, rows: Floats, label: str, is_at_end: bool) -> bool:
    """Whether most values are their column's mean, or another of its usual statistics."""
    agreeing = 0
    for value, digit, column in zip(values, _last_digits(values), rows.T, strict=True):
        column = column[~np.isnan(column)]
        if len(column) > 1:
            figures = [column.mean(), np.median(column), column.min(), column.max(), len(column)]
            misses = np.abs(np.array([*figures, column.std(ddof=1)]) - value)
            # The mean in a last row is often weighted, so there it need only be near the middle.
            may_be_weighted = is_at_end and not re.fullmatch(rf"(?i)\W*(?:{_STATISTIC})\W*", label)
            is_central = may_be_weighted and misses[0] <= column.std() / 2
            agreeing += bool(is_central or misses.min() <= digit / 2)
    return bool(2 * agreeing > np.count_nonzero(~np.isnan(values)))
