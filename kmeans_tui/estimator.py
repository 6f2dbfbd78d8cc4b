"""The same clustering as a scikit-learn estimator. It needs the `sklearn` extra."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import kmeans_tui
from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.checks import MAX_K, as_weights, whole_number
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.points import Points
from kmeans_tui.errors import InputError

try:
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        ClusterMixin,
        TransformerMixin,
    )
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "kmeans_tui.estimator needs scikit-learn 1.6 or later: pip install 'kmeans-tui[sklearn]'"
    ) from error


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """K-means that searches for the best clustering, so that it needs no `n_init`.

    `n_clusters` may be "auto", for the K that `kmeans_tui.choose_k` finds useful. `init` and
    `max_iter` are as for `kmeans_tui.fit`, and a whole `random_state` is its seed.

    Fitting sets `cluster_centers_`, `labels_`, `inertia_`, `n_iter_` and `n_clusters_`.
    Sparse input is made dense. As in scikit-learn, too few distinct rows are only a warning, so
    that one small fold does not end a search over parameters.
    """

    def __init__(
        self,
        n_clusters: int | str = 8,
        init: str | ArrayLike = "auto",
        max_iter: int = 300,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of `X`. `y` is ignored."""
        rows = self._rows(X, reset=True)
        weights = _weights(sample_weight, len(rows))
        seed = self._seed()
        k: Any = self.n_clusters
        if isinstance(k, str) and k == "auto":
            k = kmeans_tui.choose_k(rows, seed=seed, weights=weights).useful_k
        elif isinstance(k, Integral) and int(k) > len(rows):
            raise InputError(f"n_samples={len(rows)} should be at least n_clusters={k}.")
        k = whole_number(k, "n_clusters", 1, MAX_K)
        possible = Points(rows, weights).distinct_rows(k) if isinstance(self.init, str) else k
        if possible < k:
            message = f"There are only {possible} distinct rows, so some centers are repeated."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        result = kmeans_tui.fit(rows, possible, self.init, seed, self.max_iter, weights)
        self.cluster_centers_ = np.pad(result.centers, ((0, k - possible), (0, 0)), "edge")
        self.labels_ = result.labels
        self.inertia_ = result.wcss
        self.n_iter_ = result.iterations
        self.n_clusters_ = self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The nearest center of each row."""
        points = Points(self._rows(X))
        return points.labels(points.inward(self.cluster_centers_)).astype(np.int32)

    def transform(self, X: ArrayLike) -> Floats:
        """The (n, k) distances from each row to each center."""
        rows = self._rows(X)
        middle = self.cluster_centers_[0]
        squares = pairwise_squared(rows - middle, self.cluster_centers_ - middle)
        return np.sqrt(squares).astype(rows.dtype, copy=False)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Minus the WCSS of `X` around the fitted centers, so that higher is better."""
        rows = self._rows(X)
        points = Points(rows, _weights(sample_weight, len(rows)))
        centers = points.inward(self.cluster_centers_)
        squares = points.squared_distances(centers, points.labels(centers))
        return -points.outward_wcss(points.weighted_sum(squares))

    def _rows(self, X: ArrayLike, reset: bool = False) -> Floats:
        if not reset:
            check_is_fitted(self)
        table = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32], order="C"
        )
        rows: Floats = table if isinstance(table, np.ndarray) else table.toarray()
        return rows

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _weights(given: ArrayLike | None, n: int) -> Floats | None:
    if given is None:
        return None
    return as_weights([given] * n if isinstance(given, int | float) else given, n)
