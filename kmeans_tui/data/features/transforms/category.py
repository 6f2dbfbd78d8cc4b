"""A column of categories, as one dimension for each level."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.numbers import LEAST_FLAG_VARIANCE, STRANGER, places_in
from kmeans_tui.data.features.values import Values
from kmeans_tui.errors import InputError

MOST_DIMENSIONS = 50


@dataclass(frozen=True, eq=False)
class Category(Transform):
    """All levels are equally far apart, and together they vary as much as one number does."""

    kind = "category"
    is_quantity = False

    levels: tuple[str, ...] = ()
    """Commonest first. Those past MOST_DIMENSIONS are too rare for a dimension of their own."""
    spread: float = 1.0

    def __post_init__(self) -> None:
        if not self.levels:
            raise InputError(f"Column {self.column} has no values in the rows in use.")

    @property
    def width(self) -> int:
        return min(len(self.levels), MOST_DIMENSIONS)

    @property
    def words(self) -> str:
        return "as a category"

    def read(self, values: Values) -> Floats:
        return places_in(self.levels, self.column, values, first=0)

    def fitted(self, values: Floats, weights: Floats | None) -> Self:
        shares = self._shares(values, weights)[: self.width]
        variance = float(shares @ (1 - shares))
        return replace(self, spread=math.sqrt(max(variance, 2 * LEAST_FLAG_VARIANCE)))

    def forward(self, values: Floats) -> Floats:
        marks = np.where(np.isnan(values), np.nan, values == np.arange(self.width))
        scaled: Floats = marks / self.spread
        return scaled

    def backward(self, scaled: Floats) -> Floats:
        return np.asarray(scaled.argmax(axis=1)[:, None], float)

    def strangers(self, values: Floats) -> Bools:
        return np.asarray(values[:, 0] == STRANGER)

    def stand_in(self, values: Floats, weights: Floats | None) -> Floats:
        return np.array([self._shares(values, weights).argmax()], float)

    def center(self, scaled: Floats) -> list[Any]:
        shares = (scaled * self.spread).clip(0, 1).round(12).tolist()
        return [dict(zip(self.levels, shares, strict=False))]

    def scaled_center(self, center: list[Any]) -> Floats:
        shares = {level.lower(): share for level, share in center[0].items()}
        own = self.levels[: self.width]
        return np.array([shares.get(level.lower(), 0.0) / self.spread for level in own])

    def dimension_name(self, dimension: int) -> str:
        return f"{self.column} = {self.levels[dimension]}"

    def _shares(self, values: Floats, weights: Floats | None) -> Floats:
        totals = np.bincount(values[:, 0].astype(np.intp), weights, len(self.levels))
        return np.asarray(totals / totals.sum())
