"""Wide rows on their leading principal axes, which keeps work on them bounded."""

import math

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample

MOST_ROWS = 2000
# Up to this many columns the axes are exact. Beyond, a few rounds of subspace iteration find them.
WIDEST_EXACT = 256
ROUNDS = 2


def leading_axes(rows: Floats, count: int) -> Floats:
    """Up to `count` directions of most variance, as the columns of a (d, count) array."""
    width = rows.shape[1]
    if width <= WIDEST_EXACT:
        return _strongest(_centered(rows[spaced_sample(len(rows), MOST_ROWS)]), count)
    # A view, since a copy of wide rows would take as much memory again.
    sample = rows[:: math.ceil(len(rows) / MOST_ROWS)]
    basis: Floats = np.random.default_rng(0).standard_normal((width, count + 8)).astype(rows.dtype)
    for _ in range(ROUNDS):
        basis = np.linalg.qr(sample.T @ _centered(sample @ basis)).Q
    axes: Floats = basis @ _strongest(_centered(sample @ basis), count)
    return axes


def narrowed(rows: Floats, most: int) -> Floats:
    """The rows as they are or, if they have more than `most` columns, on so many axes."""
    return rows if rows.shape[1] <= most else rows @ leading_axes(rows, most)


def _centered(rows: Floats) -> Floats:
    return np.asarray(rows - rows.mean(axis=0))


def _strongest(centered: Floats, count: int) -> Floats:
    return np.linalg.eigh(centered.T @ centered).eigenvectors[:, ::-1][:, :count]
