"""The elbow of the WCSS curve."""

from collections.abc import Sequence

import numpy as np

LEAST_SAG = 0.1
# A corner ends a drop of this share of WCSS, which is this many times any later drop.
LEAST_DROP = 0.2
SHARP_CORNER = 4


def find_elbow(ks: Sequence[int], wcss: Sequence[float]) -> int | None:
    """Where the curve turns a sharp corner or, failing that, sags most. None if it is straight."""
    if len(ks) < 3 or wcss[0] <= wcss[-1]:
        return None
    across = (np.array(ks) - ks[0]) / (ks[-1] - ks[0])
    sag = (wcss[0] - np.array(wcss)) / (wcss[0] - wcss[-1]) - across
    if sag.max() < LEAST_SAG:
        return None
    drops = -np.diff(wcss) / np.diff(ks)
    sharpness = {
        ks[i]: drops[i - 1] / max(drops[i:].max(), 1e-12 * drops[i - 1])
        for i in range(int(sag.argmax()), len(ks) - 1)
        if drops[i - 1] > max(SHARP_CORNER * drops[i:].max(), LEAST_DROP * wcss[i - 1])
    }
    return max(sharpness, key=sharpness.__getitem__, default=ks[int(sag.argmax())])
