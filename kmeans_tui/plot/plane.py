"""The two directions in which a dataset is looked at, and the part of them that is in view."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.assess.projection import principal_components, telling_pair
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.features.scaling import Scaler
from kmeans_tui.plot.ticks import powers_of_ten, round_values, tick_labels
from kmeans_tui.text import percent, printable, shortened

MANY_FEATURES = 7
PADDING = 0.04
_UNSCALED = Scaler("none", np.zeros(1), np.ones(1))


@dataclass(frozen=True)
class Direction:
    """Which two features to show; or, if `components`, the first two principal components."""

    x: int = 0
    y: int = 1
    components: bool = False


@dataclass(frozen=True)
class Box:
    """A rectangle of a plane, by its middle and half its sides."""

    x: float
    y: float
    half_width: float
    half_height: float

    def zoomed(self, factor: float) -> "Box":
        return replace(
            self, half_width=self.half_width / factor, half_height=self.half_height / factor
        )

    def panned(self, right: float, up: float) -> "Box":
        return replace(self, x=self.x + right * self.half_width, y=self.y + up * self.half_height)


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    scaler: Scaler | None
    """To the file's units. None for an axis that means nothing."""

    def value_at(self, coordinate: float) -> float | None:
        """A place along the axis in the file's units, if it has any."""
        if self.scaler is None:
            return None
        with np.errstate(over="ignore"):
            return float(self.scaler.backward(np.array([coordinate]))[0])

    def ticks(self, middle: float, half: float, most: int) -> list[tuple[float, str]]:
        """Round values in the file's units, each with its position from 0 to 1."""
        if self.scaler is None:
            return []
        with np.errstate(over="ignore"):
            low, high = self.scaler.backward(np.array([middle - half, middle + half])).tolist()
        choose = powers_of_ten if self.scaler.kind == "log" else round_values
        values = choose(low, high, most)
        positions = (self.scaler.forward(np.array(values)) - middle) / half / 2 + 0.5
        return list(zip(positions.tolist(), tick_labels(values), strict=True))


@dataclass(frozen=True, eq=False)
class Plane:
    x_axis: Axis
    y_axis: Axis
    xs: Floats
    ys: Floats
    project: Callable[[Floats], Floats]
    """From (n, d) scaled rows to (n, 2)."""
    restore: Callable[[Floats], Floats] | None
    """The reverse, if the plane is the whole space."""
    x_per_y: float | None
    """If both axes are in the same units: how far along x one unit of y is."""
    whole: Box
    bulk: Box
    """All but the outermost rows."""

    @property
    def is_unscaled(self) -> bool:
        """Whether distances on the screen are meant to be the very distances that are clustered."""
        return self.x_axis.scaler is not None and self.x_axis.scaler.kind == "none"


def opening_direction(dataset: Dataset) -> Direction:
    x, y = telling_pair(dataset.scaled)
    if len(dataset.features) > 2 and _same_units(dataset, x, y):
        # Screens are wide, so at equal scales the longer side goes across.
        sample = dataset.space.backward(dataset.scaled[spaced_sample(len(dataset.scaled), 1000)])
        x, y = sorted((x, y), key=lambda column: -np.ptp(sample[:, column]))
    return Direction(x, y, components=len(dataset.features) >= MANY_FEATURES)


def make_plane(dataset: Dataset, direction: Direction) -> Plane:
    scaled, d = dataset.scaled, len(dataset.features)
    restore: Callable[[Floats], Floats] | None
    axes: tuple[Axis, ...]
    xs: Floats
    ys: Floats
    if d == 1:
        axes = _feature_axis(dataset, 0), Axis("spread out for clarity", None)
        xs, ys = scaled[:, 0], np.random.default_rng(0).triangular(-1, 0, 1, len(scaled))
        x_per_y = None
        project = _linear(np.array([[1.0, 0.0]]), 0.0)
        restore = _linear(np.array([[1.0], [0.0]]), 0.0)
    elif direction.components:
        found = principal_components(dataset.points)
        basis = np.concatenate([found.axes, np.zeros((1, d))])[:2]
        shares = [*found.shares.tolist(), 0.0]
        axes = tuple(Axis(f"PC{i + 1} ({percent(shares[i])})", _UNSCALED) for i in (0, 1))
        project = _linear(basis.T, -found.mean @ basis.T)
        restore = _linear(basis, found.mean) if d == 2 else None
        xs, ys = np.concatenate(dataset.points.map(lambda part: project(scaled[part]))).T.copy()
        x_per_y = 1.0
    else:
        x, y = direction.x, direction.y
        axes = _feature_axis(dataset, x), _feature_axis(dataset, y)
        xs, ys = scaled[:, x].copy(), scaled[:, y].copy()
        basis = np.array([np.arange(d) == x, np.arange(d) == y], float)
        project = _linear(basis.T, 0.0)
        restore = _linear(basis, 0.0) if d == 2 else None
        spread = dataset.space.spread
        x_per_y = float(spread[y] / spread[x]) if _same_units(dataset, x, y) else None
    sample = spaced_sample(len(xs), 5000)
    whole = _box((xs.min(), xs.max()), (ys.min(), ys.max()))
    bulk = _box(*(np.quantile(values[sample], (0.02, 0.98)).tolist() for values in (xs, ys)))
    return Plane(axes[0], axes[1], xs, ys, project, restore, x_per_y, whole, bulk.zoomed(0.8))


def _linear(matrix: Floats, shift: Floats | float) -> Callable[[Floats], Floats]:
    return lambda rows: rows @ matrix + shift


def _box(*limits: Sequence[float]) -> Box:
    (left, right), (bottom, top) = limits
    half_width, half_height = (
        float(high / 2 - low / 2) * (1 + 2 * PADDING) or max(1.0, abs(low)) for low, high in limits
    )
    return Box(left / 2 + right / 2, bottom / 2 + top / 2, half_width, half_height)


def _feature_axis(dataset: Dataset, column: int) -> Axis:
    scaler, one = dataset.space, slice(column, column + 1)
    name = printable(shortened(dataset.features[column], 32)) + " (log)" * (scaler.kind == "log")
    return Axis(name, Scaler(scaler.kind, scaler.offset[one], scaler.spread[one]))


def _same_units(dataset: Dataset, x: int, y: int) -> bool:
    """Left unscaled, named as coordinates, or ending in the same unit, as in `_mm` or `(kg)`."""
    names = dataset.features[x], dataset.features[y]
    endings = [re.search(r"_[a-z]{1,3}$|[(\[][^()\[\]]+[)\]]$", name) for name in names]
    first, second = (ending and ending[0] for ending in endings)
    if dataset.scale == "log" or (first and second and first != second):
        return False
    are_coordinates = all(re.fullmatch(r"[xyz]\d*", name.lower()) for name in names)
    return dataset.scale == "none" or are_coordinates or bool(first and second)
