"""Which rows are clustered, how much each counts, and why the others are left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.values import Values
from kmeans_tui.errors import InputError
from kmeans_tui.text import count, listing, number

if TYPE_CHECKING:
    import polars as pl


class Reason(IntEnum):
    USED = 0
    TOTAL = 1
    CONDITION = 2
    NO_WEIGHT = 3
    GAPS = 4

    @property
    def words(self) -> str:
        return ("", "a total", "not selected", "no weight", "missing values")[self]


@dataclass(frozen=True, eq=False)
class Rows:
    reasons: Ints
    """A `Reason` for each row of the table."""
    weights: Floats | None = None
    """For each row of the table."""
    notes: tuple[str, ...] = ()
    stands_for: Floats | None = None
    """How many rows of its file each is, if the table is a sample."""

    def counted(self, which: Bools) -> int:
        """In the whole file, and so an estimate if the table is a sample."""
        return round(float(which.sum() if self.stands_for is None else self.stands_for @ which))

    @cached_property
    def used(self) -> Bools:
        return np.asarray(self.reasons == Reason.USED)

    @cached_property
    def numbers(self) -> Ints:
        """Where each used row stands in the table."""
        return np.flatnonzero(self.used)

    def without(self, unwanted: Bools, reason: Reason, note: str) -> Rows:
        """`note` has a {} for the rows that this takes out, and is kept only if there are any."""
        unwanted = unwanted & self.used
        if not unwanted.any():
            return self
        reasons = np.where(unwanted, np.uint8(reason), self.reasons)
        said = note.replace("{}", count(self.counted(unwanted), "row"), 1)
        return replace(self, reasons=reasons, notes=(*self.notes, said))


def select_rows(values: Values, where: str | None, weight: str | None) -> Rows:
    """The rows that may be clustered, whatever the features are."""
    table = values.table
    reasons = np.zeros(table.rows, np.uint8)
    reasons[list(table.totals)] = Reason.TOTAL
    rows = Rows(reasons, _weights(values, weight) if weight else None)
    if where:
        note = f"Left out {{}} where this does not hold: {where}."
        rows = rows.without(~_holds(where, values), Reason.CONDITION, note)
    if rows.weights is not None:
        note = f"Left out {{}} with no weight in {weight}."
        rows = rows.without(np.isnan(rows.weights), Reason.NO_WEIGHT, note)
    return rows


def check_condition(condition: str, values: Values) -> None:
    """Raise the InputError that a condition would, while it can still be mended."""
    if not _holds(condition, values).any():
        raise InputError(f"No row has {condition}.")


def without_gaps(
    rows: Rows, transforms: Sequence[Transform], inputs: Sequence[Floats], missing: str
) -> tuple[Rows, Bools]:
    """The rows that the policy on missing values keeps, and which rows have gaps."""
    lacking, places = np.zeros(len(rows.reasons), np.uint16), []
    for transform, values in zip(transforms, inputs, strict=True):
        is_gap = gaps_in(values) & rows.used
        if is_gap.any():
            lacking += is_gap
            places.append(f"{transform.column} ({rows.counted(is_gap):,})")
    has_gap = lacking > 0
    if missing == "drop":
        note = f"Left out {{}} with missing values in {listing(places)}."
        return rows.without(has_gap, Reason.GAPS, note), has_gap
    if missing == "nearest":
        note = "Left out {} lacking more than half of the features."
        rows = rows.without(lacking > len(transforms) / 2, Reason.GAPS, note)
    kept = count(rows.counted(has_gap & rows.used), "row")
    notes = {
        "median": f"Filled in the median in {kept} with missing values in {listing(places)}.",
        "nearest": f"Placed {kept} with gaps by their other features. Gaps: {listing(places)}.",
    }
    if (has_gap & rows.used).any():
        rows = replace(rows, notes=(*rows.notes, notes[missing]))
    return rows, has_gap


def gaps_in(values: Floats) -> Bools:
    """Which rows of a transform's values are missing."""
    if values.shape[1] == 1:
        return np.isnan(values[:, 0])
    # The minimum is NaN if any entry is, and needs no array as large as the values.
    return np.asarray(np.isnan(values.min(axis=1)))


def _weights(values: Values, name: str) -> Floats:
    column = values.table.column(name)
    if column.kind != "numbers":
        raise InputError(f"The weights must be numbers, and {column.name} is {column.kind}.")
    weights = values.numbers(column.name).astype(float)
    if (weights < 0).any():
        row = int((weights < 0).argmax())
        raise InputError(
            f"A weight cannot be negative, and row {row} has {number(weights[row])} "
            f"in {column.name}."
        )
    return weights


def _holds(condition: str, values: Values) -> Bools:
    """Where an SQL condition is true. As in SQL, it is not where a value is missing."""
    import polars as pl

    try:
        names = dict.fromkeys(pl.sql_expr(condition).meta.root_names())
        columns = [_for_sql(values, name) for name in names]
        frame = pl.DataFrame(columns or [pl.Series("", np.zeros(values.table.rows))])
        outcome = frame.sql(f"SELECT (\n{condition}\n) FROM self").to_series()
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"The condition {condition} cannot be used: {cause}. Write it as in "
            "age >= 18 AND \"home town\" = 'Leeds'."
        ) from None
    if outcome.dtype != pl.Boolean:
        raise InputError(f"The condition must be true or false for each row, unlike {condition}.")
    return np.broadcast_to(outcome.fill_null(False).to_numpy(), values.table.rows)


def _for_sql(values: Values, name: str) -> pl.Series:
    import polars as pl

    table = values.table
    try:
        column = table.column(name)
    except InputError as error:
        raise InputError(f'{error} A name with a space or a point goes in "quotes".') from None
    if column.kind == "numbers":
        return pl.Series(name, values.numbers(column.name), nan_to_null=True)
    if column.kind == "dates or times":
        milliseconds = pl.Series(name, table.moments(column.name) * 1000, nan_to_null=True)
        return milliseconds.round().cast(pl.Int64).cast(pl.Datetime("ms"))
    cells = table.text(column.name)
    is_flag = cells.drop_nulls().is_in(["true", "false"]).all()
    return (cells == "true" if is_flag else cells).alias(name)
