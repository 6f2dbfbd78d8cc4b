"""The tables that describe a sweep and its clusters, for the app and the commands alike."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from kmeans_tui.core.advice import Advice
from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.scores import Score
from kmeans_tui.data.profile import Profile
from kmeans_tui.narration import stability_word
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import Cell, plain
from kmeans_tui.text import number, percent


def decimal(value: float | None, is_estimate: bool = False) -> str:
    """A score between -1 and 1."""
    return "-" if value is None else f"{'≈' * is_estimate}{value:.2f}"


def swatch(cluster: int, colours: Ints, look: Look) -> Text:
    colour = int(colours[cluster])
    return Text.assemble((f"{look.glyph(colour)} {cluster}", look.ink(colour)))


def sweep_rows(scores: Sequence[Score], advice: Advice | None) -> list[list[Cell]]:
    """A heading, then a row for each K."""
    rows: list[list[Cell]] = [["K", "WCSS", "drop", "Calinski-Harabasz", "silhouette", ""]]
    for before, each in zip([None, *scores], scores, strict=False):
        tags = []
        if advice:
            suggested = "suggested" if advice.suggested_k == each.k else "to segment anyway"
            tags += [suggested] * (each.k in (advice.suggested_k, advice.useful_k))
            tags += ["elbow"] * (each.k == advice.elbow)
        rows.append(
            [
                str(each.k),
                number(each.wcss),
                percent(1 - each.wcss / before.wcss) if before and before.wcss else "",
                number(each.calinski_harabasz),
                decimal(each.silhouette, each.silhouette_is_estimate),
                ", ".join(tags),
            ]
        )
    return rows


def cluster_rows(
    profile: Profile,
    clusters: Sequence[int],
    names: Sequence[str],
    stability: Floats | None,
    colours: Ints,
    look: Look,
) -> list[list[Cell]]:
    """A heading, then each cluster's size, scores and description."""
    is_estimate = bool(profile.silhouettes and profile.silhouettes.is_estimate)
    has_stability = stability is not None
    rows: list[list[Cell]] = [
        ["cluster", "rows", "share", "silhouette", *["stability"] * has_stability, "who is in it"]
    ]
    for cluster in clusters:
        name = f"{names[cluster]}: " if names and names[cluster] else ""
        steadiness = [] if stability is None else [float(stability[cluster])]
        rows.append(
            [
                swatch(cluster, colours, look),
                f"{profile.sizes[cluster]:,}",
                percent(profile.sizes[cluster] / profile.sizes.sum()),
                decimal(profile.silhouette(cluster), is_estimate),
                *(f"{stability_word(value)} {value:.2f}" for value in steadiness),
                plain(name, "bold") + plain(profile.description(cluster)),
            ]
        )
    return rows


def feature_rows(
    profile: Profile,
    features: Sequence[int],
    clusters: Sequence[int],
    with_spread: Sequence[int],
    colours: Ints,
    look: Look,
) -> list[list[Cell]]:
    """A heading, then each feature's mean in each cluster, shaded by how far out it is."""

    def cell(cluster: int, feature: int) -> Text:
        difference = float(profile.differences[cluster, feature])
        spread = f" ±{number(profile.spreads[cluster, feature], 2)}" * (cluster in with_spread)
        arrow = " " if abs(difference) < 0.4 else "↑" if difference > 0 else "↓"
        text = f" {number(profile.means[cluster, feature])}{spread}{arrow}"
        return Text(text, look.heat(difference))

    return [
        ["mean", "all", *(swatch(cluster, colours, look) + " " for cluster in clusters)],
        *(
            [
                profile.features[feature],
                number(profile.overall_means[feature]),
                *(cell(cluster, feature) for cluster in clusters),
            ]
            for feature in features
        ),
    ]


def example_rows(profile: Profile, cluster: int, most: int) -> list[list[Cell]]:
    """A heading, then the cluster's most typical and most outlying rows."""
    rows: list[list[Cell]] = [["", "row", *profile.features]]
    for title, examples in ("typical", profile.typical), ("outlying", profile.outlying):
        chosen = examples[cluster]
        for i in range(min(most, len(chosen.rows))):
            values = (number(value, 6) for value in np.asarray(chosen.values[i]).tolist())
            rows.append([title * (i == 0), str(chosen.rows[i]), *values])
    return rows
