"""Parquet's intervals, which Polars can read only as the twelve bytes that each is stored in."""

import polars as pl

# The file is held in memory to do so, and a larger one is read without its intervals.
LARGEST_FILE = 256 << 20
_INTERVAL = pl.Struct({"months": pl.Int32, "days": pl.Int32, "nanoseconds": pl.Duration("ns")})
# How a column's entry in the footer ends: with the mark of an interval, or with a scale of zero,
# which is as long and means nothing.
_MARKED, _UNMARKED = b"\x25\x2a\0", b"\x35\0\0"


def intervals_in(scan: pl.LazyFrame) -> list[str]:
    """The columns that may hold intervals."""
    return [name for name, dtype in scan.collect_schema().items() if dtype == _INTERVAL]


def scan_as_text(content: bytes, intervals: list[str]) -> pl.LazyFrame:
    """The file, with its intervals spelled as in ISO 8601, such as P14M3DT1.5S."""
    start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    footer = content[start:]
    for name in intervals:
        footer = footer.replace(name.encode() + _MARKED, name.encode() + _UNMARKED)
    scan = pl.scan_parquet(content[:start] + footer)
    return scan.with_columns(
        _spelled(pl.nth(i)).alias(name)
        for i, (name, dtype) in enumerate(scan.collect_schema().items())
        if name in intervals and dtype == pl.Binary
    )


def _spelled(stored: pl.Expr) -> pl.Expr:
    counts = stored.bin.reinterpret(dtype=pl.Array(pl.UInt32, 3))
    months, days, milliseconds = (counts.arr.get(i) for i in range(3))
    return pl.format("P{}M{}DT{}S", months, days, milliseconds / 1000)
