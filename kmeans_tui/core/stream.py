"""Clustering a table that is too large for memory, and comes a part at a time.

Draw a sample from each part, fit the joined samples with their weights as any other table, and
settle its centers on the whole stream.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.lloyd import Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.refine import refined
from kmeans_tui.core.search.importance import draw_by_importance
from kmeans_tui.core.threads import single_threaded_blas
from kmeans_tui.core.totals import Totals
from kmeans_tui.errors import InputError

type Part = tuple[Floats, Floats | None]
"""(n, d) values, and (n,) weights or None. A part may be empty, or weigh nothing."""

FEWEST_DRAWN_ROWS = 300
MOST_PASSES = 4
MOST_BORDER_CELLS = 4_000_000
# Centers are their clusters' means if moving them there would gain less than this share of WCSS.
ROUNDING = 1e-20


@dataclass(frozen=True, eq=False)
class Settled:
    """Centers, and the true totals of a stream in which every row is with the nearest of them."""

    centers: Floats
    sizes: Ints
    shares: Floats
    wcss: float
    passes: int
    converged: bool
    """Whether each center is also exactly the mean of its rows."""


def draw_from_part(part: Part, count: int, seed: int, position: int) -> tuple[Ints, Floats]:
    """The numbers of about `count` rows of a part, in order, and the weight each stands for.

    Far rows are certain to be drawn. Give each part a count in proportion to its rows, and a
    `position` of its own, such as the number of its first row.
    """
    values, weights = part
    if _weighs_nothing(part):
        return np.empty(0, np.intp), np.empty(0)
    points, rng = Points(values, weights), np.random.default_rng([seed, position])
    with single_threaded_blas:
        numbers, masses = draw_by_importance(points, max(count, FEWEST_DRAWN_ROWS), rng)
    return numbers, masses * points.mass_unit


def settle(
    parts: Callable[[], Iterable[Part]],
    centers: Floats,
    *,
    by_size: bool = False,
    most_passes: int = MOST_PASSES,
) -> Settled:
    """Run Lloyd's algorithm from (k, d) `centers`, calling `parts` once for each pass.

    One pass stands in for many iterations: it keeps the rows nearest to a border, and Lloyd goes
    on in memory with those. Another pass is needed only if the centers then move far enough to
    reach the other rows. With `most_passes` at 1 the centers stay where they are. `by_size` numbers
    the clusters largest first.
    """
    centers, passes = np.asarray(centers, float), 0
    with single_threaded_blas:
        while True:
            passes += 1
            seen = _Pass(centers, parts())
            if seen.is_converged or passes >= most_passes:
                break
            centers = seen.next_centers()
            if seen.can_follow(centers):
                seen.follow(centers)
                if seen.is_converged:
                    break
    order = seen.offsets.largest_first() if by_size else np.arange(len(centers))
    totals = seen.offsets.reordered(order)
    return Settled(
        centers[order], totals.sizes, totals.shares, seen.wcss, passes, seen.is_converged
    )


class _Pass:
    """What one reading of the stream finds, with each row assigned to the nearest of `centers`."""

    def __init__(self, centers: Floats, parts: Iterable[Part]) -> None:
        self._centers = centers
        k, d = centers.shape
        self.offsets = Totals.of(np.empty((0, d)), np.empty(0, int), k, None)
        """Totals of the rows less their center, which keep their digits wherever the data lies."""
        self.wcss = 0.0
        self._border = _Border(d)
        for part in parts:
            if len(part[0]):
                self._read(part)
        if not self.offsets.weighty.any():
            raise InputError("There is no row with a weight above zero.")

    def _read(self, part: Part) -> None:
        values, weights = part
        weightless = _weighs_nothing(part)
        points = Points(values, None if weightless else weights)
        lloyd = Lloyd(points, points.inward(self._centers))
        self._border.add(points, lloyd, weights)
        totals = lloyd.totals
        if weightless:
            self.offsets = replace(self.offsets, sizes=self.offsets.sizes + totals.sizes)
            return
        offsets = (totals.sums - totals.masses[:, None] * lloyd.centers) * points.unit
        unit = points.mass_unit
        self.offsets += replace(totals, sums=offsets * unit, masses=totals.masses * unit)
        self.wcss += points.outward_wcss(lloyd.wcss())

    @property
    def is_converged(self) -> bool:
        moves = self.offsets.means(np.zeros_like(self._centers))
        # A center cannot be placed more finely than its own last digits.
        moves[np.abs(moves) <= 4 * np.spacing(np.abs(self._centers))] = 0
        return float(self.offsets.masses @ squared_norms(moves)) <= ROUNDING * self.wcss

    def next_centers(self) -> Floats:
        """Where Lloyd settles on the border rows, and one heavy row for each cluster's others."""
        rows, weights, _ = self._border.kept()
        centers, (inner, _) = self._centers, self._inner()
        filled = (inner.weighty > 0) & (inner.masses > 0)
        means = centers[filled] + inner.sums[filled] / inner.masses[filled, None]
        points = Points(np.vstack([means, rows]), np.append(inner.masses[filled], weights))
        lloyd = refined(Lloyd(points, points.inward(centers)))
        return points.outward(lloyd.means())

    def can_follow(self, centers: Floats) -> bool:
        """Whether moving to `centers` is sure to change the cluster of none but border rows."""
        furthest = np.sqrt(squared_norms(centers - self._centers).max())
        return bool(2 * furthest < self._border.widest_gap)

    def follow(self, centers: Floats) -> None:
        """Become what a pass with `centers` would find, by reading only the border rows again."""
        rows, weights, _ = self._border.kept()
        inner, wcss = self._inner()
        moves = centers - self._centers
        wcss += float(inner.masses @ squared_norms(moves) - 2 * np.vdot(inner.sums, moves))
        self._centers, self.wcss = centers, max(wcss, 0.0)
        self.offsets = replace(inner, sums=inner.sums - inner.masses[:, None] * moves)
        self._border = _Border(rows.shape[1])
        if len(rows):
            self._read((rows, weights))

    def _inner(self) -> tuple[Totals, float]:
        """The `offsets` and WCSS of the rows that are not near a border."""
        rows, weights, labels = self._border.kept()
        offsets = rows - self._centers[labels]
        border = Totals.of(offsets, labels, len(self._centers), weights)
        return self.offsets - border, self.wcss - float(weights @ squared_norms(offsets))


