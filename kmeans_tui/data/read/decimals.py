"""Is 1,234 about one, or about a thousand? Decided by the rest of its column, then of the file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.data.read.spelling import readings
from kmeans_tui.errors import InputError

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
    either_example: str = ""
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

    def see(self, cells: pl.Series, rows: Ints) -> Bools:
        """Take note of other cells. Returns which of them are numbers in some way."""
        point, comma = (each.to_numpy() for each in readings(cells).values())
        as_point, as_comma = ~np.isnan(point), ~np.isnan(comma)
        self.only["point"] += int((as_point & ~as_comma).sum())
        self.only["comma"] += int((as_comma & ~as_point).sum())
        if (differ := as_point & as_comma & (point != comma)).any():
            self.either += int(differ.sum())
            self.either_example = cells[int(differ.argmax())].strip()
        spelled: Bools = as_point | as_comma
        self.rows.append(rows[spelled])
        self.values["point"].append(point[spelled])
        self.values["comma"].append(comma[spelled])
        return spelled

    @property
    def unclear(self) -> int:
        """Cells whose value hangs on the mark."""
        return self.either + sum(map(len, self.plain_dots))

    @property
    def evident_mark(self) -> str | None:
        """One stray cell is not enough to multiply many others by a thousand."""
        telling = max(self.only.values())
        if not telling or (telling == 1 and self.unclear > 2):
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
    columns: Mapping[str, Spellings],
    words: Sequence[int],
    separator: str | None,
    told: str | None,
    earlier: Mapping[str, str],
) -> list[str | None]:
    """The decimal mark of each column, or None where it is a point for want of any sign.

    `earlier` has the marks that columns had in another file. Raises InputError where the mark
    matters and nothing tells.
    """
    votes: Counter[str] = Counter()
    for column, in_words in zip(columns.values(), words, strict=True):
        if column.evident_mark and sum(column.only.values()) > in_words:
            votes[column.evident_mark] += column.only[column.evident_mark]
    backed = [mark for mark, cells in votes.items() if cells > 1]
    in_file = backed[0] if len(backed) == 1 else None
    # Where commas part the cells, or nothing does, a decimal comma needs evidence.
    presumed = in_file or ("point" if separator in (",", None) else None)
    marks = []
    for (name, column), in_words in zip(columns.items(), words, strict=True):
        mark, before = told or column.evident_mark, earlier.get(name)
        if not mark and column.unclear > in_words:
            is_disputed = before and presumed not in (None, before)
            if is_disputed or not (presumed or before or _reads_as_points(column, separator)):
                raise InputError(
                    f"Column {name} has numbers such as {_example(column)}, which could hold "
                    "thousands or decimals: give --decimal point or --decimal comma."
                )
        marks.append(mark or in_file or before)
    return marks


def _reads_as_points(column: Spellings, separator: str | None) -> bool:
    """Whether all that is unclear is 1.234, with nothing to suggest thousands."""
    could_be_thousands = column.only["comma"] or (separator != " " and column.has_plain_wholes)
    return not column.either and not could_be_thousands


def _example(column: Spellings) -> str:
    return column.either_example or "1.234"
