"""JSON Lines, and a JSON array of objects, on its own or inside an object as GeoJSON has it."""

import io
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import require_memory, require_room_for
from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.grid import Grid, grid_of
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

# Python's objects take about this many times the memory of their JSON.
MEMORY_AS_OBJECTS = 12
SMALL_TEXT = 4 << 20
_BETWEEN_VALUES = re.compile(r"(?:\s*+(?:```|//|#)[^\n]*+)*+\s*+")


def read(text: Decoded, reading: Reading) -> Grid:
    title, content = text.file.title, text.read()
    if len(content) > SMALL_TEXT and (frame := _flat_lines(content)) is not None:
        return grid_of(frame)
    require_memory(len(content) * MEMORY_AS_OBJECTS)
    rows = _rows(title, _values(title, content.decode()))
    names = dict.fromkeys(name for row in rows for name in row)
    require_room_for(len(rows), len(names))
    return grid_of(
        pl.DataFrame(
            {_encodable(name): column_of([row.get(name) for row in rows]) for name in names}
        )
    )


def column_of(values: Sequence[Any]) -> pl.Series:
    """With the type that all the values have. Values of mixed or nested types become text."""
    check_cancelled()
    types = set(map(type, values)) - {type(None)}
    with suppress(TypeError, OverflowError, UnicodeError, ValueError):
        for allowed, dtype in (
            ({str}, pl.String),
            ({bool}, pl.Boolean),
            ({int}, pl.Int64),
            ({bytes}, pl.Binary),
        ):
            if types <= allowed:
                return pl.Series(values, dtype=dtype)
        if types <= {int, float} and all(
            type(each) is not int or abs(each) <= 2**53 for each in values
        ):
            return pl.Series(values, dtype=pl.Float64)
    return pl.Series([None if each is None else _as_text(each) for each in values], dtype=pl.String)


def _as_text(value: Any) -> str:
    return _encodable(
        value
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False, default=bytes.hex)
    )


def _encodable(text: str) -> str:
    """JSON may spell out half of a surrogate pair, which is no character."""
    return text.encode(errors="backslashreplace").decode()


def _flat_lines(content: bytes) -> pl.DataFrame | None:
    """The quick way, if all keys are among the first line's and no object is nested."""
    with suppress(ValueError, RecursionError, pl.exceptions.PolarsError):
        first = json.loads(content[: content.find(b"\n")])
        if (
            isinstance(first, dict)
            and len(first) <= 100
            and content.count(b"{") <= content.count(b"\n") + 1
        ):
            known = sum(content.count(json.dumps(name).encode() + b":") for name in first)
            if known == content.count(b'":') and not re.search(rb'"\s+:', content):
                return pl.read_ndjson(io.BytesIO(content), infer_schema_length=None)
    return None


def _values(title: str, text: str) -> list[Any]:
    decoder, values, position = json.JSONDecoder(), [], 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, gap.end()) + 1
            raise InputError(f"Line {line:,} of {title} is not valid JSON.") from None
        values.append(value)
        if len(values) % 10_000 == 0:
            check_cancelled()
    return values


def _rows(title: str, values: list[Any]) -> list[dict[str, Any]]:
    if len(values) == 1 and isinstance(values[0], dict):
        lists = [
            each
            for each in values[0].values()
            if isinstance(each, list) and each and isinstance(each[0], dict)
        ]
        if not lists and any(isinstance(each, list | dict) for each in values[0].values()):
            raise InputError(f"{title} is JSON, but has no list with an object for each row.")
        values = max(lists, key=len, default=values)
    elif len(values) == 1:
        values = values[0]
    if all(isinstance(row, list) for row in values):
        return [{f"column_{i}": cell for i, cell in enumerate(row, 1)} for row in values]
    if not all(isinstance(row, dict) for row in values):
        raise InputError(f"{title} must hold a JSON object for each row.")
    return [_with_properties(row) if row.get("type") == "Feature" else row for row in values]


def _with_properties(feature: dict[str, Any]) -> dict[str, Any]:
    """A GeoJSON feature keeps its columns one level down."""
    properties = feature.get("properties")
    if not isinstance(properties, dict):
        return feature
    others = {key: value for key, value in feature.items() if key not in ("type", "properties")}
    return properties | {
        f"feature_{key}" if key in properties else key: value for key, value in others.items()
    }
