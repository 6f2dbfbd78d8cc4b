import re
import threading
from fractions import Fraction

import numpy as np
import pytest

from kmeans_tui.analysis.cluster import TableRun
from kmeans_tui.core.start import Method
from kmeans_tui.text import number
from tests.pilot import running
from tests.support import blobs, csv_of, write

XS = [1, 1, 1, 4, 4, 4, 1, 5, 9, 2, 3, 6, 2, 3, 4, 5]
YS = [2, 4, 0, 2, 4, 0, 6, 6, 9, 7, 3, 4, 5, 5, 5, 5]
SIXTEEN = list(zip(XS, YS, strict=True))


def words_in(app, pane):
    return " ".join(" ".join(line.plain for line in app.app.query_one(pane).lines).split())


def on_scatter(app, scaled):
    backdrop = app.state.camera.last_backdrop
    column, row = backdrop.cells_of(np.array([scaled]))[0].astype(int).tolist()
    return "#scatter", backdrop.margin + column, row


def shown_step(app):
    return app.state.run.steps[app.state.run.index_at(app.state.cursor.position)]


def check_assignment(app, centers):
    """Every figure of the table against exact arithmetic. Returns the clusters."""
    lines = app.app.query_one("#worksheet").lines
    rows = [line for line in lines if re.match(r" *\d+ +\(\d, \d\)", line.plain)]
    labels, leasts = [], []
    for i, ((x, y), line) in enumerate(zip(SIXTEEN, rows, strict=True)):
        squares = [(x - a) ** 2 + (y - b) ** 2 for a, b in centers]
        figures = line.plain.partition("was")[0].split()
        assert figures == [str(i), f"({x},", f"{y})", *(f"{float(each):g}" for each in squares)]
        (lit,) = (span for span in line.spans if span.style and span.style.bgcolor)
        labels.append(squares.index(min(squares)))
        leasts.append(min(squares))
        assert len(line.plain[: lit.start].split()) == 3 + labels[-1]
    terms = " + ".join(f"{float(each):g}" for each in leasts)
    assert f"WCSS = {terms} = {number(float(sum(leasts)))}" in words_in(app, "#worksheet")
    return labels


async def test_one_iteration_of_sixteen_points_can_be_checked_by_hand():
    async with running("sixteen-points", (140, 40)) as app:
        centers = [SIXTEEN[row] for row in (3, 2, 1, 13)]
        await app.press("right")
        labels = check_assignment(app, centers)
        assert "A tie goes to the lower number." in app.text
        await app.press("right")
        means = []
        for cluster, (x, y) in enumerate(centers):
            members = [SIXTEEN[i] for i in range(16) if labels[i] == cluster]
            means.append(
                [Fraction(sum(values), len(members)) for values in zip(*members, strict=True)]
            )
            a, b = (number(float(each)) for each in means[-1])
            assert (
                f"center {cluster}: ({x}, {y}) → ({a}, {b}), the mean of {len(members)} points "
                f"({' + '.join(str(each[0]) for each in members)}) / {len(members)} = {a} "
                f"({' + '.join(str(each[1]) for each in members)}) / {len(members)} = {b}"
            ) in words_in(app, "#worksheet")
        await app.press("right")
        changed = np.count_nonzero(np.array(check_assignment(app, means)) != labels)
        assert words_in(app, "#worksheet").count(" was ") == changed == 3


async def test_the_worksheet_is_a_key_away_where_there_is_no_room_and_reaches_every_row():
    async with running("sixteen-points") as app:
        await app.press("right")
        assert "Elbow" in app.text and "squared distances" not in app.text
        await app.press("w")
        assert re.search(r" 0 +\(1, 2\)", app.text) and "of 16 rows" in app.text
        await app.press(*">>>>")
        assert re.search(r"15 +\(5, 5\)", app.text)


async def test_the_worksheet_of_many_clusters_still_shows_each_rows_least():
    async with running(write(csv_of(blobs(400, 30, 40))), k=40, k_range=range(1, 3)) as app:
        await app.press("w", "right", ".")
        assert "least" in app.text and "Row 0 is in cluster" in app.text
        await app.resize(140, 44)
        assert "Row 0 to each center" in app.text and " 39: " in app.text
        await app.resize(80, 24)
        await app.press("right", *">" * 15)
        assert "center 39" in app.text


