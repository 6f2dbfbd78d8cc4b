"""Getting to a fixed point on every row in a fraction of the time that exact Lloyd would take."""

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample, squared_norms
from kmeans_tui.core.lloyd import COSTLY_LOOK, Lloyd
from kmeans_tui.core.points import Points
from kmeans_tui.core.threads import over_even_blocks

MOMENTUM = 0.85
MOST_ITERATIONS = 3000
# A move is seldom straight at a row. This many times the part that typically is, is counted.
CAUTION = 1.8
# On a narrowed table looks are cheap, and more of them save many iterations.
CAUTION_WHEN_NARROWED = 2.6
# At first, distances within this share of each other count as equal, which spares float64.
LEEWAY = 0.01
# With this many values in the centers, a row is measured only against those near its own.
VERY_COSTLY_LOOK = 20_000


def refined(lloyd: Lloyd) -> Lloyd:
    """The same run, exactly assigned, at or very near a fixed point.

    A sketch runs ahead until it comes to rest, and exact Lloyd then checks where it stopped.
    """
    iterations, leeway = 0, LEEWAY
    while iterations < MOST_ITERATIONS:
        sketch = _Sketch(lloyd, leeway, CAUTION)
        iterations += sketch.come_to_rest(MOST_ITERATIONS - iterations)
        lloyd.move_to(sketch.centers)
        lloyd.assign(like=(sketch.labels, sketch.totals))
        if np.array_equal(lloyd.labels, sketch.labels):
            break
        leeway = 0.0
    return lloyd


def sketched_labels(points: Points, centers: Floats) -> Ints:
    """Where one sketch from `centers` comes to rest, unchecked."""
    sketch = _Sketch(Lloyd(points, centers), LEEWAY, CAUTION_WHEN_NARROWED)
    sketch.come_to_rest(MOST_ITERATIONS)
    return sketch.labels


def _typical_cosine(lloyd: Lloyd) -> float:
    """Of the angle between two rows, each seen from its center: 1/√d if they fill d dimensions."""
    few = spaced_sample(lloyd.points.n, 128)
    offsets = lloyd.points.rows(few) - lloyd.centers[lloyd.labels[few]]
    lengths = np.sqrt(squared_norms(offsets))
    directions = offsets[lengths > 0] / lengths[lengths > 0, None]
    return float(np.sqrt(np.mean((directions @ directions.T) ** 2))) if len(directions) else 1.0


class _Sketch:
    """A copy of a run that goes on quickly, and may overlook a row that should change cluster.

    It looks at a row again only once the centers have drifted far enough that it has probably
    changed. Where a look is costly, the row's own center and its rival, the second nearest, must
    themselves have travelled that far.
    """

    def __init__(self, lloyd: Lloyd, leeway: float, caution: float) -> None:
        self._points, self._leeway = lloyd.points, leeway
        self._caution = min(1.0, caution * _typical_cosine(lloyd))
        self._looks_are_costly = lloyd.centers.size >= COSTLY_LOOK
        self.centers, self.totals = lloyd.centers, lloyd.totals
        self.labels, self._rivals = lloyd.labels.copy(), lloyd.rivals.copy()
        # How far each center has gone, and the most that any two can have gone together.
        self._travelled, self._drift = np.zeros(lloyd.k, np.float32), 0.0
        # The values of these two at which each row is due. The first is quicker to check.
        self._due_at_drift = lloyd.gaps
        self._due_at_travel = lloyd.gaps if self._looks_are_costly else np.empty(0)

    def come_to_rest(self, most: int) -> int:
        """Iterate until nothing changes. Returns how many iterations that took.

        Where a border cuts through a dense cloud, the centers creep the same way for hundreds of
        iterations. Overshooting by most of the last move (Nesterov's momentum) covers that ground.
        """
        previous = self.totals.means(self.centers)
        for iteration in range(1, most):
            means = self.totals.means(self.centers)
            last_move, previous = means - previous, means
            still_downhill = np.vdot(last_move, means - self.centers) > 0
            self._move_to(means + MOMENTUM * last_move if still_downhill else means)
            if not self._assign() and not still_downhill:
                return iteration
        return most

    def _move_to(self, centers: Floats) -> None:
        shifts = self._caution * np.sqrt(squared_norms(centers - self.centers))
        self._travelled += shifts
        self._drift += float(np.sort(shifts)[-2:].sum())
        self.centers = centers

    def _assign(self) -> bool:
        """Relabel the rows that are due. Returns whether any changed."""
        due: Ints = (self._due_at_drift <= self._drift).nonzero()[0]
        look, block = self._look, self._points.block
        if self._looks_are_costly:
            slack = self._due_at_travel.take(due) - self._travel_around(due)
            # No two centers travel further than the drift, so the others can wait that long.
            self._due_at_drift[due] = slack + self._drift
            due = due[slack <= 0]
        if self.centers.size >= VERY_COSTLY_LOOK:
            due = due[self.labels.take(due).argsort(kind="stable")]
            look, block = self._look_nearby, self._points.sorted_run(len(due), len(self.centers))
        former = self.labels.take(due)
        over_even_blocks(lambda at: look(due[at]), len(due), block, self.centers.size)
        (changed,) = (self.labels.take(due) != former).nonzero()
        if not len(changed):
            return False
        movers = due[changed]
        self.totals += self._points.transfer(
            movers, former[changed], self.labels[movers], len(self.centers)
        )
        return True

    def _travel_around(self, rows: Ints) -> Floats:
        own, rivals = self.labels.take(rows), self._rivals.take(rows)
        return self._travelled.take(own) + self._travelled.take(rivals)

    def _look(self, rows: Ints) -> None:
        found = self._points.nearest(self.centers, rows, self._leeway)
        self._note(rows, found.labels, found.rivals, found.next - found.near)

    def _look_nearby(self, rows: Ints) -> None:
        """For rows from a few clusters, which will go to one of these or of their rivals."""
        is_nearby = np.zeros(len(self.centers), bool)
        is_nearby[self.labels.take(rows)] = is_nearby[self._rivals.take(rows)] = True
        (nearby,) = is_nearby.nonzero()
        found = self._points.nearest(self.centers[nearby], rows, self._leeway)
        self._note(rows, nearby[found.labels], nearby[found.rivals], found.next - found.near)

    def _note(self, rows: Ints, labels: Ints, rivals: Ints, gaps: Floats) -> None:
        self.labels[rows] = labels
        self._due_at_drift[rows] = gaps + self._drift
        if self._looks_are_costly:
            self._rivals[rows] = rivals
            travel = self._travelled.take(labels) + self._travelled.take(rivals)
            self._due_at_travel[rows] = gaps + travel
