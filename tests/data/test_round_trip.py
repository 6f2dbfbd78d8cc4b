"""Read, export and read again: the same cells, and the same labels from predict."""

import codecs
import os
from importlib import import_module
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kmeans_tui.data.read.load import load_table
from kmeans_tui.settings.reading import Reading
from tests.data.samples import FORMATS, as_workbook
from tests.support import write

WORDS = ["Ash", "007", "=1+1", "-x", 'say "hi"', "a,b;c", "two\nlines", "# 9", "Größe", "<r>x</r>"]
EXPORTS = ["out.csv", "out.tsv.gz", "out.parquet", "out.xlsx"]


@pytest.fixture(autouse=True)
def sound_files_need_no_process_of_their_own(monkeypatch):
    def call(module, function, *arguments, **options):
        return getattr(import_module(module), function)(*arguments, **options)

    for reader in "arrow", "statistics", "workbook":
        monkeypatch.setattr(f"kmeans_tui.data.read.formats.{reader}.call_isolated", call)


@st.composite
def frames(draw, form):
    rng = np.random.default_rng([draw(st.integers(0, 1 << 30)), *form.encode()])
    rows, places = rng.integers(6, 13), rng.choice([2, 3, 7])
    amounts = rng.normal(0, 10.0 ** rng.integers(7), rows).round(places).tolist()
    amounts[rng.integers(rows)] = None
    return pl.DataFrame(
        {
            "name": [f"{word}{i}" for i, word in enumerate(rng.choice(WORDS, rows))],
            "amount": amounts,
            "rate": rng.random(rows).round(2),
            "visits": rng.integers(-50, 5000, rows),
        }
    )


def assert_same_cells(before, after):
    assert after.rows == before.rows
    for old, new in zip(before.columns, after.columns, strict=False):
        assert (old.name, old.kind) == (new.name, new.kind)
        if old.kind == "numbers":
            np.testing.assert_equal(new.numbers, old.numbers)
        else:
            assert after.text(new.name).equals(before.text(old.name))


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=int(os.environ.get("ROUND_TRIPS", "1")), phases=[Phase.generate])
@given(data=st.data())
def test_from_every_format_to_every_export(cli, form, data):
    """Each format gets a table of its own. Set ROUND_TRIPS for more of them."""
    frame = data.draw(frames(form))
    before = load_table(write(FORMATS[form](frame), "in"), Reading())
    np.testing.assert_allclose(before.column("amount").numbers, frame["amount"], rtol=1e-14)
    for name in EXPORTS:
        options = "--features", "amount,rate,visits", "--save-model", "m.json", "--force"
        cli("fit", "in", "-k", 3, "-o", name, *options)
        after = load_table(name, Reading())
        assert_same_cells(before, after)
        cli("predict", "m.json", name, "-o", "again.csv", "--force")
        again = load_table("again.csv", Reading()).column("cluster_2")
        np.testing.assert_equal(again.numbers, after.column("cluster").numbers)


@pytest.mark.parametrize("name", EXPORTS)
def test_thousands_with_points_and_a_total_come_back_as_they_were_read(cli, name):
    write("town;sales;rate\nA;1.234;1,5\nB;12.501;2,50\nC;987;:\nD;45.678;4,5\nTotal;60.400;8,5\n")
    cli("fit", "table.csv", "-k", 2, "-o", name)
    after = load_table(name, Reading())
    assert_same_cells(load_table("table.csv", Reading()), after)
    assert after.column("sales").numbers[:2].tolist() == [1234, 12501]
    assert (after.totals, after.take([4])[0][3]) == ((4,), "")


def test_a_byte_order_mark_is_kept(cli):
    for mark in b"", codecs.BOM_UTF8:
        cli("fit", write(mark + b"a,b\n1,2\n3,5\n"), "-k", 1, "-o", "out.csv", "--force")
        assert Path("out.csv").read_bytes().startswith(mark + b"a,b")


def test_typed_text_stays_text_and_doubles_keep_every_digit(cli):
    frame = pl.DataFrame({"x": [0.1 + 0.2, 2.5, 9.0], "zip": ["10001", "10002", "10005"]})
    for content in (
        FORMATS["parquet"](frame),
        as_workbook([["zip", "x"], ["10001", 1], ["10002", 3]]),
    ):
        for name in "out.parquet", "out.xlsx":
            cli("fit", write(content, "in"), "-k", 1, "--features", "x", "-o", name, "--force")
        assert pl.read_parquet("out.parquet")["zip"][0] == "10001"
        assert "10001" in list(openpyxl.load_workbook("out.xlsx").active.values)[1]
    cli("fit", write(FORMATS["parquet"](frame), "in"), "-k", 1, "-o", "out.xlsx", "--force")
    assert load_table("out.xlsx", Reading()).column("x").numbers[0] == 0.1 + 0.2
