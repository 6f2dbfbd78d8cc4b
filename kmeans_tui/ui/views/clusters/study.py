"""What is known about the clusters of the current run, and what is selected among it."""

from collections.abc import Callable
from functools import lru_cache

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.describe.description import Description, describe, stability_of
from kmeans_tui.analysis.describe.distribution import Distribution, cluster_distribution
from kmeans_tui.analysis.describe.profile import CategoryProfile, NumberProfile, Profile
from kmeans_tui.core.arrays import Floats
from kmeans_tui.engine import Derived, Jobs
from kmeans_tui.errors import InputError
from kmeans_tui.present.clusters import example_grid
from kmeans_tui.present.profiles import cited_within, listed_profiles
from kmeans_tui.present.tables import Grid

EXAMPLE_COLUMNS = 20
# With more clusters than this, what all their descriptions cite could never be on one screen.
MOST_CLUSTERS_CITED = 12


@lru_cache(1)
def _listed(about: Description, cluster: int, room: int) -> list[Profile]:
    """The order stays the same from cluster to cluster, if all that is cited fits on screen."""
    clusters = range(min(about.k, MOST_CLUSTERS_CITED))
    listed = cited_within(about, listed_profiles(about), clusters, room)
    if {*about.traits(cluster), *about.outcomes} <= set(listed[:room]):
        return listed
    return cited_within(about, listed, [cluster], room)


class Study:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.cluster = 0
        self.column: str | None = None
        """None until the user picks one. It stays while K changes."""
        self.listed: list[Profile] = []
        self._found: Derived[Description] = Derived(jobs, changed)
        self._stability: Derived[Floats] = Derived(jobs, changed)
        self._distribution: Derived[Distribution] = Derived(jobs, changed)
        self._examples: Derived[Grid] = Derived(jobs, changed, interrupt=False)

    @property
    def about(self) -> Description | None:
        return self._found.value

    @property
    def stability(self) -> Floats | None:
        return self._stability.value

    @property
    def distribution(self) -> Distribution | None:
        return self._distribution.value

    @property
    def examples(self) -> Grid | None:
        return self._examples.value

    @property
    def place(self) -> int:
        """That of the selected column in `listed`."""
        return next((at for at, each in enumerate(self.listed) if each.column == self.column), 0)

    @property
    def profile(self) -> Profile:
        return self.listed[self.place]

    def request(self, of: Clustering, room: int, wants_examples: bool) -> None:
        """The description first, and then what adds to it. `room` is for lines of the table."""
        self._found.request(of.result, lambda: describe(of))
        if not (about := self.about):
            return
        cluster = self.cluster
        self.listed = _listed(about, cluster, room)
        profile = self.profile
        if isinstance(profile, NumberProfile):
            self._distribution.request(profile, lambda: cluster_distribution(of, profile.column))
        if wants_examples:
            columns = [each.column for each in self.listed if each.is_summed_up][:EXAMPLE_COLUMNS]
            self._examples.request((about, cluster), lambda: example_grid(about, cluster, columns))
        self._stability.request(of.result, lambda: stability_of(of))

    def move(self, by: int) -> None:
        if self.listed:
            self.column = self.listed[min(max(self.place + by, 0), len(self.listed) - 1)].column

    def next_category(self, may_stay: bool = False) -> None:
        start = self.place if may_stay else self.place + 1
        following = self.listed[start:] + self.listed[:start]
        category = next((each for each in following if isinstance(each, CategoryProfile)), None)
        if category is None:
            raise InputError("This table has no column of categories.")
        self.column = category.column

    def forget(self) -> None:
        self.cluster, self.listed = 0, []
        _listed.cache_clear()
        for part in self._found, self._stability, self._distribution, self._examples:
            part.forget()
