"""Rows at the bottom that are about the data, not part of it: totals, averages and notes."""

import re
from collections.abc import Sequence

import numpy as np

from kmeans_tui.core.arrays import Floats

_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub)?totals?|sum|summe|gesamt\w*|totale?s?|totaal|mean|average|avg|overall"
    r"|all|итого|всего|合计|总计|合計|합계)\b",
    re.IGNORECASE,
)


def footer_rows(
    last_rows: Sequence[tuple[int, Sequence[object]]], columns: Sequence[Floats]
) -> list[int]:
    """Which of `last_rows`, given as (number, cells), begin or belong to the footer."""
    if not last_rows:
        return []
    top = last_rows[0][0] + 1
    # One pass over the long part; the last few rows are added as they are judged.
    sums = np.array([np.sum(column[:top], where=np.isfinite(column[:top])) for column in columns])
    counts = np.array([np.count_nonzero(np.isfinite(column[:top])) for column in columns])
    footer: list[int] = []
    notes: list[int] = []
    for row, cells in last_rows[1:]:
        values = np.array([column[row] for column in columns])
        present = np.isfinite(values)
        texts = [str(cell).strip() for cell in cells if cell and str(cell).strip()]
        labelled = any(_SUMMARY.match(text) for text in texts[:2])
        if not present.any() and _is_note(texts, cells, labelled or bool(footer)):
            notes.append(row)
        elif present.any() and _sums_up(values[present], sums[present], counts[present], labelled):
            footer.append(row)
        elif not (footer and labelled):
            footer, notes = [], []
            sums[present] += values[present]
            counts += present
        else:
            footer.append(row)
    return footer + notes


def _is_note(texts: Sequence[str], cells: Sequence[object], expected: bool) -> bool:
    """One remark across the table's width, as opposed to a name whose values are missing."""
    return len(texts) == 1 < len(cells) and (
        expected or bool(re.search(r"[:(*©]|\w+ \w+ \w+ \w+|\d+ rows", texts[0]))
    )


def _sums_up(values: Floats, sums: Floats, counts: Floats, labelled: bool) -> bool:
    is_sum = np.isclose(values, sums, rtol=5e-3 if labelled else 1e-6, atol=0) & (sums != 0)
    if labelled:
        is_mean = np.isclose(values * counts, sums, rtol=5e-3, atol=0)
        return bool(is_sum.any() or is_mean.all() or 2 * is_mean.sum() > len(values) > 1)
    return bool(is_sum.all() and counts.min() >= (5 if len(values) > 1 else 20))