async def test_a_point_is_selected_by_a_click_or_a_key():
    async with running("sixteen-points", (140, 40)) as app:
        await app.press("right")
        await app.click(on_scatter(app, app.state.opened.dataset.scaled[8]))
        assert "Row 8 is in cluster 3: (9 − 3)² + (9 − 5)² = 52" in app.text
        await app.press(",")
        assert "Row 7 to each center" in app.text
        await app.press("escape")
        assert "Row 7" not in app.text


@pytest.mark.parametrize(
    ("data", "sign"), [("watermelon", "above the best"), ("fifteen", "above the best")]
)
async def test_a_lesson_opens_on_the_start_that_shows_it(data, sign):
    async with running(data, k_range=range(1, 3), keys=["G"]) as app:
        assert sign in app.text
    async with running(data, k_range=range(1, 3), init="auto", keys=["G"]) as app:
        assert sign not in app.text and "Start auto" in app.text


async def test_a_lessons_start_never_reaches_the_users_own_file():
    async with running("watermelon") as app:
        await app.press("r", "o", *write(csv_of(blobs(60, 2, 3))), "enter")
        settings = app.state.session.settings
        assert (settings.start, settings.seed, app.state.camera.regions) == (Method.AUTO, 0, False)


async def test_the_demo_is_rescued_by_the_search_and_no_cluster_changes_its_number():
    async with running("blobs") as app:
        steps = app.state.run.steps
        assert app.state.camera.regions and "step 0 of" in app.text
        assert np.array_equal(steps[-1].centers, steps[-2].centers)
        await app.click(" search ")
        assert "the search moved center" in app.text
        await app.press("G")
        assert re.search(r"step (\d+) of \1 · converged.* WCSS 2,230", app.text)


async def test_the_last_step_is_kept_while_flicking_through_k_and_no_other_is():
    async with running("iris") as app:
        await app.press("G", "up", "up")
        assert "K=5" in app.text and "converged" in app.text
        await app.press("left", "down")
        assert "K=4" in app.text and "step 0 of" in app.text


async def test_every_restart_counts_however_fast_it_comes():
    async with running("watermelon", k=3, init="random") as app:
        await app.press(*"rrrrrrrrrrrr")
        ends = []
        for seed in range(13):
            await app.click(("#status", 2 * seed, 2))
            assert app.state.session.settings.seed == seed
            ends.append(app.state.run.result.wcss)
        reached = sum(wcss < 0.409664 for wcss in ends)
        assert f"{reached} of 13 starts reached the best (0.4097)" in app.text
        await app.press("up")
        assert "starts reached" not in app.text


async def test_k_means_plus_plus_is_watched_and_then_run():
    async with running("blobs") as app:
        await app.press("v", "right", "right", "right", "left")
        assert "chosen 2 of 5 centers" in app.text and "odds of being center 2" in app.text
        watched = app.state.playbacks[0].steps[0].centers
        x, y = app.state.opened.dataset.space.backward(watched)[1]
        assert f" 1 at ({number(x)}, {number(y)})" in app.text
        await app.press("escape")
        assert "random+search" in app.text
        await app.press("v", *["right"] * 6)
        assert "step 0 of" in app.text and "Start k-means++" in app.text
        assert np.array_equal(shown_step(app).centers, watched)


@pytest.mark.parametrize("data", ["blobs", "wine"])
async def test_a_dragged_center_starts_a_run_from_where_it_is_dropped(data):
    async with running(data, (100, 30), keys=["G"]) as app:
        before, colours = shown_step(app).centers, app.state.run.colours
        await app.drag(on_scatter(app, before[1]), ("#scatter", 30, 8), ("#scatter", 20, 5))
        after = shown_step(app).centers
        assert "step 1 of" in app.text and on_scatter(app, after[1]) == ("#scatter", 20, 5)
        assert np.allclose(np.delete(after, 1, 0), np.delete(before, 1, 0), atol=0.05)
        assert np.array_equal(app.state.run.colours, colours)


