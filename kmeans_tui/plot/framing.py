"""Which part of a plane a picture of a given shape shows."""

from dataclasses import replace

from kmeans_tui.plot.plane import Box, Plane

# Equal scales are given up where they would squeeze the data into less than this much of an axis.
LEAST_FILL = 0.12
LEAST_FILL_IF_SCALED = 0.45


def fitted(plane: Plane, box: Box, aspect: float) -> Box:
    """`box`, widened if need be so that a picture `aspect` times as wide as tall is true."""
    if plane.x_per_y is None:
        return box
    stretch = box.half_height * plane.x_per_y * aspect / box.half_width
    least = LEAST_FILL if plane.is_unscaled else LEAST_FILL_IF_SCALED
    if not least < stretch < 1 / least:
        return box
    return replace(
        box,
        half_width=box.half_width * max(stretch, 1),
        half_height=box.half_height / min(stretch, 1),
    )
