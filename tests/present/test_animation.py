from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from rich.color import Color

from kmeans_tui.analysis.cluster import Clustering, start_run
from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.errors import InputError
from kmeans_tui.plot.look import ON_LIGHT
from kmeans_tui.present.animation import write_animation
from kmeans_tui.present.animation.film import MOST_STEPS, steps_to_show
from kmeans_tui.present.animation.pen import Pen, _writable
from kmeans_tui.present.animation.slide import HEIGHT, LEFT, SIZE, TOP, WIDTH
from kmeans_tui.present.animation.stage import Stage
from kmeans_tui.settings.reading import Reading
from tests.support import blobs, csv_of, settings_of, write

GIF = Path("run.gif")


def clustering_of(data, **settings):
    table, settings = load_table(data, Reading()), settings_of(**settings)
    dataset = prepare(table, settings)
    result = start_run(dataset, settings).result()
    return Clustering(data, Reading(), table, dataset, settings, result)


def frames_of(clustering):
    write_animation(GIF, clustering, force=True)
    with Image.open(GIF) as gif:
        return [gif.seek(i) or np.array(gif.convert("RGB")) for i in range(gif.n_frames)]


def test_every_step_has_its_caption_and_the_last_frame_is_the_result():
    clustering = clustering_of("sixteen-points", k=4, init="rows:3,2,1,13")
    frames = frames_of(clustering)
    steps = list(start_run(clustering.dataset, clustering.settings))
    assert frames[0].shape[1::-1] == SIZE
    assert len({frame[: TOP - 10].tobytes() for frame in frames}) == len(steps) < len(frames)

    stage = Stage(clustering.dataset, [(0, 0, 0)] * 4, (WIDTH, HEIGHT))
    xs, ys = stage.pixels_of(clustering.dataset.scaled).astype(int).T
    colours = np.array([Color.from_ansi(code).get_truecolor() for code in ON_LIGHT])
    assert (frames[-1][TOP + ys, LEFT + xs] == colours[clustering.result.labels]).all()


def test_a_long_run_keeps_its_opening_its_jumps_and_its_end():
    steps = [SimpleNamespace(kind="relocate" if i == 333 else "assign") for i in range(600)]
    shown = steps_to_show(steps)
    assert len(shown) <= MOST_STEPS and {0, 1, 2, 333, 599} <= set(shown)


@pytest.mark.parametrize(
    ("points", "k"),
    [
        (blobs(40, 2, 2) * 1e150, 2),
        (blobs(40, 1, 2), 2),
        (blobs(300, 30, 2), 70),
        ([[1.5, 2.5]], 1),
    ],
    ids=["huge", "one feature", "wide, with a large K", "one row"],
)
def test_odd_data_is_animated(points, k):
    frames = frames_of(clustering_of(write(csv_of(points)), k=k, init="random", max_iter=1))
    assert (frames[0] != frames[-1]).any()


def test_names_are_written_as_text_in_letters_that_can_be_drawn(monkeypatch):
    monkeypatch.setattr("kmeans_tui.present.animation.pen.WIDER_FONTS", ())
    assert _writable("Größe élevée 密", 33)[0] == "Gro?e elevee ?"
    pen = Pen.on_blank((300, 100))
    pen.write((0, 20), "two\nlines\x1b[31m" + "x" * 5000, 20, (0, 0, 0), room=200)
    rows, columns = (np.array(pen.finished().convert("L")) < 255).nonzero()
    assert rows.max() < 35 and 150 < columns.max() <= 200


def test_a_file_is_kept_unless_forced_and_the_name_must_be_a_gif():
    clustering = clustering_of("sixteen-points", k=2)
    GIF.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write_animation(GIF, clustering, force=False)
    assert GIF.read_text() == "mine"
    with pytest.raises(InputError, match=r"\.gif"):
        write_animation(Path("run.mp4"), clustering, force=False)
