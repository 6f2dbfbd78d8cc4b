"""Do the rows thin out between neighbouring clusters, or does the border cut through a crowd?"""

from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Bools, Floats, Ints, group_sums
from kmeans_tui.core.assess.scores import cross_table
from kmeans_tui.core.distances import pairwise_squared

# Two clusters are neighbours if one is the second choice of this share of the other's rows.
NEIGHBOURLY = 0.1
# Positions run from 0 at one center to 1 at the other, and are smoothed over this width.
SMOOTHING = 0.125
_BIN_EDGES = np.linspace(-0.75, 1.75, 101)
_BIN_MIDDLES = (_BIN_EDGES[1:] + _BIN_EDGES[:-1]) / 2
_PLACES = np.linspace(-0.2, 1.2, 29)
_KERNEL = np.exp(-0.5 * ((_BIN_MIDDLES[:, None] - _PLACES) / SMOOTHING) ** 2)


@dataclass(frozen=True, eq=False)
class Valleys:
    """One for each pair of neighbouring clusters."""

    pairs: Ints
    """(count, 2) cluster numbers."""
    depths: Floats
    """How far the density falls below the lower of the two peaks, from 0 (not at all) to 1."""
    certainties: Floats
    """The same fall, in standard errors."""

    @property
    def surest(self) -> float:
        return float(self.certainties.max(initial=0))

    @property
    def joint_certainty(self) -> float:
        return float(np.linalg.norm(self.certainties))

    @property
    def shallowest(self) -> float:
        """The least depth or, among many valleys, the least but for one in twenty."""
        return float(np.sort(self.depths)[len(self.depths) // 20]) if len(self.depths) else 0.0

    def joined(self, k: int, is_parted: Bools) -> Ints:
        """A group number for each cluster, once the pairs that are not parted have been joined."""
        groups = np.arange(k)
        for one, other in self.pairs[~is_parted]:
            groups[groups == groups[other]] = groups[one]
        return np.unique(groups, return_inverse=True)[1]


def find_valleys(rows: Floats, weights: Floats, labels: Ints) -> Valleys:
    """`labels` count from 0, and none is unused."""
    k = int(labels.max()) + 1
    masses = np.bincount(labels, weights)
    centers = group_sums(rows, labels, k, weights) / masses[:, None]
    squares, gaps = pairwise_squared(rows, centers), pairwise_squared(centers, centers)
    pairs = _neighbours(squares, gaps, labels)
    # A row pulls its own center towards itself. With many columns that alone would open a gap,
    # so each row is measured from the center of the others.
    others = masses[labels] - weights
    stretch = np.divide(masses[labels], others, out=np.ones(len(rows)), where=others > weights / 2)
    squares[np.arange(len(rows)), labels] *= stretch**2

    members = np.split(labels.argsort(kind="stable"), np.bincount(labels).cumsum()[:-1])
    counts, variances = np.zeros((2, len(pairs), len(_KERNEL)))
    for i, (one, other) in enumerate(pairs):
        both = np.concatenate([members[one], members[other]])
        along, is_facing = _along_the_line(squares[both], gaps, one, other)
        bins = _BIN_EDGES[1:-1].searchsorted(along[is_facing])
        facing = weights[both[is_facing]]
        counts[i] = np.bincount(bins, facing, len(_KERNEL))
        variances[i] = np.bincount(bins, facing**2, len(_KERNEL))
    return Valleys(pairs, *_deepest(counts @ _KERNEL, variances @ _KERNEL**2))


def _neighbours(squares: Floats, gaps: Floats, labels: Ints) -> Ints:
    k = len(gaps)
    elsewhere = np.where(labels[:, None] == np.arange(k), np.inf, squares)
    choices = cross_table(labels, elsewhere.argmin(axis=1), (k, k))
    enough = np.minimum(NEIGHBOURLY * choices.sum(axis=1), choices.max(axis=1))
    is_chosen = choices >= enough[:, None]
    pairs = np.argwhere(np.triu(is_chosen | is_chosen.T, 1))
    # The line between two centers says nothing where it runs through a third cluster.
    one, other = pairs.T
    is_clear = (gaps[one] + gaps[other]).min(axis=1) >= 0.999 * gaps[one, other]
    return np.asarray(pairs[is_clear & (gaps[one, other] > 0)])


def _along_the_line(squares: Floats, gaps: Floats, one: int, other: int) -> tuple[Floats, Bools]:
    """Each row's position between two centers, and whether it faces their common border.

    Clusters narrow towards a border, which would look like a valley even in an even spread. The
    rows that face the border fill a corridor of one width.
    """
    gap = gaps[one, other]
    past_border = (squares[:, one] - squares[:, other]) / (2 * gap)
    # Were the row slid along the line to the border, how much further would each center be?
    margins = squares - squares[:, [one]] + past_border[:, None] * (gap + gaps[one] - gaps[other])
    margins[:, [one, other]] = 0
    return past_border + 0.5, margins.min(axis=1) >= 0


def _deepest(densities: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """The depth and certainty of the surest dip in each row of densities."""
    from_left = np.maximum.accumulate(densities, axis=1)
    from_right = np.maximum.accumulate(densities[:, ::-1], axis=1)[:, ::-1]
    peaks = np.minimum(from_left, from_right)
    each = np.arange(len(densities))[:, None]
    at_peaks = np.abs(densities[:, None, :] - peaks[:, :, None]).argmin(axis=2)
    falls = peaks - densities
    certainties = falls / np.sqrt(variances + variances[each, at_peaks] + 1e-300)
    surest = each, certainties.argmax(axis=1)[:, None]
    return (falls / np.maximum(peaks, 1e-300))[surest].ravel(), certainties[surest].ravel()
