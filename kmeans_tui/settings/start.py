"""The starts that a user can ask for: the core's own, and those in the terms of a file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kmeans_tui.core.checks import MAX_K, whole_number
from kmeans_tui.core.start import FromRows, Method, parse_start
from kmeans_tui.errors import InputError


@dataclass(frozen=True)
class FromCenters:
    centers: tuple[tuple[float, ...], ...]
    """In the file's units."""

    @property
    def k(self) -> int:
        return len(self.centers)

    def __str__(self) -> str:
        return "centers:" + "/".join(",".join(map(repr, center)) for center in self.centers)


@dataclass(frozen=True)
class FromModel:
    """As parsed it has only its path. `analysis.model.refit` loads the rest."""

    path: str
    centers: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)
    """By feature, in the file's units."""
    names: tuple[str, ...] = ()

    @property
    def k(self) -> int | None:
        return len(self.centers) or None

    def __str__(self) -> str:
        return f"model:{self.path}"


type Init = Method | FromRows | FromCenters | FromModel


def parse_init(text: str) -> Init:
    if text.startswith("model:"):
        return FromModel(text.removeprefix("model:"))
    init = _centers(text) if text.startswith("centers:") else parse_start(text)
    whole_number(k_of(init) or 1, "K", 1, MAX_K)
    return init


def k_of(init: Init) -> int | None:
    """The K that a start spells out, if it does."""
    return None if isinstance(init, Method) else init.k


def _centers(text: str) -> FromCenters:
    groups = re.split("[/;]", text.removeprefix("centers:"))
    try:
        return FromCenters(tuple(tuple(map(float, group.split(","))) for group in groups))
    except ValueError:
        raise InputError(f"Write centers as in centers:1,2/3.5,4, not {text!r}.") from None