async def test_a_center_is_moved_with_the_keys_too():
    async with running("blobs", keys=["G"]) as app:
        before = shown_step(app).centers
        await app.press("M", "c", "left", "left", "left", "enter")
        shifts = (shown_step(app).centers - before)[:, 0]
        assert shifts[1] < -1 and np.allclose(np.delete(shifts, 1), 0, atol=0.05)


async def test_dragging_elsewhere_pans_and_the_pointer_shows_its_place():
    async with running("sixteen-points", (100, 30)) as app:
        far = app.state.opened.dataset.scaled[8]
        _, column, row = place = on_scatter(app, far)
        await app.hover(place)
        x, y = map(float, re.search(r"\(([\d.]+), ([\d.]+)\) · x →", app.text).groups())
        assert abs(x - 9) < 0.3 and abs(y - 9) < 0.3
        await app.drag(place, ("#scatter", column - 4, row + 1), ("#scatter", column - 10, row + 4))
        _, *now = on_scatter(app, far)
        assert np.allclose(now, (column - 10, row + 4), atol=1)


async def test_what_looks_clickable_is():
    async with running("blobs", (140, 40)) as app:
        last = len(app.state.run.steps) - 1
        await app.click("b regions")
        assert not app.state.camera.regions
        await app.click(" update ")
        assert "step 2 of" in app.text
        await app.drag(("#status", 30, 0), ("#status", 60, 0), ("#status", 18, 0))
        assert "step 0 of" in app.text
        await app.click(("#descent", app.app.query_one("#descent").size.width - 1, 3))
        assert f"step {last} of" in app.text
        await app.click(("#sizes", 3, 2))
        assert "K=5, cluster 2" in app.text
        await app.click("none ▼")
        await app.click("minmax")
        assert "min-max" in app.text
        await app.click("2 Compare")
        assert "splits" in app.text


@pytest.mark.parametrize("size", [(56, 16), (80, 24)])
async def test_the_status_line_is_never_cut(size):
    async with running(write(csv_of(blobs(500, 2, 6) * 1e4)), size, k=9, scale="none") as app:
        for index, step in enumerate(app.state.run.steps[1:8], 1):
            await app.press("right")
            assert re.search(rf"step {index} of \d+ .*{number(step.wcss)} *\n", app.text)


async def test_a_small_screen_offers_the_keys_and_explains_the_setting_in_focus():
    async with running("blobs") as app:
        assert re.search(r"r restart  m place  b regions.*q quit", app.text)
        assert "1 Run  2 Compare  3 Choose K  4 Clusters  5 Rows" in app.text
        await app.press("tab", "tab", "tab")
        assert "the same seed gives the same run" in app.text
        assert "enter apply" in app.text and "q quit" not in app.text
        await app.press("escape", "?")
        assert app.text.index("The scatter.") < app.text.index("Stepping")


@pytest.fixture
def may_end(monkeypatch):
    """Runs stop short of their last step until this is set."""
    event, steps_of = threading.Event(), TableRun.__iter__

    def slowly(run):
        for step in steps_of(run):
            if step.last:
                event.wait(60)
            yield step

    monkeypatch.setattr(TableRun, "__iter__", slowly)
    yield event
    event.set()


async def test_a_key_that_waits_for_a_long_run_says_so_and_can_be_given_up(may_end):
    async with running("missing.csv") as app:
        app.send("o", *"iris", "enter", "4", "n", *"quick")
        await app.wait_for("Name the selected cluster: waiting", "esc cancel")
        app.send("escape", "1")
        await app.wait_for("step 0 ·", "q quit")
        may_end.set()
        await app.settle()
        assert "step 0 of" in app.text and "Name cluster" not in app.text


async def test_no_number_is_shown_until_a_long_search_has_settled_them(may_end):
    async with running("missing.csv") as app:
        app.send("o", *"iris", "enter", "right")
        await app.wait_for("step 1 ·", "numbered at the end", "●")
        assert not re.search("[●▲■] [012] ", words_in(app, "#sizes"))
        colours = app.state.run.colours[app.state.run.steps[1].labels]
        may_end.set()
        await app.settle()
        assert "step 1 of" in app.text and "● " in app.text and "numbered at" not in app.text
        assert np.array_equal(app.state.run.colours[app.state.run.steps[1].labels], colours)
