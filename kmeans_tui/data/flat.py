"""Cells of any type as numbers or text, which is all that a flat file or a screen holds."""

import json
import re
from collections.abc import Callable
from datetime import timedelta
from functools import cache, partial
from itertools import islice
from typing import Any
from zoneinfo import available_timezones

import polars as pl

from kmeans_tui.data.read.spelling import spelled_duration

_known_zones = cache(available_timezones)


def by_position(frame: pl.DataFrame) -> pl.DataFrame:
    """With its columns called 0, 1 and so on.

    Polars takes a name such as ^a$ or * for a pattern, even in the methods of a lone column.
    """
    frame = frame.clone()
    frame.columns = [str(i) for i in range(frame.width)]
    return frame


def flat(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype == pl.String or dtype.is_numeric():
        return column
    if isinstance(dtype, pl.BaseExtension):
        return _extension(column, dtype)
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return _zoned(column, dtype.time_zone)
    if isinstance(dtype, pl.List | pl.Array) and dtype.inner.is_numeric():
        items = column.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("null"))
        return ("[" + items.list.join(", ") + "]").alias(column.name)
    if isinstance(dtype, pl.Datetime):
        return _moments(column)
    if dtype == pl.Time:
        return column.dt.to_string("%H:%M:%S%.f")
    if isinstance(dtype, pl.Duration):
        nanoseconds = {"ns": 1, "us": 1000, "ms": 1_000_000}[dtype.time_unit]
        return _each(column.to_physical(), lambda units: spelled_duration(units * nanoseconds))
    if dtype == pl.Binary:
        return _each(column, _spelled_bytes)
    if dtype.is_nested():
        as_json = partial(json.dumps, default=str, ensure_ascii=False)
        return _each(column, as_json, _json_values)
    return column.cast(pl.String)


def as_text(column: pl.Series) -> pl.Series:
    """Without the column's name, which Polars might take for a pattern."""
    return flat(column.alias("")).cast(pl.String)


def _each(
    column: pl.Series,
    spell: Callable[[Any], str],
    values_of: Callable[[pl.Series], list[Any]] = pl.Series.to_list,
) -> pl.Series:
    cells = [None if value is None else spell(value) for value in values_of(column)]
    return pl.Series(column.name, cells, pl.String)


def _json_values(column: pl.Series) -> list[Any]:
    """Within a list, struct or map, a time is spelled as in a column of its own, and so in full."""
    column, dtype = column.alias(""), column.dtype
    cells: list[Any]
    if isinstance(dtype, pl.Struct):
        fields = {each.name: _json_values(each) for each in column.struct.unnest()}
        cells = [{name: values[i] for name, values in fields.items()} for i in range(len(column))]
    elif isinstance(dtype, pl.Map):
        keys, values = _items(column.map.keys(), _texts), _items(column.map.values(), _json_values)
        cells = [dict(zip(*entries, strict=True)) for entries in zip(keys, values, strict=True)]
    elif isinstance(dtype, pl.List | pl.Array):
        cells = _items(column.cast(pl.List(dtype.inner)), _json_values)
    else:
        return (column if dtype == pl.Boolean else flat(column)).to_list()
    return [
        cell if is_there else None
        for cell, is_there in zip(cells, column.is_not_null(), strict=True)
    ]


def _items(lists: pl.Series, values_of: Callable[[pl.Series], list[Any]]) -> list[list[Any]]:
    items = iter(values_of(lists.explode(empty_as_null=False, keep_nulls=False)))
    return [list(islice(items, length or 0)) for length in lists.list.len()]


def _texts(column: pl.Series) -> list[str]:
    return as_text(column).to_list()


def _spelled_bytes(value: bytes) -> str:
    """Older programs store text as bytes. Anything else, such as a UUID, is given in hex."""
    text = value.decode(errors="surrogateescape")
    return text if text.isprintable() else value.hex()


def _moments(column: pl.Series, zone: str = "") -> pl.Series:
    """With every digit of the column's unit, which a plain cast cuts down to six."""
    places = 9 if getattr(column.dtype, "time_unit", "") == "ns" else 6
    return column.dt.to_string(f"%Y-%m-%d %H:%M:%S%.{places}f{zone}")


def _zoned(column: pl.Series, zone: str) -> pl.Series:
    """Polars stores a zone such as +05:30, or one that it does not know, but cannot print it."""
    in_utc = column.dt.convert_time_zone("UTC")
    if offset := re.fullmatch(r"([-+])(\d\d):(\d\d)", zone):
        shift = timedelta(hours=int(offset[1] + offset[2]), minutes=int(offset[1] + offset[3]))
        return _moments(in_utc.dt.replace_time_zone(None) + shift) + zone
    return _moments(column if zone in _known_zones() else in_utc, "%:z")


def _extension(column: pl.Series, dtype: pl.BaseExtension) -> pl.Series:
    """What is stored, but for the months and days of pandas, which are stored as counts."""
    stored = column.ext.storage()
    if dtype.ext_name() == "pandas.period" and '"M"' in (dtype.ext_metadata() or ""):
        return _each(stored, lambda months: f"{1970 + months // 12}-{months % 12 + 1:02}")
    if dtype.ext_name() == "pandas.period" and '"D"' in (dtype.ext_metadata() or ""):
        return flat(stored.cast(pl.Date, strict=False))
    return flat(stored)
