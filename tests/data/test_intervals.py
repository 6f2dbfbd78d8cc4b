import gzip
from pathlib import Path

import duckdb
import polars as pl
import pytest

from kmeans_tui.data.read import file_source
from kmeans_tui.data.read.formats import columnar, intervals
from tests.support import table_of

ROWS = """
    SELECT
        CASE WHEN i <> 1 THEN to_months(14) + to_days(3) + to_milliseconds(1500 + i) END AS wait,
        sin(i) AS x, [wait, wait] AS waits, cos(i) AS y, {'longest': wait} AS "^a$", i // 100 AS lot
    FROM range(300) AS numbers(i)
"""
AS_TEXT = f"""
    SELECT * REPLACE (wait::VARCHAR AS wait, waits::VARCHAR AS waits, "^a$"::VARCHAR AS "^a$")
    FROM ({ROWS})
"""


def saved_as(name, options="", rows=ROWS):
    duckdb.sql(f"COPY ({rows}) TO '{name}' (FORMAT parquet{options})")
    return name


def renamed(name):
    return Path(saved_as("in.parquet")).rename(name)


def packed():
    Path("in.gz").write_bytes(gzip.compress(Path(saved_as("in.parquet")).read_bytes()))
    return "in.gz"


INPUTS = {
    "file": lambda: saved_as("in.parquet"),
    "field IDs": lambda: saved_as("in.parquet", ", FIELD_IDS 'auto'"),
    "folder": lambda: saved_as("in", ", PARTITION_BY lot"),
    "name like a pattern": lambda: renamed("it's [1]*.parquet"),
    "gzip": packed,
}


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize(("name", "is_streamed"), [("out.csv", False), ("out.parquet", True)])
def test_intervals_are_exported_as_text(cli, monkeypatch, kind, name, is_streamed):
    monkeypatch.setattr(intervals, "ROWS_PER_FETCH", 70)
    if is_streamed:
        monkeypatch.setattr(file_source, "LARGE_NUMBERS", 0)
        monkeypatch.setattr(file_source, "BYTES_PER_PART", 2000)
        monkeypatch.setattr(columnar, "BYTES_PER_BATCH", 1000)
    cli("fit", INPUTS[kind](), "-k", 2, "--features", "x,y", "-o", name)
    exported = (pl.read_csv if name.endswith("csv") else pl.read_parquet)(name)
    assert exported.columns[:6] == ["wait", "x", "waits", "y", "^a$", "lot"]
    assert exported["wait"][:2].to_list() == ["1 year 2 months 3 days 00:00:01.5", None]
    assert [row[:6] for row in exported.rows()] == duckdb.sql(AS_TEXT).fetchall()


def test_text_never_replaces_the_intervals_of_the_input(cli):
    saved_as("in.parquet")
    refusal = cli("fit", "in.parquet", "-k", 2, "-o", "in.parquet", "--force", status=2)
    assert "the type of its column wait" in refusal.err


def test_a_file_of_a_folder_may_lack_the_intervals(cli):
    Path("in").mkdir()
    saved_as("in/1.parquet", rows="SELECT 1.5::DOUBLE AS x, INTERVAL 2 DAYS AS wait")
    saved_as("in/2.parquet", rows="SELECT 2.5::DOUBLE AS x")
    saved_as("in/3.parquet", rows="SELECT INTERVAL 3 DAYS AS wait, 4.5::DOUBLE AS x")
    cli("fit", "in", "-k", 2, "-o", "out.csv")
    assert pl.read_csv("out.csv")["wait"].to_list() == ["2 days", None, "3 days"]


def test_a_struct_with_the_fields_of_an_interval_keeps_its_type():
    wait = pl.Series("wait", [{"months": 1, "days": 2, "nanoseconds": None}], intervals._INTERVAL)
    frame = pl.DataFrame([pl.Series("x", [1.5]), wait])
    frame.write_parquet("in.parquet")
    assert next(table_of(Path("in.parquet").read_bytes()).batches()).equals(frame)


def test_a_file_of_nothing_but_intervals_is_refused(cli):
    saved_as("in.parquet", rows="SELECT INTERVAL 2 DAYS AS wait")
    assert "only intervals" in cli("fit", "in.parquet", "-k", 1, status=2).err
