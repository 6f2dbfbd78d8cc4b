"""Which columns to cluster on, and why not the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools
from kmeans_tui.data.features.judging import roles
from kmeans_tui.data.features.rows import gaps_in
from kmeans_tui.data.features.transforms.answers import in_order
from kmeans_tui.data.features.transforms.category import MOST_DIMENSIONS
from kmeans_tui.data.features.values import Values
from kmeans_tui.data.table import Column, Table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import listing

WEIGHT = "the weight"


@dataclass(frozen=True)
class Choice:
    features: tuple[Column, ...]
    skipped: dict[str, str]
    """The reason for each column that is left out."""
    roles: dict[str, str]
    """What each column that is not a measurement is, whether it is used or not."""


def choose_features(
    values: Values, used: Bools, settings: Settings, known_roles: Mapping[str, str]
) -> Choice:
    """Columns are judged by the `used` rows, unless their role is known already."""
    table = values.table
    found = _roles(values, used) | dict(known_roles)
    spoken_for = {column.name: "excluded" for column in columns_named(table, settings.exclude)}
    if settings.weight:
        spoken_for.setdefault(table.column(settings.weight).name, WEIGHT)
    if settings.features is None:
        if settings.id and settings.id.lower() != "none":
            spoken_for.setdefault(table.column(settings.id).name, "names the rows")
        skipped = _skipped_by_default(values, used, found, spoken_for)
        features = [column for column in table.columns if column.name not in skipped]
    else:
        wanted = columns_named(table, settings.features)
        features = [each for each in wanted if spoken_for.get(each.name) != "excluded"]
        chosen = {column.name for column in features}
        skipped = {
            column.name: spoken_for.get(column.name, "not chosen")
            for column in table.columns
            if column.name not in chosen
        }
    if not features:
        reasons = listing([f"{name} ({why})" for name, why in skipped.items()])
        raise InputError(
            f"{table.title} has no numeric column or category to cluster on: {reasons}."
        )
    return Choice(tuple(features), skipped, found)


def columns_named(table: Table, names: Sequence[str]) -> list[Column]:
    """`Q2_*` is a pattern, unless a column has that very name."""
    exact = {column.name: column for column in table.columns}
    in_any_case = {name.casefold() for name in exact}
    found = []
    for name in names:
        if name in exact or name.casefold() in in_any_case or not re.search(r"[*?]", name):
            found.append(exact.get(name) or table.column(name))
            continue
        pattern = re.escape(re.sub(r"\*+", "*", name)).replace(r"\*", ".*").replace(r"\?", ".")
        matching = [each for each in table.columns if re.fullmatch(pattern, each.name, re.I)]
        if not matching:
            raise InputError(f"No column of {table.title} matches {name}.")
        found += matching
    return list(dict.fromkeys(found))


def _roles(values: Values, used: Bools) -> dict[str, str]:
    columns, is_every_row = values.table.columns, bool(used.all())
    numbers = {each.name: values.numbers(each.name) for each in columns if each.kind == "numbers"}
    if not is_every_row:
        numbers = {name: column[used] for name, column in numbers.items()}
    found = roles.numeric_roles(columns, numbers)
    for pair in roles.coordinate_pairs(numbers):
        found |= {name: roles.COORDINATE for name in pair if name not in found}
    for column in columns:
        if column.kind not in ("numbers", "vectors"):
            found[column.name] = column.kind
        elif column.vectors is not None and 2 * gaps_in(column.vectors)[used].sum() > used.sum():
            found[column.name] = roles.MOSTLY_EMPTY
        elif column.value_labels and column.name not in found and _is_nominal(values, column):
            found[column.name] = roles.CODE
    return {column.name: found[column.name] for column in columns if column.name in found}


def _is_nominal(values: Values, column: Column) -> bool:
    """Whether every value has a label, and the labels are not the steps of an answer scale."""
    labels = values.labelled(column.name, values.levels(column.name).names)
    is_all_labelled = set(labels) <= set((column.value_labels or {}).values())
    return is_all_labelled and in_order(labels) is None


def _skipped_by_default(
    values: Values, used: Bools, found: dict[str, str], spoken_for: dict[str, str]
) -> dict[str, str]:
    """Measurements are used. Where there are too few, ever less likely columns step in."""
    columns = values.table.columns
    skipped = found | {name: why for name, why in spoken_for.items() if name not in found}

    def measurements() -> int:
        kept = (each for each in columns if each.name not in skipped)
        return sum(1 if each.vectors is None else each.vectors.shape[1] for each in kept)

    def let_in(names: Sequence[str]) -> None:
        for name in names:
            if name not in spoken_for:
                del skipped[name]

    def with_role(*wanted: str) -> list[str]:
        return [name for name, role in skipped.items() if role in wanted]

    if not measurements():
        let_in(with_role(roles.COORDINATE))
    if measurements() < 2:
        let_in(with_role(roles.FLAG, roles.CODE))
        let_in([name for name in with_role("text") if _are_categories(values, used, name)])
    # A counter, one row or many rows the same can still be drawn and put in clusters.
    for last_resort in roles.COUNTER, roles.LABEL, roles.CONSTANT:
        if not measurements():
            let_in(with_role(last_resort))
    return {each.name: skipped[each.name] for each in columns if each.name in skipped}


def _are_categories(values: Values, used: Bools, name: str) -> bool:
    if roles.is_label_name(name):
        return False
    codes = values.levels(name).codes[used]
    known = codes[codes >= 0]
    levels = int(np.count_nonzero(np.bincount(known)))
    return 2 * len(known) >= len(codes) and 2 <= levels <= min(MOST_DIMENSIONS, len(known) / 3)
