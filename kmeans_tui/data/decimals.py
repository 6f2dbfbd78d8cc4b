"""Is 1,234 about one, or about a thousand? Decided by the rest of its column, then of the file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats, Ints

_COULD_BE_THOUSANDS = r"^[-+]?[1-9]\d{0,2}\.\d{3}$"


@dataclass(eq=False)
class Spellings:
    """The cells of one column whose value depends on the decimal mark, read both ways."""

    rows: list[Ints] = field(default_factory=list)
    values: dict[str, list[Floats]] = field(default_factory=lambda: {"point": [], "comma": []})
    only: dict[str, int] = field(default_factory=lambda: {"point": 0, "comma": 0})
    """Cells that are numbers under just one mark."""
    either: int = 0
    """Cells that are different numbers under the two."""
    either_example: float = 0.0
    plain_dots: list[Ints] = field(default_factory=list)
    """The rows of cells such as 1.234, for as long as every cell with a point is like that."""
    has_plain_wholes: bool = False
    misfits: int = 0
    """Cells that are not numbers under the mark that was chosen."""
    misfit_example: str = ""

    def see_plain(self, cells: pl.Series, start: int) -> None:
        """Take note of cells that a machine would read as they stand."""
        if cells.dtype != pl.String or self.only["point"] > 1000:
            return
        dotted = cells.str.contains(r"^[-+]?\d*\.\d*([eE][-+]?\d+)?$")
        unclear = cells.str.contains(_COULD_BE_THOUSANDS)
        self.only["point"] += int((dotted & ~unclear).sum())
        self.plain_dots.append(unclear.arg_true().to_numpy() + start)
        self.has_plain_wholes |= bool(cells.str.contains(r"^[-+]?\d{1,3}$").any())

    def see(self, readings: Mapping[str, pl.Series], rows: Ints) -> Bools:
        """Take note of other cells. Returns which of them are numbers in some way."""
        point, comma = (readings[mark].to_numpy() for mark in ("point", "comma"))
        as_point, as_comma = ~np.isnan(point), ~np.isnan(comma)
        self.only["point"] += int((as_point & ~as_comma).sum())
        self.only["comma"] += int((as_comma & ~as_point).sum())
        if (differ := as_point & as_comma & (point != comma)).any():
            self.either += int(differ.sum())
            self.either_example = max(point[differ][0], comma[differ][0], key=abs)
        spelled: Bools = as_point | as_comma
        self.rows.append(rows[spelled])
        self.values["point"].append(point[spelled])
        self.values["comma"].append(comma[spelled])
        return spelled

    @property
    def evident_mark(self) -> str | None:
        if self.only["point"] == self.only["comma"] == 0:
            return None
        return "comma" if self.only["comma"] > self.only["point"] else "point"

    def fill_in(self, numbers: Floats, mark: str) -> None:
        """Complete `numbers`, which holds the plain cells, under the chosen mark."""
        if mark == "comma":
            for rows in self.plain_dots:
                numbers[rows] = np.round(numbers[rows] * 1000)
        for rows, values in zip(self.rows, self.values[mark], strict=True):
            numbers[rows] = values
            if misfits := int(np.isnan(values).sum()):
                self.misfits += misfits
                self.misfit_example = f"a number without the decimal {mark}"


def settle_decimals(
    columns: Mapping[str, Spellings], words: Sequence[int], separator: str | None, told: str | None
) -> list[str]:
    """The decimal mark of each column. Raises ValueError where it matters and nothing tells."""
    evident = {
        column.evident_mark
        for column, in_words in zip(columns.values(), words, strict=True)
        if sum(column.only.values()) > in_words
    }
    in_file = told or (evident.pop() if len(evident) == 1 else None)
    marks = []
    for (name, column), in_words in zip(columns.items(), words, strict=True):
        mark = told or column.evident_mark or in_file
        # Where commas part the cells, or nothing does, a decimal comma needs evidence.
        if mark is None and separator not in (",", None):
            dots = sum(map(len, column.plain_dots)) if separator == ";" else 0
            if column.either > in_words or (dots > in_words and column.has_plain_wholes):
                raise ValueError(
                    f"Column {name} has numbers such as {_example(column)}, which could hold "
                    "thousands or decimals: give --decimal point or --decimal comma."
                )
        marks.append(mark or "point")
    return marks


def _example(column: Spellings) -> str:
    return f"{column.either_example:,.0f}" if column.either else "1.234"
