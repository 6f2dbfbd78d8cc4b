"""Wide rows on their leading principal axes, which keeps work on them bounded."""

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample

MOST_ROWS = 2000
# Up to this many columns the axes are exact. Beyond, a few rounds of subspace iteration find them.
WIDEST_EXACT = 256
ROUNDS = 2


def leading_axes(rows: Floats, count: int) -> Floats:
    """Up to `count` directions of most variance, as the columns of a (d, count) array."""
    sample = rows[spaced_sample(len(rows), MOST_ROWS)]
    sample -= sample.mean(axis=0)
    width = sample.shape[1]
    if width <= WIDEST_EXACT:
        return _strongest(sample, count)
    # Single precision is ample for a direction, and twice as fast.
    sample = np.divide(sample, max(sample.max(), 1e-300), out=np.empty(sample.shape, np.float32))
    basis: Floats = np.random.default_rng(0).standard_normal((width, count + 8), np.float32)
    for _ in range(ROUNDS):
        basis = np.linalg.qr(sample.T @ (sample @ basis)).Q
    return (basis @ _strongest(sample @ basis, count)).astype(float)


def narrowed(rows: Floats, most: int) -> Floats:
    """The rows as they are or, if they have more than `most` columns, on so many axes."""
    return rows if rows.shape[1] <= most else rows @ leading_axes(rows, most)


def _strongest(centered: Floats, count: int) -> Floats:
    return np.linalg.eigh(centered.T @ centered).eigenvectors[:, ::-1][:, :count]
