"""Rows at the edges that are about the data, not part of it: totals, averages and notes."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.text import count

NumberedRow: TypeAlias = tuple[int, Sequence[object]]

_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|summe|gesamt\w*|totale?s?|totaal|mean|average|avg|overall"
    r"|all|итого|всего|合计|总计|合計|합계)\b\W*",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"\W*(?:max|min)(?:imum)?\W*|\W*(?:count|n|median|sd|std\.? ?(?:dev)?|stdev)\W*", re.IGNORECASE
)
_NOTE = re.compile(r": |^\W*(?:source|note)s?\b|^[*©(]|\d+ rows|(?:\S+ +){6}", re.IGNORECASE)


def summary_rows(
    first_row: Sequence[NumberedRow], last_rows: Sequence[NumberedRow], columns: Sequence[Floats]
) -> tuple[list[int], list[str]]:
    """The numbers of the rows to skip, and a note on them."""
    skipped = _footer(last_rows, columns)
    end = min(skipped, default=len(columns[0]))
    for row, cells in first_row:
        values = np.array([column[row] for column in columns])
        is_total = any(map(_TOTAL.match, _texts(cells)[:2]))
        if is_total and _are_totals(values, [column[row + 1 : end] for column in columns], False):
            skipped.append(row)
    return skipped, [f"Skipped {count(len(skipped), 'row')} of totals or notes."] * bool(skipped)


def _footer(last_rows: Sequence[NumberedRow], columns: Sequence[Floats]) -> list[int]:
    footer: list[int] = []
    notes: list[int] = []
    for at, (row, cells) in enumerate(last_rows[1:], 1):
        values, texts = np.array([column[row] for column in columns]), _texts(cells)
        above = [column[:row] for column in columns]
        is_labelled = any(_TOTAL.match(text) or _STATISTIC.fullmatch(text) for text in texts[:2])
        if not np.isfinite(values).any():
            # A name whose values are all missing is a row of data.
            is_set_apart = row - last_rows[at - 1][0] > 1 == last_rows[1][0] - last_rows[0][0]
            is_expected = footer or notes or is_labelled or is_set_apart
            is_summary = len(texts) == 1 < len(cells) and bool(
                is_expected or _NOTE.search(texts[0])
            )
            notes += [row] * is_summary
        else:
            is_summary = (bool(footer) and is_labelled) or _sums_up(texts[:2], values, above)
            footer += [row] * is_summary
        if not is_summary:
            footer, notes = [], []
    return footer + notes


def _texts(cells: Sequence[object]) -> list[str]:
    return [str(cell).strip() for cell in cells if cell and str(cell).strip()]


def _sums_up(labels: Sequence[str], values: Floats, above: Sequence[Floats]) -> bool:
    if any(map(_TOTAL.match, labels)):
        return _are_totals(values, above, any(map(_TOTAL.fullmatch, labels)))
    pairs = ((value, _present(column)) for value, column in _with_values(values, above))
    if any(map(_STATISTIC.fullmatch, labels)):
        return all(
            len(column) > 2 and np.isclose(value, _statistics(column), rtol=1e-3, atol=0).any()
            for value, column in pairs
        )
    fewest = 5 if np.isfinite(values).sum() > 1 else 20
    return all(
        len(column) >= fewest and value and np.isclose(value, column.sum(), rtol=1e-6, atol=0)
        for value, column in pairs
    )


def _are_totals(values: Floats, columns: Sequence[Floats], may_be_weighted: bool) -> bool:
    """Whether a value is its column's sum, or most are means. Cells may have been rounded."""
    means = 0
    for value, column in _with_values(values, columns):
        column = _present(column)
        if len(column) > 1:
            total = column.sum()
            rounding = min(np.sqrt(len(column)), 0.05 * abs(total)) * (value % 1 == 0)
            if total and abs(value - total) <= 5e-3 * abs(total) + rounding:
                return True
            leeway = 0.5 * column.std() * may_be_weighted
            means += abs(value - column.mean()) <= 5e-3 * abs(value) + leeway
    return bool(2 * means > np.isfinite(values).sum())


def _with_values(values: Floats, columns: Sequence[Floats]) -> list[tuple[float, Floats]]:
    return [pair for pair in zip(values.tolist(), columns, strict=True) if np.isfinite(pair[0])]


def _present(column: Floats) -> Floats:
    is_finite = np.isfinite(column)
    return column if is_finite.all() else column[is_finite]


def _statistics(column: Floats) -> list[float]:
    found = column.min(), column.max(), len(column), np.median(column), column.std(ddof=1)
    return list(map(float, found))
