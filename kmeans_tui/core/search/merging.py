"""Ward's method: fewer clusters, by merging the pairs that add least to WCSS."""

from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.distances import direct_squared, lift_centers, lift_rows
from kmeans_tui.core.threads import check_cancelled

# Among many clusters, the last few merges are too far apart to need a round each.
CLUSTERS_PER_LAST_MERGE = 20


def merged(centers: Floats, masses: Floats, k: int, dtype: Any, luck: Floats) -> Floats:
    """A (b, more than k, d) stack of centers with (b, more than k) masses, cut down to k each.

    Distances are matrix products in `dtype`, or plain differences if that is None. Each mass
    counts `luck` times in the choice of pairs, so that the same clusters can merge in many ways.
    """
    b, count, d = centers.shape
    # The clusters of the whole stack are numbered through, which NumPy indexes much faster.
    centers, luck = centers.reshape(-1, d).copy(), luck.ravel()
    masses = masses.ravel() + 1e-15 * masses.max()
    while count > k:
        check_cancelled()
        costs = _merging_costs(centers.reshape(b, count, d), masses * luck, dtype)
        numbers, firsts = np.arange(b * count), np.arange(0, b * count, count)[:, None]
        choices = costs.argmin(axis=2)
        partners = (choices + firsts).ravel()
        # Pairs that choose each other are separate, so many can merge at once. Only half of the
        # merges are made in a round, since a merged cluster may have a cheaper one to offer.
        mutual = ((partners.take(partners) == numbers) & (numbers < partners)).reshape(b, count)
        wanted = max((count - k + 1) // 2, k // CLUSTERS_PER_LAST_MERGE)
        merges = max(1, min(wanted, count - k, int(mutual.sum(axis=1).min())))
        cheapest = np.where(mutual, costs.take(choices + count * numbers.reshape(b, -1)), np.inf)
        leavers = (cheapest.argsort(axis=1, kind="stable")[:, :merges] + firsts).ravel()
        stayers = partners.take(leavers)
        joining, staying = masses.take(leavers), centers.take(stayers, axis=0)
        masses[stayers] = together = masses.take(stayers) + joining
        pull = (joining / together)[:, None]
        centers[stayers] = staying + (centers.take(leavers, axis=0) - staying) * pull
        numbers[leavers] = -1
        kept = numbers[numbers >= 0]
        centers, masses, luck = centers.take(kept, axis=0), masses.take(kept), luck.take(kept)
        count -= merges
    return centers.reshape(b, k, d)


def _merging_costs(centers: Floats, masses: Floats, dtype: Any) -> Floats:
    b, count, d = centers.shape
    if dtype is None:
        costs = np.stack([direct_squared(each, each) for each in centers])
    else:
        lifted = lift_rows(centers, np.empty((b, count, d + 2), dtype))
        costs = lift_centers(centers, dtype) @ lifted.transpose(0, 2, 1)
    lightness = (1 / masses).astype(costs.dtype).reshape(b, count)
    costs /= lightness[:, None] + lightness[:, :, None]
    costs.reshape(b, -1)[:, :: count + 1] = np.inf
    return costs
