"""What every kind of feature can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats
from kmeans_tui.data.features.statistics import median
from kmeans_tui.data.features.values import Values


@dataclass(frozen=True, eq=False)
class Transform(ABC):
    """From one or two columns to some dimensions of the space that is clustered, and back.

    Values are (rows, `inputs`) numbers in the file's units, with NaN for a gap. The fields of a
    transform are plain JSON values, and are all that a saved model needs.
    """

    kind: ClassVar[str]
    """Its name in a saved model."""
    is_quantity: ClassVar[bool] = True
    """Whether its values can be marked along an axis, and typed as a starting center."""

    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def inputs(self) -> int:
        return len(self.columns)

    @property
    def width(self) -> int:
        """How many dimensions it becomes."""
        return self.inputs

    @property
    @abstractmethod
    def words(self) -> str:
        """What it does, such as "standardized"."""

    @abstractmethod
    def read(self, values: Values) -> Floats:
        """Its values in every row of a table."""

    @abstractmethod
    def fitted(self, values: Floats, weights: Floats | None) -> Self:
        """With its scale taken from these values, which have no gaps."""

    @abstractmethod
    def forward(self, values: Floats) -> Floats:
        """To (rows, `width`) scaled values."""

    @abstractmethod
    def backward(self, scaled: Floats) -> Floats: ...

    def capped(self, scaled: Floats) -> Floats:
        """With wild values held back."""
        return scaled

    def strangers(self, values: Floats) -> Bools:
        """The rows whose value it was not fitted to, such as a new category."""
        return np.zeros(len(values), bool)

    def stand_in(self, values: Floats, weights: Floats | None) -> Floats:
        """The (`inputs`,) values that fill a gap under `--missing median`."""
        return np.array([median(column, weights) for column in values.T])

    def center(self, scaled: Floats) -> list[Any]:
        """One (`width`,) center as a JSON value for each of its columns."""
        return list(self.backward(scaled[None])[0].tolist())

    def scaled_center(self, center: list[Any]) -> Floats:
        """The inverse of `center`, which may have come from another fit of the same columns."""
        return self.forward(np.array(center, float).reshape(1, self.inputs))[0, :]

    def dimension_name(self, dimension: int) -> str:
        return self.column
