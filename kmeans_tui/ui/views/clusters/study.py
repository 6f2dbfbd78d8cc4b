"""What is known about the clusters of the current run, each part worked out when first shown."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.profile import Profile, profile
from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.engine import Derived, Jobs
from kmeans_tui.errors import InputError

if TYPE_CHECKING:
    from kmeans_tui.analysis.categories import CrossTab


class Study:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.cluster = 0
        self.feature = 0
        self.category: int | None = None
        """Which of the category columns the user has asked to see."""
        self._profile: Derived[Profile] = Derived(jobs, changed)
        self._stability: Derived[Floats] = Derived(jobs, changed)
        self._columns: Derived[list[str]] = Derived(jobs, changed)
        self._cross_tab: Derived[CrossTab | str] = Derived(jobs, changed)

    @property
    def profile(self) -> Profile | None:
        return self._profile.value

    @property
    def stability(self) -> Floats | None:
        return self._stability.value

    @property
    def category_columns(self) -> list[str] | None:
        return self._columns.value

    @property
    def category_column(self) -> str | None:
        columns = self.category_columns
        return columns[(self.category or 0) % len(columns)] if columns else None

    @property
    def cross_tab(self) -> "CrossTab | str | None":
        """The table, or why there is none."""
        return self._cross_tab.value

    def request(self, of: Clustering) -> None:
        """The profile first, and then what adds to it."""
        seed = of.settings.seed
        self._profile.request(of.result, lambda: profile(of.dataset, of.result, seed))
        if self.profile is None:
            return

        def find_columns() -> list[str]:
            # Imported off the event loop, since it may be the first use of Polars.
            from kmeans_tui.analysis.categories import category_columns

            return category_columns(of.table)

        self._columns.request(of.table, find_columns)
        self._stability.request(of.result, lambda: stability(of.dataset.points, of.result, seed))

    def request_cross_tab(self, of: Clustering, column: str) -> None:
        def tabulate() -> "CrossTab | str":
            from kmeans_tui.analysis.categories import cross_tabulate

            try:
                return cross_tabulate(of.table, of.dataset, of.result, column)
            except InputError as error:
                return str(error)

        self._cross_tab.request((of.result, column), tabulate)

    def next_category(self, is_one_shown: bool) -> None:
        """Through each category column, and then none."""
        following = (self.category or 0) + 1 if is_one_shown else 0
        self.category = following if following < max(1, len(self.category_columns or ())) else None

    def forget(self) -> None:
        self.cluster = 0
        for part in self._profile, self._stability, self._cross_tab, self._columns:
            part.forget()
