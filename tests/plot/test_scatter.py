import re

import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.plot.backdrop import make_backdrop
from kmeans_tui.plot.curve import draw_curve
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.plot.ticks import round_values, tick_labels
from kmeans_tui.settings.clustering import MARKERS, Settings
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, csv_of, dataset_of, settings_of


def bundled(name):
    return prepare(load_table(name, Reading()), Settings())


def backdrop_of(dataset, marker="braille"):
    plane = make_plane(dataset, opening_direction(dataset))
    return make_backdrop(plane, plane.whole, (70, 24), marker)


def picture(dataset, k, look=None, upto=None, init="auto", **scene):
    look = look or Look()
    steps = list(start_run(dataset, settings_of(k=k, init=init)))[:upto]
    return draw_scatter(
        backdrop_of(dataset, look.marker), Scene(steps, np.arange(k), **scene), look
    )


def text_of(lines):
    return "\n".join(line.plain for line in lines)


@pytest.mark.parametrize("marker", MARKERS)
def test_plotext_marks_the_very_cells_that_are_coloured(marker):
    backdrop = backdrop_of(bundled("blobs"), marker)
    area = "".join(line[backdrop.margin :] for line in backdrop.lines[: backdrop.height])
    assert [i for i, mark in enumerate(area) if mark != " "] == backdrop.cells.tolist()


def test_the_same_units_get_the_same_scale():
    backdrop = backdrop_of(bundled("rings"))
    per_column = backdrop.box.half_width / backdrop.width
    assert backdrop.box.half_height / backdrop.height == pytest.approx(2 * per_column)


def test_a_million_points_are_not_a_blot():
    marks = [mark for mark in "".join(backdrop_of(bundled("million")).lines) if mark > "\u2800"]
    assert 0 < marks.count("⣿") < len(marks) / 5


def test_without_colour_each_cluster_has_its_glyph():
    look = Look(colours=0)
    drawn = text_of(picture(bundled("blobs"), 5, look))
    assert all(drawn.count(look.glyph(cluster)) > 15 for cluster in range(5))


@pytest.mark.parametrize("background", [(0, 0, 0), (255, 255, 255)])
@pytest.mark.parametrize("colours", [16, 256])
def test_colours_differ_or_glyphs_step_in(background, colours):
    look = Look(background, colours)
    k = len(look.palette)
    assert len({look.ink(i) for i in range(k)}) == k >= 6
    assert len({(look.ink(i), look.glyph(i)) for i in range(50)}) == 50


def test_changes_stand_out_with_no_background_of_their_own():
    update, assign = (picture(bundled("blobs"), 5, upto=n, init="random") for n in (3, 4))
    assert "●" in text_of(assign) and "●" not in text_of(update)
    for line in assign:
        assert not any(span.style.bgcolor for span in line.spans if "●" in line.plain[span.start])
    update, assign = (picture(bundled("watermelon"), 3, upto=n, init="random") for n in (3, 4))
    assert "(" in text_of(assign) and "(" not in text_of(update)


def test_a_highlight_dims_the_other_clusters():
    drawn, look = text_of(picture(bundled("watermelon"), 3, highlight=1)), Look()
    assert look.glyph(1) in drawn and look.glyph(0) not in drawn


@pytest.mark.parametrize("scale", ["none", "standard", "log"])
@pytest.mark.parametrize(
    "points",
    [
        blobs(40, 2, 2) * 1e150,
        blobs(40, 2, 2) * 1e-150,
        blobs(40, 1, 2),
        np.full((9, 2), 2.5),
        [[1.5, 2.5]],
    ],
    ids=["huge", "tiny", "one feature", "constant", "one row"],
)
def test_odd_data_is_drawn(points, scale):
    lines = picture(dataset_of(csv_of(points), scale=scale), 1, regions=True)
    assert {line.cell_len for line in lines} == {70}
    assert any("0" in re.split("[│┤]", line.plain, maxsplit=1)[1] for line in lines[:-2])


def test_curves_take_gaps_flat_lines_and_extremes():
    for values in [None, 3.0, 2.0], [0.0, 0.0], [1e300, 1e-300], [-0.2], [1e-320, 0.0]:
        lines = draw_curve(dict(enumerate(values)), range(3), {}, (30, 8), Look(), from_zero=False)
        assert [line.cell_len for line in lines] == [30] * 8


def test_ticks_are_round_and_true():
    assert tick_labels(round_values(0.23, 0.79, 4)) == ["0.4", "0.6"]
    assert tick_labels(round_values(0, 95_000, 3)) == ["0", "50k"]
    assert tick_labels(round_values(1.7e9, 1.7e9 + 9, 2)) == ["1700000000", "1700000005"]
