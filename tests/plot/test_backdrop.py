import re

import numpy as np
import pytest

from kmeans_tui.plot.backdrop import SMALLEST, make_backdrop
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.scales import even_scale
from tests.plot.test_scatter import backdrop_of, bundled
from tests.support import blobs, csv_of, dataset_of

SIZES = [
    SMALLEST,
    *zip(range(20, 200, 7), range(5, 57, 2), strict=True),
    *zip(range(150, 20, -9), range(6, 51, 3), strict=True),
]
SUFFIXES = {"k": "e3", "M": "e6"}


def ticks_on_screen(backdrop):
    """The values that the axes show, each with its column or row."""

    def value(label):
        return float(label[:-1] + SUFFIXES.get(label[-1], label[-1]))

    *area, axis, labels = backdrop.lines
    ys = {row: value(line.split("┤")[0].strip()) for row, line in enumerate(area) if "┤" in line}
    columns = [found.start() - backdrop.margin for found in re.finditer("┬", axis)]
    return dict(zip(columns, map(value, labels.split()), strict=True)), ys


@pytest.mark.parametrize("true_shape", [True, False])
@pytest.mark.parametrize("name", ["sixteen-points", "watermelon", "units", "rings", "noise"])
def test_a_value_is_drawn_at_its_own_tick_and_ticks_are_even_at_every_size(name, true_shape):
    dataset = bundled(name)
    plane = make_plane(dataset, opening_direction(dataset))
    for size in SIZES:
        backdrop = make_backdrop(plane, plane.whole, size, "braille", true_shape)
        assert backdrop.hidden == 0 and backdrop.size == size
        xs, ys = ticks_on_screen(backdrop)
        assert len(set(np.diff(list(xs)))) <= 1 and len(set(np.diff(list(ys)))) <= 1
        if min(size[0] / 4, size[1]) >= 9:
            assert min(len(xs), len(ys)) >= 2, size
        crossings = np.array([(x, y) for x in xs.values() for y in ys.values()]).reshape(-1, 2)
        cells = backdrop.cells_of(dataset.space.forward(crossings)).astype(int)
        assert cells.tolist() == [[column, row] for column in xs for row in ys]


def test_a_value_is_drawn_at_its_own_tick_on_a_log_axis():
    dataset = dataset_of(csv_of(np.exp(blobs(200, 2, 3, spread=3) + 8)), scale="log")
    plane = make_plane(dataset, opening_direction(dataset))
    for size in SIZES[3:20]:
        backdrop = make_backdrop(plane, plane.whole, size, "braille")
        xs, ys = ticks_on_screen(backdrop)
        crossings = np.array([(x, y) for x in xs.values() for y in ys.values()])
        cells = backdrop.cells_of(dataset.space.forward(crossings)).astype(int)
        assert cells.tolist() == [[column, row] for column in xs for row in ys]


@pytest.mark.parametrize("marker", ["braille", "block", "ascii"])
def test_the_points_at_zero_are_on_the_row_of_the_zero_tick(marker):
    dataset = bundled("sixteen-points")
    plane = make_plane(dataset, opening_direction(dataset))
    for height in range(8, 50):
        lines = make_backdrop(plane, plane.whole, (60, height), marker).lines
        (marks,) = (line.split("┤")[1] for line in lines if re.match(" *0┤", line))
        assert len(marks.replace(" ", "")) == 2


def test_a_chart_has_even_ticks_and_room_for_its_values():
    for cells in range(3, 60):
        for low, high in (0, 38_000), (0, 0.43), (-0.2, 0.7), (1, 10), (2100, 2190):
            scale = even_scale(low, high, cells)
            assert len({round(gap, 6) for gap in np.diff([at for at, _ in scale.ticks])}) <= 1
            first, last = scale.at([low, high])
            assert first >= 0 and 0.45 * cells <= last <= cells


def test_without_its_true_shape_the_data_fills_the_picture():
    dataset = bundled("stretched")
    plane = make_plane(dataset, opening_direction(dataset))

    def rows_used(true_shape):
        backdrop = make_backdrop(plane, plane.whole, (44, 28), "braille", true_shape)
        return np.ptp(backdrop.cells // backdrop.width) / backdrop.height

    assert rows_used(True) < 0.55 and rows_used(False) > 0.8


def test_panning_keeps_the_scale():
    dataset = bundled("penguins")
    plane = make_plane(dataset, opening_direction(dataset))
    boxes = (plane.whole.panned(share, share) for share in np.linspace(0, 0.5, 12))
    shown = [make_backdrop(plane, box, (60, 11), "braille").box for box in boxes]
    assert np.ptp([(box.half_width, box.half_height) for box in shown], axis=0).max() < 1e-9


def test_a_cell_gives_its_row_its_center_and_its_coordinates():
    dataset = bundled("sixteen-points")
    backdrop = backdrop_of(dataset)
    for row, point in enumerate(dataset.space.backward(dataset.scaled)):
        cell = backdrop.cell_of_row(row).astype(int).tolist()
        assert backdrop.row_near(*cell) == backdrop.center_near(dataset.scaled, *cell) == row
        assert backdrop.values_at(*cell) == pytest.approx(point, abs=0.3)
    xs, ys = ticks_on_screen(backdrop)
    assert backdrop.describe(max(xs), min(ys)) == f"({xs[max(xs)]:g}, {ys[min(ys)]:g})"
    assert backdrop.row_near(0, 0) is None and backdrop.center_near(dataset.scaled, 0, 0) is None


def test_a_center_can_be_moved_to_a_cell_of_a_projection():
    dataset = bundled("wine")
    backdrop = backdrop_of(dataset)
    assert backdrop.place_at(9, 5) is None
    moved = backdrop.place_at(9, 5, like=dataset.scaled[0])
    assert backdrop.cells_of(moved[None])[0] == pytest.approx((9.5, 5.5))
