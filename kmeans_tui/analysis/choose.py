"""Which K? The sweep and its advice, for every interface."""

from collections import deque
from collections.abc import Iterator

from kmeans_tui.core.assess.advice import Sweep, advised_sweep
from kmeans_tui.core.start import Method
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings

__all__ = ["Sweep", "choose_k", "sweeping"]


def sweeping(dataset: Dataset, settings: Settings, with_noise: bool = False) -> Iterator[Sweep]:
    """The sweep as it grows. The last has the advice.

    Each K is clustered from the start in `settings`: pass `settings.for_search()` to be advised
    on the best clusterings, whatever run is being watched.
    """
    start = settings.start
    if not isinstance(start, Method):
        raise InputError("Given rows or centers fit only one K: use them with fit.")
    return advised_sweep(
        dataset.points, settings.k_range, start, settings.seed, settings.max_iter, with_noise
    )


def choose_k(dataset: Dataset, settings: Settings) -> Sweep:
    """The finished sweep."""
    return deque(sweeping(dataset, settings), maxlen=1)[0]
