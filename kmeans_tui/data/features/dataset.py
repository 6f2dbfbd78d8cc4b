"""A table made ready for clustering: its rows and features chosen, and its values scaled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.points import Points
from kmeans_tui.core.results import Result
from kmeans_tui.data.features.judging.choice import choose_features
from kmeans_tui.data.features.judging.missing_codes import find_missing
from kmeans_tui.data.features.judging.row_names import RowNames
from kmeans_tui.data.features.judging.shapes import FEWEST_IN_A_BATTERY
from kmeans_tui.data.features.placed import Placed, Recipe, filled_in, place
from kmeans_tui.data.features.rows import Rows, select_rows, without_gaps
from kmeans_tui.data.features.sample import Sample
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.transforms.answers import in_order
from kmeans_tui.data.features.treatment import Plan, stand_ins
from kmeans_tui.data.features.values import Values
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import SCALES, Settings
from kmeans_tui.text import count, listing, number

WILD_ROWS_NAMED = 3
SAMPLE_NOTE = (
    "The data is too large to hold, so the search, the scores, the profiles and the counts in "
    "these notes come from a weighted sample. Outputs label every row."
)


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    scale: str
    recipe: Recipe
    placed: Placed
    names: RowNames
    skipped: dict[str, str]
    """Why each column that is not a feature is not."""
    roles: dict[str, str]
    notes: tuple[str, ...]
    sample: Sample | None = None
    """Set if the table is a sample of a file too large to hold."""

    @property
    def space(self) -> Space:
        return self.recipe.space

    @property
    def features(self) -> tuple[str, ...]:
        return self.space.features

    @property
    def scaled(self) -> Floats:
        """(rows used, dimensions)."""
        return self.placed.scaled

    @property
    def used(self) -> Bools:
        """For each row of the table."""
        return self.placed.rows.used

    @property
    def row_numbers(self) -> Ints:
        """Where each used row stands in the table."""
        return self.placed.rows.numbers

    @property
    def values(self) -> Values:
        return self.placed.values

    @property
    def weights(self) -> Floats | None:
        """For each used row."""
        return self.placed.weights

    @cached_property
    def points(self) -> Points:
        return Points(self.scaled, self.weights)

    def row_name(self, row: int) -> str:
        """For one of the used rows."""
        return self.names.of([int(self.row_numbers[row])])[0]

    def distances(self, result: Result) -> Floats:
        """From each used row to its center."""
        straight = self.points.distances(result.centers, result.labels)
        return self.placed.distances(straight, result.centers, result.labels)

    def without_table(self) -> Dataset:
        """Only the points, for work that shows no rows."""
        table = replace(self.values.table.without_cells(), columns=())
        placed = replace(self.placed, inputs=(), values=Values(table))
        return replace(self, names=RowNames(table, "none", {}), placed=placed)

    @property
    def rows(self) -> int:
        return self.sample.rows if self.sample else len(self.used)

    @property
    def rows_used(self) -> int:
        """In the whole file, and so an estimate if the table is a sample."""
        return self.placed.rows.counted(self.used)

    @property
    def rows_summary(self) -> str:
        if self.sample:
            return f"a sample of {len(self.scaled):,} of {count(self.rows, 'row')}"
        rows = count(len(self.used), "row")
        return rows if len(self.scaled) == len(self.used) else f"{len(self.scaled):,} of {rows}"

    @property
    def scaling_summary(self) -> str:
        kinds = {each.words for each in self.space.transforms}
        return kinds.pop() if self.scale == "auto" and len(kinds) == 1 else SCALES[self.scale]

    @property
    def summary(self) -> str:
        features = f"{count(len(self.features), 'feature')}, {self.scaling_summary}"
        return f"{self.title} · {self.rows_summary} · {features}"

    @property
    def skipped_notes(self) -> list[str]:
        """A sentence for each reason that columns were left out."""
        by_reason: dict[str, list[str]] = {}
        for name, why in self.skipped.items():
            by_reason.setdefault(why, []).append(name)
        return [f"Not used ({why}): {listing(names, 12)}." for why, names in by_reason.items()]


def prepare(table: Table, settings: Settings, sample: Sample | None = None) -> Dataset:
    scale = settings.scale or table.default_scale
    values, notes = find_missing(table, settings.na)
    rows = select_rows(values, settings.where, settings.weight)
    if sample:
        given = 1 if rows.weights is None else rows.weights
        rows = replace(rows, weights=sample.importance * given, stands_for=sample.importance)
    _require_some(rows, f"No row of {table.title} is left to cluster.")
    choice = choose_features(values, rows.used, settings, sample.roles if sample else {})
    plan = Plan(values, rows, choice, scale, settings.treat)
    inputs = [transform.read(values) for transform in plan.transforms]
    rows, has_gap = without_gaps(rows, plan.transforms, inputs, settings.missing)
    _require_some(rows, f"Every row of {table.title} lacks too many values: use fewer features.")
    fill = stand_ins(plan.transforms, inputs, rows) if settings.missing == "median" else None
    inputs = filled_in(inputs, fill)
    space = plan.fitted(inputs, rows)
    if sample:
        space = sample.calibrated(space, table, rows.weights)
        notes.insert(0, SAMPLE_NOTE)
    recipe = Recipe(space, settings.missing, fill).reading_as(values)
    placed = place(recipe, values, inputs, rows, has_gap)
    placed.gaps.fill_in(placed.scaled)

    names = RowNames(
        table, settings.id, choice.roles, space.is_embedding, sample.file_rows if sample else None
    )
    if settings.id:
        _ = names.column  # A mistyped name is refused now, and not after the work.
    notes = [
        *table.notes,
        *notes,
        *_unreadable_notes(placed),
        *rows.notes,
        *_wild_notes(placed, names),
    ]
    if settings.features is None:
        notes += _answer_notes(names, choice.skipped)
    if len({each.words for each in space.transforms}) > 1:
        notes.append(f"Scaling: {space.words}.")
    return Dataset(
        table.title,
        scale,
        recipe,
        placed,
        names,
        choice.skipped,
        choice.roles,
        tuple(notes),
        sample,
    )


def _require_some(rows: Rows, problem: str) -> None:
    if not rows.used.any():
        raise InputError(" ".join([problem, *rows.notes]))
    if rows.weights is not None and not rows.weights[rows.used].any():
        raise InputError("Every weight is zero, so there is nothing to cluster.")


def _unreadable_notes(placed: Placed) -> list[str]:
    notes = [
        f"{name} has {count(cells, 'unreadable cell')}, taken as missing: "
        f"{placed.values.table.column(name).example}"
        for name, cells in placed.unreadable.items()
    ]
    return notes if len(notes) <= 4 else [*notes[:3], f"So have {len(notes) - 3:,} more columns."]


def _answer_notes(names: RowNames, skipped: dict[str, str]) -> list[str]:
    """A battery of worded answers is text, and so left out, but may be what the user came for."""
    if list(skipped.values()).count("text") < FEWEST_IN_A_BATTERY:
        return []
    answers = [
        column.name
        for column, cells in names.sampled_text.items()
        if column.name in skipped
        and len(levels := set(cells) - {""}) < 15
        and in_order(sorted(levels))
    ]
    if len(answers) < FEWEST_IN_A_BATTERY:
        return []
    return [f"These hold ordered answers, and can be chosen as features: {listing(answers)}."]


def _wild_notes(placed: Placed, names: RowNames) -> Sequence[str]:
    wild = placed.wild
    if not wild:
        return []
    shown = wild[:WILD_ROWS_NAMED]
    called = names.of([each.row for each in shown])
    prefix = f"{names.column.name} " if names.column and names.column.kind == "numbers" else ""
    prefix = prefix if names.column else "row "
    cases = [
        f"{each.column} {number(each.value, 7)} ({prefix}{name})"
        for each, name in zip(shown, called, strict=True)
    ]
    more = f" and {len(wild) - len(shown):,} more" if len(wild) > len(shown) else ""
    return [
        f"Held {count(len(wild), 'isolated wild value')} to the range of the rest: "
        f"{', '.join(cases)}{more}."
    ]
