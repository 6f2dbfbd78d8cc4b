"""Which rows are listed, in what order, and where the user is among them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.rows import Order, RowList, Subset
from kmeans_tui.core.arrays import Ints
from kmeans_tui.engine import Derived, Jobs

# Cells are fetched for this many rows around those on screen, so that scrolling seldom waits.
ROWS_AT_HAND = 400
CELLS_AT_HAND = 20_000


@dataclass(frozen=True, eq=False)
class Page:
    """Some rows of a listing, with what is shown of each."""

    listing: Ints
    positions: range
    cells: list[list[str]]
    second: Ints


def _page(rows: RowList, listing: Ints, positions: range) -> Page:
    numbers = listing[positions.start : positions.stop]
    cells = rows.clustering.table.take(numbers.tolist())
    return Page(listing, positions, cells, rows.second_nearest(numbers))


class Browser:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self.subset: Subset | int = Subset.ALL
        self.order = Order()
        self.position = self.top = 0
        """In the listing: the selected row, and the first on screen."""
        self.query = ""
        self.match = 0
        self._row: int | None = None
        """The selected row, which stays selected in another listing that has it."""
        self._is_finding = False
        self._placed_in: Ints | None = None
        self._rows: Derived[RowList] = Derived(jobs, changed)
        self._listing: Derived[Ints] = Derived(jobs, changed)
        self._matches: Derived[Ints] = Derived(jobs, changed)
        self._page: Derived[Page] = Derived(jobs, changed, interrupt=False)

    @property
    def rows(self) -> RowList | None:
        return self._rows.value

    @property
    def listing(self) -> Ints | None:
        return self._listing.value if self.rows else None

    @property
    def matches(self) -> Ints | None:
        return self._matches.value if self.query else None

    @property
    def page(self) -> Page | None:
        page = self._page.latest
        return page if page and page.listing is self.listing else None

    @property
    def is_ready(self) -> bool:
        return self.listing is not None and not self._is_finding

    @property
    def selected(self) -> int | None:
        listing = self.listing
        return (
            int(listing[self.position])
            if listing is not None and self.position < len(listing)
            else None
        )

    def go_to(self, position: int) -> None:
        if self.listing is not None:
            self.position = max(0, min(position, len(self.listing) - 1))
            self._row = self.selected

    def select_row(self, row: int) -> None:
        """If it is not listed, all rows will be."""
        if self.listing is not None and row not in self.listing:
            self.subset = Subset.ALL
        self._row, self._placed_in = row, None

    def relist(self, subset: Subset | int, order: Order, keeps_row: bool) -> None:
        self.subset, self.order, self._placed_in = subset, order, None
        if not keeps_row:
            self._row = None

    def find(self, query: str) -> None:
        self.query, self.match = query.strip(), 0
        self._is_finding = bool(self.query)

    def next_match(self, by: int) -> None:
        self.match += by
        self._is_finding = bool(self.query)

    def reconcile(self, clustering: Clustering, height: int) -> None:
        self._rows.request(clustering.result, lambda: RowList(clustering))
        if not (rows := self.rows):
            return
        if query := self.query:
            self._matches.request((rows, query), lambda: rows.matching(query))
        matches = self.matches
        if self._is_finding and matches is not None and self.listing is not None:
            self._is_finding = False
            if len(matches):
                self.match %= len(matches)
                self.select_row(int(matches[self.match]))
        subset, order = self.subset, self.order
        self._listing.request((rows, subset, order), lambda: rows.listed(subset, order))
        if (listing := self.listing) is not None:
            self._place_selection(listing, max(height, 1))
            self._request_page(rows, listing, max(height, 1))

    def _place_selection(self, listing: Ints, height: int) -> None:
        if listing is not self._placed_in:
            self._placed_in = listing
            found = np.flatnonzero(listing == (-1 if self._row is None else self._row))
            self.position = int(found[0]) if len(found) else 0
            if not self.top <= self.position < self.top + height:
                self.top = self.position - height // 2
        self.top = min(max(self.top, self.position - height + 1), self.position)
        self.top = max(0, min(self.top, len(listing) - height))

    def _request_page(self, rows: RowList, listing: Ints, height: int) -> None:
        shown, page = range(self.top, min(self.top + height, len(listing))), self.page
        if page and page.positions.start <= shown.start and shown.stop <= page.positions.stop:
            return
        spare = min(ROWS_AT_HAND, CELLS_AT_HAND // len(rows.clustering.table.columns)) // 2
        wanted = range(max(0, shown.start - spare), min(shown.stop + spare, len(listing)))
        self._page.request((id(listing), wanted), lambda: _page(rows, listing, wanted))

    def forget(self, is_new_table: bool) -> None:
        if not isinstance(self.subset, Subset):
            self.subset = Subset.ALL
        if is_new_table:
            self.subset, self.order, self._row = Subset.ALL, Order(), None
            self.find("")
        for part in self._rows, self._listing, self._matches, self._page:
            part.forget()
