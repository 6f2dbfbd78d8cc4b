"""The working behind one step of a run, in figures that can be checked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.core.results import Step
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.text import count, number

MOST_COORDINATES = 4
EXACT_DIGITS = 6
# Sums are written out term by term for a cluster, or a table, of up to so many rows.
MOST_TERMS = 16
# Every row's cluster is looked up, to write out a mean, only in a table of up to so many rows.
MOST_ROWS_FOR_SUMS = 5000


@dataclass(frozen=True)
class RowWork:
    """One row choosing its center."""

    row: int
    """Among the used rows."""
    point: str
    """Such as "(1, 2)", or "(1, 2) × 3" with its weight."""
    squares: tuple[float, ...]
    """Its squared distance to each center."""
    nearest: int
    previous: int | None
    """The cluster that it has just left, if it changed."""


@dataclass(frozen=True)
class CenterWork:
    """One center: where it is, and how it came there."""

    number: int
    place: str
    """Such as "(4.25, 2.25)"."""
    story: str
    """Such as "(4, 2) → (4.25, 2.25), the mean of 4 points"."""
    arithmetic: tuple[str, ...] = ()
    """For the mean of a few points, a line a coordinate: "(4 + 4 + 3 + 6) / 4 = 4.25"."""

    @property
    def sentence(self) -> str:
        return f"center {self.number}: {self.story}"


@dataclass(frozen=True)
class Worksheet:
    title: str
    explanation: str
    """What the step does, in a sentence."""
    centers: tuple[CenterWork, ...]
    rows: tuple[RowWork, ...]
    """Empty unless the rows choose their centers in this step."""
    wcss: float | None
    conclusion: str
    """How the WCSS comes about."""
    note: str
    """What to know before checking the figures, if anything: that they are scaled or estimated."""


def figure(value: float | None) -> str:
    """In full if that is short, as 10.625 is, so that a sum done by hand comes out the same."""
    in_full = number(value, EXACT_DIGITS)
    return in_full if in_full == number(value, 11) else number(value)


def worksheet(dataset: Dataset, steps: Sequence[Step], rows: Sequence[int] | Ints) -> Worksheet:
    """The working of the last of `steps`, for just these used rows.

    A cluster must have the same number in every step, as `in_final_numbers` sees to.
    """
    step = steps[-1]
    working = _Working(dataset, steps)
    title, explanation = HEADINGS[step.kind]
    if step.kind == "start":
        return Worksheet(title, explanation, working.centers(), (), None, "", working.note())
    chooses = step.kind not in ("update", "reseed")
    lines = working.rows(np.asarray(rows, np.intp)) if chooses else ()
    conclusion = working.sum_of_least() if chooses else working.fall_in_wcss()
    centers = working.centers()
    return Worksheet(title, explanation, centers, lines, step.wcss, conclusion, working.note())


def working_of_square(dataset: Dataset, row: int, center: Floats) -> str:
    """One squared distance written out, as in "(1 − 4)² + (2 − 2)² = 9"."""
    pair = np.array([dataset.scaled[row], center])
    point, middle = _as_shown(dataset, pair)[:, :MOST_COORDINATES].tolist()
    terms = [
        f"({figure(a)} {'+' if b < 0 else '−'} {figure(abs(b))})²"
        for a, b in zip(point, middle, strict=True)
    ]
    if len(center) > MOST_COORDINATES:
        terms.append("…")
    return f"{' + '.join(terms)} = {figure(float(_squares(pair[:1], pair[1:])[0, 0]))}"


HEADINGS = {
    "start": ("Start", "The centers begin here. No point has a cluster yet."),
    "assign": ("Assign", "Each point joins the center at the least squared distance."),
    "update": ("Update", "Each center moves to the mean of its points."),
    "reseed": ("Restart", "A center that has no points restarts at a far point."),
    "relocate": ("Search", "Centers jump to better places, which k-means alone cannot do."),
    "refine": ("Search", "The best centers that were found now meet every row."),
}


class _Working:
    def __init__(self, dataset: Dataset, steps: Sequence[Step]) -> None:
        self._dataset = dataset
        self._step, self._before = steps[-1], steps[max(len(steps) - 2, 0)]

    def rows(self, rows: Ints) -> tuple[RowWork, ...]:
        if not len(rows):
            return ()
        values = self._dataset.scaled[rows]
        squares = _squares(values, self._step.centers).tolist()
        labels, old_labels = self._step.labels_of(rows), self._before.labels_of(rows)
        assert labels is not None
        nearest = labels.tolist()
        previous = nearest if old_labels is None else old_labels.tolist()
        points, weights = self._places(values), self._dataset.points.weights
        if weights is not None:
            pairs = zip(points, weights[rows].tolist(), strict=True)
            points = [f"{point} × {figure(weight)}" for point, weight in pairs]
        return tuple(
            RowWork(
                row,
                points[i],
                tuple(squares[i]),
                nearest[i],
                None if previous[i] == nearest[i] else previous[i],
            )
            for i, row in enumerate(rows.tolist())
        )

    def centers(self) -> tuple[CenterWork, ...]:
        places, origins = self._places(self._step.centers), self._places(self._before.centers)
        sums = self._means_written_out()
        return tuple(
            CenterWork(i, place, self._story(i, origins[i], place), sums.get(i, ()))
            for i, place in enumerate(places)
        )

    def _story(self, cluster: int, origin: str, place: str) -> str:
        step = self._step
        if step.sizes is None:
            return place
        size = int(step.sizes[cluster])
        points = f"about {count(size, 'point')}" if step.on_sample else count(size, "point")
        move = f"stays at {place}" if origin == place else f"{origin} → {place}"
        if cluster in step.moved:
            return f"{move}, a jump"
        if step.kind != "update":
            return f"{place} has {points}" if origin == place else f"{move}, with {points}"
        if not size:
            return f"{move}, having no points"
        mean = "mean" if self._dataset.points.weights is None else "weighted mean"
        return f"{move}, the {mean} of {points}"

    def _means_written_out(self) -> dict[int, tuple[str, ...]]:
        dataset, step = self._dataset, self._step
        is_plain = step.kind == "update" and not step.on_sample and dataset.points.weights is None
        if not is_plain or len(dataset.scaled) > MOST_ROWS_FOR_SUMS:
            return {}
        assert step.sizes is not None
        labels, written = step.labels, {}
        for cluster in np.flatnonzero((step.sizes > 1) & (step.sizes <= MOST_TERMS)).tolist():
            members = _as_shown(dataset, dataset.scaled[labels == cluster])
            written[cluster] = tuple(
                f"({_sum_of(values)}) / {len(values)} = {figure(float(values.mean()))}"
                for values in members.T[:MOST_COORDINATES]
            )
        return written

    def sum_of_least(self) -> str:
        step, rows = self._step, len(self._dataset.scaled)
        equals = "≈" if step.on_sample else "="
        if self._dataset.points.weights is not None:
            return f"WCSS = the sum of each row's least × its weight {equals} {figure(step.wcss)}"
        if rows > MOST_TERMS or rows == 1:
            whole = f"the sum of the least of {count(rows, 'row')}"
            return f"WCSS = {whole} {equals} {figure(step.wcss)}"
        least = _squares(self._dataset.scaled, step.centers).min(axis=1)
        return f"WCSS = {_sum_of(least)} = {figure(step.wcss)}"

    def fall_in_wcss(self) -> str:
        before, now = figure(self._before.wcss), figure(self._step.wcss)
        if before == now:
            return f"WCSS stays at {now}."
        return f"With the same clusters, WCSS falls from {before} to {now}."

    def note(self) -> str:
        notes = []
        if not _keeps_units(self._dataset):
            notes.append("Coordinates are scaled, as they are clustered.")
        if len(self._dataset.placed.gaps.rows):
            notes.append("Gaps are shown with the values that they borrow.")
        if self._step.on_sample or self._dataset.sample:
            notes.append("Means, counts and the WCSS come from a sample.")
        return " ".join(notes)

    def _places(self, scaled: Floats) -> list[str]:
        more = ", …" if scaled.shape[1] > MOST_COORDINATES else ""
        values = _as_shown(self._dataset, scaled)[:, :MOST_COORDINATES].tolist()
        return [f"({', '.join(map(_coordinate, point))}{more})" for point in values]


def _squares(rows: Floats, centers: Floats) -> Floats:
    """Without the trace that rounding leaves between a row and the mean of that row alone."""
    squares = direct_squared(rows, centers)
    return np.where(squares < 1e-28 * squared_norms(rows)[:, None], 0.0, squares)


def _keeps_units(dataset: Dataset) -> bool:
    """Whether distances between the file's own numbers are the ones that are clustered."""
    way = np.arange(1.0, dataset.scaled.shape[1] + 1)
    with np.errstate(all="ignore"):
        start, end = dataset.space.backward(np.array([np.zeros_like(way), way]))
    return start.shape == way.shape and np.allclose(end - start, way)


def _as_shown(dataset: Dataset, scaled: Floats) -> Floats:
    """The numbers from which the distances can be worked out."""
    if not _keeps_units(dataset):
        return scaled
    values = dataset.space.backward(scaled)
    # Shifting there and back can leave a trace where there should be a zero.
    return np.where(np.abs(values) < 1e-12 * np.abs(scaled), 0.0, values)


def _coordinate(value: float) -> str:
    """Without thousands marks, which would read as more coordinates."""
    return figure(value).replace(",", "")


def _sum_of(values: Floats) -> str:
    return " + ".join(map(_coordinate, values.tolist())).replace("+ -", "− ")
