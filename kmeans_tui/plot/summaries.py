"""The tables that describe a sweep and its clusters, for the app and the commands alike."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.core.arrays import Ints
from kmeans_tui.core.assess.scores import Silhouettes
from kmeans_tui.core.results import Step
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import Cell, aligned, bar, plain, sparkline, window
from kmeans_tui.text import percent


def swatch(cluster: int, colours: Ints, look: Look) -> Text:
    colour = int(colours[cluster])
    return Text.assemble((f"{look.glyph(colour)} {cluster}", look.ink(colour)))


def size_lines(
    step: Step,
    colours: Ints,
    names: Sequence[str],
    highlight: int | None,
    size: tuple[int, int],
    look: Look,
    has_numbers: bool = True,
) -> list[Text]:
    """Each cluster's size at one step, with a bar; as many as fit, around the highlighted one."""
    shown = window(highlight or 0, len(colours), size[1])
    labels = {i: swatch(i, colours, look) for i in shown}
    if not has_numbers:
        labels = {i: label[:1] for i, label in labels.items()}
    sizes, shares = step.sizes, step.shares
    if sizes is None or shares is None:
        return [labels[i] + plain(" no points yet", look.muted) for i in shown]
    rows: list[list[Cell]] = [[labels[i], f"{sizes[i]:,}", percent(shares[i])] for i in shown]
    lines = aligned(rows, "<>>", gap=1)
    for i, line in zip(shown, lines, strict=True):
        room, ink = size[0] - line.cell_len - 1, look.ink(int(colours[i]))
        room = room // 3 if names else room
        drawn = bar(shares[i] / shares.max(), room, ink)
        drawn.align("left", max(room, 1))
        line.append(" ").append_text(drawn + plain(f" {names[i]}" if names else ""))
        if i == highlight:
            line.stylize(look.spotlight)
    return lines


def silhouette_line(found: Silhouettes | None, cluster: int, width: int, ink: Style) -> Text:
    """The silhouettes of a cluster's rows, from best to worst."""
    if found is None:
        return Text("silhouette is undefined here")
    values = found.values[found.labels == cluster]
    tail = f" {percent(float((values < 0).mean()) if len(values) else 0)} below 0"
    profile_width = max(4, min(width - len(tail) - 11, 40))
    return Text.assemble("silhouette ", (sparkline(values, profile_width), ink), tail)


def flow_lines(
    ks: Sequence[int], flows: Ints, colours: Sequence[Ints], width: int, look: Look
) -> list[Text]:
    """A band for each K, with the same rows above one another, so that splits can be traced."""
    labels = [f"K={k} ".ljust(len(str(ks[-1])) + 3) for k in ks]
    room = max(1, width - len(labels[0]))
    columns = ((np.arange(room) + 0.5) * flows.shape[1] / room).astype(int)
    lines = []
    for label, clusters, palette in zip(labels, flows[:, columns], colours, strict=True):
        line = Text(label)
        for cluster, cells in groupby(clusters.tolist()):
            length, colour = len(list(cells)), int(palette[cluster])
            number = str(cluster) if len(str(cluster)) < length else ""
            text = number.center(length)
            line.append(text if look.colours else f"|{text[1:]}", look.badge(colour))
        lines.append(line)
    return lines
