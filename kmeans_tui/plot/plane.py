"""The two directions in which a dataset is looked at, and the part of them that is in view."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.assess.projection import principal_components, telling_pair
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.globe import Globe, from_edge, western_edge
from kmeans_tui.data.features.transforms.numbers import Number
from kmeans_tui.plot.axis import (
    UNSCALED,
    Axis,
    LatitudeAxis,
    LongitudeAxis,
    axis_name,
    component_axis,
    feature_axis,
)

MANY_FEATURES = 7
PADDING = 0.04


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

    def zoomed(self, factor: float) -> Box:
        return replace(
            self, half_width=self.half_width / factor, half_height=self.half_height / factor
        )

    def panned(self, right: float, up: float) -> Box:
        return replace(self, x=self.x + right * self.half_width, y=self.y + up * self.half_height)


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
        return self.x_axis.scale is not None and self.x_axis.scale.scaling == "none"


def opening_direction(dataset: Dataset) -> Direction:
    space = dataset.space
    if space.globe:
        return Direction()
    if space.width != len(space.features):
        return Direction(0, min(1, len(space.features) - 1), components=True)
    x, y = telling_pair(dataset.scaled)
    if space.width > 2 and _x_per_y(dataset, x, y):
        # Screens are wide, so at equal scales the longer side goes across.
        sample = space.backward(dataset.scaled[spaced_sample(len(dataset.scaled), 1000)])
        x, y = sorted((x, y), key=lambda column: -np.ptp(sample[:, column]))
    return Direction(x, y, components=space.width >= MANY_FEATURES)


@dataclass(frozen=True, eq=False)
class _View:
    """A plane before the rows are put on it."""

    x_axis: Axis
    y_axis: Axis
    project: Callable[[Floats], Floats]
    restore: Callable[[Floats], Floats] | None
    x_per_y: float | None


def make_plane(dataset: Dataset, direction: Direction) -> Plane:
    space, scaled = dataset.space, dataset.scaled
    if space.globe:
        view = _map(dataset, space.globe)
    elif space.width == 1:
        view = _line(dataset)
    elif direction.components or len(space.features) == 1:
        view = _components(dataset)
    else:
        view = _pair(dataset, direction.x, direction.y)
    xs, ys = np.concatenate(dataset.points.map(lambda part: view.project(scaled[part]))).T.copy()
    if space.width == 1:
        ys = np.random.default_rng(0).triangular(-1, 0, 1, len(scaled))
    sample = spaced_sample(len(xs), 5000)
    whole = _box((xs.min(), xs.max()), (ys.min(), ys.max()))
    bulk = _box(*(np.quantile(values[sample], (0.02, 0.98)).tolist() for values in (xs, ys)))
    axes = view.x_axis, view.y_axis
    return Plane(*axes, xs, ys, view.project, view.restore, view.x_per_y, whole, bulk.zoomed(0.8))


def _line(dataset: Dataset) -> _View:
    only = dataset.space.transforms[0]
    axes = feature_axis(only, 0), Axis("spread out for clarity", None)
    restore = _linear(np.array([[1.0], [0.0]]), 0.0) if _can_be_typed(dataset) else None
    return _View(*axes, _linear(np.array([[1.0, 0.0]]), 0.0), restore, None)


def _components(dataset: Dataset) -> _View:
    space, found = dataset.space, principal_components(dataset.points)
    basis = np.concatenate([found.axes[:2], np.zeros((1, space.width))])[:2]
    shares = [*found.shares[:2].tolist(), 0.0]
    x_axis, y_axis = (component_axis(i + 1, shares[i], basis[i], space) for i in (0, 1))
    restore = _linear(basis, found.mean) if space.width == 2 and _can_be_typed(dataset) else None
    return _View(x_axis, y_axis, _linear(basis.T, -found.mean @ basis.T), restore, 1.0)


def _pair(dataset: Dataset, x: int, y: int) -> _View:
    space = dataset.space
    (x_owner, x_within, x_at), (y_owner, y_within, y_at) = (
        _dimension(dataset, x),
        _dimension(dataset, y),
    )
    basis = np.array([np.arange(space.width) == x_at, np.arange(space.width) == y_at], float)
    return _View(
        feature_axis(x_owner, x_within),
        feature_axis(y_owner, y_within),
        lambda rows: rows[..., [x_at, y_at]].astype(float),
        _linear(basis, 0.0) if space.width == 2 and _can_be_typed(dataset) else None,
        _x_per_y(dataset, x, y),
    )


def _map(dataset: Dataset, globe: Globe) -> _View:
    """North is up, and the map is cut where the widest band of longitudes has no rows."""
    order = globe.latitude_and_longitude
    some = dataset.scaled[spaced_sample(len(dataset.scaled), 100_000)]
    latitudes, longitudes = globe.backward(some)[:, order].T
    west = western_edge(longitudes)

    def project(rows: Floats) -> Floats:
        latitude, longitude = globe.backward(rows.reshape(-1, 3))[:, order].T
        places = np.column_stack([from_edge(longitude, west), latitude])
        return places.reshape(*rows.shape[:-1], 2)

    def restore(places: Floats) -> Floats:
        return globe.forward(places.reshape(-1, 2)[:, ::-1][:, order]).reshape(
            *places.shape[:-1], 3
        )

    latitude_name, longitude_name = map(axis_name, globe.columns[order])
    # A degree of longitude shrinks towards the poles.
    stretch = 1 / max(math.cos(math.radians(float(np.median(latitudes)))), 0.2)
    axes = LongitudeAxis(longitude_name, UNSCALED), LatitudeAxis(latitude_name, UNSCALED)
    return _View(*axes, project, restore, stretch)


def _can_be_typed(dataset: Dataset) -> bool:
    """Whether any place in the space can be spelled as one number for each feature."""
    space = dataset.space
    return all(each.is_quantity for each in space.transforms) and not space.has_unit_rows


def _dimension(dataset: Dataset, feature: int) -> tuple[Transform, int, int]:
    """A feature's transform, the first of its dimensions there, and that one's place in all."""
    name = dataset.features[feature]
    transform, span = next(pair for pair in dataset.space.parts() if name in pair[0].columns)
    within = transform.columns.index(name)
    return transform, within, span.start + within


def _linear(matrix: Floats, shift: Floats | float) -> Callable[[Floats], Floats]:
    return lambda rows: rows @ matrix + shift


def _box(*limits: Sequence[float]) -> Box:
    (left, right), (bottom, top) = limits
    half_width, half_height = (
        float(high / 2 - low / 2) * (1 + 2 * PADDING) or max(1.0, abs(low)) for low, high in limits
    )
    return Box(left / 2 + right / 2, bottom / 2 + top / 2, half_width, half_height)


def _x_per_y(dataset: Dataset, x: int, y: int) -> float | None:
    """If two features are in the same units: how far along the first one unit of the second is."""
    across, up = _dimension(dataset, x)[0], _dimension(dataset, y)[0]
    if not (isinstance(across, Number) and isinstance(up, Number)):
        return None
    if not (across.has_even_steps and up.has_even_steps):
        return None
    return up.spread / across.spread if _have_the_same_units(across, up) else None


def _have_the_same_units(across: Number, up: Number) -> bool:
    """Scaled alike, named as coordinates, or ending in the same unit, as in `_mm` or `(kg)`."""
    names = across.column, up.column
    endings = [re.search(r"_[a-z]{1,3}$|[(\[][^()\[\]]+[)\]]$", name) for name in names]
    first, second = (ending and ending[0] for ending in endings)
    if first and second:
        return first == second
    are_coordinates = all(re.fullmatch(r"[xyz]\d*", name.lower()) for name in names)
    return are_coordinates or {across.scaling, up.scaling} in ({"none"}, {"shared"})
