"""The registry of formats. Content tells them apart: names mislead, and pipes have none.

A format is one module here with a function `read(file, reading) -> Grid`, and one line below.
"""

import re
from importlib import import_module

from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading, ReadingError

SPSS = rb"\$FL[23]@\(#\)|\$FL[23].{60}[\x02\x03]\0\0\0"
SPSS_PORTABLE = rb".{0,200}?ASCII SPSS PORT FILE"
STATA = rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\0\x01]"
SAS = rb"\0{12}\xc2\xea\x81\x60"
SAS_TRANSPORT = rb"HEADER RECORD\*{7}LIB"

# The module that reads each format, by how its files start. All else is text.
BINARY = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1.{0,60}?[\0\x15]": "parquet",
    rb"ARROW1\0\0|\xff\xff\xff\xff.{2}\0\0": "arrow",
    rb"\x93NUMPY": "npy",
    rb"SQLite format 3\0": "sqlite",
    b"|".join([SPSS, SPSS_PORTABLE, STATA, SAS, SAS_TRANSPORT]): "statistics",
}
_PREAMBLE = r"(?:\s*+(?:```|//|#|%)[^\n]*+)*+\s*+"
TEXT = {
    rf'{_PREAMBLE}(?:\[\s*)?\{{\s*["}}]|\s*\[\s*\[': "json_rows",
    rf"(?i){_PREAMBLE}@relation\s": "arff",
    "": "delimited",
}
REFUSED = {
    rb"\x89HDF": "an HDF5 file",
    rb"CDF[\x01\x02\x05]": "a NetCDF file",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"RD[XAB][23]\n|X\n\0\0\0": "an R data file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"Obj\x01": "an Avro file",
    rb"ORC[\0-\x09\x0b-\x1f]|ORC\n[\0-\x1f]": "an ORC file",
    rb"FEA1.{0,60}?\0": "a Feather file of the old version 1",
    rb".{8}DUCK.\0": "a DuckDB database",
    rb"\0\x01\0\0Standard (?:Jet|ACE)": "an Access database",
    rb"[\x03\x30\x83].[\x01-\x0c][\x01-\x1f].{8}\0\0": "a dBase file",
    rb"\0\0\x27\x0a": "a shapefile",
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x04\x22\x4d\x18": "an LZ4 archive",
    rb"\x1f\x9d": "an archive made by Unix compress",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!\x1a": "a RAR archive",
    rb".{257}ustar[\0 ]": "a tar archive",
    rb"(?:\xef\xbb\xbf)?\s*<(?i:!doctype html|html|table)[\s>]": "an HTML page",
    rb"(?:\xef\xbb\xbf)?\s*<\?xml": "an XML file",
    rb"%%MatrixMarket": "a Matrix Market file",
    rb"version https://git-lfs": "a Git LFS pointer",
}


def read_grid(file: File, reading: Reading) -> Grid:
    name = "parquet" if file.is_folder else _format_of(file)
    if reading.sheet and name not in ("workbook", "sqlite"):
        fact = f"{file.title} is not a workbook, so it has no sheets"
        raise ReadingError(fact, "sheet", "leave out {}")
    if name is None:
        text = Decoded.of(file, reading.encoding)
        name = next(name for start, name in TEXT.items() if re.match(start, text.head))
        return text.described(_read_as(name, text, reading))
    return _read_as(name, file, reading)


def _read_as(name: str, content: File | Decoded, reading: Reading) -> Grid:
    grid: Grid = import_module(f"{__name__}.{name}").read(content, reading)
    return grid


def starts_as(file: File, pattern: bytes) -> bool:
    return bool(re.match(pattern, file.head, re.DOTALL))


def _format_of(file: File) -> str | None:
    """None for text."""
    if not file.head.strip():
        raise InputError(f"{file.title} is empty.")
    for start, name in BINARY.items():
        if starts_as(file, start):
            return name
    for start, what in REFUSED.items():
        if starts_as(file, start):
            remedy = (
                "unpack it first"
                if what.endswith("archive")
                else "save the table as CSV or Parquet"
            )
            raise InputError(f"{file.title} is {what}, which cannot be read: {remedy}.")
    return None
