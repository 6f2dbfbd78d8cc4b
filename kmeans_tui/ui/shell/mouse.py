"""Turning the terminal's mouse reports into clicks, drags, turns of the wheel and hovering."""

from functools import partial

from textual import events
from textual.errors import NoWidget
from textual.screen import Screen

from kmeans_tui.ui.commands import Action
from kmeans_tui.ui.views.view import View
from kmeans_tui.ui.widgets.pane import Drag, Pane, Spot


class Mouse:
    def __init__(self, screen: Screen[None]) -> None:
        self._screen = screen
        self._drag: Drag | None = None
        """From the moment that the button goes down."""
        self._has_moved = False

    def action_for(self, event: events.MouseEvent, view: View) -> Action | None:
        """What a report calls for. Hovering is not an action: see `spot_at`."""
        if isinstance(event, events.MouseDown):
            spot = self.spot_at(event)
            self._drag = Drag(spot, spot, spot) if spot else None
            self._has_moved = False
            return None
        if isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            spot = self.spot_at(event)
            is_up = isinstance(event, events.MouseScrollUp)
            return partial(view.scrolled, spot, is_up) if spot else None
        if self._drag is None:
            return None
        before = self._drag
        start, now = before.start, before.start.pane.spot_at(event.x, event.y, before.start.button)
        if isinstance(event, events.MouseUp):
            self._drag = None
            if self._has_moved:
                return partial(view.dragged, Drag(start, before.now, now, is_over=True))
            return start.pane.link_at(now) or partial(view.clicked, now)
        if isinstance(event, events.MouseMove) and event.button and now != before.now:
            self._drag, self._has_moved = Drag(start, before.now, now), True
            return partial(view.dragged, self._drag)
        return None

    def spot_at(self, event: events.MouseEvent) -> Spot | None:
        try:
            widget, _ = self._screen.get_widget_at(event.x, event.y)
        except NoWidget:
            return None
        return widget.spot_at(event.x, event.y, event.button) if isinstance(widget, Pane) else None
