"""Where the marks of the report's pictures go. `charts.html` draws them as SVG."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from rich.color import Color

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.describe.distribution import cluster_distribution
from kmeans_tui.analysis.describe.profile import CategoryProfile, Profile
from kmeans_tui.core.assess.scores import Score, rows_of_every_cluster
from kmeans_tui.plot.axis import feature_axis
from kmeans_tui.plot.framing import fitted
from kmeans_tui.plot.look import ON_LIGHT
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.ticks import round_values, tick_labels
from kmeans_tui.present.profiles import line_for
from kmeans_tui.text import count, percent, shortened

ASPECT = 460 / 330
MOST_POINTS = 4000
BINS = 40
# For a category's levels. None is a cluster's colour, and they differ in lightness for print.
LEVEL_COLOURS = "#3b3b58", "#a58fc4", "#d9d3c3", "#7a5c3e", "#8fa3ad", "#e8b4c0"
OTHER_LEVELS = "#f0f0f0"


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    """Both run from 0 to 1, from the lower left."""
    colour: str
    label: str = ""


@dataclass(frozen=True)
class Plot:
    caption: str
    x_name: str
    y_name: str
    x_ticks: Iterable[tuple[float, str]]
    y_ticks: Iterable[tuple[float, str]]
    dots: list[Dot]
    is_joined: bool = False
    centers: list[Dot] = field(default_factory=list)


@dataclass(frozen=True)
class Band:
    """One cluster's line of a profile chart: a histogram, or bars laid end to end."""

    title: str
    colour: str
    figure: str
    heights: list[float] = field(default_factory=list)
    bars: list[tuple[float, str]] = field(default_factory=list)


@dataclass(frozen=True)
class ProfileChart:
    title: str
    is_feature: bool
    bands: list[Band]
    ticks: list[tuple[float, str]] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)


def colour(number: int) -> str:
    return Color.from_ansi(ON_LIGHT[number % len(ON_LIGHT)]).get_truecolor().hex


def scatter_chart(clustering: Clustering, colours: Sequence[str]) -> Plot:
    dataset, result = clustering.dataset, clustering.result
    plane = make_plane(dataset, opening_direction(dataset))
    box = fitted(plane, plane.whole, ASPECT)
    rows = rows_of_every_cluster(result, MOST_POINTS, seed=0)
    # In cluster order, the last cluster would be painted over all the others.
    rows = np.random.default_rng(0).permutation(rows)

    def dot(x: float, y: float, cluster: int, label: str = "") -> Dot:
        across, up = (x - box.x) / box.half_width, (y - box.y) / box.half_height
        return Dot(across / 2 + 0.5, up / 2 + 0.5, colours[cluster], label)

    which = "All" if len(rows) == dataset.rows_used else "A sample of"
    return Plot(
        f"{which} {count(len(rows), 'row')}, with numbered centers.",
        plane.x_axis.name,
        plane.y_axis.name,
        plane.x_axis.ticks(box.x, box.half_width, 6),
        plane.y_axis.ticks(box.y, box.half_height, 7),
        [dot(plane.xs[row], plane.ys[row], result.labels[row]) for row in rows],
        centers=[dot(x, y, at, str(at)) for at, (x, y) in enumerate(plane.project(result.centers))],
    )


def elbow_chart(scores: Sequence[Score], elbow: int | None, chosen: int) -> Plot:
    first, last = scores[0].k - 0.5, scores[-1].k + 0.5
    top = 1.08 * max(each.wcss for each in scores) or 1.0
    dots = []
    for score in scores:
        tags = {"elbow": elbow, f"K={chosen}": chosen}
        label = ", ".join(tag for tag, k in tags.items() if k == score.k)
        dots.append(Dot((score.k - first) / (last - first), score.wcss / top, "#555555", label))
    ks, levels = round_values(first, last, 12, whole=True), round_values(0, top, 7)
    return Plot(
        "The elbow: how far rows lie from their centers (WCSS), for each number of clusters.",
        "K",
        "WCSS",
        list(zip([(k - first) / (last - first) for k in ks], tick_labels(ks), strict=True)),
        list(zip([level / top for level in levels], tick_labels(levels), strict=True)),
        dots,
        is_joined=True,
    )


def profile_chart(
    clustering: Clustering,
    profile: Profile,
    clusters: range,
    titles: Sequence[str],
    colours: Sequence[str],
) -> ProfileChart:
    line = line_for(profile)
    if not isinstance(profile, CategoryProfile):
        distribution = cluster_distribution(clustering, profile.column)
        heights = distribution.histograms(BINS)
        bands = [
            Band(titles[each], colours[each], line.cell(each).text, heights[each].tolist())
            for each in clusters
        ]
        ticks = feature_axis(distribution.scale, 0).ticks(
            0.5, 0.5, 3 if profile.kind == "date" else 5
        )
        return ProfileChart(profile.column, profile.is_feature, bands, ticks)

    is_flag = len(profile.levels) <= 2
    commonest = (-profile.shares[-1]).argsort(kind="stable")[: len(LEVEL_COLOURS)]
    inks = dict(zip(sorted(commonest.tolist()), LEVEL_COLOURS, strict=False))
    bands = []
    for each in (*clusters, -1):
        title, ink = (titles[each], colours[each]) if each >= 0 else ("All rows", "#777777")
        shares = profile.shares[each]
        if is_flag:
            share = float(shares[line.level or 0])
            bands.append(Band(title, ink, percent(share), bars=[(share, ink)]))
        else:
            bars = [(float(shares[level]), fill) for level, fill in inks.items()]
            bands.append(Band(title, ink, "", bars=bars))
    if is_flag:
        return ProfileChart(line.title, profile.is_feature, bands)
    legend = [(shortened(profile.levels[level]), fill) for level, fill in inks.items()]
    if len(inks) < len(profile.levels):
        legend.append(("others", OTHER_LEVELS))
    return ProfileChart(profile.column, profile.is_feature, bands, legend=legend)
