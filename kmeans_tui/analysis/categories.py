"""Setting the clusters against a column of categories, such as species or region."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.assess.scores import adjusted_rand_index, cross_table
from kmeans_tui.core.results import Result
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.flat import flat
from kmeans_tui.data.read.spelling import are_missing
from kmeans_tui.data.table import Table
from kmeans_tui.errors import InputError

MOST_CATEGORIES = 200
MOST_CODES = 31


@dataclass(frozen=True, eq=False)
class CrossTab:
    column: str
    categories: tuple[str, ...]
    """Commonest first. Rows where the column is missing are not counted."""
    counts: Ints
    """(clusters, categories)."""
    rand_index: float


def category_columns(table: Table) -> list[str]:
    """Columns whose first rows repeat a few values: text first, then numbers."""
    head = next(batch for batch in table.batches() if batch.height).head(20_000)
    most = min(MOST_CATEGORIES, max(2, head.height // 2))
    most_codes = min(most, MOST_CODES, max(10, head.height // 20))
    least = 2 if head.height == table.rows else 1

    def repeats(name: str, is_number: bool) -> bool:
        distinct = flat(head.get_column(name)).drop_nulls().n_unique()
        return least <= distinct <= (most_codes if is_number else most)

    columns = sorted(table.columns, key=lambda column: column.kind == "numbers")
    return [each.name for each in columns if repeats(each.name, each.kind == "numbers")]


def cross_tabulate(table: Table, dataset: Dataset, result: Result, name: str) -> CrossTab:
    name = table.column(name).name
    parts = []
    for batch in table.batches():
        check_cancelled()
        parts.append(flat(batch.get_column(name)).cast(pl.String))
    cells = pl.concat(parts).filter(dataset.used).str.strip_chars().alias("category")
    present = ~are_missing(cells)
    cells = cells.filter(present)
    tally = cells.value_counts().sort("count", "category", descending=[True, False])
    categories = tally["category"].to_list()
    if len(categories) > MOST_CATEGORIES:
        raise InputError(f"{name} has over {MOST_CATEGORIES} different values: too many to count.")
    codes = cells.cast(pl.Enum(categories)).to_physical().to_numpy().astype(np.intp)
    counts = cross_table(result.labels[present.to_numpy()], codes, (result.k, len(categories)))
    return CrossTab(name, tuple(categories), counts, adjusted_rand_index(counts))
