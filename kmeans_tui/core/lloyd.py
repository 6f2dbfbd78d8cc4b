"""Lloyd's algorithm: assign each point to its nearest center, move each center to its mean."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.points import Points, label_type
from kmeans_tui.core.threads import over_even_blocks
from kmeans_tui.core.totals import Totals

# Below this many cells, exact sums cost no more than the shortcuts that stand in for them.
FEW_CELLS = 5_000
# WCSS from sums alone is a difference of large numbers. It keeps ten digits down to this share.
LEAST_SAFE_SHARE = 1e-5
# With this many values in the centers, it pays to measure a row against only some of them.
COSTLY_LOOK = 2_000
# One in so many centers may be set apart for having moved furthest.
CENTERS_PER_LEAPER = 10

type Labelling = tuple[Ints, Totals]
"""Labels much like those to come, with their totals. They spare adding up every row."""


class Lloyd:
    """The state of one run, in the coordinates of `points`.

    A point's nearest center cannot change until the centers have drifted as far as the gap
    between its nearest and its second nearest. So each point carries the total drift at which
    it is next due, and an iteration looks only at the points that are due.
    """

    def __init__(self, points: Points, centers: Floats, like: Labelling | None = None) -> None:
        """Begin with every point assigned to `centers`."""
        self.points = points
        self.centers = centers
        self.k = len(centers)
        self.labels: Ints = np.empty(points.n, label_type(self.k))
        self.rivals: Ints = np.empty_like(self.labels)
        """A hint at each point's second nearest center."""
        self._drift = 0.0
        self._due_at = np.empty(points.n, np.float32)
        self._may_leap = centers.size >= COSTLY_LOOK and self.k >= 2 * CENTERS_PER_LEAPER
        # With the drift added, at most how far each point is from its center.
        self._reach = np.empty(points.n if self._may_leap else 0, np.float32)
        self._needs_exact_sums = points.values.size <= FEW_CELLS or _uneven(points.masses)

        points.map(self._look)
        self._add_up(like)

    @property
    def has_empty_cluster(self) -> bool:
        return not self.totals.weighty.all()

    @property
    def gaps(self) -> Floats:
        """For each point, at least how much further its second nearest center is."""
        return self._due_at - self._drift

    def assign(self, like: Labelling | None = None) -> int:
        """Give each point its nearest center. Returns how many changed."""
        points = self.points
        (due,) = (self._due_at <= self._drift * (1 + 1e-6)).nonzero()
        if 3 * len(due) > 2 * points.n:
            moves = points.map(self._look_again)
        else:
            moves = over_even_blocks(
                lambda at: self._look_again(due[at]), len(due), points.block, self.centers.size
            )
        if not any(len(movers) for movers, _ in moves):
            return 0
        movers, left = map(np.concatenate, zip(*moves, strict=True))
        if self._needs_exact_sums or like:
            self._add_up(like)
        else:
            self.totals += points.transfer(movers, left, self.labels[movers], self.k)
        return len(movers)

    def _look(self, which: slice | Ints) -> None:
        """Label some rows, and note when each is next due."""
        found = self.points.nearest(self.centers, which)
        self.labels[which], self.rivals[which] = found.labels, found.rivals
        self._due_at[which] = found.next - found.near + self._drift
        if self._may_leap:
            self._reach[which] = found.near - self._drift

    def _look_again(self, which: slice | Ints) -> tuple[Ints, Ints]:
        """The same. Returns the rows that moved, and the clusters that they left."""
        former = self.labels[which].copy()
        self._look(which)
        (changed,) = (self.labels[which] != former).nonzero()
        movers = changed + which.start if isinstance(which, slice) else which[changed]
        return movers, former[changed]

    def _add_up(self, like: Labelling | None = None) -> None:
        if like is None or self._needs_exact_sums:
            self.totals = self.points.totals(self.labels, self.k)
            return
        labels, totals = like
        (movers,) = (self.labels != labels).nonzero()
        change = self.points.transfer(movers, labels[movers], self.labels[movers], self.k)
        self.totals = totals + change

    def means(self) -> Floats:
        """Each cluster's mean. An empty cluster keeps its center."""
        return self.totals.means(self.centers)

    def update(self) -> None:
        """Move each center to the mean of its points."""
        if not self._needs_exact_sums and self._wcss_from_sums() is None:
            self._needs_exact_sums = True
            self._add_up()
        self.move_to(self.means())

    def move_to(self, centers: Floats) -> None:
        shifts = np.sqrt(squared_norms(centers - self.centers))
        self.centers = centers
        order = shifts.argsort()
        # At worst a point's own center moves straight away, and another straight towards it.
        drift = float(shifts[order[-1]] + shifts[order[-2 % self.k]])
        if self._may_leap:
            others, leapers = np.split(order, [self.k - self.k // CENTERS_PER_LEAPER])
            lesser_drift = float(shifts[others[-2:]].sum())
            if self._due_within(drift) - self._due_within(lesser_drift) > self.points.n / 2:
                self._drift += lesser_drift
                self._allow_for(leapers)
                return
        self._drift += drift

    def _due_within(self, drift: float) -> int:
        return int(np.count_nonzero(self._due_at <= self._drift + drift))

    def _allow_for(self, leapers: Ints) -> None:
        """Measure every point against a few centers, whose leaps would have made them all due."""
        centers, has_leapt = self.centers[leapers], np.isin(np.arange(self.k), leapers)

        def narrow_gaps(part: slice) -> None:
            # The gap is their distance less the reach and the drift, and is due after the drift.
            due_at = self.points.least_distances(centers, part) * (1 - 1e-6) - self._reach[part]
            due_at[has_leapt.take(self.labels[part])] = self._drift
            np.minimum(self._due_at[part], due_at, out=self._due_at[part])

        self.points.map(narrow_gaps)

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
        self.centers, self.totals = self.centers[order], self.totals.reordered(order)
        new_number = order.argsort().astype(self.labels.dtype)
        self.labels = np.concatenate(self.points.map(lambda at: new_number.take(self.labels[at])))

    def wcss(self) -> float:
        """The weighted sum of squared distances from the points to their centers."""
        wcss = None if self._needs_exact_sums else self._wcss_from_sums()
        if wcss is None:
            return self.points.weighted_sum(
                self.points.squared_distances(self.centers, self.labels)
            )
        return wcss

    def _wcss_from_sums(self) -> float | None:
        """None if the clusters are so tight, for their distances, that it would lose its digits."""
        sums, masses = self.totals.sums, self.totals.masses[:, None]
        total = self.points.total_square
        wcss = total - float(np.vdot(self.centers, 2 * sums - masses * self.centers))
        return wcss if wcss > LEAST_SAFE_SHARE * total else None


def _uneven(masses: Floats | None) -> bool:
    """Whether a heavy row that leaves a running sum could take the light rows' digits with it."""
    return masses is not None and bool(((masses > 0) & (masses < LEAST_SAFE_SHARE)).any())
