"""Array types, and the few array operations that the whole core shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

# So few groups are added up quickest by a product with their members, some rows at a time.
FEW_GROUPS = 12
ROWS_IN_CACHE = 4096
# More groups are added up one at a time, if they have this many cells on average.
CELLS_WORTH_A_CALL = 2500


def squared_norms(vectors: Floats) -> Floats:
    """Squared length along the last axis."""
    norms: Floats = np.vecdot(vectors, vectors)
    return norms


def group_sums(rows: Floats, labels: Ints, k: int, weights: Floats | None = None) -> Floats:
    """The sum of the (n, d) `rows` under each label, as (k, d)."""
    n, d = rows.shape
    if d > 3 and k > FEW_GROUPS and n * d > CELLS_WORTH_A_CALL * k:
        # NumPy sorts small types by counting.
        order = labels.astype(np.min_scalar_type(k), copy=False).argsort(kind="stable")
        groups = np.split(order, labels.take(order).searchsorted(np.arange(1, k)))
        if weights is None:
            ones = np.ones(n)
            return np.array([ones[: len(group)] @ rows.take(group, axis=0) for group in groups])
        return np.array([weights.take(group) @ rows.take(group, axis=0) for group in groups])
    if k <= 32 and d > 3:
        sums, numbers = np.zeros((k, d)), np.arange(k, dtype=labels.dtype)[:, None]
        for start in range(0, n, ROWS_IN_CACHE):
            part = slice(start, start + ROWS_IN_CACHE)
            members = (labels[part] == numbers).astype(float)
            if weights is not None:
                members *= weights[part]
            sums += members @ rows[part]
        return sums
    labels = labels.astype(np.intp, copy=False)
    if weights is not None:
        rows = rows * weights[:, None]
    if d > 3:
        cells = np.arange(k * d).reshape(k, d).take(labels, axis=0)
        return np.asarray(np.bincount(cells.ravel(), rows.ravel(), k * d), float).reshape(k, d)
    return np.array([np.bincount(labels, column, k) for column in rows.T], float).T


def typical_row(rows: Floats) -> Floats:
    """A median of each column, from evenly spaced rows.

    Each is a value that occurs in the data, so subtracting it removes a large offset exactly.
    """
    spaced = rows[:: max(1, len(rows) // 256)]
    middle: Floats = np.sort(spaced, axis=0)[len(spaced) // 2]
    return middle


def spaced_sample(n: int, most: int, seed: int = 0) -> Ints:
    """Up to `most` of the numbers below `n`, in order: one at random from each equal stretch."""
    if n <= most:
        return np.arange(n)
    edges = np.arange(most + 1) * n // most
    return np.random.default_rng(seed).integers(edges[:-1], edges[1:])


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy
