"""Labelling new rows with a saved model, and noticing when they are unlike the old ones."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kmeans_tui.analysis.model.model import USUAL, Model
from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.points import Points
from kmeans_tui.core.threads import over_blocks
from kmeans_tui.data.features.placed import Placed
from kmeans_tui.data.features.rows import Reason, gaps_in
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.text import count, listing

CELLS_PER_BLOCK = 1 << 18
MOST_STRANGERS_NAMED = 5
FEWEST_ROWS_TO_SHIFT = 20


@dataclass(frozen=True, eq=False)
class Labels:
    """A cluster and a distance for each of a table's `used` rows."""

    used: Bools
    labels: Ints
    distances: Floats


@dataclass(frozen=True, eq=False)
class Drift:
    shares_then: Floats
    shares_now: Floats
    beyond_share: float
    """Of the rows, those further from their center than 99% were at fitting."""
    beyond_rows: int
    column: str | None
    """The feature that is most to blame."""
    typical: tuple[float, float] | None
    """That feature's typical value then and now, if it is a plain number."""
    has_shifted: bool
    """Whether it has moved by more than half the usual distance from a center."""

    @property
    def is_alarming(self) -> bool:
        return self.has_shifted or (self.beyond_share > 5 * (1 - USUAL) and self.beyond_rows > 2)


def require_features(model: Model, table: Table) -> None:
    for transform in model.recipe.space.transforms:
        try:
            columns = [table.column(name) for name in transform.columns]
        except InputError as error:
            raise InputError(f"The model needs a column that is missing. {error}") from None
        for column in columns:
            if transform.is_quantity and column.numbers is None and column.unreadable > 1:
                raise InputError(f"The model needs numbers in {column.name}, not {column.kind}.")


class Prediction:
    """Labels a file a part at a time, and keeps the tally."""

    def __init__(self, model: Model, where: str | None = None, weight: str | None = None) -> None:
        self.model = model
        self._where, self._weight = where, weight
        self.sizes = np.zeros(model.k, int)
        self.mass = np.zeros(model.k)
        self._reasons = np.zeros(len(Reason), int)
        self._with_gaps = self._beyond_rows = 0
        self._beyond_mass = 0.0
        self._blame = np.zeros(model.recipe.space.width)
        self._shift = np.zeros(model.recipe.space.width)
        self._unreadable: Counter[str] = Counter()
        self._gaps: Counter[str] = Counter()
        self._strangers: dict[str, Counter[str]] = {}
        self._reading_notes: tuple[str, ...] | None = None

    @property
    def rows(self) -> int:
        return int(self._reasons.sum())

    @property
    def rows_used(self) -> int:
        return int(self.sizes.sum())

    def label(self, table: Table) -> Labels:
        require_features(self.model, table)
        placed = self.model.recipe.apply(table, self._where, self._weight)
        self._note_cells(table, placed)
        used, centers = placed.rows.used, self.model.scaled_centers
        if not used.any():
            return Labels(used, np.empty(0, np.int32), np.empty(0))
        # A row with gaps is labelled apart, so any value will do in them.
        np.copyto(placed.scaled, centers[0], "same_kind", np.isnan(placed.scaled))
        # With the centers among the points, the core's coordinates suit both.
        k, points = self.model.k, Points(np.concatenate([centers, placed.scaled]))
        nearest = points.labels(points.inward(centers)).astype(np.int32)
        labels = placed.relabelled(centers, nearest[k:])
        distances = placed.distances(points.distances(centers, nearest)[k:], centers, labels)
        weights = np.ones(len(labels)) if placed.weights is None else placed.weights
        self.sizes += np.bincount(labels, minlength=self.model.k)
        self.mass += np.bincount(labels, weights, self.model.k)
        self._note_drift(placed, labels, weights)
        return Labels(used, labels, distances)

    def _note_cells(self, table: Table, placed: Placed) -> None:
        if self._reading_notes is None:
            self._reading_notes = table.notes
        self._reasons += np.bincount(placed.rows.reasons, minlength=len(Reason))
        self._with_gaps += placed.rows_with_gaps
        self._unreadable.update(placed.unreadable)
        for transform, values in zip(placed.space.transforms, placed.inputs, strict=True):
            self._gaps[transform.column] += int(gaps_in(values).sum())
            is_new = transform.strangers(values) & placed.rows.used
            if is_new.any():
                levels = placed.values.levels(transform.column)
                codes, times = np.unique(levels.codes[is_new], return_counts=True)
                tally = self._strangers.setdefault(transform.column, Counter())
                tally.update({levels.names[c]: int(n) for c, n in zip(codes, times, strict=True)})

    def _note_drift(self, placed: Placed, labels: Ints, weights: Floats) -> None:
        if self.model.baseline is None:
            return
        # Rounding must not put the very row that set the limit beyond it.
        limit = self.model.baseline.usual_distance * (1 + 1e-6)
        centers = self.model.scaled_centers
        lowest, highest = centers.min(axis=0), centers.max(axis=0)

        def of_block(part: slice) -> tuple[Bools, Floats, Floats]:
            rows = np.arange(part.start, part.stop)
            own = centers[labels[part]]
            offsets = placed.true_offsets(rows, own)
            distances = np.asarray(np.hypot.reduce(offsets, axis=1, initial=0))
            is_beyond = distances > limit
            # A shifted column drags rows to a cluster that their other columns do not suit, so a
            # column is blamed only for lying where no center does.
            places = offsets[is_beyond] + own[is_beyond]
            strays = ((places - places.clip(lowest, highest)) / (limit or 1)).clip(-100, 100)
            return is_beyond, weights[part][is_beyond] @ (strays * strays), weights[part] @ offsets

        block = max(256, CELLS_PER_BLOCK // placed.space.width)
        are_beyond, blames, shifts = zip(*over_blocks(of_block, len(labels), block), strict=True)
        is_beyond = np.concatenate(are_beyond)
        self._beyond_rows += int(is_beyond.sum())
        self._beyond_mass += float(weights[is_beyond].sum())
        self._blame += np.sum(blames, axis=0)
        self._shift += np.sum(shifts, axis=0)

    @property
    def drift(self) -> Drift | None:
        model, total = self.model, float(self.mass.sum()) or 1.0
        if model.baseline is None:
            return None
        shares, space = self.mass / total, model.recipe.space
        then = model.baseline.shares @ model.scaled_centers
        now = shares @ model.scaled_centers + self._shift / total
        # Both parts of the blame are squares, measured in usual distances from a center.
        shifts = ((now - then) / (model.baseline.usual_distance or 1)).clip(-100, 100)
        blame = shifts * shifts + self._blame / total
        transform, span = max(space.parts(), key=lambda pair: blame[pair[1]].sum())
        typical = None
        if transform.is_quantity and transform.width == 1:
            with np.errstate(over="ignore"):
                before, after = transform.backward(np.array([then[span], now[span]]))[:, 0]
            typical = float(before), float(after)
        has_shifted = self.rows_used >= FEWEST_ROWS_TO_SHIFT and np.abs(shifts[span]).max() > 0.5
        return Drift(
            model.baseline.shares,
            shares,
            self._beyond_mass / total,
            self._beyond_rows,
            " and ".join(transform.columns) if self._beyond_rows or has_shifted else None,
            typical,
            bool(has_shifted),
        )

    @property
    def notes(self) -> list[str]:
        notes = list(self._reading_notes or ())
        if unreadable := +self._unreadable:
            cells = count(unreadable.total(), "unreadable cell")
            notes.append(f"Took {cells} in {listing(list(unreadable))} as missing.")
        for reason in Reason:
            if reason is not Reason.USED and self._reasons[reason]:
                notes.append(
                    f"Left out {count(int(self._reasons[reason]), 'row')}: {reason.words}."
                )
        if self._with_gaps:
            notes.append(f"Labelled {count(self._with_gaps, 'row')} in spite of missing values.")
        if gaps := +self._gaps:
            notes.append(f"Gaps: {listing([f'{name} ({n:,})' for name, n in gaps.most_common()])}.")
        for column, tally in self._strangers.items():
            levels = listing([name for name, _ in tally.most_common()], MOST_STRANGERS_NAMED)
            notes.append(
                f"{column} has a level that the model has never seen in "
                f"{count(tally.total(), 'row')}: {levels}."
            )
        if self.model.settings.where and not self._where:
            notes.append(
                f"The model was fitted on the rows where {self.model.settings.where}; "
                "--where limits these in the same way."
            )
        return notes
