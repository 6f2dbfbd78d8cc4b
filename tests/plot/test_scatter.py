import re

import numpy as np
import pytest
from scipy import ndimage

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.plot.backdrop import make_backdrop
from kmeans_tui.plot.curve import draw_curve
from kmeans_tui.plot.look import EMBERS_ON_DARK, Look, terminal_is_utf8
from kmeans_tui.plot.plane import make_plane, opening_direction
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.plot.scatter.strokes import JOINTS
from kmeans_tui.plot.ticks import round_values, tick_labels
from kmeans_tui.settings.clustering import MARKERS, Settings
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, csv_of, dataset_of, settings_of, squared_distances


def bundled(name):
    return prepare(load_table(name, Reading()), Settings())


def backdrop_of(dataset, marker="braille", size=(70, 24)):
    plane = make_plane(dataset, opening_direction(dataset))
    return make_backdrop(plane, plane.whole, size, marker)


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


def grid_of(backdrop, scene, look):
    """The plotting area's characters and their styles."""
    chars, styles = [], []
    for line in draw_scatter(backdrop, scene, look)[: backdrop.height]:
        chars.append(list(line.plain[backdrop.margin :]))
        each = [span.style for span in line.spans for _ in range(span.start, span.end)]
        styles.append(each[backdrop.margin :])
    return np.array(chars), np.array(styles)


def steps_of(name, k, **settings):
    dataset = bundled(name)
    return dataset, list(start_run(dataset, settings_of(k=k, **settings)))


@pytest.mark.parametrize("look", [Look(), Look(colours=0), Look(colours=16, marker="ascii")])
@pytest.mark.parametrize("size", [(40, 14), (52, 17), (100, 34)])
def test_nothing_hides_a_point_of_a_small_table(look, size):
    dataset, steps = steps_of("sixteen-points", 4, init="rows:3,2,1,13")
    backdrop = backdrop_of(dataset, look.marker, size)
    columns, rows = backdrop.cells_of(dataset.scaled).astype(int).T
    for n, step in enumerate(steps[1:], 2):
        extras = {"selected": n, "spokes": True, "pointer": (columns[0], rows[0])}
        scene = Scene(steps[:n], regions=True, keep_paths=True, **extras)
        chars, _ = grid_of(backdrop, scene, look)
        assert chars[rows, columns].tolist() == [look.glyph(label) for label in step.labels]
        assert sorted(char for char in chars.ravel() if char.isdigit()) == list("0123")


def test_each_center_leaves_one_unbroken_path_in_its_colour():
    dataset, steps = steps_of("blobs", 5, init="random", seed=78)
    backdrop, look = backdrop_of(dataset), Look()
    for cluster in range(5):
        scene = Scene(steps, highlight=cluster, keep_paths=True)
        chars, styles = grid_of(backdrop, scene, look)
        is_path = np.isin(chars, JOINTS[1:])
        assert set(styles[is_path]) == {look.ink(cluster)}
        is_label = np.vectorize(lambda style: style.bgcolor is not None)(styles)
        pieces, _ = ndimage.label(is_path | is_label)
        stops = backdrop.cells_of(np.array([step.centers[cluster] for step in steps])).astype(int)
        assert len({*pieces[is_path], *pieces[stops[:, 1], stops[:, 0]]}) == 1


@pytest.mark.parametrize("background", [(18, 18, 18), (255, 255, 255)])
@pytest.mark.parametrize("colours", [256, 1 << 24])
def test_regions_are_coloured_and_true_with_edges_finer_than_a_cell(background, colours):
    dataset, steps = steps_of("blobs", 5)
    backdrop, look = backdrop_of(dataset), Look(background, colours)
    washes = [look.wash(cluster).bgcolor for cluster in range(5)]
    assert len(set(washes)) == 5 and all(np.ptp(wash.get_truecolor()) > 10 for wash in washes)
    chars, styles = grid_of(backdrop, Scene(steps, regions=True), look)
    for row, column in np.argwhere(chars == " ").tolist():
        nearest = squared_distances(
            backdrop.place_at(column, row)[None], steps[-1].centers
        ).argmin()
        assert styles[row, column].bgcolor in (washes[nearest], look.badge(nearest).bgcolor)
    assert len(set(chars.ravel()) & set("▁▂▃▄▅▆▇▏▎▍▌▋▊▉")) > 6


