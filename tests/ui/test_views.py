import random
import re

import numpy as np
import pytest
from textual import events

from kmeans_tui.analysis.cluster import start_run
from tests.pilot import running
from tests.support import blobs, csv_of, write

NAMES = ["mass[/]", "w [kg]", "密度", "\x1b[31mred"]
TABLES = {
    "odd names": (blobs(120, 4, 3), NAMES, 3),
    "one cluster": (blobs(60, 2, 2), NAMES[:2], 1),
    "one feature": (blobs(60, 1, 2), NAMES[:1], 2),
    "fifty by forty": (blobs(1500, 40, 50), NAMES + [f"f{i}" for i in range(36)], 50),
    "one row": ([[1.5, 2.5]], NAMES[:2], 1),
    "huge": (blobs(60, 2, 2) * 1e150, NAMES[:2], 2),
}


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
@pytest.mark.parametrize("case", TABLES)
async def test_every_view_draws(case, size):
    points, names, k = TABLES[case]
    data = write(csv_of(points, names), "[b]\x1b[2J.csv")
    async with running(data, size, k=k, k_range=range(1, 5), scale="none") as app:
        for keys, signs in (
            ("G", [f"K={k} ", "converged"]),
            ("2G", [f"K={k} step", "sil"]),
            ("3", ["Suggested K", "Silhouette"]),
            ("4", [f"Clusters at K={k}", "stability", "typical", "mass[/]"]),
            ("f", [*names[:3], "[b]\\x1b[2J.csv"]),
        ):
            await app.press(*keys)
            assert all(sign in app.text for sign in signs), app.text
            assert "\x1b" not in app.text


async def test_the_last_of_fifty_clusters_and_forty_features_can_be_reached():
    points, names, k = TABLES["fifty by forty"]
    async with running(write(csv_of(points, names)), k=k, k_range=range(1, 3)) as app:
        await app.press("4", *["down"] * 60)
        await app.press(*["right"] * 20)
        assert "Cluster 49:" in app.text and "f35" in app.text


@pytest.mark.parametrize("k", [1, 2, 5])
async def test_cross_tables_of_any_shape(k):
    async with running("penguins", k=k) as app:
        await app.press("4")
        for column, value in ("species", "Gentoo"), ("island", "Dream"), ("sex", "female"):
            await app.press("t")
            assert f"Against {column}" in app.text and value in app.text


async def test_a_cross_table_says_what_it_leaves_out_and_can_be_enlarged():
    async with running("penguins", k=30) as app:
        await app.press("4", "t", "z")
        assert "Against species" in app.text and "Clusters at" not in app.text
        assert re.search(r"\d+ of 30 clusters · adjusted Rand", app.text)
        await app.press("down")
        assert app.text.count("Cluster 1 selected") == 1


async def test_names_given_at_another_k_are_said_to_be_kept():
    async with running("penguins") as app:
        await app.press("4")
        await app.press("n", *"small", "enter")
        assert "small:" in app.text and "names are kept" not in app.text
        await app.press("+")
        assert "names are kept" in app.text


async def test_the_selected_cluster_is_drawn_only_where_there_is_room():
    async with running("penguins", (140, 40)) as app:
        await app.press(*"iiii4")
        assert "out of view" not in app.text
        assert "Where it lies" in app.text and "flipper_length_mm →" in app.text
        await app.resize(80, 24)
        assert "Where it lies" not in app.text and "outlying" in app.text


@pytest.mark.parametrize("stem", ["average_monthly_spending_", "每月平均消费金额_"])
async def test_long_names_that_differ_at_the_end_can_be_told_apart(stem):
    names = [f"{stem * 3}q{i}" for i in (1, 2)]
    async with running(write(csv_of(blobs(60, 2, 3), names)), k=3) as app:
        await app.press("4")
        assert all(re.search(f"…\\w+_q{i} +-?\\d", app.text) for i in (1, 2))
        assert re.search(r"row +\S+_q1 +\S+_q2", app.text)
        for key in "1f":
            await app.press(key)
            assert "_q1" in app.text and "_q2" in app.text


async def test_example_rows_scroll_to_the_last_feature():
    async with running("wine") as app:
        await app.press("4", *["right"] * 9)
        assert re.search(r"row .* proline", app.text)
        await app.press(*["left"] * 3)
        assert re.search(r"row +alcohol", app.text)


async def test_six_panes_and_one_alone_fit_a_small_screen():
    async with running("penguins", compared=(2, 3, 4, 5, 6, 7)) as app:
        await app.press("G")
        assert len(re.findall(r"WCSS [\d.]+ sil 0\.\d\d", app.text)) == 6
        await app.press("z")
        assert app.text.count("K=") == 1 and "●" in app.text


COMMON_KEYS = ["escape", "enter", "right", "1", "2", "4"] * 4 + ["shift+tab", "y", "n", "7"]
DATA = ["watermelon", "sixteen-points", "rings", "penguins", "one.csv", "flat.csv", "missing.csv"]


@pytest.mark.parametrize("seed", range(4))
async def test_a_monkey_causes_no_crash_and_no_stale_result(seed):
    write(csv_of(blobs(40, 1, 2)), "one.csv"), write("a,b\n" + "1.5,2.5\n" * 5, "flat.csv")
    rng = random.Random(seed)
    async with running(DATA[seed], k_range=range(1, 5)) as app:
        keys = sorted({key for each in app.every_command for key in each.keys.split()} - {"q"})
        for _ in range(6):
            for _ in range(25):
                app.send(*rng.choices(keys + COMMON_KEYS, k=5))
                await misbehave(app, rng)
            await app.press(*["escape"] * 4, "1", "G")
            await app.resize(100, 30)
            assert_up_to_date(app)


async def misbehave(app, rng):
    roll, (width, height) = rng.random(), app.app.size
    if roll < 0.3:
        x, y = rng.randrange(width), rng.randrange(height)
        kinds = rng.choice(
            [(events.MouseDown, events.MouseUp), (events.MouseScrollUp,), (events.MouseScrollDown,)]
        )
        for kind in kinds:
            app.send_mouse(kind, x, y)
    elif roll < 0.4:
        await app.pilot.resize_terminal(rng.randint(5, 170), rng.randint(2, 50))
    elif roll < 0.47:
        app.send("escape", "escape", "o", *rng.choice(DATA), "enter")
    elif roll < 0.7:
        app.send("escape")
    await app.pilot.pause(0)


def assert_up_to_date(app):
    state = app.state
    settings, dataset = state.session.settings, state.opened.dataset
    fresh = start_run(dataset, settings).result()
    assert np.array_equal(state.playbacks[0].result.labels, fresh.labels)
    assert state.session.sweep.dataset is dataset and state.session.sweep.seed == settings.seed
    assert f"K={settings.k} " in app.text and dataset.rows_summary in app.text
    assert len(state.camera.last_backdrop.plane.xs) == len(dataset.scaled)
