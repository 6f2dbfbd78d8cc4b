"""The signs, such as $ and %, that a column's numbers carry. They compare only under one."""

from collections import defaultdict

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.data.read.spelling import SIGNS

_SAME_AS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥", "INR": "₹"}
_FRACTION = "a fraction among percentages"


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

    def strays(self, column: int, numbers: Floats) -> tuple[Ints, str]:
        """The rows that are not in the column's commonest unit, and words for one of them."""
        by_sign = self._rows.get(column, {})
        units = {f"a number in {sign}": np.concatenate(rows) for sign, rows in by_sign.items()}
        if "%" in by_sign:
            # Beside 94%, a bare 0.94 may be either as much or a hundredth of it.
            is_fraction = (numbers != 0) & (np.abs(numbers) < 1)
            is_fraction[np.concatenate(list(units.values()))] = False
            units[_FRACTION] = np.flatnonzero(is_fraction)
        others = sorted(units, key=lambda name: -len(units[name]))[1:]
        rows = np.concatenate([np.empty(0, np.intp), *(units[name] for name in others)])
        return rows, others[0] if len(rows) else ""
