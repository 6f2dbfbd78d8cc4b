"""Centers that the user has put somewhere, as a start that a command can repeat."""

import math

import numpy as np

from kmeans_tui.core.arrays import Floats, spaced_sample
from kmeans_tui.core.distances import direct_squared
from kmeans_tui.core.start import FromRows
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.settings.start import FromCenters

SAMPLE_ROWS = 20_000


def start_from(dataset: Dataset, centers: Floats, backdrop: Backdrop) -> FromCenters | FromRows:
    """From (k, d) scaled centers: their own values if features are numbers, or else near rows."""
    space, rows = dataset.space, spaced_sample(len(dataset.scaled), SAMPLE_ROWS)
    sample = dataset.scaled[rows]
    if not all(each.is_quantity for each in space.transforms):
        distances, nearest = direct_squared(centers, sample), []
        for row in distances:
            nearest.append(int(row.argmin()))
            distances[:, nearest[-1]] = np.inf
        return FromRows(tuple(file_row(dataset, row) for row in rows[nearest].tolist()))
    # Values are rounded to a little finer than a cell, for a command that can be read.
    zoom = backdrop.box.half_width / backdrop.plane.whole.half_width
    cell = np.ptp(sample, axis=0) * min(zoom, 1) / backdrop.width
    values = space.backward(centers)
    steps = np.abs(space.backward(centers + cell) - values)
    return FromCenters(
        tuple(
            tuple(map(_rounded, center, step, strict=True))
            for center, step in zip(values.tolist(), steps.tolist(), strict=True)
        )
    )


def file_row(dataset: Dataset, row: int) -> int:
    """Where one of the used rows stands in the file."""
    return dataset.names.number_of(int(dataset.row_numbers[row]))


def _rounded(value: float, step: float) -> float:
    if step == 0 or not math.isfinite(step):
        return value
    return round(value, 1 - math.floor(math.log10(step))) + 0.0
