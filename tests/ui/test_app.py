import csv
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.pilot import running
from tests.support import blobs, csv_of, write


def labels_in(name):
    with open(name, newline="", encoding="utf-8") as file:
        return [row["cluster"] for row in csv.DictReader(file)]


async def test_stepping():
    async with running("watermelon", k=3, init="rows:24,5,13") as app:
        assert all(part in app.text for part in ("K=3", "step 0", "Elbow", "Seed", "30 rows"))
        await app.press("right", "l", "right", "left")
        assert "step 2 of 3 · centers moved to means" in app.text
        await app.press("end")
        assert "converged" in app.text and "5.4% above the best found (0.4097)" in app.text
        await app.press("right", "right", "h")
        assert "step 2 " in app.text and "converged" not in app.text
        await app.press("g")
        assert "step 0" in app.text


async def test_playing_runs_to_the_end_and_stops():
    async with running("sixteen-points") as app:
        await app.press(*"]]]]", "space")
        while app.state.player.is_playing:
            await app.settle()
        await app.settle()
        assert "converged" in app.text


async def test_every_press_counts_and_only_the_last_run_is_shown():
    async with running("blobs", init="auto") as app:
        await app.press("up", "up", "+", "down", "r", "r", "right", "right")
        assert "K=7" in app.text and "step 2 " in app.text
        settings, (run,) = app.state.session.settings, app.state.playbacks
        assert settings.seed == 2
        assert run.result.wcss == app.state.session.sweep.scores[6].wcss


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (["tab", "0", "enter"], "K must be"),
        (["tab", *"abc", "enter"], "K must be"),
        (["tab", *"31", "enter"], "30 distinct rows"),
        (["tab", "tab", "tab", "x", "enter"], "seed must be"),
        (["o", *"nowhere.csv", "enter"], "no file"),
        (["o", *"empty.csv", "enter"], "is empty"),
        (["o", *"words.csv", "enter"], "no numeric column"),
    ],
)
async def test_a_mistake_is_told_and_nothing_is_lost(keys, cause):
    write("", "empty.csv"), write("a,b\nx,y\nz,w\n", "words.csv")
    async with running("watermelon") as app:
        await app.press("right", *keys)
        assert all(part in app.text for part in (cause, "K=3", "step 1 ", "30 rows"))
        await app.press("escape", "right")
        assert cause not in app.text and "step 2 " in app.text


async def test_keys_typed_ahead_keep_their_order():
    async with running("iris") as app:
        await app.press("tab", "5", "backspace", "4", "enter", "end", "left")
        assert app.state.session.k == 4
        assert f"step {len(app.state.playbacks[0].steps) - 2} " in app.text
        await app.press("o", *"winx", "backspace", "enter", "right", "right", "right")
        assert "wine" in app.text and "step 3 " in app.text


async def test_what_is_left_out_is_said():
    async with running("penguins", size=(140, 40)) as app:
        assert "Left out: 2 rows with gaps; species, island, sex, year" in app.text
        await app.resize(80, 24)
        assert "Left out: 2 rows with gaps; 4 columns" in app.text
        assert re.search(r"K 3 .*Scale standard.*Range auto", app.text)


async def test_a_bad_file_at_launch_can_be_recovered_from():
    async with running("nowhere.csv") as app:
        assert "no file" in app.text
        await app.press(*"234e1s", "right", "o", *"pen", "enter")
        assert "penguins" in app.text and "K=3" in app.text


async def test_settings_typed_and_picked():
    async with running("iris") as app:
        await app.press("tab", "4", "tab")
        await app.press("enter", "down", "down", "enter")
        await app.press("tab", "tab", "tab", "7", "tab", "1", "tab", "tab", *"2..5", "enter", "s")
        await app.press("G")
        settings = app.state.session.settings
        assert (settings.k, str(settings.init), settings.seed, settings.max_iter) == (
            4,
            "random",
            7,
            1,
        )
        assert (settings.k_range, settings.scale) == (range(2, 6), "auto")
        assert "stopped at the limit" in app.text


async def test_a_users_file_moves_to_the_advice_only_if_untouched():
    data = write(csv_of(blobs(300, 4, 5)))
    for keys, k in ([], 5), (["right"], 3):
        async with running(data, keys=keys) as app:
            assert app.state.session.k == k


async def test_choose_k_takes_a_row_to_the_run_view():
    async with running("blobs") as app:
        await app.press("3", "down", "down")
        assert "Use K=5" in app.text
        await app.press("enter")
        assert "K=7 " in app.text and "step 0" in app.text


