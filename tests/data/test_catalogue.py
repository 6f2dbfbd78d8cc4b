import numpy as np
import pytest

from kmeans_tui.analysis.cluster import start_run
from kmeans_tui.data.catalogue import CATALOGUE, DEMO, TRUE_GROUP
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading


def opening_run(name):
    """The steps that the app first shows, and the WCSS that a command reaches."""
    entry = CATALOGUE[name]
    dataset = prepare(load_table(name, Reading()), Settings())
    opening = Settings(k=entry.k, init=entry.opening.start, seed=entry.opening.seed)
    return list(start_run(dataset, opening)), start_run(dataset, Settings(k=entry.k)).result().wcss


def test_in_the_demo_centers_travel_far_and_the_search_rescues_a_local_optimum():
    steps, best = opening_run(DEMO)
    jump = [step.kind for step in steps].index("relocate")
    start, stuck, freed = steps[0], steps[jump - 1], steps[jump]
    assert stuck.kind == "assign" and stuck.changed == 0 and not stuck.on_sample
    assert stuck.wcss > 2 * best and steps[-1].wcss == pytest.approx(best)
    # The clouds are about six apart.
    assert np.median(np.linalg.norm(stuck.centers - start.centers, axis=1)) > 3
    assert np.linalg.norm(freed.centers - stuck.centers, axis=1)[list(freed.moved)].min() > 3
    assert len(steps) < 40 and CATALOGUE[DEMO].opening.regions


@pytest.mark.parametrize("name", ["watermelon", "fifteen"])
def test_a_lesson_on_local_optima_opens_on_a_start_that_gets_stuck(name):
    steps, best = opening_run(name)
    assert steps[-1].converged and steps[-1].wcss > 1.2 * best


def test_sixteen_points_opens_on_textbook_steps_only():
    steps, _ = opening_run("sixteen-points")
    assert {step.kind for step in steps} == {"start", "assign", "update"}


@pytest.mark.parametrize("name", ["blobs", "fifteen", "unequal", "stretched", "rings", "units"])
def test_generated_sets_carry_their_true_groups_but_not_as_a_feature(name):
    table, entry = load_table(name, Reading()), CATALOGUE[name]
    assert prepare(table, Settings()).features == entry.columns
    assert table.text(TRUE_GROUP).n_unique() == entry.k


def test_the_true_groups_are_those_that_the_points_were_drawn_from():
    table = load_table("rings", Reading())
    is_inner = np.hypot(table.column("x").numbers, table.column("y").numbers) < 4
    assert table.text(TRUE_GROUP).to_list() == np.where(is_inner, "B", "A").tolist()
