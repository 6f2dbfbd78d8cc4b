import csv
import errno
import io
import os
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from tests.support import write

CELLS = [
    ["id", "note", "x", "x", "cluster"],
    ["0001", "=1+1", "1.50", "-4", "a"],
    ["0002", 'say "hi",\nbye', "NA", "5", "b"],
    ["0003", "@home", "9.25", "-6", "c"],
    ["0004", " 密度 ", "9.75", "7", "d"],
]


@pytest.fixture
def source():
    text = io.StringIO()
    csv.writer(text).writerows(CELLS)
    return write(text.getvalue(), "in.csv")


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.TSV", "\t")])
def test_text_export_keeps_every_cell_and_guards_only_formulas(cli, source, name, separator):
    ran = cli("fit", source, "-k", 2, "--missing", "drop", "-o", name)
    rows = rows_of(Path(name).read_text(encoding="utf-8"), separator)
    guarded = [["'" * (cell[0] in "=@") + cell for cell in row] for row in CELLS]
    assert [row[:5] for row in rows] == guarded
    assert rows[0][5:] == ["cluster_2", "distance_to_center"]
    assert rows[2][5:] == ["", ""]
    assert sorted(row[5] for row in rows[1:]) == ["", "0", "0", "1"]
    assert "apostrophe before 2 cells" in ran.err


def test_workbook_text_is_text(cli, source):
    cli("fit", source, "-k", 2, "--missing", "drop", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet[2]][:5] == ["0001", "=1+1", 1.5, -4, "a"]
    assert (sheet["B2"].data_type, sheet["C2"].number_format) == ("s", "0.00")
    assert (sheet["C3"].value, sheet["F3"].value) == ("NA", None)


def test_parquet_is_typed_only_where_nothing_is_lost(cli, source):
    cli("fit", source, "-k", 2, "--missing", "drop", "-o", "out.parquet")
    frame = pl.read_parquet("out.parquet")
    assert frame.row(0)[:4] == ("0001", "=1+1", "1.50", -4)
    assert frame["cluster_2"].is_null().to_list() == [False, True, False, False]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_typed_columns_survive(cli, name):
    big = 2**60 + 1
    frame = pl.DataFrame({"a": [1.5, 2.5, 9.0], "key": [big] * 3, "tags": [["x"], [], None]})
    frame.with_columns(day=pl.date(2024, 1, 5), flag=True).write_parquet("in.parquet")
    cli("fit", "in.parquet", "-k", 2, "-o", name)
    row = rows_of(cli("fit", name, "-k", 1, "-o", "-").out)[1]
    assert row[:5] == ["1.5", str(big), '["x"]', "2024-01-05", "true"]


def test_an_existing_file_needs_force_and_keeps_its_mode(cli, source):
    Path(write("precious", "out.csv")).chmod(0o600)
    assert "--force" in cli("fit", source, "-o", "out.csv", status=2).err
    assert Path("out.csv").read_text() == "precious"
    cli("fit", source, "-o", "out.csv", "--force")
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("option", ["-o", "--save-model", "--report"])
def test_a_full_disk_leaves_the_old_file_and_no_partial_one(cli, source, monkeypatch, option):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write("precious", "out.csv")
    monkeypatch.setattr(os, "fsync", full)
    ran = cli("fit", source, "-k", 2, option, "out.csv", "--force", status=1)
    assert "Cannot write out.csv: No space left" in ran.err
    assert sorted(os.listdir()) == ["in.csv", "out.csv"]
    assert Path("out.csv").read_text() == "precious"


def test_a_sheet_gets_no_number_that_it_would_change(cli):
    exact = "1234567890.1234567891"
    frame = pl.DataFrame(
        {"a": [1.5, 2.5], "b": [float("inf"), 2], "c": [exact, "1"], "d": [0.1, 1]}
    )
    frame.cast({"c": pl.Decimal(30, 10), "d": pl.Float32}).write_parquet("in.parquet")
    cli("fit", "in.parquet", "-k", 1, "--features", "a", "-o", "out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert [row[:4] for row in rows[1:]] == [(1.5, "inf", exact, 0.1), (2.5, 2, 1, 1)]
