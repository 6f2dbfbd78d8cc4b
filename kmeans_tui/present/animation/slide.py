"""A whole frame: the caption, the axes around the stage, and the figures beside it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from rich.color import Color

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.results import Step
from kmeans_tui.plot.look import ON_LIGHT, Rgb
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.present.animation.pen import ENLARGED, WHITE, Pen
from kmeans_tui.present.animation.stage import BLACK, GREY, WASH, Stage, tinted
from kmeans_tui.present.narration import step_sentence
from kmeans_tui.present.worksheet import HEADINGS
from kmeans_tui.text import percent, short_number

SIZE = 1280, 720
MARGIN = 32
# The stage. Its sides are multiples of four, the size of the cells in which regions are found.
LEFT, TOP, WIDTH, HEIGHT = 112, 112, 888, 528
ASIDE, RIGHT = LEFT + WIDTH + MARGIN, SIZE[0] - MARGIN
CHART_TOP, CHART_BOTTOM = 520, TOP + HEIGHT
MOST_LISTED = 10
MUTED: Rgb = 96, 96, 96
PALE: Rgb = 216, 216, 216


class Slide:
    def __init__(self, clustering: Clustering, steps: Sequence[Step]) -> None:
        self._clustering, self._steps = clustering, steps
        k = clustering.result.k
        self._places = range(k) if clustering.colours is None else clustering.colours.tolist()
        self._colours: list[Rgb] = [
            Color.from_ansi(ON_LIGHT[place % len(ON_LIGHT)]).get_truecolor()
            for place in self._places
        ]
        self._stage = Stage(clustering.dataset, self._colours, (WIDTH, HEIGHT))
        self._palette = _palette(self._colours)
        self._surround = self._draw_surround()

    def travel(self, index: int) -> float:
        """How many pixels the center that moves furthest in this step goes."""
        before, after = (self._stage.pixels_of(self._steps[i].centers) for i in (index - 1, index))
        return float(np.hypot(*(after - before).T).max())

    def draw(self, index: int, progress: float = 1.0) -> Image.Image:
        """One step, with its centers this share of the way from the step before."""
        pen = Pen(self._surround.copy())
        stage = self._stage.draw(Scene(self._steps[: index + 1]), progress)
        pen.image.paste(stage, (LEFT * ENLARGED, TOP * ENLARGED))
        room = RIGHT - MARGIN
        pen.write((MARGIN, 38), self._headline(index), 30, BLACK, room=room)
        # The built-in font has no arrow and no sign for "about".
        sentence = step_sentence(self._steps, index).replace("→", "to").replace("≈", "about ")
        pen.write((MARGIN, 78), sentence, 21, MUTED, room=room)
        self._list_clusters(pen, self._steps[index])
        self._chart(pen, index)
        return pen.finished().quantize(palette=self._palette, dither=Image.Dither.NONE)

    def _headline(self, index: int) -> str:
        step = self._steps[index]
        if step.last and step.converged:
            return "Done: no point changes cluster, so no center will move again."
        if step.last:
            return "Stopped: the limit on iterations is reached."
        is_settled = step.kind == "assign" and not step.changed and not step.on_sample
        if is_settled and self._steps[index + 1].kind == "relocate":
            return "Stuck: k-means alone gets no further from here."
        title, explanation = HEADINGS[step.kind]
        return f"{title}: {explanation[0].lower()}{explanation[1:]}"

    def _draw_surround(self) -> Image.Image:
        """All that is the same in every frame."""
        pen, plane, box = Pen.on_blank(SIZE), self._stage.plane, self._stage.box
        bottom = TOP + HEIGHT
        pen.line([(LEFT - 1, TOP), (LEFT - 1, bottom), (LEFT + WIDTH, bottom)], GREY, 2)
        x_ticks = plane.x_axis.ticks(box.x, box.half_width, 9)
        if any(len(label) > 8 for _, label in x_ticks):
            x_ticks = plane.x_axis.ticks(box.x, box.half_width, 5)
        for share, label in x_ticks:
            x = LEFT + share * WIDTH
            pen.line([(x, bottom), (x, bottom + 7)], GREY, 2)
            pen.write((x, bottom + 21), label, 17, MUTED, "mm", WIDTH / len(x_ticks))
        for share, label in plane.y_axis.ticks(box.y, box.half_height, 7):
            y = bottom - share * HEIGHT
            pen.line([(LEFT - 8, y), (LEFT, y)], GREY, 2)
            # A long number is written smaller, since cutting it would make it another number.
            pen.write((LEFT - 12, y), label, min(17, max(110 // len(label), 8)), MUTED, "rm")
        pen.write((LEFT + WIDTH / 2, bottom + 53), plane.x_axis.name, 20, BLACK, "mm", WIDTH)
        upright = Pen.on_blank((HEIGHT, 28))
        upright.write((HEIGHT / 2, 14), plane.y_axis.name, 20, BLACK, "mm", HEIGHT)
        pen.image.paste(upright.image.rotate(90, expand=True), (8 * ENLARGED, TOP * ENLARGED))

        dataset, room = self._clustering.dataset, RIGHT - ASIDE
        shown, rows = len(self._stage.rows), dataset.rows if dataset.sample else len(dataset.scaled)
        pen.write(
            (ASIDE, TOP + 10), f"K={len(self._colours)} · {dataset.title}", 21, BLACK, room=room
        )
        points = f"{rows:,} rows" if shown == rows else f"{shown:,} of {rows:,} rows"
        pen.write((ASIDE, TOP + 38), points, 16, MUTED, room=room)
        chart = "WCSS by step, on a sample" if dataset.sample else "WCSS by step"
        pen.write((ASIDE, CHART_TOP - 22), chart, 17, MUTED)
        pen.line([(ASIDE, CHART_BOTTOM), (RIGHT, CHART_BOTTOM)], GREY, 2)
        pen.write((ASIDE, bottom + 21), "0", 17, MUTED)
        pen.write((RIGHT, bottom + 21), str(len(self._steps) - 1), 17, MUTED, "rm")
        return pen.image

    def _list_clusters(self, pen: Pen, step: Step) -> None:
        names, k = self._clustering.names, len(self._colours)
        for cluster in range(min(k, MOST_LISTED)):
            y = TOP + 76 + 28 * cluster
            shape = cluster if self._stage.has_shapes else 0
            pen.mark((ASIDE + 8, y), 7, self._colours[cluster], shape)
            # A name is for the finished cluster, which the earlier ones may be nothing like.
            name = names[cluster] if names and step.last else ""
            pen.write((ASIDE + 26, y), f"{cluster}  {name}", 18, BLACK, room=135)
            if step.sizes is not None and step.shares is not None:
                size = short_number(int(step.sizes[cluster]))
                if self._clustering.dataset.weights is not None:
                    size = percent(float(step.shares[cluster]))
                pen.write((RIGHT, y), f"~{size}" if step.on_sample else size, 18, MUTED, "rm")
        if k > MOST_LISTED:
            y = TOP + 76 + 28 * MOST_LISTED
            pen.write((ASIDE, y), f"and {k - MOST_LISTED:,} more", 16, MUTED)

    def _chart(self, pen: Pen, index: int) -> None:
        """From zero up, and dark as far as this step."""
        wcss = np.array([step.wcss or 0.0 for step in self._steps])
        xs = np.linspace(ASIDE, RIGHT, len(wcss))
        ys = CHART_BOTTOM - wcss / (wcss.max() or 1) * (CHART_BOTTOM - CHART_TOP)
        curve = np.column_stack([xs, ys])
        pen.line(curve[1:], PALE, 2)
        if index:
            pen.line(curve[1 : index + 1], BLACK, 2.5)
            pen.disc(curve[index].tolist(), 6, BLACK, WHITE)


def _palette(colours: Sequence[Rgb]) -> Image.Image:
    """One for every frame, so that what does not move does not flicker or take up room."""
    distinct = list(dict.fromkeys(colours))
    entries = [tinted(BLACK, strength) for strength in np.linspace(0, 1, 16).tolist()]
    levels = min(16, (255 - len(entries)) // len(distinct) - 2)
    strengths = [WASH, 0.7, *np.linspace(0.25, 1, levels).tolist()]
    entries += [tinted(colour, strength) for colour in distinct for strength in strengths]
    image = Image.new("P", (1, 1))
    image.putpalette([part for entry in entries for part in entry])
    return image
