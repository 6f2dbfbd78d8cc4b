"""Lloyd's algorithm: assign each point to its nearest center, move each center to its mean."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.distances import Nearest
from kmeans_tui.core.points import Points, label_type
from kmeans_tui.core.threads import over_blocks

# Below this many cells, exact sums cost no more than the shortcuts that stand in for them.
FEW_CELLS = 5_000
# WCSS from sums alone is a difference of large numbers. It keeps ten digits down to this share.
LEAST_SAFE_SHARE = 1e-5
# With this many values in the centers, sparing a look at a row repays the bookkeeping of pairs.
COSTLY_LOOK = 2_000
PAIR_CAUTION = 1.5
# Until a hasty run first catches up, distances within this share of each other count as equal.
HASTY_LEEWAY = 0.01


class _Pairs:
    """A guess at which points may change, from the travels of only their two nearest centers."""

    def __init__(self, n: int, k: int) -> None:
        self.travelled = np.zeros(k, np.float32)
        self._rivals = np.empty(n, label_type(k))
        self._due_at = np.empty(n, np.float32)

    def note(self, which: slice | Ints, found: Nearest, gaps: Floats) -> None:
        self._rivals[which] = found.rivals
        self._due_at[which] = gaps + self.travelled[found.labels] + self.travelled[found.rivals]

    def likely_to_change(self, rows: Ints, labels: Ints) -> Ints:
        travelled = self.travelled[labels[rows]] + self.travelled[self._rivals[rows]]
        likely: Ints = rows[self._due_at[rows] <= travelled]
        return likely


class Lloyd:
    """The state of one run, in the coordinates of `points`.

    A point's nearest center cannot change until the centers have drifted as far as the gap
    between its nearest and its second nearest. So each point carries the total drift at which
    it is next due, and an iteration looks only at the points that are due.
    """

    def __init__(self, points: Points, centers: Floats, *, hasty: bool = False) -> None:
        """Begin with every point assigned to `centers`; if `hasty`, roughly until `catch_up`."""
        self.points = points
        self.centers = centers
        self.k = len(centers)
        self.labels: Ints = np.empty(points.n, label_type(self.k))
        self._drift = self._drift_ignored = 0.0
        self._due_at = np.empty(points.n, np.float32)
        self._needs_exact_sums = points.values.size <= FEW_CELLS or _uneven(points.masses)

        self._leeway = HASTY_LEEWAY if hasty else 0.0
        self._pairs: _Pairs | None = None
        if hasty and centers.size >= COSTLY_LOOK:
            self._pairs = _Pairs(points.n, self.k)
        points.map(self._look)
        self.totals = points.totals(self.labels, self.k)

    @property
    def has_empty_cluster(self) -> bool:
        return not self.totals.weighty.all()

    @property
    def gaps(self) -> Floats:
        """For each point, at least how much further its second nearest center is."""
        return self._due_at - self._drift

    def assign(self) -> int:
        """Give each point its nearest center. Returns how many changed."""
        points = self.points
        due: Ints = (self._due_at <= self._drift * (1 + 1e-6)).nonzero()[0]
        if self._pairs and self._drift_ignored:
            due = self._pairs.likely_to_change(due, self.labels)
        if 3 * len(due) > 2 * points.n:
            moves = points.map(self._look_again)
        else:
            moves = over_blocks(lambda at: self._look_again(due[at]), len(due), points.block)
        if not any(len(movers) for movers, _ in moves):
            return 0
        movers, left = map(np.concatenate, zip(*moves, strict=True))
        if self._needs_exact_sums:
            self._add_up_afresh()
        else:
            arrivals = points.totals(self.labels[movers], self.k, movers)
            self.totals = self.totals + arrivals - points.totals(left, self.k, movers)
        return len(movers)

    def _look(self, which: slice | Ints) -> None:
        """Label some rows, and note when each is next due."""
        found = self.points.nearest(self.centers, which, self._leeway)
        gaps = found.next - found.near
        self.labels[which] = found.labels
        self._due_at[which] = gaps + self._drift
        if self._pairs:
            self._pairs.note(which, found, gaps)

    def _look_again(self, which: slice | Ints) -> tuple[Ints, Ints]:
        """The same. Returns the rows that moved, and the clusters that they left."""
        former = self.labels[which].copy()
        self._look(which)
        (changed,) = (self.labels[which] != former).nonzero()
        movers = changed + which.start if isinstance(which, slice) else which[changed]
        return movers, former[changed]

    def _add_up_afresh(self) -> None:
        self.totals = self.points.totals(self.labels, self.k)

    def means(self) -> Floats:
        """Each cluster's mean. An empty cluster keeps its center."""
        return self.totals.means(self.centers)

    def update(self) -> None:
        """Move each center to the mean of its points."""
        self.move_to(self.means())

    def move_to(self, centers: Floats, caution: float = 1.0) -> None:
        """Move the centers. With `caution` below 1, `assign` may miss changes until `catch_up`."""
        shifts = np.sqrt(squared_norms(centers - self.centers))
        if self._pairs:
            self._pairs.travelled += PAIR_CAUTION * caution * shifts
        shifts.sort()
        # At worst a point's own center moves straight away, and another straight towards it.
        drift = float(shifts[-1] + shifts[-2 % self.k])
        self._drift += caution * drift
        self._drift_ignored += (1 - caution) * drift
        self.centers = centers

    def catch_up(self) -> int:
        """An `assign` that misses nothing, whatever the caution before."""
        self._drift += self._drift_ignored
        self._drift_ignored = self._leeway = 0.0
        return self.assign()

    def reseed(self) -> Ints:
        """Move each empty cluster's center to a far point. Returns those clusters."""
        empty = np.flatnonzero(self.totals.weighty == 0)
        distances = self.points.squared_distances(self.centers, self.labels)
        if self.points.masses is not None:
            distances[self.points.masses == 0] = -1
        centers = self.centers.copy()
        for cluster in empty:
            centers[cluster] = self.points.rows(np.array([distances.argmax()]))[0]
            to_new = self.points.squared_distances(centers, np.full_like(self.labels, cluster))
            np.minimum(distances, to_new, out=distances)
        self.move_to(centers)
        return empty

    def renumber(self, order: Ints) -> None:
        """Make cluster `order[i]` cluster `i`. Tied points are always due, so they follow."""
        self._pairs = None
        self.centers, self.totals = self.centers[order], self.totals.reordered(order)
        new_number = order.argsort().astype(self.labels.dtype)
        self.labels = np.concatenate(self.points.map(lambda at: new_number.take(self.labels[at])))

    def wcss(self) -> float:
        """The weighted sum of squared distances from the points to their centers."""
        points, centers = self.points, self.centers
        if not self._needs_exact_sums:
            sums, masses = self.totals.sums, self.totals.masses[:, None]
            wcss = points.total_square - float(np.vdot(centers, 2 * sums - masses * centers))
            if wcss > LEAST_SAFE_SHARE * points.total_square:
                return wcss
            self._needs_exact_sums = True
            self._add_up_afresh()
        return points.weighted_sum(points.squared_distances(centers, self.labels))


def _uneven(masses: Floats | None) -> bool:
    """Whether a heavy row that leaves a running sum could take the light rows' digits with it."""
    return masses is not None and bool(((masses > 0) & (masses < LEAST_SAFE_SHARE)).any())
