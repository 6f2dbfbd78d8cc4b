import re

import numpy as np
import pytest
from rich.style import Style

from kmeans_tui.core.assess.scores import Score
from kmeans_tui.plot import curve
from kmeans_tui.plot.look import Look

SIZES = [(width, height) for width in (18, 25, 41, 72) for height in range(5, 24)]


def text_of(shown, size, marks=()):
    glyphs = {x: ("@", Style()) for x in marks}
    return [line.plain for line in curve.draw(shown, glyphs, size, Look())]


def ticks_up(lines):
    """Each labelled row's value."""
    found = {row: re.match(r" *([\d.]+)([kM]?)┤", line) for row, line in enumerate(lines)}
    units = {"": 1, "k": 1e3, "M": 1e6}
    return {row: float(each[1]) * units[each[2]] for row, each in found.items() if each}


@pytest.mark.parametrize(
    ("top", "bottom", "is_log"),
    [(38_400, 900, False), (1.3, 0.2, False), (38_400, 900, True), (7e6, 30, True), (90, 70, True)],
)
def test_ticks_are_evenly_spaced_and_a_value_is_drawn_at_its_own(top, bottom, is_log):
    ends = ((1, top), (10, bottom))
    for size in SIZES:
        ticks = ticks_up(text_of(curve.Curve(ends, range(1, 11), is_log=is_log), size))
        assert ticks and len(set(np.diff(list(ticks)))) <= 1, size
        assert len(ticks) > 1 or size[1] < 7, size
        for row, value in ticks.items():
            if bottom <= value <= top:
                shown = curve.Curve((ends[0], (5, value), ends[1]), range(1, 11), is_log=is_log)
                assert "@" in text_of(shown, size, marks=[5])[row], (size, value)


@pytest.mark.parametrize("last", [2, 10, 37, 160])
def test_each_point_stands_over_its_own_tick_in_the_column_that_is_reported(last):
    shown = curve.Curve(tuple((x, 1 / x) for x in range(1, last + 1)), range(1, last + 1))
    for width in range(20, 90, 3):
        *_, axis, labels = text_of(shown, (width, 9))
        places = [column for column, glyph in enumerate(axis) if glyph == "┬"]
        columns = curve.columns(shown, (width, 9))
        assert places and places == [columns[int(label)] for label in labels.split()]
        assert len(set(np.diff(places))) <= 1
        assert any(line[columns[2]] == "@" for line in text_of(shown, (width, 9), marks=[2]))


def test_every_k_has_a_dot_and_noise_a_cross():
    points, noise = ((2, 0.5), (3, 0.9), (4, 0.6)), ((2, 0.1), (4, 0.2))
    text = "".join(text_of(curve.Curve(points, range(1, 5), beside=noise), (30, 12)))
    assert (text.count(curve.DOT), text.count(curve.NOISE)) == (3, 2)


def test_a_perfect_fit_lies_at_the_bottom_of_a_log_axis():
    shown = curve.Curve(((1, 500.0), (2, 20.0), (3, 0.0)), range(1, 4), is_log=True)
    assert "@" in text_of(shown, (30, 10), marks=[3])[-3]


def test_only_an_elbow_that_would_lie_on_a_flat_line_calls_for_a_log_axis():
    def scores(*wcss):
        return [Score(k, each, *[None] * 6) for k, each in enumerate(wcss, 1)]

    assert curve.lies_flat(scores(1e6, 9000, 4000, 300, 280), 4)
    assert not curve.lies_flat(scores(1000, 500, 200, 30, 28), 4, None)
