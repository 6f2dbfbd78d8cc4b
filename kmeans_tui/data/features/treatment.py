"""Which transform each feature gets, and fitting them all into one space."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.features.judging import roles
from kmeans_tui.data.features.judging.choice import Choice, columns_named
from kmeans_tui.data.features.judging.shapes import (
    SharedUnit,
    embedding_columns,
    is_skewed_amount,
    knee_of,
    shared_units,
)
from kmeans_tui.data.features.rows import Rows, gaps_in
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.statistics import ordered_sample, without_extremes
from kmeans_tui.data.features.transforms.answers import in_order
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.category import Category
from kmeans_tui.data.features.transforms.globe import Globe
from kmeans_tui.data.features.transforms.numbers import Date, Number, Ordered, Ratio, Scaling
from kmeans_tui.data.features.transforms.vector import Vector
from kmeans_tui.data.features.values import Values
from kmeans_tui.data.table import Column
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Treatment

MOST_LEVELS = 10_000
# Wide tables of float32 stay float32, which halves their memory.
FEWEST_DIMENSIONS_IN_FLOAT32 = 32
_SCALINGS: dict[str, Scaling] = {
    "auto": "tamed",
    "standard": "standard",
    "log": "standard",
    "minmax": "minmax",
    "none": "none",
    "unit": "raw",
}


class Plan:
    """The features' transforms, before they are fitted."""

    def __init__(
        self, values: Values, rows: Rows, choice: Choice, scale: str, told: Sequence[Treatment]
    ) -> None:
        self._values, self._rows, self._roles, self._scale = values, rows, choice.roles, scale
        self._told = {
            column.name: each.how
            for each in told
            for column in columns_named(values.table, [each.column])
        }
        # What the user has spoken for takes no part in a globe or a shared scale.
        free = {
            each.name: values.numbers(each.name)
            for each in choice.features
            if scale == "auto" and each.kind == "numbers" and each.name not in self._told
        }
        self._partners = _partners(roles.coordinate_pairs(free))
        self._units = shared_units(
            {
                name: self._in_use(numbers)
                for name, numbers in free.items()
                if name not in self._partners and self._roles.get(name) != roles.CODE
            }
        )
        self._unit_of = {name: unit for unit in self._units for name in unit.names}
        self._embedding_columns = embedding_columns(choice.features)
        self.transforms = self._transforms(choice.features)

    def fitted(self, inputs: Sequence[Floats], rows: Rows) -> Space:
        transforms = {}
        for transform, values in zip(self.transforms, inputs, strict=True):
            check_cancelled()
            known = rows.used & ~gaps_in(values)
            if not known.any():
                raise InputError(f"Column {transform.column} has no values in the rows in use.")
            transforms[transform.column] = transform.fitted(*_of_rows(values, rows.weights, known))
        for unit in self._units:
            transforms |= _on_one_scale([transforms[name] for name in unit.names])
        is_single = all(values.dtype == np.float32 for values in inputs)
        is_wide = sum(each.width for each in self.transforms) >= FEWEST_DIMENSIONS_IN_FLOAT32
        precision = "float32" if is_single and is_wide else "float64"
        return Space(
            tuple(transforms.values()), self._scale == "unit", precision, self._embedding_columns
        )

    def _transforms(self, features: Sequence[Column]) -> list[Transform]:
        transforms: list[Transform] = []
        paired = set()
        for column in features:
            check_cancelled()
            if column.name not in self._partners:
                transforms.append(self._transform(column))
            elif column.name not in paired:
                other, is_latitude = self._partners[column.name]
                paired.add(other)
                transforms.append(Globe(column.name, other, is_latitude, len(features) == 2))
        return transforms

    def _transform(self, column: Column) -> Transform:
        name, how = column.name, self._told.get(column.name)
        if column.kind == "empty":
            raise InputError(f"Column {name} is empty, so it cannot be a feature.")
        if column.vectors is not None:
            is_scaled = _SCALINGS.get(how or self._scale) not in ("none", "raw")
            return Vector(name, column.vectors.shape[1], is_scaled)
        if how == "category":
            return Category(name, self._levels(name))
        if column.kind == "dates or times":
            return Date(name, _SCALINGS.get(how or self._scale, "standard"))
        if column.numbers is None or (not how and _is_mostly_words(column)):
            if how:
                raise InputError(f"Column {name} holds no numbers, so it can only be a category.")
            levels = self._levels(name)
            ordered = in_order(levels)
            return Ordered(name, levels=ordered) if ordered else Category(name, levels)
        if how == "ratio":
            return Ratio(name, "tamed", knee=knee_of(self._sample(name)))
        if (how or self._scale) == "log":
            return Ratio(name)
        if how or self._scale != "auto":
            return Number(name, _SCALINGS[how or self._scale])
        return self._as_its_values_call_for(name)

    def _as_its_values_call_for(self, name: str) -> Transform:
        if unit := self._unit_of.get(name):
            return _in_unit(name, unit)
        if self._roles.get(name) == roles.CODE:
            return Category(name, self._levels(name))
        ordered = self._sample(name)
        if not len(ordered):
            return Number(name)
        if np.count_nonzero(np.diff(without_extremes(ordered))) <= 1:
            return Number(name, "flag")
        if is_skewed_amount(ordered):
            return Ratio(name, "tamed", knee=knee_of(ordered))
        return Number(name, "tamed")

    def _levels(self, name: str) -> tuple[str, ...]:
        levels = self._values.levels(name)
        codes = self._in_use(levels.codes)
        counts = np.bincount(codes[codes >= 0], minlength=len(levels.names))
        order = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]
        if len(order) > MOST_LEVELS:
            raise InputError(
                f"Column {name} has {len(order):,} different values, and a category may have "
                f"{MOST_LEVELS:,}."
            )
        return tuple(levels.names[level] for level in order)

    def _sample(self, name: str) -> Floats:
        numbers = self._values.numbers(name)
        known = self._rows.used & ~np.isnan(numbers)
        if not known.any():
            return np.empty(0)
        return ordered_sample(*_of_rows(numbers, self._rows.weights, known))

    def _in_use(self, column: NDArray[Any]) -> NDArray[Any]:
        return column if self._rows.used.all() else column[self._rows.used]


