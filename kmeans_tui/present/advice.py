"""The table of scores by K, for the app, the commands and the report."""

from collections.abc import Sequence

from kmeans_tui.core.assess.advice import Advice, Marks
from kmeans_tui.core.assess.scores import Score
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import decimal, number, percent

PARTED = "✓"
TITLES = "K", "WCSS", "drop", "valley", "merit", "silhouette", "Calinski-Harabasz"
KEY = (
    f"valley: how far the rows thin out between the least parted neighbours; {PARTED} if all are "
    "parted. merit: the gain in likelihood over one cluster, plus the silhouette."
)


def sweep_grid(scores: Sequence[Score], advice: Advice | None) -> Grid:
    """A row for each K. The valley and the merit are blank until the advice is there."""
    marks = {each.k: each for each in advice.marks} if advice else {}
    rows = [
        [
            Cell(str(each.k), each.k),
            Cell(number(each.wcss), each.wcss),
            _drop(before, each),
            *_evidence(marks.get(each.k)),
            Cell(decimal(each.silhouette, each.silhouette_is_estimate), each.silhouette),
            Cell(number(each.calinski_harabasz), each.calinski_harabasz),
            Cell(_tags(each.k, advice)),
        ]
        for before, each in zip([None, *scores], scores, strict=False)
    ]
    return Grid([*map(Heading, TITLES), Heading(is_words=True)], rows)


def _drop(before: Score | None, score: Score) -> Cell:
    """From the K just below, if that was tried."""
    if before is None or before.k != score.k - 1 or not before.wcss:
        return Cell()
    share = 1 - score.wcss / before.wcss
    return Cell(percent(share), share)


def _evidence(marks: Marks | None) -> tuple[Cell, Cell]:
    if marks is None:
        return Cell(), Cell()
    valley = f"{PARTED} {decimal(marks.valley)}" if marks.is_parted else decimal(marks.valley)
    return Cell(valley, marks.valley), Cell(decimal(marks.merit), marks.merit)


def _tags(k: int, advice: Advice | None) -> str:
    if advice is None:
        return ""
    use = "to segment" if advice.structure == "none" else "advised"
    tags = {use: advice.useful_k, "also good": advice.second_k, "elbow": advice.elbow}
    return ", ".join(tag for tag, tagged in tags.items() if tagged == k)
