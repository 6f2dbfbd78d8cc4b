"""One small table, saved in every format that is read."""

import bz2
import gzip
import io
import json
import lzma
import sqlite3
import tempfile
import zipfile
from compression import zstd
from contextlib import closing
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def by_way_of_a_file(save):
    with tempfile.TemporaryDirectory() as folder:
        save(f"{folder}/table")
        return Path(folder, "table").read_bytes()


def as_csv(frame, **options):
    return frame.write_csv(**options).encode()


def as_workbook(rows, epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    return saved(book.save)


def as_zip(**members):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(save)


def as_sqlite(**frames):
    with closing(sqlite3.connect(":memory:")) as database:
        for name, frame in frames.items():
            database.execute(f"CREATE TABLE {name} ({', '.join(frame.columns)})")
            places = ", ".join("?" * frame.width)
            database.executemany(f"INSERT INTO {name} VALUES ({places})", frame.rows())
        database.commit()
        return database.serialize()


def as_arff(frame):
    def spelled(cell):
        return "?" if cell is None else json.dumps(cell, ensure_ascii=False)

    lines = ["% A comment, with a comma", "@RELATION trees"]
    for name, dtype in frame.schema.items():
        lines.append(f"@attribute '{name}' {'numeric' if dtype.is_numeric() else 'string'}")
    lines += ["@data", *(", ".join(map(spelled, row)) for row in frame.rows())]
    return "\n".join(lines).encode()


def as_statistics(write, frame, **options):
    return by_way_of_a_file(lambda path: write(frame, path, **options))


FORMATS = {
    "csv": as_csv,
    "tsv": lambda frame: as_csv(frame, separator="\t"),
    "decimal commas": lambda frame: as_csv(frame, separator=";", decimal_comma=True),
    "utf-16": lambda frame: frame.write_csv().encode("utf-16"),
    "gzip": lambda frame: gzip.compress(as_csv(frame)),
    "bzip2": lambda frame: bz2.compress(as_csv(frame)),
    "zstd": lambda frame: zstd.compress(as_csv(frame)),
    "xz": lambda frame: lzma.compress(saved(frame.write_parquet)),
    "zip": lambda frame: as_zip(README="Read me.", table=as_csv(frame)),
    "json": lambda frame: frame.write_json().encode(),
    "json lines": lambda frame: frame.write_ndjson().encode(),
    "parquet": lambda frame: saved(frame.write_parquet),
    "feather": lambda frame: saved(frame.write_ipc),
    "arrow stream": lambda frame: saved(frame.write_ipc_stream),
    "xlsx": lambda frame: as_workbook([frame.columns, *frame.rows()]),
    "sqlite": lambda frame: as_sqlite(trees=frame),
    "arff": as_arff,
    "spss": lambda frame: as_statistics(pyreadstat.write_sav, frame),
    "stata": lambda frame: as_statistics(pyreadstat.write_dta, frame),
    "sas": lambda frame: as_statistics(pyreadstat.write_xport, frame),
}
TREES = pl.DataFrame(
    {
        "tree": ["Ash", "Elm, old", "Fir", "Oak", "Yew"],
        "price": [1200.5, 80.25, None, 7.75, 640.5],
        "age": [-3, 14, 9, 26, 5],
    }
)
