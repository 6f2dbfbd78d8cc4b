"""The data, checked and prepared once for any number of runs."""

import math
import threading
from collections.abc import Callable, Hashable
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_tui.core.arrays import CELLS_WORTH_A_CALL, Floats, Ints, squared_norms, typical_row
from kmeans_tui.core.checks import as_matrix, as_weights
from kmeans_tui.core.distances import (
    Nearest,
    direct_nearest,
    least_distances,
    lifted64,
    screened_nearest,
)
from kmeans_tui.core.threads import check_cancelled, each_block, over_blocks
from kmeans_tui.core.totals import Totals
from kmeans_tui.errors import InputError

EVERY_ROW = slice(None)

# A lifted copy of float32 data is as large as the data. Beyond this size, none is kept.
MOST_LIFTED_BYTES = 1 << 26
# With so many columns, even a table of few rows is too large to copy freely.
VERY_WIDE = 2000
# With so many values in the centers, rows are added up in order of label.
MANY_CENTER_CELLS = 4000
# Rows in order of label are taken in runs that hold about so many clusters.
CLUSTERS_IN_A_RUN = 16
SHORTEST_RUN = 1024


class Points:
    """Rows in the core's own coordinates: centered, and of a size that float32 can square.

    The caller's array is neither copied nor changed. `inward` and `outward` convert.

    `values` is float32 if it came so, and otherwise float64. `weights` is None or (n,), as given.
    `masses` is the same in the core's own unit, in which the largest is about 1.
    `norms` holds each row's squared length, in float32.
    """

    def __init__(self, values: ArrayLike, weights: ArrayLike | None = None) -> None:
        self.values = as_matrix(values, "points")
        self.n, self.d = self.values.shape
        self.weights = None if weights is None else as_weights(weights, self.n)
        self.mass_unit = 1.0 if self.weights is None else _power_of_two(float(self.weights.max()))
        self.masses = None if self.weights is None else self.weights / self.mass_unit
        self.block = _rows_in_a_block(self.d)
        self.origin: Floats = typical_row(self.values).astype(float)
        self.unit = 1.0
        self._lifted: Floats | None = None
        is_float32 = self.values.dtype == np.float32
        with np.errstate(all="ignore"):
            spread = np.abs(self.values[:: max(1, self.n // 32)] - self.origin)
        if self.d < VERY_WIDE and not (is_float32 and self.values.nbytes > MOST_LIFTED_BYTES):
            self._lifted = np.empty((self.n, self.d + 2), np.float32)
        elif is_float32 and _surrounds_zero(self.origin, spread):
            # Centering would gain little, and would take a copy of each row whenever it is used.
            self.origin[:] = 0
        self._is_moved = bool(self.origin.any())
        self.norms = np.empty(self.n, np.float32) if self._lifted is None else self._lifted[:, -1]
        square, self.total_square = self._lift()
        if not 1e-20 < square < 1e30:
            self.unit = self._fitting_unit()
            square, self.total_square = self._lift()
        if not math.isfinite(16 * square * self.unit * self.unit):
            raise InputError("The values are too large to square. Scale the data first.")
        if not math.isfinite(self.outward_wcss(16 * square)):
            raise InputError("The weights are too large. Divide them all by the same number.")
        # Whether sums of the values as they are keep nearly as many digits as centered ones.
        self._is_near_zero = bool(np.abs(self.origin).max() < 10 * typical_row(spread).max())
        is_unchanged = self.unit == 1 and not self._is_moved
        self._is_usable_as_given = is_float32 and is_unchanged and self._lifted is None
        self._counting, self._making = threading.Lock(), threading.RLock()
        self._remembered: dict[Hashable, Any] = {}
        self._distinct: set[bytes] = set()
        self._distinct_read = 0

    def _lift(self) -> tuple[float, float]:
        """Fill in the lifted rows. Returns the sum of their squares, plain and weighted."""

        def lift(part: slice) -> tuple[float, float]:
            with np.errstate(all="ignore"):
                rows = self.rows(part)
                norms = squared_norms(rows)
                self.norms[part] = norms
                if self._lifted is not None:
                    self._lifted[part, :-2] = rows
                    self._lifted[part, -2] = 1
                return float(norms.sum()), self.weighted_sum(norms, part)

        plain, weighted = zip(*self.map(lift), strict=True)
        return sum(plain), sum(weighted)

    def _fitting_unit(self) -> float:
        with np.errstate(all="ignore"):
            extremes = np.stack([self.values.min(axis=0), self.values.max(axis=0)])
            reach = float(np.abs(extremes - self.origin).max())
        if not np.isfinite(extremes).all():
            raise InputError("The points hold NaN or infinity. Drop or fill those rows first.")
        return _power_of_two(reach)

    def inward(self, coordinates: Floats) -> Floats:
        # Converting first is quicker than subtracting one type from another.
        shifted = coordinates.astype(float)
        if self._is_moved:
            shifted -= self.origin
        if self.unit != 1:
            shifted /= self.unit
        return shifted

    def outward(self, coordinates: Floats) -> Floats:
        return coordinates * self.unit + self.origin

    def outward_wcss(self, wcss: float) -> float:
        return wcss * self.unit * self.unit * self.mass_unit

    def rows(self, which: slice | Ints) -> Floats:
        """Some rows, in float64."""
        return self.inward(_select(self.values, which))

    def rows_as_stored(self, which: slice | Ints) -> Floats:
        """The same in the type of `values`, and with no copy where they need no change."""
        if self._is_usable_as_given:
            return _select(self.values, which)
        return self.rows(which).astype(self.values.dtype, copy=False)

    def lifted(self, which: slice | Ints) -> Floats:
        """Some rows as [x, 1, |x|²], in float32."""
        if self._lifted is not None:
            return _select(self._lifted, which)
        values = _select(self.values, which)
        lifted = np.empty((len(values), self.d + 2), np.float32)
        if self.unit == 1:
            origin = self.origin.astype(values.dtype)
            np.subtract(values, origin, out=lifted[:, :-2], casting="same_kind")
        else:
            lifted[:, :-2] = self.inward(values)
        lifted[:, -2] = 1
        lifted[:, -1] = self.norms[which]
        return lifted

    def masses_of(self, which: slice | Ints) -> Floats | None:
        return None if self.masses is None else self.masses[which]

    def weighted_sum(self, numbers: Floats, which: slice | Ints = EVERY_ROW) -> float:
        """The sum of one number for each of some rows, each times the row's mass."""
        return float(numbers.sum() if self.masses is None else numbers @ self.masses[which])

    def nearest(self, centers: Floats, which: slice | Ints, leeway: float = 0.0) -> Nearest:
        """Exact nearest centers: float32 decides most rows, float64 the close calls.

        With `leeway`, a row may instead get a center that is further away by that share.
        """
        rows, norms = self._for_product(which)
        found = screened_nearest(rows, centers, norms)
        (unsure,) = (found.near >= found.next * (1 + leeway)).nonzero()
        if len(unsure):
            numbers = unsure + which.start if isinstance(which, slice) else which[unsure]
            _overwrite(found, unsure, _precise_nearest(self.rows(numbers), centers))
        return found

    def least_distances(self, centers: Floats, which: slice | Ints) -> Floats:
        """At least how far each of some rows is from all of these centers."""
        rows, norms = self._for_product(which)
        return least_distances(rows, centers, norms)

    def _for_product(self, which: slice | Ints) -> tuple[Floats, Floats | None]:
        if self._is_usable_as_given:
            return _select(self.values, which), self.norms[which]
        return self.lifted(which), None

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

    def totals(self, labels: Ints, k: int, numbers: Ints | None = None) -> Totals:
        """What all rows, or those with these `numbers`, add up to under their `labels`."""
        if len(labels) < self.block or not self._is_near_zero:
            return self._add_up(self.rows, labels, k, numbers)
        # Centering the sums saves centering every row.
        totals = self._add_up(partial(_select, self.values), labels, k, numbers)
        totals.sums = (totals.sums - totals.masses[:, None] * self.origin) / self.unit
        return totals

    def transfer(self, numbers: Ints, left: Ints, joined: Ints, k: int) -> Totals:
        """What it does to the totals that these rows `left` some clusters and `joined` others."""
        if len(numbers) > min(SHORTEST_RUN, self.block):
            return self.totals(joined, k, numbers) - self.totals(left, k, numbers)
        rows, masses = self.rows(numbers), self.masses_of(numbers)
        return Totals.of(rows, joined, k, masses) - Totals.of(rows, left, k, masses)

    def _add_up(
        self, read: Callable[[slice | Ints], Floats], labels: Ints, k: int, numbers: Ints | None
    ) -> Totals:
        def of_block(part: slice) -> Totals:
            which = part if numbers is None else numbers[part]
            return Totals.of(
                read(which).astype(float, copy=False), labels[part], k, self.masses_of(which)
            )

        are_few = len(labels) <= max(min(SHORTEST_RUN, self.block), CELLS_WORTH_A_CALL * k / self.d)
        if k * self.d < MANY_CENTER_CELLS or are_few:
            return reduce(add, each_block(of_block, len(labels), self.block))
        # In order of label, a run of rows holds few clusters, each in one stretch.
        order = labels.argsort(kind="stable")

        def sum_of(which: Ints) -> Floats:
            rows, masses = read(which), self.masses_of(which)
            total: Floats = (
                np.einsum("ij->j", rows, dtype=float) if masses is None else masses @ rows
            )
            return total

        def of_run(part: slice) -> tuple[Ints, Floats]:
            at = order[part]
            which = at if numbers is None else numbers[at]
            clusters, firsts = np.unique(labels[at], return_index=True)
            return clusters, np.array([sum_of(rows) for rows in np.split(which, firsts[1:])])

        sums = np.zeros((k, self.d))
        for clusters, some_sums in each_block(of_run, len(labels), self.sorted_run(len(labels), k)):
            sums[clusters] += some_sums
        return Totals.counted(
            sums, labels, self.masses_of(EVERY_ROW if numbers is None else numbers)
        )

    def sorted_run(self, rows: int, k: int) -> int:
        """How many to take at a time of so many rows, which are in order of their k labels."""
        return min(max(SHORTEST_RUN, CLUSTERS_IN_A_RUN * rows // k), self.block)

    def map[Value](self, work: Callable[[slice], Value]) -> list[Value]:
        return over_blocks(work, self.n, self.block)

    def distinct_rows(self, enough: int) -> int:
        """How many rows differ, counting no further than `enough`, and none of zero weight."""
        with self._counting:
            while len(self._distinct) < enough and self._distinct_read < self.n:
                check_cancelled()
                start = self._distinct_read
                stop = start + min(self.block, max(enough, start))
                rows = self.rows(slice(start, stop))
                if self.masses is not None:
                    rows = rows[self.masses[start:stop] > 0]
                self._distinct.update(row_keys(rows))
                self._distinct_read = stop
            return min(enough, len(self._distinct))

    def remember[Value](self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Share work between runs on these points, keeping the latest few results."""
        with self._making:
            value: Value = self._remembered.pop(key) if key in self._remembered else make()
            self._remembered[key] = value
            if len(self._remembered) > 3:
                del self._remembered[next(iter(self._remembered))]
            return value


@np.errstate(all="ignore")
def _surrounds_zero(middle: Floats, offsets: Floats) -> bool:
    return bool(middle @ middle < 4 * np.median(squared_norms(offsets)))


def _rows_in_a_block(d: int) -> int:
    """Enough that threads seldom wait for the interpreter, within a few megabytes."""
    most_cells = 1 << 20 if d < VERY_WIDE else 1 << 19
    return min(1 << 16, max((1 << 19) // d, min(4096, 1 + most_cells // d)))


def label_type(k: int) -> np.dtype[Any]:
    return np.min_scalar_type(k - 1)


def row_keys(rows: Floats) -> list[bytes]:
    """Values that are equal where the rows are. Adding zero makes -0.0 the same as 0.0."""
    keys: list[bytes] = (rows + 0.0).view(f"V{8 * rows.shape[1]}").ravel().tolist()
    return keys


def _power_of_two(size: float) -> float:
    """The largest one that is no more than `size`. Dividing by it is exact."""
    return math.ldexp(0.5, math.frexp(size)[1])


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
    found.rivals[where] = better.rivals
    # The margins cover rounding to float32.
    found.near[where] = better.near * (1 + 2e-7)
    found.next[where] = better.next * (1 - 2e-7)
