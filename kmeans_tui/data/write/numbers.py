"""Which cells of text a format with types can hold as numbers, without changing their value."""

import polars as pl

from kmeans_tui.data.read.spelling import NUMBER, as_machines_write
from kmeans_tui.data.table import Column

# A leading zero marks a code, such as 007, and no double has more than 17 digits.
_PLAIN_NUMBER = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20})?(?:[eE][-+]?\d\d?)?$"
MOST_DIGITS = 17


def plain_numbers(cells: pl.Series, column: Column | None = None) -> pl.Series:
    """The cells as a machine writes them, such as 1234.5 for 1.234,5, and null for all others."""
    mark = (column and column.decimal_mark) or "point"
    plain = as_machines_write(cells, mark)
    digits = plain.str.replace_all(r"[eE].*|\D", "").str.strip_chars("0").str.len_bytes()
    fits = cells.str.contains(NUMBER[mark]) & plain.str.contains(_PLAIN_NUMBER)
    return pl.select(pl.when(fits & (digits <= MOST_DIGITS)).then(plain)).to_series()
