import re
import shlex

import pytest

from kmeans_tui.settings.command import fit_command
from kmeans_tui.settings.reading import Reading
from tests.pilot import running
from tests.support import blobs, columns_csv, csv_of, customers, write

FEW = range(1, 4)


def table_in(app):
    return "\n".join(line.plain for line in app.app.screen.query_one("#profiles").lines)


async def test_an_outcome_is_on_a_small_screen_however_many_columns_tell_more():
    points = blobs(400, 14, 3)
    columns = {f"m{letter}": each for letter, each in zip("abcdefghijklmn", points.T, strict=True)}
    churn = ["Yes" if x > 0 and i % 2 else "No" for i, x in enumerate(points[:, 1])]
    async with running(write(columns_csv(**columns, churn=churn)), k=3, k_range=FEW) as app:
        await app.press("4")
        assert re.search(r"churn = Yes \* .* 50%↑", table_in(app))
        await app.press("t")
        assert re.search(r"churn = Yes \d+% \(all: \d+%\) · adjusted Rand index", app.text)


async def test_the_columns_that_a_description_cites_are_on_a_small_screen():
    async with running(write(csv_of(blobs(600, 30, 8))), k=8, k_range=FEW) as app:
        await app.press("4")
        for cluster in range(8):
            cited = re.findall(r"(?:high|low) (f\d+)", re.search(rf"│\S {cluster} .*", app.text)[0])
            assert cited and set(cited) <= set(re.findall(r"^f\d+", table_in(app), re.M))
            await app.press("down")


async def test_the_last_of_fifty_clusters_and_forty_columns_can_be_reached():
    async with running(write(csv_of(blobs(1500, 40, 50))), k=50, k_range=FEW) as app:
        await app.press("4", *["down"] * 60)
        seen = set()
        for _ in range(8):
            seen |= set(re.findall(r"^f\d+", table_in(app), re.M))
            await app.press("pagedown")
        assert "cluster 49:" in app.text and len(seen) == 40


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_truth_stands_beside_the_clusters(size):
    async with running("penguins", size) as app:
        await app.press("4", "c")
        assert all(part in app.text for part in ("Clusters · ↑", "species · ↑", "Gentoo", "0.79"))
        await app.press("t")
        assert "island · ↑" in app.text and "Dream" in app.text
        await app.press("escape")
        assert "What sets them apart" in app.text and "island · ↑" not in app.text


async def test_a_click_selects_a_cluster_and_a_column():
    async with running(write(customers()), (140, 40), k=3, k_range=FEW) as app:
        await app.press("4")
        await app.click(("#cluster-list", 3, 2))
        await app.click("spend ~")
        assert re.search(r"1 spend: median .* \d+% of rows, \d+% of spend", app.text)
        assert "Where it lies" in app.text and re.search(r"typical +Shop \d+", app.text)


async def test_names_given_at_another_k_are_said_to_be_kept():
    async with running("penguins", (140, 40)) as app:
        await app.press("4", "n", *"small[/]", "enter")
        assert "small[/]:" in app.text and "names are kept" not in app.text
        await app.press("+")
        assert "names are kept" in app.text


@pytest.mark.parametrize("stem", ["average_monthly_spending_", "每月平均消费金额_"])
async def test_long_names_that_differ_at_the_end_can_be_told_apart(stem):
    names = [f"{stem * 3}q{i}" for i in (1, 2)]
    async with running(write(csv_of(blobs(60, 2, 3), names)), k=3, k_range=FEW) as app:
        for key in "41f":
            await app.press(key)
            assert "_q1" in app.text and "_q2" in app.text


async def test_the_features_dialog_sets_what_the_command_then_repeats(cli):
    async with running(write(customers()), k=3, k_range=FEW) as app:
        await app.press("f")
        assert re.search(r"\[x\] spend +by ratio +[▁-█ ]{10} ", app.text)
        assert re.search(r"name +names the rows", app.text)
        await app.press("down", "down", "t", "down", "space", "m", "tab", "tab", *"age >")
        await app.press("enter")
        assert "cannot be used" in app.text
        await app.press(*" 24", "enter")
        settings, found = app.state.session.settings, app.state.clustering()
    command = fit_command("table.csv", Reading(), settings)
    assert "--treat spend=standard --features age,spend,plan --missing drop --where" in command
    again = cli(*shlex.split(command)[1:], "--json").json
    assert (again["wcss"], again["sizes"]) == (found.wcss, found.sizes.tolist())


async def test_weights_and_patterns_can_be_set_in_the_dialog():
    a, b, c = blobs(60, 3, 2).T
    async with running(write(columns_csv(n=[1, 2, 5, 9] * 15, q1=a, q2=b, other=c)), k=2) as app:
        await app.press("f", "w", "tab", *"q*", "enter")
        dataset = app.state.opened.dataset
        assert dataset.features == ("q1", "q2") and dataset.weights.sum() == 17 * 15
