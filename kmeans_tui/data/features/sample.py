"""What is known about a file too large to hold, of which a table is a sample."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.statistics import mean_and_deviation
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.numbers import Number
from kmeans_tui.data.read.source import Source
from kmeans_tui.data.table import Table

# A sample's variance is off by a fraction of a percent. A larger gap has some other cause.
LARGEST_CORRECTION = 0.1


@dataclass(frozen=True)
class Moments:
    """Of one column, over any number of rows."""

    mass: float = 0.0
    mean: float = 0.0
    variance: float = 0.0
    low: float = math.inf
    high: float = -math.inf

    @classmethod
    def of(cls, values: Floats, weights: Floats | None) -> Moments:
        is_known = ~np.isnan(values)
        if not is_known.all():
            values, weights = values[is_known], None if weights is None else weights[is_known]
        mass = len(values) if weights is None else float(weights.sum())
        if not mass:
            return cls()
        mean, deviation = mean_and_deviation(values, weights)
        return cls(mass, mean, deviation * deviation, float(values.min()), float(values.max()))

    def __add__(self, other: Moments) -> Moments:
        share = other.mass / (self.mass + other.mass or 1)
        gap = other.mean - self.mean
        return Moments(
            self.mass + other.mass,
            self.mean + share * gap,
            (1 - share) * (self.variance + share * gap * gap) + share * other.variance,
            min(self.low, other.low),
            max(self.high, other.high),
        )


@dataclass(frozen=True, eq=False)
class Sample:
    source: Source
    rows: int
    """In the whole file."""
    file_rows: Ints
    """Where each row of the sample stands in the file."""
    importance: Floats
    """How many rows of the file each stands for."""
    roles: Mapping[str, str]
    """What only consecutive rows show, such as that a column counts them."""
    moments: Mapping[str, Moments]
    """Of each column of numbers, over every row that may be clustered."""

    def calibrated(self, space: Space, table: Table, weights: Floats | None) -> Space:
        """With the scales of the whole file, where its moments correct the sample's."""
        return replace(
            space,
            transforms=tuple(self._calibrated(each, table, weights) for each in space.transforms),
        )

    def _calibrated(self, transform: Transform, table: Table, weights: Floats | None) -> Transform:
        whole, numbers = self.moments.get(transform.column), table.column(transform.column).numbers
        if type(transform) is not Number or whole is None or numbers is None:
            return transform
        if transform.scaling == "minmax":
            spread = whole.high - whole.low
        elif transform.scaling in ("standard", "tamed"):
            missed = whole.variance - Moments.of(numbers, weights).variance
            spread = math.sqrt(max(transform.spread * transform.spread + missed, 0))
        else:
            return transform
        is_near = abs(spread / transform.spread - 1) < LARGEST_CORRECTION
        return replace(transform, spread=spread) if is_near else transform
