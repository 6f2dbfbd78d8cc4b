"""What is known about the clusters of the current run, each part worked out when first shown."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.profile import Profile, profile
from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.engine import Derived, Jobs

if TYPE_CHECKING:
    from kmeans_tui.analysis.categories import CrossTab


class Study:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.cluster = 0
        self.feature = 0
        self.category: int | None = None
        """Which of the category columns the user has asked to see."""
        self.is_cross_shown = False
        """A wide screen shows the first of them unasked."""
        self._profile: Derived[Profile] = Derived(jobs, changed)
        self._stability: Derived[Floats] = Derived(jobs, changed)
        self._columns: Derived[list[str]] = Derived(jobs, changed)
        self._cross_tab: Derived[CrossTab | str] = Derived(jobs, changed)

    def profile(self, of: Clustering) -> Profile | None:
        return self._profile.get(
            of.result, lambda: profile(of.dataset, of.result, of.settings.seed)
        )

    def stability(self, of: Clustering) -> Floats | None:
        points = of.dataset.points
        return self._stability.get(
            of.result, lambda: stability(points, of.result, of.settings.seed)
        )

    def category_columns(self, of: Clustering) -> list[str] | None:
        def find() -> list[str]:
            # Imported off the event loop, since it may be the first use of Polars.
            from kmeans_tui.analysis.categories import category_columns

            return category_columns(of.table)

        return self._columns.get(of.table, find)

    def cross_tab(self, of: Clustering, column: str) -> "CrossTab | str | None":
        """The table, or why there is none."""

        def tabulate() -> "CrossTab | str":
            from kmeans_tui.analysis.categories import cross_tabulate

            try:
                return cross_tabulate(of.table, of.dataset, of.result, column)
            except ValueError as error:
                return str(error)

        return self._cross_tab.get((of.result, column), tabulate)

    def next_category(self) -> None:
        """Through each category column, and then none."""
        following = (self.category or 0) + self.is_cross_shown
        self.category = following if following < max(1, len(self._columns.latest or ())) else None

    def forget(self) -> None:
        self.cluster = 0
        for part in self._profile, self._stability, self._cross_tab, self._columns:
            part.forget()
