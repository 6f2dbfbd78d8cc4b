"""Weka's ARFF, dense or sparse."""

import re
from dataclasses import replace

import polars as pl

from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.grid import Grid, grid_of
from kmeans_tui.data.table import unique_names
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{[^}}]*\}}|\w*)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}][^,\t{{}}%]*")
_WORD = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+")
_NUMERIC = "numeric", "real", "integer"


def read(text: Decoded, reading: Reading) -> Grid:
    title = text.file.title
    header, *data = re.split(r"(?im)^[ \t]*@data\b", text.read().decode(), maxsplit=1)
    attributes = _ATTRIBUTE.findall(header)
    if not data or not attributes:
        raise InputError(f"{title} is an ARFF file without its @attribute or @data lines.")
    lines = data[0].split("\n")
    require_room_for(len(lines), len(attributes))
    levels = [_values(kind, _VALUE) if kind.startswith("{") else [] for _, kind in attributes]
    # What a sparse row leaves out is zero, or the first of a nominal attribute's values.
    zeros = [each[0] if each else "0" for each in levels]
    rows = []
    for number, line in enumerate(map(str.strip, lines), header.count("\n") + 1):
        if line and not line.startswith("%"):
            row = _sparse(line, zeros) if line.startswith("{") else _dense(line, len(zeros))
            if len(row) != len(zeros):
                raise InputError(
                    f"Line {number:,} of {title} does not match its {len(zeros):,} attributes."
                )
            rows.append([None if cell == "?" else cell for cell in row])
    names = [_unquoted(name) for name, _ in attributes]
    frame = pl.DataFrame(rows, dict.fromkeys(unique_names(names), pl.String), orient="row")
    texts = frozenset(i for i, (_, kind) in enumerate(attributes) if kind.lower() not in _NUMERIC)
    labels: dict[str, dict[float | str, str]] = {
        name: {level: level for level in each}
        for name, each in zip(names, levels, strict=True)
        if each
    }
    return replace(grid_of(frame), headings=names, typed=texts, value_labels=labels)


def _dense(line: str, width: int) -> list[str]:
    """Values are parted by commas or white space, and may be followed by the row's weight."""
    line = re.sub(r",\s*\{[^{}'\"]*\}$", "", line)
    values = _values(line, _VALUE)
    return values if len(values) == width else _values(line, _WORD)


def _sparse(line: str, zeros: list[str]) -> list[str]:
    row, words = zeros.copy(), _values(line, _WORD)
    for index, value in zip(words[::2], words[1::2], strict=False):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(row):
            return []
        row[int(index)] = value
    return row


def _values(line: str, pattern: re.Pattern[str]) -> list[str]:
    return [_unquoted(each.strip()) for each in pattern.findall(line) if not each.startswith("%")]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), value[1:-1])
