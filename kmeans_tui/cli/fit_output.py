"""What `fit` prints: about a screenful to be read, or all of it as JSON."""

import math
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.examples import Example
from kmeans_tui.analysis.describe.profile import CategoryProfile, NumberProfile, Profile
from kmeans_tui.cli.console import command_look
from kmeans_tui.cli.shared import shared_json
from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.transforms.numbers import date_text
from kmeans_tui.plot.grid import GridText, fitting_clusters
from kmeans_tui.present import profiles
from kmeans_tui.present.clusters import cluster_grid, example_names
from kmeans_tui.present.method import ending_of
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import count, number

SCREENFUL = 38
MOST_CLUSTERS = 10
FEWEST_COLUMNS = 8
LONGEST_TITLE = 36
SHORTEST_TITLE = 24


def fit_json(about: Description, stability: Floats, notes: Sequence[str]) -> dict[str, Any]:
    clustering = about.clustering
    dataset, result = clustering.dataset, clustering.result
    document: dict[str, Any] = {
        "k": result.k,
        "wcss": clustering.wcss,
        "distance_sum": clustering.distance_sum,
        "iterations": result.iterations,
        "converged": result.converged,
        "sizes": clustering.sizes.tolist(),
        "centers": [dataset.space.center(center) for center in result.centers],
    }
    if clustering.names:
        document["names"] = clustering.names
    document["clusters"] = [_cluster(about, each, stability[each]) for each in range(result.k)]
    document["profiles"] = list(map(_profile, about.profiles))
    return (
        document
        | shared_json(dataset, clustering.settings, notes)
        | {"rows_used": int(clustering.sizes.sum())}
    )


def _cluster(about: Description, cluster: int, stability: float) -> dict[str, Any]:
    clustering = about.clustering
    are_named = clustering.dataset.names.column is not None

    def names(examples: Sequence[Example]) -> list[str | int]:
        return [each.name if are_named else int(each.name) for each in examples]

    return {
        "cluster": cluster,
        "name": clustering.name_of(cluster),
        "rows": int(clustering.sizes[cluster]),
        "share": float(clustering.shares[cluster]),
        "silhouette": about.silhouette(cluster),
        "stability": float(stability),
        "description": profiles.description(about, cluster),
        "typical": names(about.typical[cluster]),
        "outlying": names(about.outlying[cluster]),
    }


def _profile(profile: Profile) -> dict[str, Any]:
    document: dict[str, Any] = {
        "column": profile.column,
        "is_feature": profile.is_feature,
        "strength": profile.strength,
        "kind": profile.kind,
    }
    if isinstance(profile, CategoryProfile):
        document["levels"] = profile.levels
        document["shares"] = profile.shares[:-1].tolist()
        document["overall_shares"] = profile.shares[-1].tolist()
        document["adjusted_rand_index"] = profile.rand_index
    elif isinstance(profile, NumberProfile):
        figures = {"mean": profile.means, "median": profile.medians, "spread": profile.spreads}
        for name, values in figures.items():
            if values is not None:
                are_dates = profile.kind == "date" and name != "spread"
                *own, overall = (_value(each, are_dates) for each in values.tolist())
                document[f"{name}s"], document[f"overall_{name}"] = own, overall
        if profile.parts is not None:
            document["shares_of_total"] = profile.parts.tolist()
    return document


def _value(value: float, is_date: bool) -> float | str | None:
    if not math.isfinite(value):
        return None
    return date_text(value) if is_date else value


def fit_text(about: Description, stability: Floats) -> Iterator[Text | str]:
    clustering, k = about.clustering, about.k
    look, colours = command_look(), np.arange(k)
    width = max(shutil.get_terminal_size((100, 24)).columns - 1, 60)
    clusters = range(min(k, MOST_CLUSTERS))
    yield clustering.dataset.summary
    yield f"K={k} · WCSS {number(clustering.wcss, 7)} · {ending_of(clustering)}"
    yield ""
    grid = cluster_grid(about, stability, clusters, clustering.names)
    yield from (
        GridText(grid.with_columns([0, 1, 2, 5]), colours, look).narrowed(3, 2 * width).lines()
    )
    if len(clusters) < k:
        yield f"… and {count(k - len(clusters), 'more cluster')}"
    yield ""

    opaque = clustering.dataset.space.embedding_columns
    room = max(FEWEST_COLUMNS, SCREENFUL - 2 * len(clusters) - 10)
    listed = profiles.cited_within(about, profiles.listed_profiles(about), clusters, room)
    telling = [each for each in listed if each.is_summed_up and each.column not in opaque]
    shown = telling[:room] or [each for each in listed if each.is_summed_up][:FEWEST_COLUMNS]
    is_whole = len(clusters) == k and len(shown) == sum(each.is_summed_up for each in listed)
    if shown:
        table = profiles.profile_grid(
            [*map(profiles.line_for, shown), *profiles.parts_line(shown)], clusters
        )

        def as_text(columns: Sequence[int]) -> GridText:
            text = GridText(table.with_columns(columns), colours, look, gap=1)
            text.widths[0] = min(text.widths[0], LONGEST_TITLE)
            return text.narrowed(0, width, SHORTEST_TITLE)

        fitting = fitting_clusters(as_text(range(len(table.headings))), 3, 0, width)
        is_whole = is_whole and len(fitting) == k
        yield from as_text(range(3 + len(fitting))).evened(2, width).lines()
        yield ""

    yield from _scores_and_rows(about, grid, clusters, width)
    marks = [
        "~ marks medians" if any(profiles.shows_medians(each) for each in shown) else "",
        "* was not clustered on" if any(not each.is_feature for each in shown) else "",
        "" if is_whole else "--json has every cluster and column",
    ]
    if any(marks):
        yield Text("; ".join(filter(None, marks)) + ".", look.muted)


def _scores_and_rows(about: Description, grid: Grid, clusters: range, width: int) -> list[Text]:
    are_named = about.clustering.dataset.names.column is not None
    heading = Heading("typical rows" if are_named else "typical rows, counted from 0", True)
    rows = [
        [row[0], row[3], row[4], Cell(example_names(about.typical[cluster]))]
        for cluster, row in zip(clusters, grid.rows, strict=True)
    ]
    scores = Grid([*grid.with_columns([0, 3, 4]).headings, heading], rows)
    return GridText(scores, np.arange(about.k), command_look()).narrowed(3, width).lines()
