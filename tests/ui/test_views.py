import os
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
            ("3", ["Use K", "silhouette"]),
            ("4", [f"Clusters at K={k}", "stable", "typical", "f31" if k == 50 else "mass[/]"]),
            ("f", [*names[:3], "[b]\\x1b[2J.csv"]),
        ):
            await app.press(*keys)
            assert all(sign in app.text for sign in signs), app.text
            assert "\x1b" not in app.text


async def test_six_panes_and_one_alone_fit_a_small_screen():
    async with running("penguins", compared=(2, 3, 4, 5, 6, 7)) as app:
        await app.press("G")
        assert len(re.findall(r"WCSS [\d.]+ sil 0\.\d\d", app.text)) == 6
        await app.press("z")
        assert app.text.count("╭") == 1 and "●" in app.text


COMMON_KEYS = ["escape", "enter", "right", "1", "2", "4"] * 4 + ["shift+tab", "y", "n", "7"]
DATA = ["watermelon", "sixteen-points", "rings", "penguins", "one.csv", "flat.csv", "missing.csv"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 3))))
async def test_a_monkey_causes_no_crash_and_no_stale_result(seed):
    write(csv_of(blobs(40, 1, 2)), "one.csv"), write("a,b\n" + "1.5,2.5\n" * 5, "flat.csv")
    rng = random.Random(seed)
    async with running(DATA[seed % 4], k_range=range(1, 5)) as app:
        keys = sorted({key for each in app.every_command for key in each.keys.split()} - {"q"})
        for _ in range(3):
            for _ in range(15):
                app.send(*rng.choices(keys + COMMON_KEYS, k=5))
                await misbehave(app, rng)
            await app.press(*["escape"] * 6, "1", "G")
            await app.resize(140, 30)
            assert_up_to_date(app)


async def misbehave(app, rng):
    roll = rng.random()
    if roll < 0.1:
        kind = rng.choice([events.MouseScrollUp, events.MouseScrollDown, events.MouseMove])
        app.send_mouse(kind, *anywhere(app, rng), 0)
    elif roll < 0.3:
        drag_from(anywhere(app, rng), app, rng)
    elif roll < 0.36:
        await drag_a_center(app, rng)
    elif roll < 0.42:
        app.send("escape", "escape", "D")
        for _ in range(3):
            drag_from(anywhere(app, rng), app, rng)
        app.send("enter")
    elif roll < 0.5:
        await app.pilot.resize_terminal(rng.randint(5, 170), rng.randint(2, 50))
    elif roll < 0.56:
        app.send("escape", "escape", "o", *rng.choice(DATA), "enter")
    elif roll < 0.75:
        app.send("escape")
    await app.pilot.pause(0)


def anywhere(app, rng):
    return rng.randrange(app.app.size.width), rng.randrange(app.app.size.height)


def drag_from(place, app, rng):
    """With no moves, it is a click. Keys may come in the middle of it."""
    button = rng.choice([1, 1, 3])
    app.send_mouse(events.MouseDown, *place, button)
    for _ in range(rng.randrange(4)):
        place = anywhere(app, rng)
        app.send_mouse(events.MouseMove, *place, button)
        if rng.random() < 0.2:
            app.send(rng.choice("+-s2m"))
    app.send_mouse(events.MouseUp, *place, button)


async def drag_a_center(app, rng):
    await app.press("escape", "escape", "escape", "1", "g")
    backdrop, run = app.state.camera.last_backdrop, app.state.run
    if backdrop and run and app.app.workspace.is_active:
        column, row = backdrop.cells_of(run.steps[0].centers)[0].clip(0, 200).astype(int).tolist()
        drag_from(app.place_of(("#scatter", backdrop.margin + column, row)), app, rng)


def assert_up_to_date(app):
    state = app.state
    settings, dataset = state.session.settings, state.opened.dataset
    fresh = start_run(dataset, settings).result()
    assert np.array_equal(state.playbacks[0].result.labels, fresh.labels)
    assert state.session.sweep.dataset is dataset and state.session.sweep.seed == settings.seed
    assert f"K={settings.k} " in app.text and dataset.rows_summary in app.text
    assert len(state.camera.last_backdrop.plane.xs) == len(dataset.scaled)


async def test_compare_shows_the_start_that_its_panes_use():
    async with running("watermelon", k=3, init="rows:24,5,13") as app:
        assert "given ▼" in app.text
        await app.press("2")
        assert "given ▼" not in app.text and "Start auto ▼" in app.text
        await app.press("1")
        assert "given ▼" in app.text
