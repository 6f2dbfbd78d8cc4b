"""Dates, times of day and durations, written as text, in seconds."""

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Floats
from kmeans_tui.errors import InputError

_CLOCK = (
    r"(?i)(?:^|[ T])(?<sign>-)?(?<hours>\d+):(?<minutes>\d\d)(?::(?<seconds>\d\d(?:\.\d+)?))?"
    r" ?(?<half>[ap]m)? ?(?:Z|UTC|(?<east>[-+])(?<zone_hours>\d\d):?(?<zone_minutes>\d\d)?)?$"
)
_CLOCK_WITH_POINTS = r"^([01]\d|2[0-3])\.([0-5]\d)\.([0-5]\d)$"
# Each pair reads the same cells, with the day first and with the month first.
_DAY_OR_MONTH_FIRST = ("%d-%m-%y", "%m-%d-%y"), ("%d-%m-%Y", "%m-%d-%Y")
_CLEAR = "%Y-%m-%d", "%d-%B-%y", "%d-%B-%Y", "%B-%d-%Y"


def seconds_since_1970(name: str, cells: pl.Series) -> Floats:
    """NaN where a cell is missing or unreadable. A time without a zone is taken as UTC."""
    if cells.str.contains(_CLOCK_WITH_POINTS).all():
        cells = cells.str.replace_all(".", ":", literal=True)
    dates = cells.str.replace(_CLOCK, "")
    days = _days(name, dates).cast(pl.Float64).to_numpy()
    clock = _seconds_on_the_clock(cells)
    is_only_a_time = (dates == "").fill_null(False).to_numpy()
    return np.where(is_only_a_time, clock, days * 86_400 + np.nan_to_num(clock))


def _seconds_on_the_clock(cells: pl.Series) -> Floats:
    parts = cells.str.extract_groups(_CLOCK).struct.unnest()

    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64, strict=False)

    half = pl.col("half").str.to_lowercase()
    of_twelve = part("hours") % 12 + pl.when(half == "pm").then(12).otherwise(0)
    hours = pl.when(half.is_null()).then(part("hours")).otherwise(of_twelve)
    seconds = hours * 3600 + part("minutes") * 60 + part("seconds").fill_null(0)
    zone = part("zone_hours").fill_null(0) * 3600 + part("zone_minutes").fill_null(0) * 60
    seconds = pl.when(pl.col("sign").is_null()).then(seconds).otherwise(-seconds)
    seconds = pl.when(pl.col("east") == "-").then(seconds + zone).otherwise(seconds - zone)
    return parts.select(seconds).to_series().to_numpy()


def _days(name: str, dates: pl.Series) -> pl.Series:
    """Days since 1970, by the one layout that reads the most cells."""
    distinct = dates.drop_nulls().unique().sort()
    dashed = distinct.str.replace_all(r"[-/., ]+", "-").str.replace(r"^(\d{4}-\d\d)$", "${1}-01")

    def read(layout: str) -> pl.Series:
        found = dashed.str.to_date(layout, strict=False)
        # Without this, 01/02/03 would pass for the second of February in the year 1.
        return found.set(found.dt.year() < 1000, None).cast(pl.Int32)

    best = min(map(read, _CLEAR), key=pl.Series.null_count)
    for layouts in _DAY_OR_MONTH_FIRST:
        day_first, month_first = map(read, layouts)
        if min(day_first.null_count(), month_first.null_count()) >= best.null_count():
            continue
        best = min(day_first, month_first, key=pl.Series.null_count)
        differing = distinct.filter(day_first != month_first)
        is_a_tie = day_first.null_count() == month_first.null_count()
        # Between points, the day always comes first.
        if is_a_tie and len(differing) and "." not in differing[0]:
            raise InputError(
                f"Column {name} has dates such as {differing[0]}, and none shows whether the day "
                "or the month comes first: write them as 2024-01-31, or leave the column out."
            )
    return dates.replace_strict(distinct, best, default=None, return_dtype=pl.Int32)
