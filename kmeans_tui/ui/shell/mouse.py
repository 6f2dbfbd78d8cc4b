"""Turning the terminal's mouse reports into clicks, drags, turns of the wheel and hovering."""

from dataclasses import replace
from functools import partial

from textual import events
from textual.errors import NoWidget
from textual.screen import Screen

from kmeans_tui.ui.commands import Action
from kmeans_tui.ui.views.view import View
from kmeans_tui.ui.widgets.pane import Drag, Link, Pane, Spot


class Mouse:
    def __init__(self, screen: Screen[None]) -> None:
        self._screen = screen
        self._drag: Drag | None = None
        """From the moment that the button goes down."""
        self._has_moved = False
        self._link: Link | None = None

    def action_for(self, event: events.MouseEvent, view: View) -> Action | None:
        """What a report calls for. Hovering is not an action: see `spot_at`."""
        if isinstance(event, events.MouseDown):
            spot = self.spot_at(event)
            self._drag = Drag(spot, spot, spot) if spot else None
            self._has_moved = False
            self._link = spot.pane.link_at(spot) if spot else None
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
            if not self._has_moved:
                return self._link.action if self._link else partial(view.clicked, now)
            return self._dragging(Drag(start, before.now, now, is_over=True), view)
        if isinstance(event, events.MouseMove) and now != before.now:
            self._drag, self._has_moved = Drag(start, before.now, now), True
            return self._dragging(self._drag, view)
        return None

    def _dragging(self, drag: Drag, view: View) -> Action | None:
        if not (self._link and self._link.slides):
            return partial(view.dragged, drag)
        link = drag.start.pane.link_at(replace(drag.now, row=drag.start.row))
        return link.action if link and link.slides else None

    def spot_at(self, event: events.MouseEvent) -> Spot | None:
        try:
            widget, _ = self._screen.get_widget_at(event.x, event.y)
        except NoWidget:
            return None
        return widget.spot_at(event.x, event.y, event.button) if isinstance(widget, Pane) else None
