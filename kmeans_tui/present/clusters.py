"""The clusters themselves as tables: their sizes and scores, their example rows, their drift."""

from collections.abc import Sequence
from functools import lru_cache

from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.examples import Example
from kmeans_tui.analysis.predict import Drift, Prediction
from kmeans_tui.core.arrays import Floats
from kmeans_tui.present.narration import stability_word
from kmeans_tui.present.profiles import description
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import count, decimal, number, percent


def cluster_grid(
    about: Description, stability: Floats | None, clusters: Sequence[int], names: Sequence[str]
) -> Grid:
    clustering = about.clustering
    is_estimate = bool(about.silhouettes and about.silhouettes.is_estimate)
    headings = [Heading("cluster", is_words=True), Heading("rows"), Heading("share")]
    headings += [
        Heading("silhouette"),
        Heading("stability"),
        Heading("who is in it", is_words=True),
    ]
    rows = []
    for cluster in clusters:
        size, share = int(clustering.sizes[cluster]), float(clustering.shares[cluster])
        silhouette, name = about.silhouette(cluster), names[cluster] if names else ""
        steadiness = Cell("…", is_quiet=True)
        if stability is not None:
            overlap = float(stability[cluster])
            steadiness = Cell(f"{stability_word(overlap)} {overlap:.2f}", overlap)
        rows.append(
            [
                Cell(str(cluster), cluster, cluster),
                Cell(f"{clustering.size_mark}{size:,}", size),
                Cell(percent(share), share),
                Cell(decimal(silhouette, is_estimate), silhouette),
                steadiness,
                Cell((f"{name}: " if name else "") + description(about, cluster)),
            ]
        )
    return Grid(headings, rows)


def example_names(examples: Sequence[Example]) -> str:
    names = [each.name for each in examples]
    return ("; " if any("," in name for name in names) else ", ").join(names)


def example_grid(about: Description, cluster: int, columns: Sequence[str]) -> Grid:
    """A cluster's typical and outlying rows, with their names and their cells in `columns`."""
    table, named_by = about.clustering.table, about.clustering.dataset.names.column
    places = [table.columns.index(table.column(name)) for name in columns]
    headings = [Heading("", is_words=True), Heading(named_by.name if named_by else "row", True)]
    headings += [Heading(name, table.column(name).kind != "numbers") for name in columns]
    rows = []
    for kind, examples in (
        ("typical", about.typical[cluster]),
        ("outlying", about.outlying[cluster]),
    ):
        for example, cells in zip(
            examples, table.take([each.row for each in examples]), strict=True
        ):
            lead = Cell(kind if example is examples[0] else "", is_quiet=True)
            rows.append([lead, Cell(example.name), *(Cell(brief(cells[at])) for at in places)])
    return Grid(headings, rows)


@lru_cache(4096)
def brief(cell: str) -> str:
    """A cell as it came, unless it is a number with more decimals than anyone reads."""
    whole, point, decimals = cell.partition(".")
    if point and len(decimals) > 4 and decimals.isdecimal() and whole.lstrip("-").isdecimal():
        return number(float(cell), max(5, len(whole) + 2)).replace(",", "")
    return cell


def drift_grid(prediction: Prediction, drift: Drift | None) -> Grid:
    model, total = prediction.model, float(prediction.mass.sum()) or 1.0
    headings = [Heading("cluster", is_words=True), Heading("rows"), Heading("share now")]
    if drift:
        headings.append(Heading("at fitting"))
    rows = []
    for cluster, name in enumerate(model.names):
        row = [
            Cell(f"{cluster} {name}".strip()),
            Cell(f"{prediction.sizes[cluster]:,}"),
            Cell(percent(prediction.mass[cluster] / total)),
        ]
        rows.append([*row, Cell(percent(drift.shares_then[cluster]))] if drift else row)
    return Grid(headings, rows)


def drift_sentence(drift: Drift | None) -> str:
    if drift is None:
        return "This model is too old to tell whether the rows are like those it was fitted on."
    sentence = (
        f"Further from their center than 99% were at fitting: {count(drift.beyond_rows, 'row')} "
        f"({percent(drift.beyond_share)})"
    )
    if drift.column:
        sentence += f", mostly because of {drift.column}"
    if not drift.is_alarming:
        return f"{sentence}."
    if drift.typical:
        then, now = (number(value, 3) for value in drift.typical)
        sentence += f", which was typically {then} and is now {now}"
    return (
        f"Warning: these rows are unlike those that the model was fitted on. {sentence}. "
        "Check the units, or refit with fit --init model:FILE."
    )
