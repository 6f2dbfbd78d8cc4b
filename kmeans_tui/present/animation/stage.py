"""The plotting area of a frame: regions, points, paths and centers."""

import numpy as np
from PIL import Image

from kmeans_tui.core.arrays import Floats, Ints, spaced_sample
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.framing import fitted
from kmeans_tui.plot.look import Rgb
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.scatter.regions import EIGHTHS, Survey
from kmeans_tui.present.animation.pen import ENLARGED, WHITE, Pen

MOST_POINTS, FEWEST_POINTS = 4000, 300
# Fewer points are shown where finding their clusters would take more multiplications than this.
MOST_WORK = 500_000_000
# Up to so many points have shapes as well as colours, and up to so many centers their numbers.
MOST_SHAPED, MOST_NUMBERED = 600, 60
BLACK: Rgb = 32, 32, 32
GREY: Rgb = 150, 150, 150
WASH = 0.13
BADGE = 15


def tinted(colour: Rgb, strength: float) -> Rgb:
    red, green, blue = (round(255 + (part - 255) * strength) for part in colour)
    return red, green, blue


class Stage:
    def __init__(self, dataset: Dataset, colours: list[Rgb], size: tuple[int, int]) -> None:
        """There is a colour for each cluster."""
        self.plane = make_plane(dataset, opening_direction(dataset))
        self.box = fitted(self.plane, self.plane.whole.zoomed(0.96), size[0] / size[1])
        self._colours, self._size = colours, size
        affordable = MOST_WORK // (len(colours) * dataset.scaled.shape[1])
        most = min(max(affordable, FEWEST_POINTS), MOST_POINTS)
        self.rows = spaced_sample(len(dataset.scaled), most)
        self.has_shapes = len(self.rows) <= MOST_SHAPED
        self._radius = float(np.clip(26 / len(self.rows) ** 0.3, 2.2, 8))
        coordinates = np.column_stack([self.plane.xs[self.rows], self.plane.ys[self.rows]])
        self._places: list[list[float]] = self._pixels(coordinates).tolist()

    def pixels_of(self, scaled: Floats) -> Floats:
        """For (..., d) scaled centers. One that is far out of view is brought nearer."""
        pixels = self._pixels(self.plane.project(scaled.reshape(-1, scaled.shape[-1])))
        return pixels.clip(-10_000, 10_000).reshape(*scaled.shape[:-1], 2)

    def draw(self, scene: Scene, progress: float) -> Image.Image:
        """With the centers this share of the way from the step before, at the enlarged size."""
        stops, jumps = scene.paths()
        centers = scene.steps[-1].centers
        if progress < 1:
            before = scene.steps[-2].centers
            centers = stops[-1] = before + progress * (centers - before)
            # The points keep their clusters until the centers have arrived.
            scene = Scene(scene.steps[:-1])
        pen = self._regions(centers)
        # Paths pass under a small table's points, which must all show, and over a crowd.
        if self.has_shapes:
            self._paths(pen, self.pixels_of(stops), jumps.tolist())
        labels = scene.labels_of(self.rows)
        if labels is None:
            for place in self._places:
                pen.disc(place, self._radius, GREY)
        else:
            changed = scene.changed(self.rows, labels) & (progress == 1)
            self._points(pen, labels, np.flatnonzero(changed))
        if not self.has_shapes:
            self._paths(pen, self.pixels_of(stops), jumps.tolist())
        self._centers(pen, self.pixels_of(centers).tolist())
        return pen.image

    def _regions(self, centers: Floats) -> Pen:
        restore = self.plane.restore
        if restore is None:
            return Pen.on_blank(self._size)
        columns, rows = (length * ENLARGED // EIGHTHS for length in self._size)
        box = self.box

        def scaled_at(cells: Floats) -> Floats:
            shares = cells / (columns, rows) * 2 - 1
            return restore(shares * (box.half_width, -box.half_height) + (box.x, box.y))

        survey = Survey(scaled_at, (columns, rows), centers)
        parts = np.empty((rows, columns, EIGHTHS, EIGHTHS), np.uint16)
        parts[:] = survey.owners[..., None, None]
        parts[survey.edge] = survey.eighths().reshape(-1, EIGHTHS, EIGHTHS)
        owners = parts.transpose(0, 2, 1, 3).reshape(rows * EIGHTHS, -1)
        # A white line parts the regions, whose pale tints can be much alike.
        is_border = np.zeros(owners.shape, bool)
        is_border[3:] = owners[3:] != owners[:-3]
        is_border[:, 3:] |= owners[:, 3:] != owners[:, :-3]
        washes = list(dict.fromkeys(self._colours))
        shades = np.array([washes.index(colour) for colour in self._colours], np.uint8)[owners]
        shades[is_border] = len(washes)
        image = Image.fromarray(shades)
        image.putpalette([part for colour in (*washes, WHITE) for part in tinted(colour, WASH)])
        return Pen(image.convert("RGB"))

    def _points(self, pen: Pen, labels: Ints, changed: Ints) -> None:
        clusters = labels.tolist()
        inks = [tinted(colour, 1 if self.has_shapes else 0.7) for colour in self._colours]
        for place, cluster in zip(self._places, clusters, strict=True):
            pen.mark(place, self._radius, inks[cluster], cluster if self.has_shapes else 0)
        for i in changed.tolist():
            if self.has_shapes:
                pen.disc(self._places[i], self._radius + 6, None, inks[clusters[i]])
            else:
                pen.disc(self._places[i], self._radius + 2, self._colours[clusters[i]], BLACK, 1)

    def _paths(self, pen: Pen, stops: Floats, jumps: list[list[bool]]) -> None:
        """Each on a white edging, so that it shows over points of its own colour."""
        moved = np.argwhere((stops[1:] != stops[:-1]).any(axis=2)).tolist()
        for is_edging, width in (True, 6), (False, 3):
            for leg, cluster in moved:
                start, end = stops[leg : leg + 2, cluster]
                colour = WHITE if is_edging else self._colours[cluster]
                if jumps[leg][cluster]:
                    pen.dashes(start, end, colour, width)
                else:
                    pen.line([start, end], colour, width)
                    pen.disc(start, width / 2 + 1, colour)

    def _centers(self, pen: Pen, places: list[list[float]]) -> None:
        for cluster, (x, y) in enumerate(places):
            colour = self._colours[cluster]
            if len(places) > MOST_NUMBERED:
                pen.disc((x, y), 4, colour, BLACK, 1)
                continue
            if self.has_shapes:
                # A ring leaves a point in sight when the center is right on it.
                pen.disc((x, y), self._radius + 9, None, BLACK, 3)
                x, y = self._clear_place_beside(x, y)
            pen.disc((x, y), BADGE, colour, WHITE)
            pen.write((x, y), str(cluster), 18, WHITE, "mm")

    def _clear_place_beside(self, x: float, y: float) -> tuple[float, float]:
        """For a center's number: the first place around it that covers no point, or the best."""
        angles = np.radians(np.arange(-45, 315, 45))
        around = (x, y) + (self._radius + BADGE + 8) * np.column_stack(
            [np.cos(angles), np.sin(angles)]
        )
        clearance = np.sqrt(direct_squared(around, np.array(self._places)).min(axis=1))
        clearance[((around < BADGE) | (around + BADGE > self._size)).any(axis=1)] = -1
        x, y = around[clearance.clip(max=BADGE + self._radius).argmax()].tolist()
        return x, y

    def _pixels(self, coordinates: Floats) -> Floats:
        box = self.box
        shares = (coordinates - (box.x, box.y)) / (box.half_width, -box.half_height)
        return np.asarray((shares + 1) / 2 * self._size)