def test_without_colour_a_line_parts_the_regions():
    dataset, steps = steps_of("rings", 2)
    backdrop, look = backdrop_of(dataset, "ascii"), Look(colours=0, marker="ascii")
    plain, parted = (grid_of(backdrop, Scene(steps, regions=on), look)[0] for on in (False, True))
    assert (plain != parted).sum() > 10 and set(parted[plain != parted]) <= set("-|/\\.")


def test_regions_and_points_follow_a_dragged_center():
    dataset, steps = steps_of("watermelon", 3)
    backdrop, look = backdrop_of(dataset), Look()
    dragged = steps[-1].centers[[1, 2, 0]]
    scene = Scene(steps, regions=True, dragged=dragged, points=dataset.points)
    chars, styles = grid_of(backdrop, scene, look)
    column, row = backdrop.cell_of_row(10).astype(int)
    expected = (steps[-1].labels[10] - 1) % 3
    assert chars[row, column] == look.glyph(expected)
    assert styles[row, column].bgcolor == look.wash(expected).bgcolor


def test_seeding_shows_the_first_centers_and_far_points_brightest():
    dataset, steps = steps_of("sixteen-points", 4, init="rows:2,8,6,11")
    backdrop = backdrop_of(dataset)
    chars, styles = grid_of(backdrop, Scene(steps[:1], seeded=1, points=dataset.points), Look())
    assert [char for char in chars.ravel() if char.isdigit()] == ["0"]
    far_first = (-squared_distances(dataset.scaled, steps[0].centers[:1])[:, 0]).argsort()[:-1]
    columns, rows = backdrop.cells_of(dataset.scaled[far_first]).astype(int).T
    heats = [EMBERS_ON_DARK.index(style.color.number) for style in styles[rows, columns]]
    assert heats == sorted(heats, reverse=True) and len(set(heats)) > 3


def test_a_selected_row_is_marked_and_has_a_spoke_to_each_center():
    dataset, steps = steps_of("watermelon", 3)
    backdrop, look = backdrop_of(dataset), Look()
    chars, styles = grid_of(backdrop, Scene(steps, selected=10, spokes=True), look)
    column, row = backdrop.cell_of_row(10).astype(int)
    assert chars[row, column - 1] + chars[row, column + 1] == "[]"
    assert set(styles[chars > "\u2800"]) == {look.ink(cluster) for cluster in range(3)}


def test_categories_and_heat_have_none_of_the_clusters_colours():
    dataset, steps = steps_of("sixteen-points", 2)
    backdrop, look, codes = backdrop_of(dataset), Look(), np.arange(16) % 4 - 1
    chars, _ = grid_of(backdrop, Scene(steps, categories=codes), look)
    columns, rows = backdrop.cells_of(dataset.scaled).astype(int).T
    assert "".join(chars[rows, columns]) == "·○△□" * 4
    for look in Look(), Look((255, 255, 255)):
        others = {look.for_categories().ink(code).color for code in range(10)}
        others |= {look.heat(deviations).bgcolor for deviations in np.linspace(-2, 2, 21)}
        assert not others & {look.ink(cluster).color for cluster in range(20)}


def test_zooming_far_in_draws_lines_only_where_they_are_in_view():
    dataset, steps = steps_of("blobs", 5, init="random")
    plane = make_plane(dataset, opening_direction(dataset))
    backdrop = make_backdrop(plane, plane.whole.zoomed(1e12), (70, 24), "braille")
    scene = Scene(steps[:6], regions=True, selected=0, spokes=True)
    assert set(grid_of(backdrop, scene, Look())[0].ravel()) == {" "}


@pytest.mark.parametrize(
    ("name", "encoding", "expected"),
    [
        ("en_IN", "UTF-8", True),
        ("en_US", "ISO-8859-1", False),
        ("de_DE.utf8", "ANSI_X3.4-1968", True),
        ("de_DE.ISO-8859-1", "UTF-8", False),
        ("C", "UTF-8", False),
    ],
)
def test_a_locale_is_utf8_by_its_name_or_else_by_its_encoding(
    monkeypatch, name, encoding, expected
):
    monkeypatch.setenv("LC_ALL", name)
    monkeypatch.setattr("locale.getencoding", lambda: encoding)
    assert terminal_is_utf8() == expected


def test_centers_can_go_without_their_numbers():
    assert text_of(picture(bundled("blobs"), 5, has_numbers=False)).count(" + ") == 5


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
