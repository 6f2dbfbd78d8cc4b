"""Laying an axis on a row of cells, so that its ticks are a whole number of cells apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_tui.core.arrays import Floats
from kmeans_tui.plot.ticks import round_values, tick_labels

type TickMaker = Callable[[float, float, int], list[tuple[float, str]]]
"""From two limits and a count, at most that many values between the limits, with their labels."""

# What ticks twice or half as far apart as the ideal cost, as a share of the axis left unused.
SPACING_WEIGHT = 0.08
# Steps that differ by less than this share count as even, as years of 365 and 366 days do.
EVEN = 0.005
_TICK_COUNTS = (2, 3, 4, 6, 9, 13, 19, 28, 42)


@dataclass(frozen=True)
class Scale:
    start: float
    """The value at the outer edge of the first cell."""
    per_cell: float
    cells: int
    ticks: list[tuple[float, str]]
    """Each label with its position in cells."""

    @property
    def half(self) -> float:
        return self.per_cell * self.cells / 2

    def at(self, values: ArrayLike) -> Floats:
        """Positions in cells. A value lies in the cell that is the whole part of its position."""
        return np.asarray((np.asarray(values, float) - self.start) / self.per_cell)


@dataclass(frozen=True)
class Spacing:
    """One way to space ticks: `step` apart in value and `gap` apart in cells, one at `anchor`."""

    anchor: float
    step: float
    gap: int

    @property
    def per_cell(self) -> float:
        return self.step / self.gap


@dataclass(frozen=True)
class Ruler:
    """An axis that is to show from `low` to `high`, before its scale is chosen."""

    make_ticks: TickMaker
    low: float
    high: float
    cells: int
    is_across: bool
    """Labels that stand side by side need room for their width."""
    panned_by: float = 0.0
    """How far the limits are from where they began. The scale is chosen as it was there."""

    @property
    def finest(self) -> float:
        """What a cell spans if one is kept to spare, which is enough wherever the ticks fall."""
        return (self.high - self.low) / max(self.cells - 1, 1)

    def round_steps(self, per_cell: float) -> list[Spacing]:
        """The steps that ticks can take if a cell spans about so much, each at its least gap.

        There are none on an axis whose round values are unevenly spaced, such as a log axis.
        """
        middle, half = self.low / 2 + self.high / 2, per_cell * (self.cells - 1) / 2
        found = {}
        for most in _TICK_COUNTS:
            ticks = self.make_ticks(middle - half, middle + half, most)
            steps = np.diff([value for value, _ in ticks])
            if len(steps) and np.ptp(steps) > EVEN * steps[0]:
                return []
            if len(steps) and steps[0] > 0:
                found[len(ticks)] = Spacing(
                    ticks[0][0], float(steps.mean()), self._least_gap(ticks)
                )
        return list(found.values())

    def spacings(self, steps: Sequence[Spacing], per_cell: float) -> list[Spacing]:
        """Those steps at the gaps that come nearest to `per_cell` and keep the limits in view."""
        found = []
        for each in steps:
            exact = each.step / per_cell
            for gap in range(max(math.floor(exact), each.gap), math.ceil(exact) + 1):
                spacing = replace(each, gap=gap)
                if self._fits(spacing):
                    found.append(spacing)
        return found

    def _fits(self, spacing: Spacing) -> bool:
        """Whether both limits are in view when the ticks are in the middles of cells."""
        limits = np.array([self.low, self.high]) - self.panned_by - spacing.anchor
        first, last = np.floor(limits / spacing.per_cell + (0.499, 0.501))
        return bool(last - first < self.cells)

    def cost(self, spacing: Spacing) -> float:
        """How far the ticks are from a comfortable distance apart."""
        ideal = min(10, self.cells / 4) if self.is_across else min(4, self.cells / 3)
        return SPACING_WEIGHT * abs(math.log2(spacing.gap / ideal))

    def best_scale(self, from_low: bool = False) -> Scale:
        """The scale that best trades room used against the spacing of its ticks."""
        spacings = self.spacings(self.round_steps(self.finest), self.finest)
        if not spacings:
            return self.plain_scale(self.finest)
        best = min(spacings, key=lambda each: self.cost(each) - self.finest / each.per_cell)
        return self.scale(best, from_low)

    def scale(self, spacing: Spacing, from_low: bool = False) -> Scale:
        """With every tick in the middle of a cell. Spare room goes to both ends, or to the top."""
        per_cell = spacing.per_cell
        start = self.low / 2 + self.high / 2 - per_cell * self.cells / 2
        if from_low:
            start = self.low - per_cell / 2
        start = spacing.anchor - (math.floor((spacing.anchor - start) / per_cell) + 0.5) * per_cell
        # Asked for as many ticks as fit at this step, the maker gives that step again.
        first = (spacing.anchor - start) / per_cell % spacing.gap
        count = math.ceil((self.cells - first) / spacing.gap)
        return self._with_ticks(start, per_cell, count)

    def plain_scale(self, per_cell: float) -> Scale:
        """For ticks that cannot be evenly spaced, as on a log axis: as many as have room."""
        start = self.low / 2 + self.high / 2 - per_cell * self.cells / 2
        for most in range(max(self.cells // (7 if self.is_across else 3), 3), 0, -1):
            scale = self._with_ticks(start, per_cell, most)
            gaps = np.diff([int(position) for position, _ in scale.ticks])
            if (gaps >= self._least_gap(scale.ticks)).all():
                break
        return scale

    def _with_ticks(self, start: float, per_cell: float, most: int) -> Scale:
        ticks = self.make_ticks(start, start + per_cell * self.cells, most)
        placed = [((value - start) / per_cell, label) for value, label in ticks]
        inside = [(at, label) for at, label in placed if 0 <= at < self.cells]
        return Scale(start, per_cell, self.cells, inside)

    def _least_gap(self, ticks: Sequence[tuple[float, str]]) -> int:
        if self.is_across:
            return max((len(label) for _, label in ticks), default=0) + 1
        return 1


def even_scale(
    low: float, high: float, cells: int, is_across: bool = False, whole: bool = False
) -> Scale:
    """A chart's axis from `low` to at least `high`, with round ticks, whole numbers if asked."""

    def make_ticks(first: float, last: float, most: int) -> list[tuple[float, str]]:
        values = round_values(first, last, most, whole)
        return list(zip(values, tick_labels(values), strict=True))

    return Ruler(make_ticks, low, high, cells, is_across).best_scale(from_low=True)
