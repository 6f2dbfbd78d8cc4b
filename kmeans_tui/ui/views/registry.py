"""Every view, by its folder. Those with a tab get the keys 1, 2, 3 and so on, in this order.

A view is imported when it is first needed, so that the first picture waits for only one.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmeans_tui.ui.views.view import View

TABS = {
    "run": "Run",
    "compare": "Compare",
    "choose": "Choose K",
    "clusters": "Clusters",
    "rows": "Rows",
}
# Of the shared keys, a mode has only help, back and quit.
MODES = {
    "place": "Placing centers",
    "draw": "Drawing",
    "seeding": "Watching k-means++",
}
TITLES = TABS | MODES


def view_in(folder: str) -> type[View]:
    """The class `RunView` for the folder `run`, and so on."""
    module = import_module(f"kmeans_tui.ui.views.{folder}.view")
    kind: type[View] = getattr(module, f"{folder.title()}View")
    return kind


def folder_of(kind: type[View]) -> str:
    return kind.__name__.removesuffix("View").lower()


def import_every_view() -> None:
    for folder in TITLES:
        view_in(folder)
