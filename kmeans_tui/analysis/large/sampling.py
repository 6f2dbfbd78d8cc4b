"""One pass over a large file, for a weighted sample in which every far row is sure to be.

The sample depends on the choice of rows alone, so the app can change features, scaling and seed
without reading the file again, and still agree with the command.
"""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from kmeans_tui.analysis.progress import Report, parts_of
from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.start import FromRows
from kmeans_tui.core.stream import draw_from_part
from kmeans_tui.data.features.judging import roles
from kmeans_tui.data.features.judging.missing_codes import with_told_missing
from kmeans_tui.data.features.rows import select_rows
from kmeans_tui.data.features.sample import Moments, Sample
from kmeans_tui.data.read.source import Part, Source
from kmeans_tui.data.table import Column, Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings

MOST_ROWS = 200_000
FEWEST_ROWS = 10_000
MOST_CELLS = 6_000_000


def sampled(source: Source, settings: Settings, report: Report) -> tuple[Table, Sample]:
    first = source.first_rows()
    width = sum(1 if each.vectors is None else each.vectors.shape[1] for each in first.columns)
    rate = min(max(MOST_CELLS // width, FEWEST_ROWS), MOST_ROWS) / max(source.estimated_rows, 1)
    starts = settings.init.numbers if isinstance(settings.init, FromRows) else ()
    moments: dict[str, Moments] = defaultdict(Moments)
    pieces, file_rows, importance, rows = [], [], [], 0
    for part in parts_of(source, "Reading", report):
        chosen, stands_for, extremes = _drawn(part, settings, rate, moments)
        # A starting or extreme row that was not drawn comes along, and stands only for itself.
        asked = [row - rows for row in starts if rows <= row < rows + part.table.rows]
        extra = np.setdiff1d(np.array(asked + extremes, np.intp), chosen)
        order = np.append(chosen, extra).argsort()
        chosen = np.append(chosen, extra)[order]
        importance.append(np.append(stands_for, np.ones(len(extra)))[order])
        pieces.append(_piece(part.table, chosen))
        file_rows.append(chosen + rows)
        rows += part.table.rows
    if not sum(piece.rows for piece in pieces):
        raise InputError(f"No row of {source.title} is left to cluster.")
    numbers = {each.name: each.numbers for each in first.columns if each.numbers is not None}
    found = roles.numeric_roles(first.columns, numbers).items()
    naming = {name: role for name, role in found if role in (roles.COUNTER, roles.IDENTIFIER)}
    whole = np.concatenate(file_rows), np.concatenate(importance)
    return _joined(pieces), Sample(source, rows, *whole, naming, dict(moments))


def _drawn(
    part: Part, settings: Settings, rate: float, moments: dict[str, Moments]
) -> tuple[Ints, Floats, list[int]]:
    """Rows of a part, how many each stands for, and the rows with a column's least or most.

    Without those, a column's ends could be taken for wild. The part is added to `moments`.
    """
    table = part.table
    rows = select_rows(with_told_missing(table, settings.na), settings.where, settings.weight)
    if not rows.used.any():
        return np.empty(0, np.intp), np.empty(0), []
    which = slice(None) if rows.used.all() else rows.numbers
    weights = None if rows.weights is None else rows.weights[which]
    # Each column is measured against its own spread, so that none can hide a far row in another.
    columns: list[Floats] = [np.zeros((len(rows.numbers), 1), np.float32)]
    extremes: list[int] = []
    for column in table.columns:
        if column.vectors is not None:
            vectors = column.vectors[which]
            columns.append(vectors / np.float32(np.nanstd(vectors[:200]) or 1))
        elif column.kind == "numbers" and column.numbers is not None:
            own = Moments.of(column.numbers[which], weights)
            moments[column.name] += own
            scores = (column.numbers[which] - own.mean) / (np.sqrt(own.variance) or 1)
            columns.append(scores.astype(np.float32)[:, None])
            extremes += [
                int((column.numbers[which] == end).argmax()) for end in (own.low, own.high)
            ]
    values = np.hstack(columns)
    values[~np.isfinite(values)] = 0
    chosen, masses = draw_from_part((values, weights), round(rate * table.rows), 0, part.first_row)
    stands_for = masses if weights is None else masses / weights[chosen]
    # In a very wide table, the extremes would crowd out the drawn rows.
    return rows.numbers[chosen], stands_for, rows.numbers[extremes[: len(chosen) // 4]].tolist()


def _piece(table: Table, rows: Ints) -> Table:
    """Some rows of a part, holding on to nothing else of it."""
    cells = table.cells_at(rows.tolist()) if table.cells_at else pl.concat(table.batches())[rows]
    # A few strings would keep the whole buffer that they were read into alive.
    frame = pl.DataFrame.deserialize(io.BytesIO(cells.serialize()))
    columns = tuple(
        replace(
            column,
            numbers=None if column.numbers is None else column.numbers[rows],
            vectors=None if column.vectors is None else column.vectors[rows],
            cells=None,
        )
        for column in table.columns
    )
    batches = partial(iter, [frame])
    return replace(
        table, rows=len(rows), columns=columns, batches=batches, totals=(), cells_at=None
    )


def _joined(pieces: Sequence[Table]) -> Table:
    frame = pl.concat(
        [next(each.batches()) for each in pieces], how="vertical_relaxed", rechunk=True
    )
    by_column = zip(*(each.columns for each in pieces), strict=True)
    lengths = [each.rows for each in pieces]
    columns = tuple(_joined_column(each, lengths) for each in by_column)
    return replace(pieces[0], rows=frame.height, columns=columns, batches=partial(iter, [frame]))


def _joined_column(pieces: Sequence[Column], lengths: Sequence[int]) -> Column:
    column = replace(pieces[0], unreadable=sum(each.unreadable for each in pieces))
    if column.vectors is not None:
        vectors = [each.vectors for each in pieces if each.vectors is not None]
        return replace(column, vectors=np.concatenate(vectors))
    if all(each.numbers is None for each in pieces):
        return column
    numbers = [
        np.full(length, np.nan) if each.numbers is None else each.numbers
        for each, length in zip(pieces, lengths, strict=True)
    ]
    return replace(column, numbers=np.concatenate(numbers))
