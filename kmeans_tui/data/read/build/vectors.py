"""A column of equally long lists of numbers, as a matrix."""

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.limits import MOST_COLUMNS


def vectors_in(cells: pl.Series, known_length: int = 0) -> Floats | None:
    """(rows, length), with NaN for a missing list, or None if the column holds anything else.

    An empty list counts as missing, and so does one of any other than a `known_length`.
    """
    if cells.dtype == pl.String:
        cells = _parsed(cells)
    if not isinstance(cells.dtype, pl.List | pl.Array) or not cells.dtype.inner.is_numeric():
        return None
    inner = pl.Float32 if cells.dtype.inner in (pl.Float16, pl.Float32) else pl.Float64
    if isinstance(cells.dtype, pl.List):
        fits = cells.list.len() == known_length if known_length else cells.list.len() > 0
        if not fits.all():
            cells = pl.select(pl.when(fits).then(cells)).to_series()
    length = common_length(cells)
    if not 0 < length <= MOST_COLUMNS:
        return None
    vectors: Floats = cells.cast(pl.Array(inner, length)).to_numpy()
    if cells.has_nulls():
        vectors = vectors.copy()
        vectors[cells.is_null().to_numpy()] = np.nan
    return without_infinities(vectors)


def common_length(lists: pl.Series) -> int:
    """The length of all the lists that are not null, or 0 if they differ."""
    if isinstance(lists.dtype, pl.Array):
        return lists.dtype.size
    lengths = lists.list.len().drop_nulls().unique()
    return int(lengths[0]) if len(lengths) == 1 else 0


def without_infinities(numbers: Floats) -> Floats:
    """The same array if it has none, and else a copy with NaN in their place."""
    if not numbers.size:
        return numbers
    extremes = np.fmin.reduce(numbers, axis=None), np.fmax.reduce(numbers, axis=None)
    if np.isinf(extremes).any():
        return np.where(np.isinf(numbers), np.nan, numbers)
    return numbers


def _parsed(cells: pl.Series) -> pl.Series:
    """Lists that were written as text, such as "[0.1, 0.2]". Any other text is left as it is."""
    if not cells.head(100).str.contains(r"^\[[-\d\s.]").any():
        return cells
    if not cells.str.contains(r"^\[(?:[-+\d\s.,eE]|null|NaN)+\]$").all():
        return cells
    items = cells.str.extract_all(r"[^\[\]\s,]+")
    return items.cast(pl.List(pl.Float64), strict=False)
