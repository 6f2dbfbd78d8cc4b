"""The sheets that go with the labelled rows in a workbook."""

import math
from collections.abc import Iterator

from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.profile import CategoryProfile, NumberProfile, Profile
from kmeans_tui.core.arrays import Floats
from kmeans_tui.present.clusters import example_names
from kmeans_tui.present.method import method_facts
from kmeans_tui.present.narration import stability_word
from kmeans_tui.present.profiles import description, evidence, figure

type Row = list[str | float | None]

MOST_PROFILE_CELLS = 200_000


def extra_sheets(about: Description, stability: Floats, advice: str) -> dict[str, list[Row]]:
    facts: list[Row] = [[what, how] for what, how in method_facts(about.clustering, advice)]
    return {
        "Summary": _summary(about, stability),
        "Profile": _profile(about),
        "Method": [["What", "How"], *facts],
    }


def _summary(about: Description, stability: Floats) -> list[Row]:
    clustering = about.clustering
    rows: list[Row] = [
        ["cluster", "name", "rows", "share (%)", "who is in it", "what else marks it"]
    ]
    rows[0] += ["typical rows", "silhouette", "stability", "found again?"]
    for cluster in range(about.k):
        silhouette = about.silhouette(cluster)
        rows.append(
            [
                cluster,
                clustering.name_of(cluster) or None,
                int(clustering.sizes[cluster]),
                round(100 * float(clustering.shares[cluster]), 1),
                description(about, cluster),
                "; ".join(evidence(each, cluster) for each in about.other_marks(cluster, 3))
                or None,
                example_names(about.typical[cluster]),
                None if silhouette is None else round(silhouette, 2),
                round(float(stability[cluster]), 2),
                stability_word(float(stability[cluster])),
            ]
        )
    return rows


def _profile(about: Description) -> list[Row]:
    names = [about.clustering.name_of(each) or f"cluster {each}" for each in range(about.k)]
    rows: list[Row] = [["column", "clustered on", "strength", "figure", "all rows", *names]]
    for profile in about.profiles:
        if len(rows) * about.k > MOST_PROFILE_CELLS:
            rows.append(["The less telling columns are left out here. fit --json has them all."])
            break
        lead: Row = [
            profile.column,
            "yes" if profile.is_feature else "no",
            round(profile.strength, 3),
        ]
        for what, values in _figures(profile):
            rows.append([*lead, what, *values[-1:], *values[:-1]])
    return rows


def _figures(profile: Profile) -> Iterator[tuple[str, Row]]:
    """Each has a value for every cluster and, last, for all rows."""
    if isinstance(profile, CategoryProfile):
        for level, shares in zip(profile.levels, profile.shares.T, strict=True):
            yield f"{level} (%)", _rounded(100 * shares, 3)
    elif isinstance(profile, NumberProfile) and profile.kind == "date":
        yield "typical date", [figure(profile, value) for value in profile.typical]
    elif isinstance(profile, NumberProfile):
        yield "mean", _rounded(profile.means, 7)
        if profile.medians is not None:
            yield "median", _rounded(profile.medians, 7)
        yield "standard deviation", _rounded(profile.spreads, 4)
        if profile.parts is not None:
            yield "share of the total (%)", [*_rounded(100 * profile.parts, 3), 100]
    else:
        yield profile.kind, []


def _rounded(values: Floats, digits: int) -> Row:
    return [float(f"{value:.{digits}g}") if math.isfinite(value) else None for value in values]
