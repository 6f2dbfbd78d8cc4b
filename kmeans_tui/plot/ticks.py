"""Round numbers for an axis."""

import math
from collections.abc import Sequence

_SUFFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def round_values(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """At most `most` multiples of 1, 2 or 5 times a power of ten, between the limits."""
    if not 1e-300 < high - low < math.inf:
        return [low] if math.isfinite(low) else []
    power = 10.0 ** math.floor(math.log10((high - low) / max(most, 1)))
    for step in (power * factor for factor in (1, 2, 5, 10, 20, 50)):
        step = max(step, 1) if whole else step
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if last - first < most:
            break
    return [multiple * step for multiple in range(first, last + 1)]


def powers_of_ten(low: float, high: float, most: int) -> list[float]:
    """Ticks for a signed log axis; plain round values where it spans too little for powers."""
    powers = [10.0**exponent for exponent in range(300)]
    inside = [
        value for value in (*(-p for p in powers[::-1]), 0.0, *powers) if low <= value <= high
    ]
    if len(inside) < 2:
        return round_values(low, high, most)
    return inside[:: math.ceil(len(inside) / max(most, 1))]


def tick_labels(values: Sequence[float]) -> list[str]:
    """The shortest labels that are true of the values."""
    largest = max(map(abs, values), default=0)
    smallest = min((abs(value) for value in values if value), default=0)
    for unit, suffix in _SUFFIXES:
        if (
            1e4 <= largest < 1e12
            and smallest >= unit
            and all(abs(value / unit - round(value / unit, 1)) < 1e-12 for value in values)
        ):
            return [f"{value / unit:g}{suffix}" if value else "0" for value in values]
    return [_label(value) for value in values]


def _label(value: float) -> str:
    for unit, suffix in _SUFFIXES:
        if 1e4 <= abs(value) < 1e12 and value / unit in (1, 10, 100, -1, -10, -100):
            return f"{value / unit:g}{suffix}"
    return f"{value + 0.0:.14g}"