class _Border:
    """The rows so far that are closest to changing cluster, in a bounded amount of memory."""

    def __init__(self, d: int) -> None:
        self._most = max(1000, MOST_BORDER_CELLS // (d + 3))
        self.widest_gap = np.inf
        """Each row that is not kept is at least so much nearer to its center than to any other."""
        # For each part: gaps, rows, weights and labels.
        self._pieces: list[tuple[Floats, Floats, Floats, Ints]] = []

    def add(self, points: Points, lloyd: Lloyd, weights: Floats | None) -> None:
        gaps = lloyd.gaps.astype(float) * points.unit
        (close,) = (gaps < self.widest_gap).nonzero()
        weights = np.ones(len(close)) if weights is None else weights[close]
        self._pieces.append((gaps[close], points.values[close], weights, lloyd.labels[close]))
        if sum(len(piece[0]) for piece in self._pieces) > 1.5 * self._most:
            gaps, rows, weights, labels = map(np.concatenate, zip(*self._pieces, strict=True))
            self.widest_gap = np.partition(gaps, self._most)[self._most]
            kept = gaps < self.widest_gap
            self._pieces = [(gaps[kept], rows[kept], weights[kept], labels[kept])]

    def kept(self) -> tuple[Floats, Floats, Ints]:
        """Their rows, weights and labels."""
        _, rows, weights, labels = map(np.concatenate, zip(*self._pieces, strict=True))
        return rows, weights, labels


def _weighs_nothing(part: Part) -> bool:
    values, weights = part
    return not len(values) or (weights is not None and not weights.any())
