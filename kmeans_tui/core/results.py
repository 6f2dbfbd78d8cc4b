"""What a run reports: its steps, and its result."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.points import Points

StepKind = Literal["start", "assign", "update", "reseed", "relocate", "refine"]


@dataclass(frozen=True, eq=False)
class Step:
    """One move of the algorithm: (k, d) centers and a few numbers, however large the data."""

    kind: StepKind
    iteration: int
    """The Lloyd iteration that it belongs to."""
    centers: Floats
    wcss: float | None
    """None at the start, when no point has a cluster."""
    sizes: Ints | None
    """How many rows each cluster has, whatever they weigh."""
    shares: Floats | None
    """Each cluster's part of all the weight. They sum to 1."""
    lineage: Ints = field(repr=False)
    """Which starting center each cluster grew from. It differs only after numbering by size."""
    _assigned_to: Floats | None = field(repr=False)
    _points: Points = field(repr=False)
    changed: int = 0
    """Points that changed cluster in an assign step."""
    moved: tuple[int, ...] = ()
    """The centers that a reseed or relocate step moved."""
    on_sample: bool = False
    """True if the step was taken on a sample, which makes its numbers estimates."""
    last: bool = False
    converged: bool = False

    @property
    def labels(self) -> Ints | None:
        """Every row's cluster, worked out on each request. None at the start."""
        if self._assigned_to is None:
            return None
        return self._points.labels(self._assigned_to).astype(np.int32)

    def labels_of(self, rows: Ints) -> Ints | None:
        """The same for a few rows only. After an update, rows still follow the old centers."""
        if self._assigned_to is None:
            return None
        return self._points.nearest(self._assigned_to, rows).labels


@dataclass(frozen=True, eq=False)
class Result:
    """A finished clustering: (k, d) centers and (n,) labels."""

    centers: Floats
    labels: Ints = field(repr=False)
    sizes: Ints
    """How many rows each cluster has, whatever they weigh."""
    shares: Floats
    """Each cluster's part of all the weight. They sum to 1."""
    wcss: float
    iterations: int
    converged: bool

    @property
    def k(self) -> int:
        return len(self.centers)
