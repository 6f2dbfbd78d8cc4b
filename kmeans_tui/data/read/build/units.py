"""The signs, such as $ and %, that a column's numbers carry. They compare only under one."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.data.read.spelling import SIGNS

_SAME_AS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥", "INR": "₹"}
_FRACTION = "a fraction among percentages"


@dataclass
class Unit:
    """What a column's numbers are in. The first part of a file that shows it fills it in."""

    sign: str | None = None
    suffix: str | None = None
    """Such as cm, or empty if the numbers have none."""


class Units:
    def __init__(self) -> None:
        self._rows: dict[int, dict[str, list[Ints]]] = defaultdict(lambda: defaultdict(list))
        """By column and sign."""

    def add(self, cells: pl.Series, columns: Ints, rows: Ints) -> None:
        """Take note of cells that are numbers."""
        signs = cells.str.extract(f"({SIGNS})")
        found = pl.DataFrame({"sign": signs, "column": columns, "row": rows.astype(np.int32)})
        groups = found.drop_nulls().group_by("column", "sign", maintain_order=True).agg("row")
        for column, sign, with_sign in zip(*groups, strict=True):
            self._rows[column][_SAME_AS.get(sign, sign.rstrip("."))].append(with_sign.to_numpy())

    def strays(self, column: int, numbers: Floats, settled: Unit) -> tuple[Ints, str]:
        """The rows that are not in the column's unit, and words for one of them.

        Unless an earlier part has `settled` the sign, the commonest one does so now.
        """
        by_sign = {sign: np.concatenate(rows) for sign, rows in self._rows.get(column, {}).items()}
        if "%" in by_sign or settled.sign == "%":
            # Beside 94%, a bare 0.94 may be either as much or a hundredth of it.
            is_fraction = _are_fractions(numbers)
            for rows in by_sign.values():
                is_fraction[rows] = False
            by_sign[_FRACTION] = np.flatnonzero(is_fraction)
        commonest_first = sorted(by_sign, key=lambda sign: -len(by_sign[sign]))
        # Bare fractions rule out only percentages: they may yet turn out to be dollars.
        if by_sign and settled.sign not in by_sign and settled.sign in (None, _FRACTION):
            settled.sign = commonest_first[0]
        elif settled.sign is None and _are_fractions(numbers[:1000]).mean() > 0.5:
            settled.sign = _FRACTION
        others = [sign for sign in commonest_first if sign != settled.sign and len(by_sign[sign])]
        if not others:
            return np.empty(0, np.intp), ""
        example = _FRACTION if others[0] == _FRACTION else f"a number in {others[0]}"
        return np.concatenate([by_sign[sign] for sign in others]), example


def _are_fractions(numbers: Floats) -> Bools:
    are_fractions: Bools = (numbers != 0) & (np.abs(numbers) < 1)
    return are_fractions
