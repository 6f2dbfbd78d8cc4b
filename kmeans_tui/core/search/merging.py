"""Ward's method: fewer clusters, by merging the pairs that add least to WCSS."""

from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.distances import direct_squared, lift_centers, lift_rows
from kmeans_tui.core.threads import check_cancelled


def merged(centers: Floats, masses: Floats, k: int, dtype: Any, luck: Floats) -> Floats:
    """A (b, more than k, d) stack of centers with (b, more than k) masses, cut down to k each.

    Distances are matrix products in `dtype`, or plain differences if that is None. Each mass
    counts `luck` times in the choice of pairs, so that the same clusters can merge in many ways.
    """
    b, count, d = centers.shape
    each = np.arange(b)[:, None]
    centers, masses = centers.copy(), masses + 1e-15 * masses.max()
    while count > k:
        check_cancelled()
        costs = _merging_costs(centers, masses * luck, dtype)
        numbers = np.arange(count)
        partners = costs.argmin(axis=2)
        # Pairs that choose each other are separate, so many can merge at once. Only half of the
        # merges are made in a round, since a merged cluster may have a cheaper one to offer.
        mutual = (partners[each, partners] == numbers) & (numbers < partners)
        merges = max(1, min((count - k + 1) // 2, int(mutual.sum(axis=1).min())))
        cheapest = np.where(mutual, costs[each, numbers, partners], np.inf)
        leavers = cheapest.argsort(axis=1, kind="stable")[:, :merges]
        stayers = partners[each, leavers]
        masses[each, stayers] += masses[each, leavers]
        pull = masses[each, leavers] / masses[each, stayers]
        centers[each, stayers] += (centers[each, leavers] - centers[each, stayers]) * pull[
            ..., None
        ]
        kept = np.ones((b, count), bool)
        kept[each, leavers] = False
        count -= merges
        centers = centers[kept].reshape(b, count, d)
        masses, luck = masses[kept].reshape(b, count), luck[kept].reshape(b, count)
    return centers


def _merging_costs(centers: Floats, masses: Floats, dtype: Any) -> Floats:
    b, count, d = centers.shape
    if dtype is None:
        costs = np.stack([direct_squared(each, each) for each in centers])
    else:
        lifted = lift_rows(centers, np.empty((b, count, d + 2), dtype))
        costs = lift_centers(centers, dtype) @ lifted.transpose(0, 2, 1)
    lightness = (1 / masses).astype(costs.dtype)
    costs /= lightness[:, None] + lightness[:, :, None]
    costs.reshape(b, -1)[:, :: count + 1] = np.inf
    return costs
