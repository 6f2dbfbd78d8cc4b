"""Reading and writing part by part gives what reading and writing whole does."""

import gzip
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import openpyxl
import polars as pl
import pytest

from kmeans_tui.data.read import file_source
from kmeans_tui.data.read.formats import columnar, npy, text_blocks
from kmeans_tui.data.read.load import open_source
from kmeans_tui.data.write.export import check_export, export
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from tests.data.samples import FORMATS, saved
from tests.support import write

RNG = np.random.default_rng(0)
FRAME = pl.DataFrame({"x": RNG.random(3000).round(4), "n": RNG.integers(900, size=3000)})
CONTENTS = {
    form: FORMATS[form](FRAME) for form in ("csv", "decimal commas", "gzip", "parquet", "feather")
}
CONTENTS["npy"] = saved(lambda file: np.save(file, FRAME.to_numpy()))


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(file_source, "LARGE_NUMBERS", 40_000)
    monkeypatch.setattr(file_source, "BYTES_PER_PART", 8000)
    monkeypatch.setattr(file_source, "FIRST_ROWS", 100)
    monkeypatch.setattr(text_blocks, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(columnar, "BYTES_PER_BATCH", 8000)
    monkeypatch.setattr(npy, "BYTES_PER_BATCH", 8000)


def source_of(content):
    return open_source(write(content, "in"), Reading())


def labelled(table):
    return Labelled(
        table, np.ones(table.rows, bool), np.zeros(table.rows, int), np.ones(table.rows)
    )


@pytest.mark.parametrize("form", CONTENTS)
def test_parts_make_up_the_table(form):
    source = source_of(CONTENTS[form])
    parts = list(source.parts())
    assert source.is_large and source.first_rows().rows == 100
    assert len(parts) > 3 and parts[-1].share == 1
    assert [part.first_row for part in parts[1:]] == [
        part.first_row + part.table.rows for part in parts[:-1]
    ]
    for i, column in enumerate(FRAME):
        joined = np.concatenate([part.table.columns[i].numbers for part in parts])
        np.testing.assert_equal(joined, column.to_numpy())


def test_small_data_is_one_part():
    source = source_of(FORMATS["csv"](FRAME[:50]))
    assert not source.is_large and [part.table.rows for part in source.parts()] == [50]


def test_later_parts_keep_the_first_ones_kinds_and_marks():
    source = source_of("a;b\n" + "0,5;1\n" * 600 + "1.234;gone\n" * 3000)
    *_, last = source.parts()
    assert last.table.column("a").numbers[0] == 1234
    assert last.table.column("b").kind == next(source.parts()).table.column("b").kind


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        ("$5", "¥700", np.nan),
        ("5%", "0.7", np.nan),
        ("0.5", "70%", np.nan),
        ("5 cm", "70 mm", np.nan),
        ("5", "70 mm", np.nan),
        ("$5", "USD 7", 7),
        ("0.5", "$7", 7),
        ("5 cm", "7 cm", 7),
        ("5 cm", "7", 7),
    ],
)
def test_later_parts_keep_the_first_ones_unit(first, later, value):
    head, *_, last = source_of("a,b\n" + f"{first},1\n" * 2000 + f"{later},2\n" * 3000).parts()
    assert head.table.column("a").kind == "numbers"
    column = last.table.column("a")
    np.testing.assert_equal(column.numbers, np.full(last.table.rows, value))
    assert column.unreadable == np.isnan(column.numbers).sum()


def test_one_bad_cell_does_not_cost_a_later_part_its_unit():
    *_, last = source_of("a,b\n" + "5 cm,1\n" * 4000 + "oops,2\n7 cm,3\n").parts()
    np.testing.assert_equal(last.table.column("a").numbers[-3:], [5, np.nan, 7])


def test_the_last_part_knows_the_total_of_all():
    *_, last = source_of(CONTENTS["csv"] + f"Total,{FRAME['n'].sum()}\n".encode()).parts()
    assert last.table.totals == (last.table.rows - 1,)


@pytest.mark.parametrize("name", ["out.csv", "out.tsv.gz", "out.parquet"])
def test_an_export_in_parts_is_the_whole_export(name):
    source = source_of(CONTENTS["csv"] + b"0.5,007\n")
    export(labelled(source.table()), Path(f"whole-{name}"), False)
    notes = export((labelled(part.table) for part in source.parts()), Path(name), False)
    assert notes == [f"Wrote 3,001 rows to {name}."]
    if name.endswith("parquet"):
        assert pl.read_parquet(name).equals(pl.read_parquet(f"whole-{name}"))
        assert pl.read_parquet(name).dtypes[:2] == [pl.Float64, pl.String]
    else:
        unpack = gzip.decompress if name.endswith("gz") else bytes
        assert unpack(Path(name).read_bytes()) == unpack(Path(f"whole-{name}").read_bytes())


def test_a_failure_in_a_late_part_leaves_no_file():
    def parts():
        yield labelled(source_of(CONTENTS["parquet"]).table())
        raise InputError("Late.")

    with pytest.raises(InputError, match="Late"):
        export(parts(), Path("out.parquet"), False)
    assert [path.name for path in Path().iterdir()] == ["in"]


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz", "out.parquet"])
def test_too_little_disk_is_refused_before_the_work(monkeypatch, name):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200e6))
    first = source_of(CONTENTS["csv"]).first_rows()
    check_export(first, 1_000_000, Path(name))
    with pytest.raises(InputError, match=r"not enough room.* 200 MB is free"):
        check_export(first, 40_000_000, Path(name))


def test_a_workbook_has_its_rows_first_and_then_the_other_sheets():
    table = source_of("a,b\n1,2\n3,5\n").table()
    export(labelled(table), Path("out.xlsx"), False, {"Summary": [["K", "Name"], [2, "=x"]]})
    rows, summary = openpyxl.load_workbook("out.xlsx")
    assert (rows.freeze_panes, rows.auto_filter.ref) == ("A2", "A1:D3")
    assert list(summary.values) == [("K", "Name"), (2, "=x")]
    assert summary["B2"].data_type == "s"
