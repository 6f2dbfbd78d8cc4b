"""The starting centers one at a time, with the points shaded by their odds of being the next."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.core.arrays import Floats
from kmeans_tui.core.start import Method
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.plane import Plane
from kmeans_tui.plot.scatter import Scene
from kmeans_tui.plot.summaries import swatch
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import feature_value
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.plots import show_scatter
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import LinkedLine, Pane, Spot

SHADES = 12
FIRST_RULE = "The first center is any row, drawn at random."
LATER_RULE = (
    "A row's odds of being drawn grow with its squared distance to the nearest center so far. "
    "Of a few rows drawn, the one that lowers WCSS most is taken."
)
LAST_RULE = "Far rows had the best odds, so the centers start well spread out."


class SeedingView(View):
    STATUS_LINES = 3
    HINTS = (
        Hint("left right", "center"),
        Hint("enter", "run from these"),
        Hint("r", "draw again"),
        Hint("escape", "back"),
    )
    GUIDE: ClassVar = {
        "k-means++": f"{FIRST_RULE} {LATER_RULE}",
        "The shading": "The more a point stands out, the better its odds of being drawn next.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._scatter, self._rule = Pane("seeding"), Pane("rule", "boxed aside")
        self._chosen = 0
        """How many of the centers are shown."""
        self._redraws = 0

    def compose(self) -> ComposeResult:
        yield from (self._scatter, self._rule)

    def commands_everywhere(self) -> Groups:
        return {"Settings": [Command("v", "Watch k-means++", self.begin)]}

    def commands(self) -> Groups:
        return {
            self.title: [
                Command("right l space", "Choose the next center", self._next),
                Command("left h", "Take a center back", lambda: self._show(self._chosen - 1)),
                Command("r", "Draw the centers again", self._draw_again),
                Command("enter", "Run from these centers", self._run_from_here),
            ]
        }

    def begin(self) -> None:
        self.state.need_data()
        self._chosen = self._redraws = 0
        self.shell.show(self)

    def wanted_runs(self) -> list[Settings]:
        settings = self.state.session.settings
        return [replace(settings, init=Method.PLUS_PLUS, seed=settings.seed + self._redraws)]

    def _show(self, chosen: int) -> None:
        self._chosen = min(max(chosen, 0), self.state.session.k)

    def _next(self) -> None:
        if self._chosen == self.state.session.k:
            self._run_from_here()
        else:
            self._chosen += 1

    def _draw_again(self) -> None:
        self._redraws += 1

    def _run_from_here(self) -> None:
        self.shell.go_home()
        self.state.start_over(self.wanted_runs()[0])

    def clicked(self, spot: Spot) -> None:
        if spot.pane is self._scatter:
            self._next()

    def reconcile(self, look: Look) -> None:
        self._show(self._chosen)
        self.state.camera.frame(self._scatter.room, look.marker)

    @property
    def _playback(self) -> Playback | None:
        return next((each for each in self.state.playbacks if each.steps), None)

    def draw(self, look: Look) -> None:
        state, run = self.state, self._playback
        backdrop, k = state.camera.backdrop(self._scatter.room), state.session.k
        if not (run and backdrop and state.opened):
            return
        # With all of them chosen there is no next one, and so there are no odds.
        seeded = self._chosen if self._chosen < k else None
        scene = Scene(run.steps[:1], run.colours, seeded=seeded, points=state.opened.dataset.points)
        show_scatter(self._scatter, backdrop, scene, f"K={k}", look)

        width = self._rule.size.width
        rule = FIRST_RULE if seeded == 0 else LATER_RULE if seeded else LAST_RULE
        lines = [*Text(rule).wrap(self.app.console, max(width, 1)), Text()]
        if seeded:
            ramp = (("●", look.shade(share)) for share in np.linspace(0, 1, SHADES).tolist())
            lines += [Text.assemble(("low ", look.muted), *ramp, (" high", look.muted)), Text()]
        room = max(self._rule.size.height - len(lines), 0)
        for number in range(max(self._chosen - room, 0), self._chosen):
            place = _on_axes(backdrop.plane, run.steps[0].centers[number])
            lines.append(Text.assemble(swatch(number, run.colours, look), f" at {place}"))
        self._rule.show(lines, "k-means++")

    def status(self, width: int, look: Look) -> list[Text | LinkedLine]:
        chosen, k, run = self._chosen, self.state.session.k, self._playback
        track = LinkedLine()
        for number in range(min(k, width // 5) if run else 0):
            assert run
            style = look.badge(int(run.colours[number])) if number < chosen else look.faint
            track.add(Text(f" {number} ", style), partial(self._show, number + 1))
            track.add(Text(" "))
        sentence = f"k-means++ has chosen {chosen} of {k} centers"
        if chosen == 0:
            then = "Every row has the same odds. Press → to draw the first center."
        elif chosen < k:
            then = f"Points are shaded by their odds of being center {chosen}."
        else:
            then = "Press → or Enter to run k-means from these centers."
        return [track, Text(sentence), Text(then, look.muted)]


def _on_axes(plane: Plane, center: Floats) -> str:
    x, y = plane.project(center[None])[0].tolist()
    values = plane.x_axis.value_at(x), plane.y_axis.value_at(y)
    # Scaling there and back can leave a trace where there should be a zero.
    shown = (feature_value(round(each, 12)) for each in values if each is not None)
    return f"({', '.join(shown)})"
