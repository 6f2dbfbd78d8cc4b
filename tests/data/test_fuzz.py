"""Damaged files give a table or a sentence. Set FUZZ_EXAMPLES for a longer run."""

import io
import os
from functools import cache

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing.parametric import series

from kmeans_tui.data.features.dataset import prepare
from kmeans_tui.data.read.load import load_table
from kmeans_tui.data.write.export import write_delimited
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading
from tests.data.samples import FORMATS, TREES, saved
from tests.data.test_reading import SAME_AS_CLEAN
from tests.support import table_of

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "150"))
PIECES = [
    *",;\"\n\r\t #\0|:-.%{}[]'",
    "\n\n",
    "1",
    "2020",
    "Total",
    "1,234",
    "1e999",
    "é",
    "NA",
    '""',
]
OPTIONS = [{}] * 8 + [{"header": "no"}, {"header": "3"}, {"skip": 2}, {"separator": "gaps"}]
OPTIONS += [{"separator": "none"}, {"decimal": "comma"}, {"encoding": "utf-16"}]


@cache
def sources():
    texts = [each if isinstance(each, bytes) else each.encode() for each in SAME_AS_CLEAN.values()]
    array = saved(lambda file: np.save(file, np.eye(3)))
    return [*texts, array, *(save(TREES) for save in FORMATS.values())]


def assert_table_or_sentence(content, options):
    try:
        table = table_of(content, **options)
        assert pl.concat(table.batches()).height == table.rows
        assert len(table.take([table.rows - 1])[0]) == len(table.columns)
        nothing = np.zeros(table.rows, bool), np.zeros(0, int), np.zeros(0)
        write_delimited(Labelled(table, *nothing), io.BytesIO())
        assert np.isfinite(prepare(table, Settings()).scaled).all()
    except InputError as error:
        assert str(error).endswith((".", "?"))


@settings(max_examples=EXAMPLES)
@given(st.integers(0, 1 << 30))
def test_mangled_files(capfd, seed):
    rng = np.random.default_rng(seed)
    content = bytearray(sources()[rng.integers(len(sources()))])
    for at in rng.integers(len(content), size=rng.integers(1, 6)):
        junk = rng.bytes(rng.integers(3)) if seed % 2 else "".join(rng.choice(PIECES, 2)).encode()
        # Most binary formats are refused at once if their length changes.
        content[at : at + (len(junk) if seed % 3 else rng.integers(12))] = junk
    assert_table_or_sentence(bytes(content), OPTIONS[rng.integers(len(OPTIONS))])
    assert not capfd.readouterr().err


@settings(max_examples=EXAMPLES)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(OPTIONS))
def test_any_text(pieces, options):
    assert_table_or_sentence("".join(pieces), options)


@settings(max_examples=EXAMPLES // 4)
@given(series(name="odd", min_size=3, max_size=3), st.sampled_from(["csv", "parquet", "xlsx"]))
def test_a_column_of_any_type_stops_nothing(cli, odd, suffix):
    pl.DataFrame([pl.Series("x", [1.5, 2.0, 9.0]), odd]).write_parquet("in.parquet")
    fit = cli("fit", "in.parquet", "-k", 2, "--features", "x", "-o", f"out.{suffix}", "--force")
    assert "panic" not in fit.err
    assert load_table(f"out.{suffix}", Reading()).text("cluster").to_list() == ["0", "0", "1"]
