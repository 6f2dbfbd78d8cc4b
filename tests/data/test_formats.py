import io
import json
import os
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pyreadstat
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from kmeans_tui.data.read.formats import columnar, json_rows
from kmeans_tui.data.read.load import load_table
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from tests.data.samples import FORMATS, TREES, as_sqlite, as_statistics, as_workbook, as_zip, saved
from tests.support import table_of, write


def assert_trees(table):
    assert [column.name for column in table.columns][:3] == TREES.columns
    assert table.text("tree").to_list() == TREES["tree"].to_list()
    for name in "price", "age":
        np.testing.assert_equal(table.column(name).numbers, TREES[name].to_numpy())


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_is_known_by_its_content_even_in_a_pipe(form):
    content = FORMATS[form](TREES)
    assert_trees(table_of(content, "data"))
    if form not in ("xlsx", "spss", "stata", "sas"):
        assert_trees(load_table("-", Reading(), io.BytesIO(content)))


def test_a_folder_of_parquet_files_is_one_table():
    for year, rows in (9, TREES[:2]), (10, TREES[2:]):
        Path(f"trees/year={year}").mkdir(parents=True)
        rows.write_parquet(f"trees/year={year}/part.parquet")
    write("", "trees/_SUCCESS")
    table = load_table("trees", Reading())
    assert_trees(table)
    assert table.column("year").numbers.tolist() == [9, 9, 10, 10, 10]
    assert table.origin.includes(Path("trees/year=9/part.parquet"))


def test_value_labels_show_and_declared_missing_values_are_missing():
    frame = pl.DataFrame({"mood": [1.0, 2.0, 9.0, 1.0]})
    labels, missing = {"mood": {1: "sad", 2: "glad"}}, {"mood": [9]}
    table = table_of(
        as_statistics(
            pyreadstat.write_sav, frame, variable_value_labels=labels, missing_ranges=missing
        )
    )
    np.testing.assert_equal(table.column("mood").numbers, [1, 2, np.nan, 1])
    assert table.text("mood").to_list() == ["sad", "glad", None, "sad"]
    assert table.text("mood", with_labels=False).to_list() == ["1", "2", None, "1"]


def test_the_largest_table_of_a_database_is_read_unless_another_is_named():
    content = as_sqlite(few=TREES[:2], trees=TREES)
    assert_trees(table_of(content))
    assert table_of(content, sheet="FEW").rows == 2


def test_sparse_arff():
    header = "@relation r\n@attribute a real\n@attribute 'b c' real\n@attribute kind {x,'y z'}\n"
    table = table_of(header + "@data\n{0 1.5, 2 'y z'}\n{1 ?}\n3 4 x % the last\n")
    assert table.take([0, 1, 2]) == [["1.5", "0", "y z"], ["0", "", "x"], ["3", "4", "x"]]


@pytest.mark.parametrize("form", ["parquet", "feather", "json lines"])
def test_equally_long_lists_are_vectors(form):
    frame = pl.DataFrame(
        {"even": [[1.5, 2], None, [3, 4]], "uneven": [[1], [2, 3], []]}, strict=False
    )
    table = table_of(FORMATS[form](frame))
    np.testing.assert_equal(table.column("even").vectors, [[1.5, 2], [np.nan] * 2, [3, 4]])
    assert table.column("uneven").kind == "text"


@pytest.mark.parametrize("dtype", [pl.List(pl.Float32), pl.Array(pl.Float64, 3)])
@pytest.mark.parametrize("last", [[1, 2, 3], None, [1, None, 3]])
def test_a_large_column_of_vectors_is_held_once(monkeypatch, dtype, last):
    monkeypatch.setattr(columnar, "BYTES_PER_BATCH", 100)
    monkeypatch.setattr(columnar, "LISTS_PER_PIECE", 7)
    frame = pl.DataFrame({"^v$": pl.Series([*([i, 0.5, 2] for i in range(40)), last], dtype=dtype)})
    table = table_of(saved(lambda file: frame.write_parquet(file, row_group_size=10)))
    (column,) = table.columns
    assert next(table.batches()).to_dicts() == frame.to_dicts()
    assert column.cells.dtype == dtype
    np.testing.assert_equal(column.vectors[:40, 0], range(40))
    if last == [1, 2, 3]:
        assert np.shares_memory(column.vectors, column.cells.explode().to_numpy())


