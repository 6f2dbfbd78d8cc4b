"""What the report says. The template lays it out, and escapes all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from kmeans_tui.analysis.choose import Sweep
from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.profile import Profile
from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.present import profiles
from kmeans_tui.present.advice import sweep_grid
from kmeans_tui.present.clusters import example_grid, example_names
from kmeans_tui.present.method import method_facts
from kmeans_tui.present.narration import stability_word
from kmeans_tui.present.report import charts
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import count, decimal, percent, printable

# A page is for reading. Past these, the workbook and the JSON have the rest.
MOST_CLUSTERS = 60
MOST_COLUMNS = 60
MOST_CHARTS = 9
MOST_CHARTED_CLUSTERS = 16
MOST_EXAMPLE_COLUMNS = 12
# This many columns of figures fit on a phone and on paper.
CLUSTERS_PER_TABLE = 5
# Of the table by K: K, WCSS, the silhouette and the tags.
SCORE_COLUMNS = 0, 1, 5, 7


@dataclass(frozen=True)
class Segment:
    """One cluster, as a manager would ask about it."""

    number: int
    title: str
    is_named: bool
    colour: str
    share: float
    size: str
    description: str
    marks: list[str]
    other_marks: list[str]
    typical: str
    sureness: str
    examples: list[Grid]


def write_report(
    path: Path, about: Description, stability: Floats, sweep: Sweep, force: bool
) -> None:
    environment = Environment(
        loader=PackageLoader("kmeans_tui.present.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template("page.html").render(_contents(about, stability, sweep))
    with atomic_file(path, force) as file:
        file.write(page.encode())


def _contents(about: Description, stability: Floats, sweep: Sweep) -> dict[str, object]:
    clustering, k, advice = about.clustering, about.k, sweep.advice
    assert advice
    dataset = clustering.dataset
    places = np.arange(k) if clustering.colours is None else clustering.colours
    colours = [charts.colour(place) for place in places.tolist()]
    titles = [clustering.name_of(each) or f"Cluster {each}" for each in range(k)]
    clusters = range(min(k, MOST_CLUSTERS))
    opaque = dataset.space.embedding_columns
    telling = [each for each in about.profiles if each.is_summed_up and each.column not in opaque]
    charted = range(min(k, MOST_CHARTED_CLUSTERS))
    verdict = advice.reason
    if advice.useful_k != k:
        verdict = f"K={k} was chosen by hand. The advice for this data reads: {advice.reason}"
    return {
        "title": f"{dataset.title}: {count(k, 'cluster')}",
        "summary": dataset.summary,
        "verdict": verdict,
        "segments": [_segment(about, each, colours[each], stability[each]) for each in clusters],
        "unlisted": k - len(clusters),
        "titles": titles,
        "colours": colours,
        "scatter": charts.scatter_chart(clustering, colours),
        "elbow": charts.elbow_chart(sweep.scores, advice.elbow, k),
        "profile_charts": [
            charts.profile_chart(clustering, each, charted, titles, colours)
            for each in _worth_a_chart(telling, about.outcomes)
        ],
        "profile_tables": list(_profile_tables(telling[:MOST_COLUMNS], clusters)),
        "unprofiled": max(0, len(telling) - MOST_COLUMNS),
        "scores": sweep_grid(sweep.scores, advice).with_columns(SCORE_COLUMNS),
        "facts": method_facts(clustering),
    }


def _segment(about: Description, cluster: int, colour: str, stability: float) -> Segment:
    clustering = about.clustering
    dataset, name = clustering.dataset, clustering.name_of(cluster)
    traits, others = about.traits(cluster), about.other_marks(cluster, 3)
    marks = [profiles.evidence(each, cluster) for each in traits]
    amounts = profiles.parts_line(about.profiles)
    marks += [profiles.part_of_total(about, line.profile, cluster) for line in amounts]
    features = [
        each.column
        for each in about.profiles
        if each.is_feature and each.column not in dataset.space.embedding_columns
    ]
    examples = example_grid(about, cluster, features[:MOST_EXAMPLE_COLUMNS])
    is_estimate = bool(about.silhouettes and about.silhouettes.is_estimate)
    return Segment(
        cluster,
        name or f"Cluster {cluster}",
        bool(name),
        colour,
        float(clustering.shares[cluster]),
        f"{percent(clustering.shares[cluster])} · "
        f"{clustering.size_mark}{count(int(clustering.sizes[cluster]), 'row')}",
        profiles.description(about, cluster, only_names=True),
        marks,
        [profiles.evidence(each, cluster) for each in others],
        example_names(about.typical[cluster]) if dataset.names.column else "",
        f"{stability_word(stability).capitalize()}: {percent(stability)} of it is found again in "
        f"resampled data. Silhouette {decimal(about.silhouette(cluster), is_estimate)}.",
        list(_on_their_sides(examples, len(about.typical[cluster]))),
    )


def _on_their_sides(examples: Grid, typical: int) -> Iterator[Grid]:
    """A column for each row, since a page is long and not wide."""
    for title, rows in ("Typical", examples.rows[:typical]), ("Outlying", examples.rows[typical:]):
        if rows:
            headings = [Heading(title, is_words=True), *(Heading(row[1].text) for row in rows)]
            lines = [
                [Cell(heading.text), *(row[at] for row in rows)]
                for at, heading in enumerate(examples.headings)
            ]
            yield Grid(headings, lines[2:])


def _worth_a_chart(telling: Sequence[Profile], outcomes: Sequence[Profile]) -> list[Profile]:
    """Mostly features, but outcomes too: they are often what the reader came for."""
    others = [each for each in telling if not each.is_feature and each.strength > 0.01]
    others = list(dict.fromkeys([*outcomes, *others]))
    features = [each for each in telling if each.is_feature]
    chosen = features[: max(MOST_CHARTS - len(others), 2 * MOST_CHARTS // 3)]
    return [*chosen, *others][:MOST_CHARTS]


def _profile_tables(telling: Sequence[Profile], clusters: range) -> Iterator[Grid]:
    lines = [line for profile in telling for line in profiles.lines_for(profile)]
    tables = -(-len(clusters) // CLUSTERS_PER_TABLE)
    for some in np.array_split(np.array(clusters), tables) if lines else ():
        yield profiles.profile_grid(lines, some.tolist())
