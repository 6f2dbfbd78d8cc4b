"""What a picture of a run shows, whether it is drawn in cells or in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.distances import direct_nearest
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Step
from kmeans_tui.core.seeding import odds_of_next_center

# Paths are drawn from this many legs at most, so a long run at a large K shows its latest moves.
MOST_LEGS = 1500


@dataclass(frozen=True, eq=False)
class Scene:
    """What to paint. With no steps, the points are grey.

    Rows are counted among those that are used, and clusters as the step shown counts them.
    """

    steps: Sequence[Step] = ()
    """The run so far. The last is the one to show."""
    colours: Ints | None = None
    """The colour of each cluster."""
    highlight: int | None = None
    """The cluster to show, with the others dimmed."""
    regions: bool = False
    placed: Floats | None = None
    """Centers being placed by hand, scaled. They are shown when there are no steps."""
    pointer: tuple[int, int] | None = None
    """A (column, row) of the plotting area."""
    brush: float | None = None
    """The radius of a ring around the pointer, in the plane's units."""
    has_numbers: bool = True
    """False while the final numbers are unknown. Each center is then a cross on its colour."""
    keep_paths: bool = False
    """Whether the centers' paths stay on the last step too."""
    selected: int | None = None
    """A row to mark."""
    spokes: bool = False
    """Whether to join the selected row to the centers."""
    categories: Ints | None = None
    """A code for each row, or -1 for none, to colour by instead of the clusters."""
    seeded: int | None = None
    """Show only this many starting centers, and each row's odds of being the next one."""
    dragged: Floats | None = None
    """(k, d) scaled centers to show instead of the step's. Regions and points follow them."""
    points: Points | None = None
    """The dataset's, needed for rows to follow `seeded`, `dragged` or `placed`."""

    @property
    def centers(self) -> Floats | None:
        """The centers that are shown, scaled."""
        if self.dragged is not None:
            return self.dragged
        centers = self.steps[-1].centers[: self.seeded] if self.steps else self.placed
        return centers if centers is not None and len(centers) else None

    @property
    def shows_step(self) -> bool:
        """Whether the centers are just those of the step."""
        return bool(self.steps) and self.dragged is None and self.seeded is None

    def center_colours(self) -> Ints:
        count = 0 if self.centers is None else len(self.centers)
        return np.arange(count) if self.colours is None else self.colours[:count]

    def labels_of(self, rows: Ints) -> Ints | None:
        """The clusters of some rows, if they have any."""
        if self.shows_step:
            return self.steps[-1].labels_of(rows)
        if self.centers is None or self.points is None or self.seeded is not None:
            return None
        return direct_nearest(self.points.values[rows], self.centers).labels

    def changed(self, rows: Ints, labels: Ints) -> Bools:
        """Which of the rows, whose clusters are `labels`, changed cluster in the step shown."""
        steps = self.steps
        if self.shows_step and len(steps) > 1 and steps[-1].kind != "update":
            earlier = steps[-2].labels_of(rows)
            if earlier is not None:
                return np.asarray(steps[-1].lineage[labels] != steps[-2].lineage[earlier])
        return np.zeros(len(rows), bool)

    def odds_of(self, rows: Ints) -> Floats | None:
        """While seeding, the rows' odds of being the next center, as shares of the best odds."""
        if self.seeded is None or self.points is None:
            return None
        odds = odds_of_next_center(self.points, self.steps[-1].centers[: self.seeded], rows)
        return np.asarray(odds / (odds.max() or 1))

    def paths(self) -> tuple[Floats, Bools]:
        """Where the centers have been, as (stops, k, d), and which (stops - 1, k) legs jumped."""
        now = self.steps[-1]
        stops = [step for step in self.steps if step.kind != "assign"] or [now]
        stops = stops[-1 - MOST_LEGS // len(now.centers) :]
        places, jumps = [], []
        for stop in stops:
            same_centers = stop.lineage.argsort()[now.lineage]
            places.append(stop.centers[same_centers])
            jumps.append(np.isin(same_centers, stop.moved) if stop.moved else same_centers < 0)
        return np.array(places), np.array(jumps)[1:]