def test_a_large_column_of_uneven_lists_keeps_its_cells(monkeypatch):
    monkeypatch.setattr(columnar, "BYTES_PER_BATCH", 100)
    frame = pl.DataFrame({"v": [[1.5, 2.5]] * 30 + [[1.5], [1.5, 2.5, 3.5]]})
    assert next(table_of(saved(frame.write_parquet)).batches()).equals(frame)


def test_a_command_sets_up_the_allocator_before_polars_is_imported():
    program = "import os, kmeans_tui.cli.main as cli; cli.main(['fit', 'iris', '-k', '2'])"
    shown = run_python(f"{program}; print(os.environ['_RJEM_MALLOC_CONF'])")
    assert shown.endswith(",muzzy_decay_ms:0\n")


def test_a_plain_file_needs_neither_detector():
    write("full name,age,size\nAnn Lee,31,1.5\nBob Ray,45,2.5\n")
    program = (
        "import sys; from kmeans_tui.data.read.load import Reading, load_table;"
        "print(load_table('table.csv', Reading()).rows, {'chardet', 'clevercsv'} & {*sys.modules})"
    )
    assert run_python(program) == "2 set()\n"


def run_python(program):
    environment = {name: value for name, value in os.environ.items() if "MALLOC" not in name}
    return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)


def test_single_precision_stays_so():
    matrix = np.random.default_rng(0).random((50, 3), np.float32)
    frame = pl.DataFrame({"v": matrix}).cast(pl.List(pl.Float32))
    table = table_of(saved(frame.write_parquet))
    np.testing.assert_array_equal(table.column("v").vectors, matrix, strict=True)
    assert pl.concat(table.batches()).equals(frame)
    column = table_of(saved(lambda file: np.save(file, matrix))).columns[1]
    np.testing.assert_array_equal(column.numbers, matrix[:, 1], strict=True)


def test_columns_of_odd_types_and_names_are_read_and_written(cli):
    months = pl.Series([648, 649]).ext.to(pl.Extension("pandas.period", pl.Int64, '{"freq": "M"}'))
    frame = pl.DataFrame(
        {
            "^a$": [1.5, 9.0],
            "month": months,
            "key": [b"\0\xff", b"ab"],
            "took": [timedelta(hours=25, milliseconds=500)] * 2,
            "at": [time(8, 0, 0, 250_000)] * 2,
            "on": [datetime(2024, 1, 1, tzinfo=UTC)] * 2,
        }
    )
    write(saved(frame.write_parquet), "in.parquet")
    row = cli("fit", "in.parquet", "-k", 1, "--features", "^a$", "-o", "-").out.splitlines()[1]
    assert row.startswith("1.5,2024-01,00ff,25:00:00.5,08:00:00.250,2024-01-01 00:00:00")
    cli("fit", "in.parquet", "-k", 1, "--features", "^a$", "-o", "out.parquet")
    assert pl.read_parquet("out.parquet").dtypes[:6] == frame.dtypes


@pytest.mark.parametrize("form", ["csv", "parquet", "json lines"])
@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_columns_name_is_never_a_pattern(cli, form, name):
    frame = TREES.rename({"tree": "^a$", "age": "^b$"})
    frame = pl.DataFrame([*frame, TREES["tree"].alias("*")])
    cli("fit", write(FORMATS[form](frame), "in"), "-k", 2, "-o", name)
    table = load_table(name, Reading())
    assert table.text("^a$").to_list() == table.text("*").to_list() == TREES["tree"].to_list()
    assert table.take([1])[0][:4] == ["Elm, old", "80.25", "14", "Elm, old"]


