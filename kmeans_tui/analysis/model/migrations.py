"""Bringing a model of an earlier version up to this one, a version at a time."""

from collections.abc import Callable
from typing import Any

type Document = dict[str, Any]

VERSION = 2


def _from_1(old: Document) -> Document:
    """Version 1 had one kind of scaling for all features, each of them a column of numbers."""
    scaling, fill = old["scaling"], old["fill_values"]
    kind, how = {
        "standard": ("number", "standard"),
        "minmax": ("number", "minmax"),
        "none": ("number", "none"),
        "log": ("ratio", "standard"),
    }[scaling["kind"]]
    columns = zip(old["features"], scaling["offset"], scaling["spread"], strict=True)
    missing = "drop" if fill is None else "median"
    return old | {
        "version": 2,
        "transforms": [
            {"kind": kind, "column": name, "scaling": how, "offset": offset, "spread": spread}
            for name, offset, spread in columns
        ],
        "unit_rows": False,
        "precision": "float64",
        "missing": missing,
        "fill_values": None if fill is None else [[value] for value in fill],
        "missing_codes": {},
        "missing_words": [],
        "baseline": None,
        "settings": {"scale": scaling["kind"], "missing": missing},
    }


_STEPS: dict[int, Callable[[Document], Document]] = {1: _from_1}


def migrated(document: Document) -> Document:
    while document["version"] != VERSION:
        document = _STEPS[document["version"]](document)
    return document
