"""The report's pictures, as inline SVG."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from rich.color import Color

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.assess.scores import Score, rows_of_every_cluster
from kmeans_tui.core.results import Result
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.framing import fitted
from kmeans_tui.plot.look import ON_LIGHT
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.ticks import round_values, tick_labels

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 460, 330, 64, 12, 44
MOST_POINTS = 4000

Ticks = Iterable[tuple[float, str]]


def colour(number: int) -> str:
    return Color.from_ansi(ON_LIGHT[number % len(ON_LIGHT)]).get_truecolor().hex


def scatter_chart(dataset: Dataset, result: Result, colours: Ints) -> tuple[str, int]:
    """The picture, and how many rows it shows."""
    plane = make_plane(dataset, opening_direction(dataset))
    box = fitted(plane, plane.whole, WIDTH / HEIGHT)
    rows = rows_of_every_cluster(result, MOST_POINTS, seed=0)

    def place(x: float, y: float) -> tuple[float, float]:
        return _at((x - box.x) / box.half_width / 2 + 0.5, (y - box.y) / box.half_height / 2 + 0.5)

    radius = 4 if len(rows) < 400 else 2
    marks = [
        _dot(place(plane.xs[row], plane.ys[row]), radius, colour(colours[result.labels[row]]), 0.6)
        for row in rows
    ]
    for cluster, center in enumerate(plane.project(result.centers)):
        x, y = place(*center)
        disc = _dot((x, y), 11, colour(colours[cluster]))
        marks.append(f'<g stroke="white" stroke-width="2">{disc}</g>')
        marks.append(_text(x, y + 4, str(cluster), 'fill="white" font-weight="bold"'))
    x_ticks = plane.x_axis.ticks(box.x, box.half_width, 7)
    y_ticks = plane.y_axis.ticks(box.y, box.half_height, 7)
    return _chart(plane.x_axis.name, x_ticks, plane.y_axis.name, y_ticks, marks), len(rows)


def elbow_chart(scores: Sequence[Score], elbow: int | None, chosen: int) -> str:
    first, last = scores[0].k - 0.5, scores[-1].k + 0.5
    top = 1.05 * max(each.wcss for each in scores) or 1.0
    places = {each.k: _at((each.k - first) / (last - first), each.wcss / top) for each in scores}
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places.values())
    marks = [f'<polyline points="{path}" fill="none" stroke="{colour(0)}" stroke-width="2"/>']
    for k, (x, y) in places.items():
        tags = ["elbow"] * (k == elbow) + [f"K={k}"] * (k == chosen)
        marks.append(_dot((x, y), 6 if tags else 3, colour(bool(tags))))
        # Up and to the right is clear of a falling curve, unless that is off the chart.
        anchor = f'text-anchor="{"start" if x < LEFT + 0.8 * WIDTH else "end"}"'
        marks += [_text(x + 6, y - 12, ", ".join(tags), anchor)] * bool(tags)
    ks, levels = round_values(first, last, 12, whole=True), round_values(0, top, 7)
    x_ticks = zip(((np.array(ks) - first) / (last - first)).tolist(), tick_labels(ks), strict=True)
    y_ticks = zip([level / top for level in levels], tick_labels(levels), strict=True)
    return _chart("K", x_ticks, "WCSS", y_ticks, marks)


def _at(across: float, up: float) -> tuple[float, float]:
    return LEFT + across * WIDTH, TOP + (1 - up) * HEIGHT


def _dot(place: tuple[float, float], radius: float, fill: str, opacity: float = 1) -> str:
    x, y = place
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" opacity="{opacity}"/>'


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def _chart(x_name: str, x_ticks: Ticks, y_name: str, y_ticks: Ticks, marks: list[str]) -> str:
    parts = []
    for share, label in x_ticks:
        x, y = _at(share, 0)
        parts += [f'<path d="M{x:.1f} {y}v-{HEIGHT}" stroke="#e6e6e6"/>', _text(x, y + 16, label)]
    for share, label in y_ticks:
        x, y = _at(0, share)
        parts.append(f'<path d="M{x} {y:.1f}h{WIDTH}" stroke="#e6e6e6"/>')
        parts.append(_text(x - 6, y + 4, label, 'text-anchor="end"'))
    parts.append(_text(LEFT + WIDTH / 2, TOP + HEIGHT + 36, x_name))
    parts.append(_text(-TOP - HEIGHT / 2, 12, y_name, 'transform="rotate(-90)"'))
    return (
        f'<svg viewBox="0 0 {LEFT + WIDTH + 16} {TOP + HEIGHT + BOTTOM}" role="img" font-size="12" '
        f'text-anchor="middle" aria-label="{escape(y_name)} against {escape(x_name)}">'
        f"{''.join(parts + marks)}</svg>"
    )
