"""Columns of one number each: plain ones, skewed amounts, dates and ordered answers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, Literal, Self

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, typical_row
from kmeans_tui.data.features.judging.shapes import by_ratio, tame_limits
from kmeans_tui.data.features.statistics import mean_and_deviation
from kmeans_tui.data.features.transforms.answers import is_no_answer
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.values import Values
from kmeans_tui.errors import InputError

type Scaling = Literal["tamed", "standard", "shared", "flag", "minmax", "none", "raw"]
WORDS: dict[Scaling, str] = {
    "tamed": "standardized",
    "standard": "standardized",
    "shared": "on a shared scale",
    "flag": "as a flag",
    "minmax": "from 0 to 1",
    "none": "unscaled",
    "raw": "unscaled",
}
# A yes that one row in seven has counts as much as one number. A rarer one is not blown up
# further, or it would take a cluster for itself.
LEAST_FLAG_VARIANCE = 0.125
# What a level reads as if the transform does not have it.
STRANGER = -1.0
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Number(Transform):
    """(value − offset) / spread, held between `low` and `high` if there are any."""

    kind = "number"
    has_even_steps: ClassVar[bool] = True
    """Whether equal distances along it are equal differences in the file's units."""

    scaling: Scaling = "standard"
    offset: float = 0.0
    spread: float = 1.0
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        if not (math.isfinite(self.offset) and 0 < self.spread < math.inf):
            raise InputError(
                f"The values of {self.column} are too far apart to scale; try --scale log."
            )

    @property
    def words(self) -> str:
        return WORDS[self.scaling]

    def read(self, values: Values) -> Floats:
        return values.numbers(self.column)[:, None]

    def bend(self, values: Floats) -> Floats:
        """What is done before scaling."""
        return values

    def unbend(self, bent: Floats) -> Floats:
        return bent

    def fitted(self, values: Floats, weights: Floats | None) -> Self:
        bent = self.bend(values[:, 0])
        if self.scaling == "raw":
            return self  # Not even shifted, for rows whose direction is what counts.
        if self.scaling == "none":
            # A shift changes no distance, and keeps a saved model exact on data far from zero.
            return replace(self, offset=float(typical_row(bent[:, None])[0]))
        if self.scaling == "minmax":
            least = float(bent.min())
            return replace(self, offset=least, spread=float(bent.max()) - least or 1.0)
        low, high = self.low, self.high
        if self.scaling in ("tamed", "shared", "flag"):
            low, high = self._tame_limits(bent)
            bent = np.clip(bent, low, high)
        mean, deviation = mean_and_deviation(bent, weights)
        if self.scaling == "flag":
            deviation = max(deviation, float(np.ptp(bent)) * math.sqrt(LEAST_FLAG_VARIANCE))
        if not deviation and low is not None:
            # What is constant once tamed adds nothing. Its spread only sets how far out wild is.
            deviation = mean_and_deviation(self.bend(values[:, 0]))[1]
        return replace(self, offset=mean, spread=deviation or 1.0, low=low, high=high)

    def _tame_limits(self, bent: Floats) -> tuple[float | None, float | None]:
        """Limits that were given beforehand, as those of a battery are, are only ever widened."""
        low, high = tame_limits(bent)
        if not math.isfinite(high - low):
            return None, None
        if self.low is None or self.high is None:
            return low, high
        return min(low, self.low), max(high, self.high)

    def forward(self, values: Floats) -> Floats:
        return (self.bend(values.astype(float, copy=False)) - self.offset) / self.spread

    def backward(self, scaled: Floats) -> Floats:
        return self.unbend(scaled * self.spread + self.offset)

    def capped(self, scaled: Floats) -> Floats:
        if self.low is None or self.high is None:
            return scaled
        low, high = ((limit - self.offset) / self.spread for limit in (self.low, self.high))
        return np.asarray(scaled.clip(low, high))


@dataclass(frozen=True, eq=False)
class Ratio(Number):
    """sign(x) · ln(1 + |x| / knee), and then as a number: 10 is to 100 as 100 is to 1,000."""

    kind = "ratio"
    has_even_steps = False

    knee: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.knee < math.inf:
            raise InputError(f"The values of {self.column} cannot be compared by ratio.")

    @property
    def words(self) -> str:
        return "by ratio, on a shared scale" if self.scaling == "shared" else "by ratio"

    def bend(self, values: Floats) -> Floats:
        return by_ratio(values, self.knee)

    def unbend(self, bent: Floats) -> Floats:
        return np.asarray(np.copysign(np.expm1(np.abs(bent)) * self.knee, bent))


@dataclass(frozen=True, eq=False)
class Date(Number):
    """A moment, as days since 1970."""

    kind = "date"
    is_quantity = False

    @property
    def words(self) -> str:
        return "as a date"

    def read(self, values: Values) -> Floats:
        return values.table.moments(self.column)[:, None] / 86_400

    def center(self, scaled: Floats) -> list[Any]:
        return [date_text(float(self.backward(scaled)[0]), with_time=True)]

    def scaled_center(self, center: list[Any]) -> Floats:
        moment = datetime.fromisoformat(center[0]).replace(tzinfo=UTC)
        return self.forward(np.array([(moment - _EPOCH) / timedelta(days=1)]))


def date_text(days: float, with_time: bool = False) -> str:
    moment = _EPOCH + timedelta(days=min(max(days, -719_162), 2_932_896))
    return moment.isoformat(" ", "seconds")[:19] if with_time else moment.date().isoformat()


@dataclass(frozen=True, eq=False)
class Ordered(Number):
    """Answers such as "Disagree" and "Strongly agree", as their places on a scale."""

    kind = "ordered"
    is_quantity = False

    levels: tuple[str, ...] = ()
    """In order. The first is at 1."""

    @property
    def words(self) -> str:
        return "as an ordered answer"

    def read(self, values: Values) -> Floats:
        return places_in(self.levels, self.column, values, first=1, is_gap=is_no_answer)

    def bend(self, values: Floats) -> Floats:
        # A new answer has no place on the scale, so it points to no cluster more than another.
        return np.where(values == STRANGER, self.offset, values)

    def strangers(self, values: Floats) -> Bools:
        return np.asarray(values[:, 0] == STRANGER)


def places_in(
    levels: tuple[str, ...],
    column: str,
    values: Values,
    first: int,
    is_gap: Callable[[str], bool] = lambda level: False,
) -> Floats:
    """For each row, the place of its cell among `levels`; STRANGER if it is none of them."""
    found = values.levels(column)
    known: dict[str, float] = {name.lower(): place for place, name in enumerate(levels, first)}
    known |= {name.lower(): np.nan for name in found.names if is_gap(name)}
    # A gap has the code -1, and so takes the NaN at the end.
    places = np.array([*(known.get(name.lower(), STRANGER) for name in found.names), np.nan])
    return places[found.codes, None]