def test_nanoseconds_are_kept():
    moments = pl.Series("t", [123]).cast(pl.Datetime("ns")).to_frame()
    assert table_of(saved(moments.write_parquet)).take([0]) == [["1970-01-01 00:00:00.000000123"]]


def test_times_within_lists_and_maps_are_spelled_in_full():
    waits = pl.Series("waits", [[3, None], None]).cast(pl.List(pl.Duration("ns")))
    sales = pl.Series("sales", [{date(2024, 1, 5): 2}, {}], pl.Map(pl.Date, pl.Int64))
    table = table_of(saved(pl.DataFrame([waits, sales]).write_parquet))
    assert table.take([0, 1]) == [['["00:00:00.000000003", null]', '{"2024-01-05": 2}'], ["", "{}"]]


def test_a_time_zone_that_is_an_offset():
    moments = pl.Series("t", [0]).cast(pl.Datetime("us", "Turkey")).to_frame()
    # Polars will not make such a column, so another zone's name is written over.
    table = table_of(saved(moments.write_ipc).replace(b"Turkey", b"+05:30"))
    assert table.take([0]) == [["1970-01-01 05:30:00.000000+05:30"]]


def test_a_pandas_index_names_the_rows():
    metadata = {"pandas": json.dumps({"index_columns": ["age"]})}
    table = table_of(saved(lambda file: TREES.write_parquet(file, metadata=metadata)))
    assert [column.is_row_names for column in table.columns] == [False, False, True]


def test_a_sheets_cells_come_as_their_values():
    cells = [123456789.12, timedelta(hours=24.5), time(8, 0, 1, 500_000), date(2024, 1, 5), "#N/A"]
    table = table_of(as_workbook([list("abcde"), cells, cells], CALENDAR_MAC_1904))
    assert table.take([0]) == [["123456789.12", "24:30:00", "08:00:01.5", "2024-01-05", "#N/A"]]


def test_a_far_off_cell_is_refused_and_aborts_nothing():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(InputError, match="too far apart"):
        table_of(saved(book.save))


@pytest.mark.parametrize("small_text", [0, 1 << 20])
def test_json_with_ever_new_keys(monkeypatch, small_text):
    monkeypatch.setattr(json_rows, "SMALL_TEXT", small_text)
    table = table_of("".join(f'{{"a": {i}, "n": {{"k{i}": 1}}}}\n' for i in range(500)))
    assert table.take([499]) == [["499", '{"k499": 1}']]
    assert_trees(table_of(FORMATS["json lines"](TREES)))
    with pytest.raises(InputError, match="limit is 10,000"):
        table_of("".join(f'{{"k{i}": 1}}\n' for i in range(10_001)))


def test_geojson():
    features = [
        {"type": "Feature", "properties": row, "geometry": None} for row in TREES.to_dicts()
    ]
    assert_trees(table_of(json.dumps({"type": "FeatureCollection", "features": features})))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"RDX3\nX\n", "R data"),
        (b"\x80\x04\x95", "pickle"),
        (b"%PDF-1.7", "PDF"),
        (b"\x04\x22\x4d\x18", "LZ4"),
        (b"<!DOCTYPE html>\n<table>", "HTML"),
        (as_zip(**{"a.csv": "1", "b.csv": "2"}), "a.csv, b.csv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(content, name):
    with pytest.raises(InputError, match=name):
        table_of(content)


def test_an_empty_list_among_vectors_is_a_missing_one():
    frame = pl.DataFrame({"v": [[1.5, 2.5], [], [3.5, 4.5]]})
    table = table_of(saved(frame.write_parquet))
    assert np.isnan(table.columns[0].vectors).tolist() == [[False] * 2, [True] * 2, [False] * 2]
    assert next(table.batches()).equals(frame)
