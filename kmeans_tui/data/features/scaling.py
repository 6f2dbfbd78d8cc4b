"""From the file's units to the space that is clustered, and back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, typical_row
from kmeans_tui.core.threads import over_blocks
from kmeans_tui.errors import InputError


@dataclass(frozen=True, eq=False)
class Scaler:
    """(value - offset) / spread for each column, after a signed log if `kind` is "log"."""

    kind: str
    offset: Floats
    spread: Floats

    def forward(self, values: Floats) -> Floats:
        return (_prepared(values, self.kind) - self.offset) / self.spread

    def backward(self, scaled: Floats) -> Floats:
        values = scaled * self.spread + self.offset
        return signed_exp(values) if self.kind == "log" else values

    def matrix(self, columns: Sequence[Floats], used: Bools) -> Floats:
        """The `used` rows of the columns, scaled, as one row-major array."""
        scaled = np.empty((np.count_nonzero(used), len(columns)))
        rows = None if len(scaled) == len(used) else np.flatnonzero(used)

        def fill(part: slice) -> None:
            which = part if rows is None else rows[part]
            scaled[part] = self.forward(np.array([column[which] for column in columns]).T)

        over_blocks(fill, len(scaled), max(256, (1 << 17) // len(columns)))
        return scaled


def signed_log(values: Floats) -> Floats:
    logs: Floats = np.copysign(np.log1p(np.abs(values)), values)
    return logs


def signed_exp(logs: Floats) -> Floats:
    values: Floats = np.copysign(np.expm1(np.abs(logs)), logs)
    return values


def fit_scaler(kind: str, columns: Sequence[Floats], used: Bools) -> Scaler:
    every_row = bool(used.all())
    pairs = [_offset_and_spread(each if every_row else each[used], kind) for each in columns]
    offset, spread = np.array(pairs).T
    if not np.isfinite(spread).all():
        raise InputError("Some values are too far apart to scale; try --scale log.")
    return Scaler(kind, offset, np.where(spread > 0, spread, 1.0))


def mean_and_deviation(values: Floats) -> tuple[float, float]:
    """Safe for values whose squares would overflow or vanish, and exact for a constant."""
    with np.errstate(all="ignore"):
        shifted = values - values[0]
        reach = float(max(shifted.max(), -shifted.min())) or 1.0
        shifted /= reach
        mean = shifted.mean()
        shifted -= mean
        deviation = np.sqrt(np.einsum("i,i->", shifted, shifted) / len(values))
        return float(values[0] + mean * reach), float(deviation * reach)


def _prepared(values: Floats, kind: str) -> Floats:
    return signed_log(values) if kind == "log" else values


def _offset_and_spread(values: Floats, kind: str) -> tuple[float, float]:
    if kind == "none":
        # A shift changes no distance, and keeps a saved model exact on data far from zero.
        return float(typical_row(values[:, None])[0]), 1.0
    if kind == "minmax":
        return float(values.min()), float(values.max()) - float(values.min())
    return mean_and_deviation(_prepared(values, kind))
