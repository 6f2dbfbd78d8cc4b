"""Nearest centers by matrix product, with a bound on what rounding can have done."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms

CACHE_CELLS = 1 << 17
SCREENED_CELLS = 1 << 19
# Distances this close are a tie. Decimal data, such as 0.2 between 0.1 and 0.3, needs the slack.
TIE = 1e-12


class Nearest(NamedTuple):
    """For each row: its center, at most how far that is, and at least how far the next is."""

    labels: Ints
    near: Floats
    next: Floats
    rivals: Ints
    """Which center is probably next."""


def lift_rows(rows: Floats, out: Floats) -> Floats:
    """Fill (n, d + 2) `out` with [x, 1, |x|²]."""
    out[..., :-2] = rows
    out[..., -2] = 1
    out[..., -1] = squared_norms(rows)
    return out


def lift_centers(centers: Floats, dtype: Any, shrink: float = 1.0) -> Floats:
    """[-2c, |c|², 1], whose product with a lifted row is their squared distance."""
    lifted = np.empty((*centers.shape[:-1], centers.shape[-1] + 2), dtype)
    lifted[..., :-2] = centers * -2
    lifted[..., -2] = squared_norms(centers) * shrink
    lifted[..., -1] = shrink
    return lifted


def least_scores(scores: Floats) -> tuple[Ints, Floats]:
    """Which of (..., k, n) scores is least in each column, and that score. Spoils `scores`.

    A score that rounding has made negative counts by its size. Such floats are in the order of
    their bits, so with the center's number in the lowest of those, `min` is `argmin` as well, at
    a fraction of the cost.
    """
    k, whole = scores.shape[-2], f"i{scores.itemsize}"
    index_bits, sign_bit = _index_bits(k), -1 << (8 * scores.itemsize - 1)
    packed = scores.view(whole)
    packed &= ~(index_bits | sign_bit)
    packed |= np.arange(k, dtype=whole)[:, None]
    least = np.minimum.reduce(packed, axis=-2)
    return least & index_bits, least.view(scores.dtype)


def greatest_in_each_row(scores: Floats, count: int) -> Ints:
    """Where the `count` greatest of each row of `scores` are, in the same way. Spoils `scores`."""
    n, whole = scores.shape[1], f"i{scores.itemsize}"
    packed = scores.view(whole)
    packed &= ~_index_bits(n)
    packed |= np.arange(n, dtype=whole)
    packed.partition(n - count, axis=1)
    return packed[:, n - count :] & _index_bits(n)


def _index_bits(k: int) -> int:
    return (1 << (k - 1).bit_length()) - 1


def screened_nearest(rows: Floats, centers: Floats, norms: Floats | None = None) -> Nearest:
    """Labels that are certain wherever `near < next`, in the precision of `rows`.

    The rows are either lifted, or else as they are and given with their squared `norms`.
    """
    n, (k, d) = len(rows), centers.shape
    precision, error = np.finfo(rows.dtype), _product_error(d, rows.dtype)
    labels = np.empty(n, f"i{rows.itemsize}")
    bounds = np.empty((2, n), rows.dtype)
    for part, scores in _lower_bounds(rows, centers, norms):
        found, bounds[0, part] = least_scores(scores)
        labels[part] = found
        scores.ravel()[found * len(found) + np.arange(len(found))] = np.inf
        np.minimum.reduce(scores.view(labels.dtype), axis=0, out=bounds[1, part].view(labels.dtype))
    rivals = bounds[1].view(labels.dtype) & _index_bits(k)
    # For the nearest center |c|² <= 2|x|² + 2 distance², which turns the bound into an upper one.
    bounds[0] += (rows[:, -1] if norms is None else norms) * (6 * error)
    bounds[0] += precision.tiny / precision.eps
    np.sqrt(bounds, out=bounds)
    bounds[0] *= 1 + 3 * error + 2 * _index_bits(k) * float(precision.eps) + TIE
    return Nearest(labels, bounds[0], bounds[1], rivals)


def least_distances(rows: Floats, centers: Floats, norms: Floats | None = None) -> Floats:
    """At least how far each row is from all of the centers. The rows are given as above.

    For a stack of several sets of centers, the answers are stacked too.
    """
    bounds = _lower_bounds(rows, centers.reshape(-1, centers.shape[-1]), norms)
    least = [scores.reshape(*centers.shape[:-1], -1).min(axis=-2) for _, scores in bounds]
    distances: Floats = np.sqrt(np.maximum(np.concatenate(least, axis=-1), 0))
    return distances


@cache
def _product_error(d: int, dtype: Any) -> float:
    """A product is off by at most this many times |x|² + |c|²."""
    return (d + 5) * float(np.finfo(dtype).eps)


def _lower_bounds(
    rows: Floats, centers: Floats, norms: Floats | None
) -> Iterator[tuple[slice, Floats]]:
    """For some rows at a time, (k, rows) scores that are no more than the squared distances."""
    n, (k, d) = len(rows), centers.shape
    # Taking the error off both norms beforehand makes every score a lower bound.
    weights = lift_centers(centers, rows.dtype, 1 - _product_error(d, rows.dtype))
    block = max(512, SCREENED_CELLS // k)
    # Fresh memory for each block would cost as much as the product.
    room = np.empty(k * min(block, n), rows.dtype)
    for start in range(0, n, block):
        part = slice(start, start + block)
        scores = room[: k * len(rows[part])].reshape(k, -1)
        np.matmul(weights[:, : rows.shape[1]], rows[part].T, out=scores)
        if norms is not None:
            scores += weights[:, -2:-1]
            scores += norms[part] * weights[0, -1]
        yield part, scores


def direct_nearest(rows: Floats, centers: Floats) -> Nearest:
    """From plain differences: slow, and the last word. A tie goes to the lower number."""
    distances = np.sqrt(direct_squared(rows, centers))
    near = distances.min(axis=1) * (1 + TIE)
    labels = (distances <= near[:, None]).argmax(axis=1)
    distances[np.arange(len(labels)), labels] = np.inf
    return Nearest(labels, near, distances.min(axis=1), distances.argmin(axis=1))


def direct_squared(these: Floats, those: Floats) -> Floats:
    """Squared distances as (len(these), len(those)), from plain differences."""
    block = max(1, CACHE_CELLS // those.size)
    if len(these) <= block:
        return squared_norms(these[:, None] - those)
    parts = (these[start : start + block] for start in range(0, len(these), block))
    return np.concatenate([direct_squared(part, those) for part in parts])


def pairwise_squared(these: Floats, those: Floats) -> Floats:
    """The same by matrix product: fast, and good for data that is centered near zero."""
    squared: Floats = lift_centers(these, float) @ lifted64(those).T
    return np.maximum(squared, 0, out=squared)


def lifted64(rows: Floats) -> Floats:
    return lift_rows(rows, np.empty((len(rows), rows.shape[1] + 2)))
