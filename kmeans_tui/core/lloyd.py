"""Lloyd's algorithm: assign each point to its nearest center, move each center to its mean."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, group_sums, squared_norms
from kmeans_tui.core.points import Points, label_type
from kmeans_tui.core.threads import over_blocks

# Below this many cells, exact sums cost no more than the shortcuts that stand in for them.
FEW_CELLS = 5_000
# WCSS from sums alone is a difference of large numbers. It keeps ten digits down to this share.
LEAST_SAFE_SHARE = 1e-5


class Lloyd:
    """The state of one run, in the coordinates of `points`.

    A point's nearest center cannot change until the centers have drifted as far as the gap
    between its nearest and its second nearest. So each point carries the total drift at which
    it is next due, and an iteration looks only at the points that are due.
    """

    def __init__(self, points: Points, centers: Floats) -> None:
        """Begin with every point assigned to `centers`."""
        self.points = points
        self.centers = centers
        self.k = len(centers)
        self.labels: Ints = np.empty(points.n, label_type(self.k))
        self._drift = self._drift_ignored = 0.0
        self._due_at = np.empty(points.n, np.float32)
        self._needs_exact_sums = points.values.size <= FEW_CELLS

        def first_look(part: slice) -> tuple[Floats, Ints]:
            labels, near, following = points.nearest(centers, part)
            self.labels[part] = labels
            np.subtract(following, near, out=self._due_at[part])
            return group_sums(points.rows(part), labels, self.k), np.bincount(labels, None, self.k)

        sums, sizes = zip(*points.map(first_look), strict=True)
        self._sums: Floats = np.sum(sums, axis=0)
        self.sizes: Ints = np.sum(sizes, axis=0)

    def assign(self) -> int:
        """Give each point its nearest center. Returns how many changed."""
        (due,) = (self._due_at <= self._drift * (1 + 1e-6)).nonzero()
        if 3 * len(due) > 2 * self.points.n:
            moves = self.points.map(self._look_again)
        else:
            moves = over_blocks(lambda at: self._look_again(due[at]), len(due), self.points.block)
        changed = 0
        for count, sums, sizes in filter(None, moves):
            changed += count
            self._sums = self._sums + sums
            self.sizes = self.sizes + sizes
        return changed

    def _look_again(self, which: slice | Ints) -> tuple[int, Floats, Ints] | None:
        """Relabel some rows. Returns how many moved, and what that does to sums and sizes."""
        labels, near, gap = self.points.nearest(self.centers, which)
        gap -= near
        gap += self._drift
        self._due_at[which] = gap
        former = self.labels[which]
        (changed,) = (labels != former).nonzero()
        if not len(changed):
            return None
        movers = changed + which.start if isinstance(which, slice) else which[changed]
        joined, left = labels[changed], former[changed]
        self.labels[movers] = joined
        rows = self.points.rows(movers)
        sums = group_sums(rows, joined, self.k) - group_sums(rows, left, self.k)
        return (
            len(movers),
            sums,
            np.bincount(joined, None, self.k) - np.bincount(left, None, self.k),
        )

    def means(self) -> Floats:
        """Each cluster's mean. An empty cluster keeps its center."""
        sizes = self.sizes[:, None]
        return np.divide(self._sums, sizes, out=self.centers.copy(), where=sizes > 0)

    def update(self) -> None:
        """Move each center to the mean of its points."""
        if self._needs_exact_sums:
            self._sums = self.points.sums(self.labels, self.k)
        self.move_to(self.means())

    def move_to(self, centers: Floats, caution: float = 1.0) -> None:
        """Move the centers. With `caution` below 1, `assign` may miss changes until `catch_up`."""
        shifts = np.sqrt(squared_norms(centers - self.centers))
        shifts.sort()
        # At worst a point's own center moves straight away, and another straight towards it.
        drift = float(shifts[-1] + shifts[-2 % self.k])
        self._drift += caution * drift
        self._drift_ignored += (1 - caution) * drift
        self.centers = centers

    def catch_up(self) -> int:
        """An `assign` that misses nothing, whatever the caution before."""
        self._drift += self._drift_ignored
        self._drift_ignored = 0.0
        return self.assign()

    def reseed(self) -> Ints:
        """Move each empty cluster's center to a far point. Returns those clusters."""
        empty = np.flatnonzero(self.sizes == 0)
        distances = self.points.squared_distances(self.centers, self.labels)
        centers = self.centers.copy()
        for cluster in empty:
            centers[cluster] = self.points.rows(np.array([distances.argmax()]))[0]
            to_new = self.points.squared_distances(centers, np.full_like(self.labels, cluster))
            np.minimum(distances, to_new, out=distances)
        self.move_to(centers)
        return empty

    def renumber(self, order: Ints) -> None:
        """Make cluster `order[i]` cluster `i`. Tied points are always due, so they follow."""
        self.centers, self._sums = self.centers[order], self._sums[order]
        self.sizes = self.sizes[order]
        new_number = order.argsort().astype(self.labels.dtype)
        self.labels = np.concatenate(self.points.map(lambda at: new_number.take(self.labels[at])))

    def wcss(self) -> float:
        """The sum of squared distances from the points to their centers."""
        if not self._needs_exact_sums:
            total = self.points.total_square
            explained = np.vdot(self.centers, 2 * self._sums - self.sizes[:, None] * self.centers)
            if total - explained > LEAST_SAFE_SHARE * total:
                return total - float(explained)
            self._needs_exact_sums = True
        return float(self.points.squared_distances(self.centers, self.labels).sum())
