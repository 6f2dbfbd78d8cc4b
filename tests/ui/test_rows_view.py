import re

import pytest

from kmeans_tui.ui.views.rows.view import RowsView
from tests.pilot import running
from tests.support import customers, write

FEW = range(1, 4)
ODD_ROWS = "Gap [b]Ltd\x1b[2J,,,free,a,No\nOdd one,45,99999999,team,b,No\n"


def shop(**settings):
    return running(write(customers(200) + ODD_ROWS), k=3, k_range=FEW, **settings)


def listed(app):
    return [line.plain for line in app.app.screen.query_one("#rows").lines[1:]]


@pytest.mark.parametrize("view", "12345")
async def test_a_row_is_found_from_any_view_and_then_its_fellows(view):
    async with shop() as app:
        await app.press(view, "/", *"shop 17", "enter")
        found = app.state.clustering()
        cluster = found.result.labels[17]
        assert re.search(
            rf"Shop 17 is in \S {cluster} with {found.sizes[cluster] - 1} others", app.text
        )
        assert "Match 1 of 11" in app.text
        await app.press("enter")
        assert f"Cluster {cluster}: {found.sizes[cluster]}" in app.text
        assert "Shop 17 is in" in app.text
        await app.press("n")
        assert "Shop 170 is in" in app.text


async def test_what_is_not_there_is_said():
    async with shop() as app:
        await app.press("/", *"[nobody", "enter")
        assert "No row has “[nobody”" in app.text


async def test_outliers_and_rows_left_out_with_the_reason():
    async with shop(size=(140, 40)) as app:
        await app.press("5", "w")
        assert "Outliers" in app.text and any("Odd one" in line for line in listed(app))
        await app.press("w")
        assert "Rows left out: 1" in app.text and "missing values" in listed(app)[0]
        assert "Gap [b]Ltd\\x1b[2J" in app.text and "\x1b" not in app.text
        await app.press("escape")
        assert "All rows: 202" in app.text


async def test_any_column_can_be_reached_and_sorted_by():
    async with shop() as app:
        await app.press("5", *["right"] * 5, "s", "s")
        assert "spend▼" in app.text and listed(app)[0].startswith("Odd one")
        await app.press("G")
        assert listed(app)[-1].startswith("Gap")
        await app.press(*["right"] * 9)
        assert "churn" in app.text
        await app.click("name")
        assert "name▲" in app.text and listed(app)[0].startswith("Gap")


async def test_a_click_on_a_point_selects_its_row():
    async with running("sixteen-points", (140, 40)) as app:
        await app.press("5")
        backdrop = app.state.camera.last_backdrop
        column, row = backdrop.cell_of_row(8).astype(int).tolist()
        await app.click(("#rows-picture", backdrop.margin + column, row))
        assert "Row 8 is in" in app.text


async def test_a_clusters_rows_are_a_key_away_and_the_most_typical_come_first():
    async with shop() as app:
        await app.press("4", "down")
        typical = re.search(r"typical: (Shop \d+)", app.text)[1]
        await app.press("enter")
        assert isinstance(app.app.workspace.front, RowsView)
        assert "Cluster 1:" in app.text and listed(app)[0].startswith(f"{typical} ")
