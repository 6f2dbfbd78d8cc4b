import os
import random
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_tui.ui.views.draw import sketch
from kmeans_tui.ui.views.draw.view import DrawView
from tests.pilot import running
from tests.support import blobs, csv_of, write


def points_of(app):
    return app.app.workspace.view(DrawView).easel.sketch.points


def sheet(column, row):
    return "#sheet", column, row


async def test_clouds_sprayed_with_the_mouse_are_clustered_and_saved():
    async with running("sixteen-points") as app:
        await app.press("o", *"draw", "enter")
        for place in sheet(14, 4), sheet(40, 11), sheet(66, 4):
            await app.click(place)
        drawn = points_of(app)
        assert len(drawn) == 75 and "75 points" in app.text and "not saved" in app.text

        await app.press("enter")
        assert "drawing" in app.text and "75 rows" in app.text and "Scale none" in app.text
        labels = app.state.run.result.labels.reshape(3, 25)
        assert (labels == labels[:, :1]).all() and len(set(labels[:, 0])) == 3

        await app.press("D", "w", "enter")
        assert np.array_equal(np.loadtxt("drawing.csv", delimiter=",", skiprows=1), drawn)
        assert "saved as drawing.csv" in app.text


async def test_a_point_is_added_where_the_pointer_says_and_erased_and_brought_back():
    async with running("sixteen-points", keys=["D", "a", "left", "up", "space"]) as app:
        ((x, y),) = points_of(app)
        assert f"pointer at ({x:g}, {y:g})" in app.text
        await app.press("L", "L", *["right"] * 9, "space", "e", "space")
        assert len(points_of(app)) == 5
        await app.press("c")
        assert len(points_of(app)) == 0
        await app.press("u", "u")
        assert len(points_of(app)) == 6


async def test_a_quick_drag_leaves_no_gaps_and_is_undone_at_once():
    async with running("sixteen-points") as app:
        await app.press("D")
        await app.click("add")
        await app.drag(sheet(10, 5), sheet(20, 5), sheet(40, 5))
        assert len(points_of(app)) == 31 and "•" * 31 in app.text
        await app.drag(sheet(10, 5), sheet(25, 5), button=3)
        assert 0 < len(points_of(app)) < 16
        await app.press("u", "u")
        assert len(points_of(app)) == 0


async def test_neither_a_drawing_nor_a_file_is_lost_without_asking():
    write("mine", "drawing.csv")
    async with running("sixteen-points") as app:
        await app.press("D", "space", "escape", "o", *"iris", "enter")
        for key in "q", "ctrl+c":
            await app.press(key)
            assert "Your drawing of 25 points is not saved" in app.text
            await app.press("n")
        await app.press("D", "w", "enter")
        assert "Replace drawing.csv?" in app.text and Path("drawing.csv").read_text() == "mine"
        await app.press("y")
        assert len(Path("drawing.csv").read_text().splitlines()) == 26
        assert not app.app.workspace.view(DrawView).unsaved


async def test_an_empty_or_full_sheet_says_so(monkeypatch):
    monkeypatch.setattr(sketch, "MOST_POINTS", 30)
    async with running("sixteen-points") as app:
        await app.press("D", "enter")
        assert "Nothing is drawn yet" in app.text
        await app.press("space", "space", "space")
        assert "holds 30 points" in app.text and len(points_of(app)) == 30


async def test_a_monkey_that_draws_and_resizes_keeps_every_point_in_view():
    rng = random.Random(0)
    async with running("sixteen-points") as app:
        await app.press("D")
        for _ in range(6):
            await app.press(*rng.choices([*"asse+-uhjklHJKL", "space"], k=15))
            width, height = app.app.size
            path = [sheet(rng.randrange(width - 2), rng.randrange(height - 6)) for _ in range(3)]
            await app.drag(*path, button=rng.choice([1, 1, 3]))
            await app.resize(rng.randint(56, 150), rng.randint(16, 45))
            easel = app.app.workspace.view(DrawView).easel
            assert easel.backdrop_of(points_of(app)).hidden == 0
        assert len(points_of(app))


async def test_keys_do_no_harm_in_a_terminal_too_small_for_the_sheet():
    async with running("sixteen-points", size=(10, 4)) as app:
        await app.press("D", "left", "L", "space")
        assert len(points_of(app)) == 0


async def test_the_picker_previews_bundled_data_and_files_but_reads_no_pipe():
    write(csv_of(blobs(50, 2, 2), ["[b]age", "pay"]), "staff.csv"), write("", "void.csv")
    os.mkfifo("pipe.csv")
    async with running("sixteen-points") as app:
        await app.press("o", "down")
        assert "Three species, two of them alike" in app.text
        picture = "".join(line.plain for line in app.app.screen.query_one("#preview").lines)
        assert "┤" in picture and sum(mark > "\u2800" for mark in picture) > 50
        for name, words in ("staff", "50 rows, 2 features: [b]age, pay"), ("void", "is empty"):
            await app.press("ctrl+u", *name)
            assert words in app.text
        await app.press("ctrl+u", *"pipe")
        assert "pipe.csv" in app.text and "is empty" not in app.text


async def test_the_picker_opens_a_folder_of_parquet_files_as_one_table():
    Path("parts").mkdir()
    for i in range(2):
        pl.DataFrame(blobs(20, 2, 2, i), ["a", "b"]).write_parquet(f"parts/{i}.parquet")
    async with running("sixteen-points") as app:
        await app.press("o", *"parts/", "down", "enter")
        assert "40 rows" in app.text
