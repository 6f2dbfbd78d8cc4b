"""One axis of a scatter: its name, and its ticks in the file's own units."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.numbers import Date, Number, Ordered, date_text
from kmeans_tui.plot.ticks import powers_of_ten, round_values, tick_labels
from kmeans_tui.text import feature_value, percent, printable, shortened

UNSCALED = Number("", "none")
# A principal axis is named after the fewest features that make up this much of it.
MOSTLY = 0.5
MOST_NAMED = 2


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    scale: Number | None
    """To the file's units. None for an axis that means nothing."""

    def value_at(self, coordinate: float) -> float | None:
        """A place along the axis in the file's units, if it has any."""
        if self.scale is None:
            return None
        with np.errstate(over="ignore"):
            return float(self.scale.backward(np.array([coordinate]))[0])

    def text_of(self, value: float) -> str:
        return feature_value(value, 7)

    def ticks(self, middle: float, half: float, most: int) -> list[tuple[float, str]]:
        """Round values in the file's units, each with its position from 0 to 1."""
        if self.scale is None:
            return []
        with np.errstate(over="ignore"):
            low, high = self.scale.backward(np.array([middle - half, middle + half])).tolist()
        values, labels = self._marks(low, high, most)
        positions = (self.scale.forward(np.array(values)) - middle) / half / 2 + 0.5
        return list(zip(positions.tolist(), labels, strict=True))

    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        values = round_values(low, high, most)
        return values, tick_labels(values)


class RatioAxis(Axis):
    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        assert self.scale
        values = powers_of_ten(low, high, 100)
        # Small powers crowd together near zero, where the scale turns from ratios to differences.
        places = self.scale.forward(np.array([low, high, *values]))
        least_gap, last = (places[1] - places[0]) / max(most, 1) * 0.9, -math.inf
        kept = []
        for value, place in zip(values, places[2:].tolist(), strict=True):
            if place - last >= least_gap:
                kept.append(value)
                last = place
        return kept, tick_labels(kept)


class LongitudeAxis(Axis):
    """It may run across the date line."""

    def value_at(self, coordinate: float) -> float | None:
        return _wrapped(coordinate)

    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        values = round_values(low, high, most)
        return values, tick_labels([round(_wrapped(value), 10) for value in values])


class LatitudeAxis(Axis):
    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        values = [value for value in round_values(low, high, most) if abs(value) <= 90]
        return values, tick_labels(values)


class DateAxis(Axis):
    def text_of(self, value: float) -> str:
        return date_text(value)

    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        first, last = (date.fromisoformat(date_text(days)).year for days in (low, high))
        if last - first < 2:
            days = round_values(low, high, most, whole=True)
            return days, list(map(date_text, days))
        years = [int(year) for year in round_values(first + 1, last, most, whole=True)]
        days = [float((date(year, 1, 1) - date(1970, 1, 1)).days) for year in years]
        return days, list(map(str, years))


class AnswerAxis(Axis):
    def _marks(self, low: float, high: float, most: int) -> tuple[list[float], list[str]]:
        assert isinstance(self.scale, Ordered)
        values = round_values(max(low, 1), min(high, len(self.scale.levels)), most, whole=True)
        return values, tick_labels(values)


def axis_name(name: str) -> str:
    return printable(shortened(name, 32))


def feature_axis(transform: Transform, dimension: int) -> Axis:
    name = axis_name(transform.dimension_name(dimension))
    if isinstance(transform, Date):
        return DateAxis(name, transform)
    if isinstance(transform, Ordered):
        return AnswerAxis(f"{name} (1 = {axis_name(transform.levels[0])})", transform)
    if not isinstance(transform, Number):
        return Axis(name, None)
    return (
        Axis(name, transform) if transform.has_even_steps else RatioAxis(f"{name} (log)", transform)
    )


def component_axis(number: int, share: float, direction: Floats, space: Space) -> Axis:
    """Such as "PC1 (36%): mostly income, −age". A minus marks a feature that falls along it."""
    title = f"PC{number} ({percent(share)})"
    parts = np.add.reduceat(direction * direction, [span.start for span in space.spans])
    leading = (-parts).argsort(kind="stable")[:MOST_NAMED]
    if parts[leading[0]] >= MOSTLY:
        leading = leading[:1]
    explained = float(parts[leading].sum())
    # Where it is a blend of very many features, naming two would mislead.
    if len(space.transforms) == 1 or explained < 0.15:
        return Axis(title, UNSCALED)
    names = []
    for at in leading.tolist():
        transform, span = space.transforms[at], space.spans[at]
        falls = transform.width == 1 and direction[span.start] < 0
        names.append(("−" if falls else "") + printable(shortened(transform.column, 16)))
    if explained >= MOSTLY:
        return Axis(f"{title}: mostly {', '.join(names)}", UNSCALED)
    return Axis(f"{title}: {', '.join(names)}, …", UNSCALED)


def _wrapped(longitude: float) -> float:
    return longitude if abs(longitude) <= 180 else (longitude + 180) % 360 - 180
