"""Turning what a caller passed into arrays and numbers that the core can trust."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from kmeans_tui.core.arrays import Floats
from kmeans_tui.errors import InputError

MAX_K = 1000


def as_matrix(values: ArrayLike, what: str) -> Floats:
    """`values` as a row-major float32 or float64 table, copied only if it is not one already."""
    array = _as_floats(values, f"The {what} must be a table of real numbers, none missing.")
    if array.ndim != 2 or not array.size:
        raise InputError(
            f"The {what} must have shape (rows, columns), with at least one of each, "
            f"not {array.shape}."
        )
    return array


def as_weights(values: ArrayLike, n: int) -> Floats:
    """`values` as one float64 weight for each of `n` rows."""
    weights = _as_floats(values, "The weights must be real numbers, none missing.")
    weights = weights.astype(np.float64, copy=False)
    if weights.shape != (n,):
        raise InputError(
            f"There must be one weight for each of the {n:,} rows, "
            f"but the weights have shape {weights.shape}."
        )
    if not np.isfinite(weights).all():
        raise InputError("The weights hold NaN or infinity. Drop or fill those rows first.")
    if weights.min() < 0:
        raise InputError(f"A weight must be zero or more, not {weights.min():g}.")
    if weights.max() == 0:
        raise InputError("Every weight is zero. At least one row must have some weight.")
    return weights


def whole_number(value: object, name: str, least: int, most: int | None = None) -> int:
    """`value`, or an InputError that says what it should have been."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    allowed = f"{least} or more" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number, {allowed}, not {value!r}.")


def _as_floats(values: ArrayLike, complaint: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        dtype = np.float32 if array.dtype == np.float32 else np.float64
        return np.asarray(array, dtype=dtype, order="C")
    except TypeError, ValueError, OverflowError:
        raise InputError(complaint) from None
