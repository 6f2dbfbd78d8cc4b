"""Every view. Those with a tab get the keys 1, 2, 3 and so on, in this order."""

from kmeans_tui.ui.views.choose.view import ChooseView
from kmeans_tui.ui.views.clusters.view import ClustersView
from kmeans_tui.ui.views.compare.view import CompareView
from kmeans_tui.ui.views.draw.view import DrawView
from kmeans_tui.ui.views.place.view import PlaceView
from kmeans_tui.ui.views.rows.view import RowsView
from kmeans_tui.ui.views.run.view import RunView
from kmeans_tui.ui.views.seeding.view import SeedingView
from kmeans_tui.ui.views.view import View

VIEWS: tuple[type[View], ...] = (
    RunView,
    CompareView,
    ChooseView,
    ClustersView,
    RowsView,
    PlaceView,
    DrawView,
    SeedingView,
)
