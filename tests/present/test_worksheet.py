from fractions import Fraction

import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.core.start import Method
from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.present.worksheet import working_of_square, worksheet
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from tests.support import dataset_of

XS = [1, 1, 1, 4, 4, 4, 1, 5, 9, 2, 3, 6, 2, 3, 4, 5]
YS = [2, 4, 0, 2, 4, 0, 6, 6, 9, 7, 3, 4, 5, 5, 5, 5]
POINTS = list(zip(XS, YS, strict=True))


def run_of(name, **settings):
    dataset = prepare(load_table(name, Reading()), Settings())
    return dataset, list(start_run(dataset, Settings(k=CATALOGUE[name].k, **settings)))


def squares_to(centers):
    return [[(x - cx) ** 2 + (y - cy) ** 2 for cx, cy in centers] for x, y in POINTS]


def written(*values):
    return ", ".join(f"{float(value):.6g}" for value in values)


def test_every_figure_of_one_iteration_of_sixteen_points():
    start = CATALOGUE["sixteen-points"].opening.start
    dataset, steps = run_of("sixteen-points", init=start)
    begin, assign, update, again = (worksheet(dataset, steps[:n], range(16)) for n in (1, 2, 3, 4))

    centers = [POINTS[row] for row in start.numbers]
    assert [each.sentence for each in begin.centers] == [
        f"center {i}: ({x}, {y})" for i, (x, y) in enumerate(centers)
    ]

    squares = squares_to(centers)
    labels = [row.index(min(row)) for row in squares]
    least = [min(row) for row in squares]
    assert [each.point for each in assign.rows] == [f"({x}, {y})" for x, y in POINTS]
    assert [list(each.squares) for each in assign.rows] == squares
    assert [(each.nearest, each.previous) for each in assign.rows] == [(i, None) for i in labels]
    assert assign.conclusion == f"WCSS = {' + '.join(map(str, least))} = {sum(least)}"
    assert working_of_square(dataset, 0, steps[1].centers[0]) == "(1 − 4)² + (2 − 2)² = 9"

    means = []
    for i, work in enumerate(update.centers):
        members = [point for point, label in zip(POINTS, labels, strict=True) if label == i]
        columns, size = list(zip(*members, strict=True)), len(members)
        means.append([Fraction(sum(column), size) for column in columns])
        assert work.sentence == (
            f"center {i}: ({written(*centers[i])}) → ({written(*means[i])}), "
            f"the mean of {size} points"
        )
        assert list(work.arithmetic) == [
            f"({' + '.join(map(str, column))}) / {size} = {written(mean)}"
            for column, mean in zip(columns, means[i], strict=True)
        ]
    assert update.centers[0].sentence == "center 0: (4, 2) → (4.25, 2.25), the mean of 4 points"
    squares = squares_to(means)
    kept = sum(row[label] for row, label in zip(squares, labels, strict=True))
    assert update.conclusion.endswith(f"from {sum(least)} to {written(kept)}.")

    for work, row, old in zip(again.rows, squares, labels, strict=True):
        new = row.index(min(row))
        assert work.squares == pytest.approx(list(map(float, row)))
        assert (work.nearest, work.previous) == (new, None if new == old else old)
    assert any(work.previous is not None for work in again.rows)
    terms = " + ".join(written(min(row)) for row in squares)
    assert again.conclusion == f"WCSS = {terms} = {written(sum(map(min, squares)))}"


@pytest.mark.parametrize("name", ["penguins", "wine", "watermelon", "fifteen"])
def test_the_least_add_up_to_the_wcss(name):
    dataset, steps = run_of(name, init=Method.RANDOM)
    for n, step in enumerate(steps, 1):
        sheet = worksheet(dataset, steps[:n], range(len(dataset.scaled)))
        assert ("scaled" in sheet.note) == (dataset.scale != "none")
        if sheet.rows and not step.on_sample:
            assert sum(each.squares[each.nearest] for each in sheet.rows) == pytest.approx(
                step.wcss
            )
        if step.kind == "assign" and n > 2 and not step.on_sample:
            assert sum(each.previous is not None for each in sheet.rows) == step.changed


def test_large_data_is_worked_only_for_the_rows_asked_for():
    dataset, steps = run_of("million")
    sheet = worksheet(dataset, steps[:2], np.array([7, 999_999]))
    assert [each.row for each in sheet.rows] == [7, 999_999]
    assert "1,000,000 rows ≈" in sheet.conclusion and "sample" in sheet.note


def test_a_row_that_is_a_cluster_is_at_no_distance_from_its_center():
    dataset = prepare(load_table("wine", Reading()), Settings())
    steps = list(start_run(dataset, Settings(k=90, init=Method.RANDOM)))
    assigned = max(i for i, step in enumerate(steps) if step.kind == "assign")
    sheet = worksheet(dataset, steps[: assigned + 1], range(len(dataset.scaled)))
    alone = [row for row in sheet.rows if steps[assigned].sizes[row.nearest] == 1]
    assert alone and {min(row.squares) for row in alone} == {0}


def test_weights_and_borrowed_values_are_told():
    dataset = dataset_of("x,y,n\n1.5,2,3\n2.5,9,1\n8.5,4,2\n9.5,,1\n", weight="n", scale="none")
    steps = list(start_run(dataset, Settings(k=2, init=Method.RANDOM)))
    sheet = worksheet(dataset, steps[:2], range(4))
    assert [row.point for row in sheet.rows[::3]] == ["(1.5, 2) × 3", "(9.5, 4) × 1"]
    assert "borrow" in sheet.note
