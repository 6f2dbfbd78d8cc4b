"""A NumPy array. Pickled objects are never loaded."""

import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl

from kmeans_tui.data.limits import require_columns
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.grid import Batch, Grid, unreadable
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

BYTES_PER_BATCH = 8 << 20


def read(file: File, reading: Reading) -> Grid:
    stored = file.path_or_bytes()

    def load() -> npt.NDArray[Any]:
        """Mapped anew for each batch, so that the pages that were read do not pile up in memory."""
        array: npt.NDArray[Any] = (
            np.load(io.BytesIO(stored))
            if isinstance(stored, bytes)
            else np.load(stored, mmap_mode="r")
        )
        return array

    try:
        array = load()
    except Exception as error:  # A damaged header fails in many ways.
        raise unreadable(file.title, "an array of numbers", error) from None
    if isinstance(stored, bytes):
        return _grid(file.title, lambda: array)
    return _grid(file.title, load)


def _grid(title: str, load: Callable[[], npt.NDArray[Any]]) -> Grid:
    array = load()
    rows, fields = len(array) if array.ndim else 0, array.dtype.names
    if not array.size or array.ndim not in ((1,) if fields else (1, 2)):
        raise InputError(f"{title} holds an array of shape {array.shape}, which is not a table.")
    types = [array.dtype[name] for name in fields] if fields else [array.dtype]
    if any(
        each.kind not in "biufU" or (each.kind == "f" and each.itemsize > 8) or not each.itemsize
        for each in types
    ):
        raise InputError(f"{title} holds values of type {array.dtype}, not real numbers.")
    width = len(fields) if fields else array.size // rows
    require_columns(width)
    names = list(fields or (f"column_{i}" for i in range(1, width + 1)))
    step = max(1, BYTES_PER_BATCH * rows // array.nbytes)

    def frame(start: int, stop: int) -> pl.DataFrame:
        if fields:
            return pl.DataFrame(
                {
                    name: np.array(load()[name][start:stop], each.newbyteorder("="))
                    for name, each in zip(names, types, strict=True)
                }
            )
        # Each column is one stretch of this array, which Polars and the table then share.
        columns = np.empty((width, stop - start), types[0].newbyteorder("="))
        for at in range(start, stop, step):
            piece = load()[at : min(at + step, stop)]
            columns[:, at - start : at - start + len(piece)] = piece.reshape(len(piece), -1).T
        return pl.DataFrame(dict(zip(names, columns, strict=True)))

    def stream() -> Iterator[Batch]:
        for start in range(0, rows, step):
            stop = min(start + step, rows)
            yield Batch(frame(start, stop), stop / rows)

    return Grid(
        names,
        lambda: iter([Batch(frame(0, rows))]),
        rows,
        stream=stream,
        bytes_per_row=width * (4 if array.dtype == np.float32 else 8),
        typed=frozenset(range(width)),
    )
