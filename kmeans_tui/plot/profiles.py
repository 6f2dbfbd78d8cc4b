"""One column, drawn for each cluster on one axis: histograms for numbers, bars for categories."""

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.analysis.describe.distribution import Distribution
from kmeans_tui.analysis.describe.profile import CategoryProfile
from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.plot.axis import Axis, feature_axis
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.plot.tables import plain, window
from kmeans_tui.text import percent, shortened

BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " ..::oo##"
TALLEST_HISTOGRAM = 3
COLOURED_LEVELS = 8


def bars_of(heights: Floats, look: Look, rows: int = 1) -> list[str]:
    """Heights from 0 to 1 as lines of blocks, the top line first. Whatever is there shows."""
    eighths = np.where(heights > 0, np.maximum(np.round(heights * 8 * rows), 1), 0).astype(int)
    blocks = ASCII_BLOCKS if look.marker == "ascii" else BLOCKS
    return [
        "".join(blocks[level] for level in (eighths - 8 * row).clip(0, 8))
        for row in reversed(range(rows))
    ]


def histogram_lines(
    distribution: Distribution, selected: int, colours: Ints, size: tuple[int, int], look: Look
) -> list[Text]:
    width, height = size
    shown = window(selected, len(colours), height - 2)
    margin = swatch(shown[-1], colours, look).cell_len + 1
    if width - margin < 4:
        return []
    rows = min(max((height - 2) // len(shown), 1), TALLEST_HISTOGRAM)
    histograms, lines = distribution.histograms(width - margin), []
    for cluster in shown:
        ink = look.ink(int(colours[cluster]))
        for above, bars in enumerate(bars_of(histograms[cluster], look, rows), 1 - rows):
            lead = Text() if above else _lead(cluster, selected, colours, look)
            lead.align("left", margin)
            lines.append(lead.append(bars, ink))
    ruler = _ruler(feature_axis(distribution.scale, 0), width - margin)
    return lines + [Text(" " * margin + line, look.muted) for line in ruler]


def _ruler(axis: Axis, width: int) -> tuple[str, str]:
    """A line, and under it as many evenly spaced labels as there is room for."""
    for most in range(min(width // 3, 8), 0, -1):
        rule, labels = ["─"] * width, ""
        for place, label in axis.ticks(0.5, 0.5, most):
            column = min(max(int(place * width), 0), width - 1)
            start = max(min(column - len(label) // 2, width - len(label)), 0)
            if labels and start <= len(labels):
                break
            rule[column], labels = "┬", labels.ljust(start) + label
        else:
            return "".join(rule), labels
    return "─" * width, ""


def share_lines(
    profile: CategoryProfile,
    level: int,
    selected: int,
    colours: Ints,
    size: tuple[int, int],
    look: Look,
) -> list[Text]:
    """A bar for each cluster and for all rows: one level's share, or every level's end to end."""
    width, height = size
    is_flag = len(profile.levels) <= 2
    legend_room = 0 if is_flag else min(len(profile.levels), max(2, height - len(colours) - 1))
    shown = window(selected, len(colours), height - 1 - legend_room)
    margin = swatch(shown[-1], colours, look).cell_len + 1
    lines = []
    for cluster in (*shown, -1):
        line = Text("all") if cluster < 0 else _lead(cluster, selected, colours, look)
        line.align("left", margin)
        shares = profile.shares[cluster]
        if is_flag:
            ink = look.muted if cluster < 0 else look.ink(int(colours[cluster]))
            most = max(float(profile.shares[:, level].max()), 1e-9)
            length = round(shares[level] / most * (width - margin - 5))
            line.append(f"{percent(shares[level]):>4} ").append("■" * length, ink)
        else:
            line.append_text(_stacked(shares, width - margin, look))
        lines.append(line)
    order = (-profile.shares[selected]).argsort(kind="stable")[:legend_room]
    for each in sorted(order.tolist()):
        mark, style = _mark_of(each, look)
        share = percent(profile.shares[selected, each])
        name = plain(shortened(profile.levels[each], max(4, width - 7)))
        lines.append(Text.assemble((mark, style), f" {share:>4} ", name))
    return lines


def level_legend(profile: CategoryProfile, look: Look) -> Text:
    """For a scatter that is coloured by a category."""
    palette = look.for_categories()
    entries = [
        Text.assemble((palette.glyph(level), palette.ink(level)), " ", plain(shortened(name, 18)))
        for level, name in enumerate(profile.levels[:20])
    ]
    return Text("  ").join(entries)


def _stacked(shares: Floats, width: int, look: Look) -> Text:
    lengths = np.diff(np.round(np.append(0, shares.cumsum()) * width)).astype(int)
    bar = Text()
    for level in np.flatnonzero(lengths).tolist():
        mark, style = _mark_of(level, look)
        bar.append(mark * lengths[level], style)
    return bar


def _mark_of(level: int, look: Look) -> tuple[str, Style]:
    if level >= COLOURED_LEVELS:
        return "·", look.muted
    palette = look.for_categories()
    return "■" if not palette.needs_glyphs(0) else palette.glyph(level), palette.ink(level)


def _lead(cluster: int, selected: int, colours: Ints, look: Look) -> Text:
    lead = swatch(cluster, colours, look)
    if cluster == selected:
        lead.stylize(look.spotlight + Style(bold=True))
    return lead
