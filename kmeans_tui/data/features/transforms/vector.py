"""A column whose cells are equally long lists of numbers, such as embeddings."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.values import Values
from kmeans_tui.errors import InputError

SAMPLED_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Vector(Transform):
    """Its entries share one scale, on which the average one counts as much as one number."""

    kind = "vector"
    is_quantity = False

    length: int = 1
    is_scaled: bool = True
    spread: float = 1.0

    @property
    def inputs(self) -> int:
        return self.length

    @property
    def words(self) -> str:
        return "as a vector"

    def read(self, values: Values) -> Floats:
        vectors = values.table.column(self.column).vectors
        if vectors is None or vectors.shape[1] != self.length:
            raise InputError(f"Each cell of {self.column} must be a list of {self.length} numbers.")
        return vectors

    def fitted(self, values: Floats, weights: Floats | None) -> Self:
        if not self.is_scaled:
            return self
        rows = spaced_sample(len(values), max(100, SAMPLED_CELLS // self.length))
        sample = values[rows].astype(float)
        shares = None if weights is None or not weights[rows].any() else weights[rows]
        sample -= np.average(sample, axis=0, weights=shares)
        variance = np.average(np.einsum("ij,ij->i", sample, sample), weights=shares) / self.length
        return replace(self, spread=math.sqrt(variance) or 1.0)

    def forward(self, values: Floats) -> Floats:
        return values / self.spread

    def backward(self, scaled: Floats) -> Floats:
        return scaled * self.spread

    def center(self, scaled: Floats) -> list[Any]:
        return [self.backward(scaled).tolist()]

    def dimension_name(self, dimension: int) -> str:
        return f"{self.column}[{dimension}]"
