"""Rows at the edges that are about the data, not part of it: totals, averages and notes."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.text import count

NumberedRow: TypeAlias = tuple[int, Sequence[object]]

_TOTAL = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|summe|(?:ins)?gesamt\w*|totale?s?|totaal|all|overall"
    r"|(?:class |overall )?(?:mean|average)|avg|mittelwert|moyenne"
    r"|итого|всего|合计|总计|合計|합계)\b\W*",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"\W*(?:(?:max|min)(?:imum)?|count|n|median|mode|range|variance|sd|sem?|share|percent(?:age)?"
    r"|st(?:andar)?d?\.? ?(?:dev|deviation|error)?)\W*",
    re.IGNORECASE,
)
REMARK = re.compile(r"\W*(?:source|note)s?\b|[*©(\[]", re.IGNORECASE)
_PROSE = re.compile(r"\w+(?: \w+)?: |\d+ rows|(?:\S+ +){6}")
# An unlabelled total is looked for only this near the end: each look is a pass over the table.
LAST_WITH_NUMBERS = 3


def summary_rows(
    first_row: Sequence[NumberedRow], last_rows: Sequence[NumberedRow], columns: Sequence[Floats]
) -> tuple[list[int], list[str]]:
    """The numbers of the rows to skip, and a note on them. Their values become NaN."""
    if not columns:
        return [], []
    skipped = _summaries(last_rows[1:], columns)
    for row, cells in first_row:
        is_total = any(map(_TOTAL.match, _texts(cells)[:2]))
        if is_total and _are_totals(
            _at(row, columns), [each[row + 1 :] for each in columns], False
        ):
            skipped.append(row)
    skipped += _notes(last_rows, columns, skipped)
    return skipped, [f"Skipped {count(len(skipped), 'row')} of totals or notes."] * bool(skipped)


def _summaries(last_rows: Sequence[NumberedRow], columns: Sequence[Floats]) -> list[int]:
    rows = [(row, _texts(cells)[:2]) for row, cells in last_rows if _has_values(row, columns)]
    labelled = [
        any(_TOTAL.fullmatch(text) or _STATISTIC.fullmatch(text) for text in labels)
        for _, labels in rows
    ]
    skipped: list[int] = []
    for at, (row, labels) in enumerate(rows):
        values, above = _at(row, columns), [column[:row] for column in columns]
        if skipped and rows[at - 1][0] == skipped[-1] and labelled[at]:
            is_summary = True
        elif any(map(_TOTAL.match, labels)):
            is_summary = _are_totals(values, above, labelled[at] and all(labelled[at:]))
        elif labelled[at]:
            # Max and N are names too, so alone they are not believed.
            is_believed = len(labels[0]) > 3 or (at + 1 < len(rows) and all(labelled[at:]))
            is_summary = is_believed and _all_hold(values, above, _statistics, 3, slack=1e-3)
        else:
            fewest = 5 if np.isfinite(values).sum() > 1 else 20
            is_summary = at >= len(rows) - LAST_WITH_NUMBERS and _all_hold(
                values, above, lambda column: [float(column.sum()) or np.nan], fewest, slack=1e-6
            )
        if is_summary:
            skipped.append(row)
            for column in columns:
                column[row] = np.nan
    return skipped


def _notes(
    last_rows: Sequence[NumberedRow], columns: Sequence[Floats], summaries: Sequence[int]
) -> list[int]:
    """Remarks under the last numbers. A name whose values are all missing is not one."""
    notes: list[int] = []
    is_single_spaced = any(b[0] - a[0] == 1 for a, b in pairwise(last_rows))
    for (previous, _), (row, cells) in pairwise(last_rows):
        texts = _texts(cells)
        if _has_values(row, columns):
            notes = []
        elif row not in summaries and texts and len(cells) > 1:
            is_set_apart = is_single_spaced and row > previous + 1
            is_lone = len(texts) == 1 and (_TOTAL.fullmatch(texts[0]) or _PROSE.match(texts[0]))
            if notes or previous in summaries or is_set_apart or is_lone or REMARK.match(texts[0]):
                notes.append(row)
    return notes


def _at(row: int, columns: Sequence[Floats]) -> Floats:
    return np.array([column[row] for column in columns])


def _has_values(row: int, columns: Sequence[Floats]) -> bool:
    return bool(np.isfinite(_at(row, columns)).any())


def _texts(cells: Sequence[object]) -> list[str]:
    return [str(cell).strip() for cell in cells if cell and str(cell).strip()]


def _all_hold(
    values: Floats,
    columns: Sequence[Floats],
    figures: Callable[[Floats], list[float]],
    fewest: int,
    slack: float,
) -> bool:
    """Whether each value is one of the `figures` of its column."""
    pairs = ((value, _present(column)) for value, column in _with_values(values, columns))
    return all(
        len(column) >= fewest and np.isclose(value, figures(column), rtol=slack, atol=0).any()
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
