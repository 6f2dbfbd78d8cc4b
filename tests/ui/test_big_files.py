import threading
from pathlib import Path

import pytest

from kmeans_tui.data.read import file_source
from kmeans_tui.errors import InputError
from kmeans_tui.ui.state import loading, session
from tests.pilot import running
from tests.support import blobs, csv_of, write


class Gate:
    """Holds up the reading of all the rows, at 40%, until it is opened."""

    def __init__(self, open_dataset):
        self.opened, self.failure, self._open_dataset = threading.Event(), None, open_dataset

    def __call__(self, source, settings, report):
        if source.title == "big.csv":
            report("Reading", 0.4)
            self.opened.wait(60)
            if self.failure:
                raise self.failure
        return self._open_dataset(source, settings, report)


@pytest.fixture
def gate(monkeypatch):
    write(csv_of(blobs(9000, 2, 4)), "big.csv")
    monkeypatch.setattr(loading, "FEW_ROWS", 6000)
    monkeypatch.setattr(loading, "FEW_CELLS", 6000)
    gate = Gate(session.open_dataset)
    monkeypatch.setattr(session, "open_dataset", gate)
    yield gate
    gate.opened.set()


async def test_the_first_rows_are_drawn_and_stepped_while_the_rest_are_read(gate):
    async with running("iris") as app:
        app.send("o", *"big.csv", "enter", "right", "right", "e")
        await app.wait_for("step 2 of", "first 5,000 rows", "being read", "40%", "esc cancel")
        assert "Export" not in app.text
        gate.opened.set()
        await app.settle()
        await app.press("enter")
        assert "9,000 rows" in app.text and "first" not in app.text
        assert len(Path("big-k3.csv").read_text().splitlines()) == 9001


@pytest.mark.parametrize("fails", [False, True])
async def test_the_earlier_data_comes_back_if_the_rest_never_arrives(gate, fails):
    async with running("iris", k=4) as app:
        app.send("o", *"big.csv", "enter")
        await app.wait_for("first 5,000 rows")
        if fails:
            gate.failure = InputError("Line 8,000 is broken.")
            gate.opened.set()
        else:
            app.send("escape")
        await app.settle()
        assert "iris" in app.text and "K=4" in app.text
        assert ("Line 8,000 is broken." if fails else "Cancelled.") in app.text


async def test_first_rows_that_are_left_alone_say_so_and_are_not_exported(gate):
    async with running("missing.csv") as app:
        app.send("o", *"big.csv", "enter")
        await app.wait_for("first 5,000 rows")
        await app.press("escape", "e")
        assert "Only the first rows were read" in app.text and "were not read" in app.text


async def test_a_sample_says_so_and_its_export_has_every_row(monkeypatch):
    monkeypatch.setattr(file_source, "LARGE_NUMBERS", 1000)
    async with running(write(csv_of(blobs(3000, 2, 3)), "huge.csv"), (120, 30), k=3) as app:
        await app.press("G")
        assert all(sign in app.text for sign in ("a sample of", "WCSS ≈", "Clusters, estimated"))
        await app.press("e", "enter")
        assert len(Path("huge-k3.csv").read_text().splitlines()) == 3001
