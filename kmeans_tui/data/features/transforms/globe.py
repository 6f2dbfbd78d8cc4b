"""Latitude and longitude, as a place on the globe: longitude wraps, and shrinks to the poles."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kmeans_tui.core.arrays import Floats, squared_norms
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.values import Values

EARTH_RADIUS_KM = 6371.0088


@dataclass(frozen=True, eq=False)
class Globe(Transform):
    """Three dimensions: in kilometres or, beside other features, worth two numbers."""

    kind = "globe"

    other: str = ""
    """The second of its two columns."""
    is_latitude_first: bool = True
    is_alone: bool = True
    spread: float = 1.0
    """Kilometres to one unit of the space."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.column, self.other

    @property
    def latitude_and_longitude(self) -> slice:
        """Puts a pair that is in the columns' order into that order, and back."""
        return slice(None, None, 1 if self.is_latitude_first else -1)

    @property
    def width(self) -> int:
        return 3

    @property
    def words(self) -> str:
        return "on the globe"

    def read(self, values: Values) -> Floats:
        pair = np.column_stack([values.numbers(name) for name in self.columns])
        latitude, longitude = pair[:, self.latitude_and_longitude].T
        pair[(np.abs(latitude) > 90) | (np.abs(longitude) > 360)] = np.nan
        return pair

    def fitted(self, values: Floats, weights: Floats | None) -> Self:
        if self.is_alone:
            return self
        places = self.forward(values)
        places -= np.average(places, axis=0, weights=weights)
        variance = np.average(squared_norms(places), weights=weights) / 2
        return replace(self, spread=self.spread * math.sqrt(variance) or 1.0)

    def forward(self, values: Floats) -> Floats:
        latitude, longitude = np.radians(values[:, self.latitude_and_longitude], dtype=float).T
        across = np.cos(latitude)
        places = [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
        return np.asarray(np.column_stack(places) * (EARTH_RADIUS_KM / self.spread))

    def backward(self, scaled: Floats) -> Floats:
        x, y, z = scaled.T
        pair = np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
        return np.asarray(np.degrees(pair[:, self.latitude_and_longitude]))

    def dimension_name(self, dimension: int) -> str:
        return f"{self.column}, {self.other} ({'xyz'[dimension]})"


def western_edge(longitudes: Floats) -> float:
    """Where to cut the globe open: in the middle of the widest band that has none of them."""
    around = np.append(np.sort(longitudes), longitudes.min() + 360)
    widest = int(np.diff(around).argmax())
    return float(around[widest] + around[widest + 1]) / 2 - 360


def from_edge(longitudes: Floats, west: float) -> Floats:
    """The same longitudes, running on from `west` without a jump. -180 gives the usual ones."""
    return np.asarray((longitudes - west) % 360 + west)


def kilometres_between(these: Floats, those: Floats) -> Floats:
    """Along the surface, between matching rows of places. A mean lies below it, and is raised."""
    sines = np.sqrt(squared_norms(np.cross(these, those)))
    return np.asarray(np.arctan2(sines, np.einsum("ij,ij->i", these, those)) * EARTH_RADIUS_KM)
