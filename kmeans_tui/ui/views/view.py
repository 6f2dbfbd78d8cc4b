"""What every view has in common, and what it may ask of the shell."""

from collections.abc import Sequence
from typing import ClassVar, Protocol

from rich.text import Text
from textual.containers import Container

from kmeans_tui.plot.look import Look
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.ui.commands import Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.registry import TABS, TITLES, folder_of
from kmeans_tui.ui.widgets.pane import Drag, LinkedLine, Spot


class Shell(Protocol):
    @property
    def front(self) -> View:
        """The view that is on screen."""

    def look(self) -> Look: ...

    def view[AnyView: View](self, kind: type[AnyView]) -> AnyView: ...

    def show(self, view: View) -> None: ...

    def reconcile(self) -> None:
        """Catch up now, for a command that goes on to use the run that it has just asked for."""

    def go_home(self) -> None:
        """Show the first view."""

    def go_back(self) -> None:
        """Show the view with a tab that was last in front."""


class View(Container):
    """Override only what is needed, and list the folder in `registry.py`.

    State changes in a command, a mouse handler or `reconcile`, and never in `draw`. A view is
    mounted when it is first shown, so make its panes in `__init__`. A `.tcss` file in its folder
    is loaded with the app.
    """

    STATUS_LINES: ClassVar[int] = 2
    HINTS: ClassVar[Sequence[Hint]] = ()
    """For the footer, most useful first."""
    GUIDE: ClassVar[dict[str, str]] = {}
    """How to read each thing on the screen, by its name."""

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__()
        self.state = state
        self.shell = shell
        folder = folder_of(type(self))
        self.title, self.has_tab = TITLES[folder], folder in TABS

    # Keys

    def commands(self) -> Groups:
        """Those that work while it is in front. They win over shared ones on the same key."""
        return {}

    def commands_everywhere(self) -> Groups:
        """Those that work from every view with a tab."""
        return {}

    def back(self) -> bool:
        """Escape was pressed. Returns whether there was something to back out of."""
        return False

    @property
    def unsaved(self) -> str:
        """A sentence on what would be lost by quitting, if anything would."""
        return ""

    # The mouse. A pane's links are followed before any of these is called.

    def clicked(self, spot: Spot) -> None:
        """The button went down and up in one place."""

    def dragged(self, drag: Drag) -> None:
        """Called for each move with the button down, and once more when it is let go."""

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        """The wheel was turned."""

    def hovered(self, spot: Spot | None) -> bool:
        """The pointer moved, or left the panes. Returns whether that changes the screen."""
        return False

    # Keeping up with the shared state

    def entered(self) -> None:
        """It has come to the front."""

    def data_changed(self, is_new_table: bool) -> None:
        """The table or its features changed. Every view is told, in front or not."""

    def run_changed(self) -> None:
        """The data or the settings now call for another run. Every view is told."""

    def wanted_runs(self) -> list[Settings]:
        """The runs to compute while it is in front. They arrive in `state.playbacks`."""
        return [self.state.session.settings]

    def reconcile(self, look: Look) -> None:
        """Request background values, and bring selections within range.

        Called on the view in front after each command, finished job and change of layout. Until
        the view has been laid out, its panes have no size.
        """

    # K, for a view that selects one of its own

    @property
    def selected_settings(self) -> Settings:
        """What the inputs show."""
        return self.state.session.settings

    def set_k(self, k: int) -> None:
        self.state.set_k(k)

    def change_k(self, by: int) -> None:
        self.set_k(self.state.session.k + by)

    def take_selected(self) -> None:
        """Make the selected K that of the settings, as before an export."""

    # Drawing

    def lay_out(self) -> None:
        """Show, hide and size the panes. Unlike `draw`, it is called even with nothing to show."""

    def draw(self, look: Look) -> None:
        raise NotImplementedError

    def status(self, width: int, look: Look) -> Sequence[Text | LinkedLine]:
        """The lines under the view. With none, the view gets their room."""
        return []
