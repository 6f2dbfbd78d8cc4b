"""Everything that decides a result, as one frozen value."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kmeans_tui.core.checks import MAX_K
from kmeans_tui.core.start import Method
from kmeans_tui.errors import InputError
from kmeans_tui.settings.parsing import items, one_of, whole
from kmeans_tui.settings.start import Init, k_of, parse_init

SCALES = {
    "auto": "auto-scaled",
    "standard": "standardized",
    "minmax": "min-max",
    "log": "log-scaled",
    "unit": "unit rows",
    "none": "unscaled",
}
TREATMENTS = ("standard", "ratio", "minmax", "log", "none", "category")
GAP_POLICIES = ("nearest", "drop", "median")
MOST_COMPARED = 6
MARKERS = ("braille", "block", "ascii")
# The fields that decide which numbers are clustered. The others decide how.
PREPARATION = ("scale", "treat", "features", "exclude", "missing", "na", "weight", "where", "id")


@dataclass(frozen=True)
class Treatment:
    """How one column is to be scaled, whatever is done with the others."""

    column: str
    how: str

    def __str__(self) -> str:
        return f"{self.column}={self.how}"


@dataclass(frozen=True)
class Settings:
    k: int | None = None
    """None means the advised K."""
    init: Init | None = None
    """None means that the user gave none: `auto`, or in the app the start of a lesson."""
    seed: int = 0
    max_iter: int = 300
    scale: str | None = None
    """None means the data's own default."""
    treat: tuple[Treatment, ...] = ()
    features: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    missing: str = "nearest"
    na: tuple[str, ...] = ()
    """More values that mean missing, or just "none" to take every number at its word."""
    weight: str | None = None
    where: str | None = None
    id: str | None = None
    """The column that names the rows, "none" for their numbers, or None to look for one."""
    k_range: range | None = None
    """None means as far as the data calls for."""

    @property
    def start(self) -> Init:
        return self.init or Method.AUTO

    def for_search(self) -> Settings:
        """For the search beside this run. A textbook run's own limit must not hold it back."""
        if self.start is Method.AUTO:
            return replace(self, init=None)
        return replace(self, init=None, max_iter=max(self.max_iter, Settings.max_iter))

    def changed(self, typed: Mapping[str, str]) -> Settings:
        """With fields replaced by what a user typed."""
        changes = {name: parse(name, text) for name, text in typed.items()}
        if given := k_of(changes.get("init", Method.AUTO)):
            changes.setdefault("k", given)
        return replace(self, **changes)

    def with_k(self, k: int) -> Settings:
        """With another K. A start that was given for some other K gives way to the default."""
        fits = k_of(self.start) in (None, k)
        return replace(self, k=k, init=self.init if fits else Method.AUTO)

    def prepared_as(self, other: Settings) -> Settings:
        """With the other's choice of rows, features and scaling."""
        return replace(self, **{name: getattr(other, name) for name in PREPARATION})


def parse(name: str, text: str) -> Any:
    """The value of one field of `Settings`, or of a kindred option, from text."""
    return _PARSERS[name](text)


_k = whole("K", 1, MAX_K)


def _k_range(text: str) -> range | None:
    if text.strip().lower() == "auto":
        return None
    ends = re.fullmatch(r"\s*(?:(\d{1,9})\s*(?:\.\.|-|:)\s*)?(\d{1,9})\s*", text)
    if not ends or int(ends[1] or 1) > int(ends[2]):
        raise InputError(f"The K range must run from low to high, as in 1..10, not {text!r}.")
    return range(_k(ends[1] or "1"), _k(ends[2]) + 1)


def _compared(text: str) -> tuple[int, ...]:
    ks = sorted({_k(part) for part in text.split(",")})
    if not 2 <= len(ks) <= MOST_COMPARED:
        raise InputError(f"Compare two to six different values of K, as in 3,4,5, not {text!r}.")
    return tuple(ks)


def _names(text: str) -> tuple[str, ...]:
    names = tuple(filter(None, items(text)))
    if not names:
        raise InputError("Name at least one column, as in age,income.")
    return names


def _treatments(text: str) -> tuple[Treatment, ...]:
    pairs = [item.rpartition("=") for item in items(text) if item]
    if not all(column for column, _, _ in pairs):
        raise InputError(f"Write treatments as in income=ratio,region=category, not {text!r}.")
    how = one_of("treat", TREATMENTS)
    return tuple(Treatment(column.strip(), how(word.strip())) for column, _, word in pairs)


def _text_or_none(text: str) -> str | None:
    return text.strip() or None


_PARSERS: dict[str, Callable[[str], Any]] = {
    "k": _k,
    "init": parse_init,
    "seed": whole("The seed", 0),
    "max_iter": whole("The iteration limit", 0),
    "scale": one_of("scale", tuple(SCALES)),
    "features": _names,
    "exclude": _names,
    "missing": one_of("missing", GAP_POLICIES),
    "treat": _treatments,
    "na": lambda text: tuple(filter(None, items(text))),
    "weight": _text_or_none,
    "where": _text_or_none,
    "id": _text_or_none,
    "k_range": _k_range,
    "compare": _compared,
    "names": items,
}