def stand_ins(
    transforms: Sequence[Transform], inputs: Sequence[Floats], rows: Rows
) -> list[Floats]:
    """What fills each transform's gaps under `--missing median`."""
    found = []
    for transform, values in zip(transforms, inputs, strict=True):
        known = rows.used & ~gaps_in(values)
        if not known.any():
            raise InputError(f"Column {transform.column} has no values in the rows in use.")
        found.append(transform.stand_in(*_of_rows(values, rows.weights, known)))
    return found


def _of_rows(values: Floats, weights: Floats | None, which: Bools) -> tuple[Floats, Floats | None]:
    if which.all():
        return values, weights
    if weights is None or not weights[which].any():
        return values[which], None
    return values[which], weights[which]


def _is_mostly_words(column: Column) -> bool:
    """Such as a drive that is "front", "rear" or "4"."""
    assert column.numbers is not None
    numbers = int(np.count_nonzero(~np.isnan(column.numbers)))
    return column.kind == "text" or (column.kind != "numbers" and column.unreadable >= numbers)


def _partners(pairs: Sequence[tuple[str, str]]) -> Mapping[str, tuple[str, bool]]:
    """For each coordinate, the other of its pair and whether it is itself the latitude."""
    partners = {}
    for latitude, longitude in pairs:
        partners[latitude], partners[longitude] = (longitude, True), (latitude, False)
    return partners


def _in_unit(name: str, unit: SharedUnit) -> Number:
    number = Number(name, "shared") if unit.knee is None else Ratio(name, "shared", knee=unit.knee)
    if unit.limits is None:
        return number
    low, high = number.bend(np.array(unit.limits)).tolist()
    return replace(number, low=low, high=high)


def _on_one_scale(transforms: Sequence[Transform]) -> dict[str, Transform]:
    """The scale on which the average column counts as much as one standardized number."""
    numbers = [each for each in transforms if isinstance(each, Number)]
    spread = math.hypot(*(each.spread for each in numbers)) / math.sqrt(len(numbers))
    return {each.column: replace(each, spread=spread) for each in numbers}
