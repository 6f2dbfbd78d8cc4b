"""The data, checked and prepared once for any number of runs."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from kmeans_tui.core.arrays import Floats, Ints, group_sums, squared_norms, typical_row
from kmeans_tui.core.distances import (
    Nearest,
    direct_nearest,
    lift_rows,
    lifted64,
    screened_nearest,
)
from kmeans_tui.core.threads import check_cancelled, over_blocks
from kmeans_tui.errors import InputError

Value = TypeVar("Value")


def as_matrix(values: ArrayLike, what: str) -> Floats:
    """`values` as a row-major float64 table, copied only if it is not one already."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        array = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {what} must be a table of real numbers, none missing.") from None
    if array.ndim != 2 or not array.size:
        raise InputError(
            f"The {what} must have shape (rows, columns), with at least one of each, "
            f"not {array.shape}."
        )
    return array


class Points:
    """Rows in the core's own coordinates: centered, and of a size that float32 can square.

    The caller's array is neither copied nor changed. `inward` and `outward` convert.
    """

    def __init__(self, values: ArrayLike, weights: Floats | None = None) -> None:
        self.values = as_matrix(values, "points")
        self.weights = weights
        self.n, self.d = self.values.shape
        self.block = max(1024, min(1 << 15, (1 << 18) // self.d))
        # Freeing one large block teaches glibc to reuse memory for our many temporaries. Without
        # it each of them is mapped afresh, and page faults take a third of the time.
        np.empty(1 << 24, np.uint8)
        self.origin = typical_row(self.values)
        self.unit = 1.0
        self.lifted = np.empty((self.n, self.d + 2), np.float32)
        self.total_square = self._lift()
        if not 1e-20 < self.total_square < 1e30:
            self.unit = self._fitting_unit()
            self.total_square = self._lift()
        if not math.isfinite(16 * self.total_square * self.unit * self.unit):
            raise InputError("The values are too large to square. Scale the data first.")
        self._counting, self._making = threading.Lock(), threading.Lock()
        self._remembered: dict[Hashable, Any] = {}
        self._distinct: set[bytes] = set()
        self._distinct_read = 0

    def _lift(self) -> float:
        def lift(part: slice) -> float:
            with np.errstate(all="ignore"):
                rows = self.rows(part)
                lift_rows(rows, self.lifted[part])
                return float(np.vdot(rows, rows))

        return sum(over_blocks(lift, self.n, self.block))

    def _fitting_unit(self) -> float:
        """A power of two, so that dividing by it is exact."""
        with np.errstate(all="ignore"):
            extremes = np.stack([self.values.min(axis=0), self.values.max(axis=0)])
            reach = float(np.abs(extremes - self.origin).max())
        if not np.isfinite(extremes).all():
            raise InputError("The points hold NaN or infinity. Drop or fill those rows first.")
        return math.ldexp(0.5, math.frexp(reach)[1])

    def inward(self, coordinates: Floats) -> Floats:
        shifted = coordinates - self.origin
        if self.unit != 1:
            shifted /= self.unit
        return shifted

    def outward(self, coordinates: Floats) -> Floats:
        return coordinates * self.unit + self.origin

    def rows(self, which: slice | Ints) -> Floats:
        return self.inward(_select(self.values, which))

    def nearest(self, centers: Floats, which: slice | Ints) -> Nearest:
        """Exact nearest centers: float32 decides most rows, float64 the close calls."""
        found = screened_nearest(_select(self.lifted, which), centers)
        (unsure,) = (found.near >= found.next).nonzero()
        if len(unsure):
            numbers = unsure + which.start if isinstance(which, slice) else which[unsure]
            _overwrite(found, unsure, _precise_nearest(self.rows(numbers), centers))
        return found

    def labels(self, centers: Floats) -> Ints:
        """The nearest center of every row."""
        dtype = label_type(len(centers))
        return np.concatenate(
            self.map(lambda part: self.nearest(centers, part).labels.astype(dtype))
        )

    def squared_distances(self, centers: Floats, labels: Ints) -> Floats:
        """From every row to its center."""
        return np.concatenate(
            self.map(lambda part: squared_norms(self.rows(part) - centers.take(labels[part], 0)))
        )

    def distances(self, centers: Floats, labels: Ints) -> Floats:
        """The same unsquared, with centers and distances in the caller's coordinates."""
        return np.sqrt(self.squared_distances(self.inward(centers), labels)) * self.unit

    def sums(self, labels: Ints, k: int) -> Floats:
        """The (k, d) sum of each cluster's rows."""
        parts = self.map(lambda part: group_sums(self.rows(part), labels[part], k))
        total: Floats = np.sum(parts, axis=0)
        return total

    def map(self, work: Callable[[slice], Value]) -> list[Value]:
        return over_blocks(work, self.n, self.block)

    def distinct_rows(self, enough: int) -> int:
        """How many rows differ, counting no further than `enough`."""
        with self._counting:
            while len(self._distinct) < enough and self._distinct_read < self.n:
                check_cancelled()
                start = self._distinct_read
                stop = start + min(self.block, max(enough, start))
                self._distinct.update(row_keys(self.rows(slice(start, stop))))
                self._distinct_read = stop
            return min(enough, len(self._distinct))

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Share work between runs on these points, keeping the latest few results."""
        with self._making:
            value: Value = self._remembered.pop(key) if key in self._remembered else make()
            self._remembered[key] = value
            if len(self._remembered) > 3:
                del self._remembered[next(iter(self._remembered))]
            return value


def label_type(k: int) -> np.dtype[Any]:
    return np.min_scalar_type(k - 1)


def row_keys(rows: Floats) -> list[bytes]:
    """Values that are equal where the rows are. Adding zero makes -0.0 the same as 0.0."""
    keys: list[bytes] = (rows + 0.0).view(f"V{8 * rows.shape[1]}").ravel().tolist()
    return keys


def _select(array: Floats, which: slice | Ints) -> Floats:
    return array[which] if isinstance(which, slice) else array.take(which, axis=0)


def _precise_nearest(rows: Floats, centers: Floats) -> Nearest:
    if len(rows) * centers.size < 20_000:
        return direct_nearest(rows, centers)
    found = screened_nearest(lifted64(rows), centers)
    (unsure,) = (found.near >= found.next).nonzero()
    if len(unsure):
        _overwrite(found, unsure, direct_nearest(rows[unsure], centers))
    return found


def _overwrite(found: Nearest, where: Ints, better: Nearest) -> None:
    found.labels[where] = better.labels
    # The margins cover rounding to float32.
    found.near[where] = better.near * (1 + 2e-7)
    found.next[where] = better.next * (1 - 2e-7)
