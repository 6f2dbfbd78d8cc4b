import re
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans_tui.ui.shell import typeahead
from kmeans_tui.ui.state import progress
from tests.pilot import PATIENCE, running

BURSTS = [
    ("penguins", "s e"),
    ("penguins", "f down down space enter e"),
    ("penguins", "o w i n e enter x i i L right right"),
    ("penguins", "p i i K p x i"),
    ("penguins", "4 down n B i g enter t t e"),
    ("penguins", "4 n B i g enter + 1 - e"),
    ("penguins", "3 down down enter G left"),
    ("blobs", "2 . up a d left enter left"),
    ("blobs", "m left left enter up enter right enter down down enter l l enter G e"),
    ("blobs", "z m left enter escape tab 7 enter r right"),
    ("watermelon", "right right right right right right right right right up r r left"),
    ("sixteen-points", "w right . . > v right r enter M c up enter G"),
    ("iris", "tab tab enter down down enter tab tab tab tab tab enter down enter e"),
    ("blobs", "o n o n e . c s v enter s right"),
]


def words_on(screen):
    """Which colour, and so which glyph, a cluster gets depends on the runs that were seen."""
    return re.sub(r"[●▲■◆▼+×]", "*", screen)


@pytest.mark.parametrize(("data", "keys"), BURSTS)
async def test_a_burst_of_keys_does_what_slow_typing_does(monkeypatch, data, keys):
    # Escape cancels work that has become slow, as any work may on a busy machine.
    for module in progress, typeahead:
        monkeypatch.setattr(module, "SLOW_SECONDS", PATIENCE)
    async with running(data, k_range=range(1, 7)) as app:
        for key in keys.split():
            await app.press(key)
        slowly = words_on(app.text), app.state.session.settings
    async with running(data, k_range=range(1, 7), keys=keys.split()) as app:
        assert (words_on(app.text), app.state.session.settings) == slowly


async def test_quitting_in_the_same_burst_does_not_lose_an_export():
    async with running("penguins") as app:
        app.send("s", "e", *"quick.csv", "enter", "q")
        while not app.app._exit:
            await app.state.jobs.wait()
            await app.pilot.pause(0)
        assert len(Path("quick.csv").read_text().splitlines()) == 345


async def test_drawing_starts_no_work_and_changes_nothing(monkeypatch):
    async with running("penguins", (140, 40)) as app:
        shell = app.app.workspace
        for number, _ in enumerate(shell.tabs, 1):
            await app.press(str(number), "+")
            before = app.text
            with monkeypatch.context() as patch:
                patch.setattr(app.state.jobs, "start", pytest.fail)
                patch.setattr(app.state.jobs, "cancel", pytest.fail)
                shell.draw()
            await app.settle()
            assert app.text == before


async def test_every_hint_is_a_key_that_works_in_its_view():
    async with running("iris") as app:
        shell = app.app.workspace
        for view in shell.views:
            commands = [each for group in shell.groups_of(view).values() for each in group]
            working = {key for each in commands for key in each.keys.split()}
            assert (
                view.GUIDE and {key for hint in view.HINTS for key in hint.keys.split()} <= working
            )


def test_the_first_picture_waits_for_no_other_view_and_no_advice():
    code = (
        "import sys, kmeans_tui.cli.main, kmeans_tui.ui.launch, kmeans_tui.ui.app;"
        "import kmeans_tui.ui.views.run.view; print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    views = {
        name.split(".")[3] for name in imported if re.match(r"kmeans_tui.ui.views.\w+\.", name)
    }
    assert views == {"run"}
    assert not {"plotext", "polars", "kmeans_tui.core.assess.advice"} & set(imported)