async def test_compare():
    async with running("blobs", compared=(3, 4, 5), init="auto") as app:
        assert "4 → 5: cluster 0 splits" in app.text and "converged" in app.text
        await app.press("g", "right")
        assert "splits" not in app.text and "sil" not in app.text
        assert re.findall(r"K=(\d) step 1", app.text) == ["3", "4", "5"]
        await app.press("end")
        assert "4 → 5: cluster 0 splits" in app.text and "converged" in app.text
        four, five = (run.colours[run.result.labels] for run in app.state.playbacks[1:])
        assert (four != five).mean() < 0.2
        await app.press("a", "up", ",", "d")
        assert re.findall(r"K=(\d) step", app.text) == ["3", "4", "7"]
        colours = app.state.playbacks[2].colours
        await app.press("enter")
        assert "K=7 " in app.text and "converged" in app.text
        assert np.array_equal(app.state.playbacks[0].colours, colours)


async def test_features_can_be_chosen():
    async with running("penguins") as app:
        await app.press("f")
        assert "a category code" in app.text and "172 to 231" in app.text
        await app.press("down", "down", "space", "down", "space", "enter")
        await app.resize(100, 24)
        assert "rows · 2 features" in app.text
        await app.press("b")
        assert app.state.camera.regions


async def test_axes_components_zoom_and_boundaries():
    async with running("wine") as app:
        assert "PC1 (36%)" in app.text and "PC2 (19%)" in app.text
        await app.press("p", "x", "b")
        assert "PC1" not in app.text and "13 dimensions" in app.text
        await app.press("i", "i", "L")
        assert "out of view" in app.text
        await app.press("0", "z")
        assert "out of view" not in app.text and "Elbow" not in app.text


@pytest.mark.parametrize(("data", "start"), [("watermelon", "centers:"), ("penguins", "rows:")])
async def test_the_command_reproduces_a_start_placed_by_hand(cli, data, start):
    async with running(data, k=2) as app:
        await app.press("m", "left", "up", "enter")
        await app.click(("#placing", 35, 8))
        await app.press("right", "e", *"app.csv")
        command = app.app.screen.command
        await app.press("ctrl+y", "enter")
        assert start in command and app.app.clipboard == command
        assert "converged" in app.text
    exported = Path("app.csv").read_bytes()
    cli(*shlex.split(command)[1:], "--force")
    assert Path("app.csv").read_bytes() == exported


async def test_names_reach_every_output_and_nothing_is_replaced_unasked():
    write("precious", "penguins-k3.csv")
    async with running("penguins") as app:
        await app.press("4", "down", "n", *"Big[/]", "enter")
        assert re.search(r"▲ 1 .*Big\[/\]", app.text)
        await app.press("r")
        await app.press("e", "tab", *"m.json", "tab", *"r.html", "enter")
        assert "Replace penguins-k3.csv?" in app.text
        await app.press("enter")
        assert Path("penguins-k3.csv").read_text() == "precious"
        await app.press("enter", "y")
        shown = app.state.playbacks[0].result.labels
    assert [int(label) for label in labels_in("penguins-k3.csv") if label] == shown.tolist()
    assert json.loads(Path("m.json").read_text())["names"] == ["", "Big[/]", ""]
    assert all("Big[/]" in Path(name).read_text("utf-8") for name in ("r.html", "penguins-k3.csv"))


async def test_the_palette_runs_commands_and_choices_are_remembered():
    async with running("iris") as app:
        for words in "Last step", "Marker: ascii":
            await app.press("ctrl+p")
            await app.press(*words)
            await app.press("enter")
        app.app.theme = "kmeans-light"
        await app.settle()
        assert "converged" in app.text
    async with running("iris") as app:
        assert (app.app.look().marker, app.app.look().is_dark) == ("ascii", False)


@pytest.mark.parametrize("stored", ["{", "[]", '{"theme": 3, "marker": "crayon"}', None])
async def test_bad_preferences_never_stop_the_app(stored):
    folder = Path(".config/kmeans-tui")
    folder.mkdir(parents=True)
    path = folder / "preferences.json"
    path.mkdir() if stored is None else path.write_text(stored)
    async with running("sixteen-points") as app:
        app.app.theme = "kmeans-light"
        await app.settle()
        assert "K=4" in app.text


async def test_compared_runs_start_alike_though_a_lesson_gives_a_start_for_one_k():
    async with running("sixteen-points") as app:
        await app.press("2")
        assert [round(run.result.wcss, 1) for run in app.state.playbacks] == [53.4, 30.0, 20.9]
        await app.press("enter")
        assert app.state.playbacks[0].result.wcss == pytest.approx(30)
