"""What is known about one column, cluster by cluster."""

from dataclasses import dataclass

from kmeans_tui.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Profile:
    """By itself, that of a column which cannot be summed up, such as names or vectors."""

    column: str
    is_feature: bool
    kind: str
    strength: float
    """From 0 to 1: how much the column tells about a row's cluster."""
    differences: Floats
    """For each cluster, how far it is from all rows, in standard deviations."""

    @property
    def is_summed_up(self) -> bool:
        return type(self) is not Profile


@dataclass(frozen=True, eq=False)
class NumberProfile(Profile):
    """Each array has a figure for each cluster and, last, one for all rows. NaN is unknown.

    Differences are those of the rows' ranks, so that no outlier can make or hide one.
    """

    means: Floats
    spreads: Floats
    medians: Floats | None
    """Only where the column is skewed."""
    parts: Floats | None
    """Each cluster's share of the total, if the column is an amount."""
    is_year: bool

    @property
    def typical(self) -> Floats:
        return self.means if self.medians is None else self.medians


@dataclass(frozen=True, eq=False)
class CategoryProfile(Profile):
    """A cluster's difference is that of the level which it has most in excess or, for ordered
    answers, that of its mean place on the scale.
    """

    levels: tuple[str, ...]
    """Commonest first, or in their own order. Rare ones are pooled, and missing ones are last."""
    shares: Floats
    """(clusters and then all rows, levels)."""
    level_differences: Floats
    """(clusters, levels)."""
    codes: Ints
    """The level of each used row."""
    rand_index: float
    mean_places: Floats | None
    """For ordered answers: in each cluster and then in all rows, where the lowest is 1."""

    def mark_of(self, cluster: int) -> int:
        """The level that sets a cluster apart."""
        return int((self.shares[cluster] - self.shares[-1]).argmax())
