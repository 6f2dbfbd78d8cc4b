"""One run, a step at a time, with its working, the elbow and the clusters' sizes beside it."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from kmeans_tui.plot.look import Look
from kmeans_tui.present.narration import gap_to_best, step_sentences
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.plots import (
    Stepping,
    picture_commands,
    scene_of,
    show_scatter,
    zoom_at,
)
from kmeans_tui.ui.views.run.aside import DescentPane, SizesPane
from kmeans_tui.ui.views.run.pointing import Pointing
from kmeans_tui.ui.views.run.restarts import Restarts
from kmeans_tui.ui.views.run.status import about_point, phases, remarks
from kmeans_tui.ui.views.run.working import FEWEST_ROWS, WorksheetPane
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.elbow import ElbowPane
from kmeans_tui.ui.widgets.pane import Drag, LinkedLine, Pane, Spot
from kmeans_tui.ui.wording import fullest

# From this width on, the worksheet does not take the place of the elbow.
ROOM_FOR_BOTH = 116
# On a screen that is shorter than this, the elbow needs the whole side.
ROOM_FOR_SIZES = 21
# The worksheet opens by itself for a table of up to so many rows.
SMALL_TABLE = 40
SCROLL = 3


class RunView(View):
    STATUS_LINES = 3
    HINTS = (
        Hint("left right", "step"),
        Hint("up down", "K"),
        Hint("r", "restart"),
        Hint("m", "place"),
        Hint("b", "regions"),
        Hint("o", "open"),
        Hint("e", "export"),
        Hint("w", "working"),
        Hint("v", "k-means++"),
        Hint("tab", "settings"),
        Hint("f", "features"),
        Hint("i u", "zoom"),
        Hint("x y p", "axes"),
    )
    GUIDE: ClassVar = {
        "The scatter": "Numbers are centers, and each point has the colour of its center. In an "
        "assign step each point joins its nearest center, and those that changed stand out. In "
        "an update step each center moves to the mean of its points, and leaves a path.",
        "The mouse": "Click a point to see its distances. Drag a center to start a run from "
        "there, drag anywhere else to pan, and turn the wheel to zoom.",
        "The timeline": "● is the step shown, and ◆ a jump of the search, which frees centers "
        "that k-means left stuck. Under it, each restart (r) adds ● if it reached the best "
        "WCSS, or × if not.",
        "The elbow": "WCSS is the sum of squared distances from points to their centers. It always "
        "falls as K rises; ◆ marks where it stops falling fast, and ● the current K.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._scatter, self._worksheet = Pane("scatter"), WorksheetPane(self._toggle_point)
        self._elbow, self._descent = ElbowPane("elbow"), DescentPane()
        self._sizes = SizesPane("sizes")
        self._aside = Vertical(self._elbow, self._descent, self._sizes, classes="aside")
        self._worksheet.display = False
        self._stepping = Stepping(state, state.cursor)
        self._pointing = Pointing(state)
        self._restarts = Restarts(state.jobs, state.changed)
        self._highlight: int | None = None
        self._point: int | None = None
        """The selected one, among the used rows."""
        self._wants_worksheet: bool | None = None
        """None until the user has said."""
        self._scrolled_to = 0

    def compose(self) -> ComposeResult:
        yield from (self._scatter, self._worksheet, self._aside)

    def commands(self) -> Groups:
        return {
            "Stepping": self._stepping.commands(),
            "The working": [
                Command("w", "Worksheet on or off", self._toggle_worksheet),
                Command(".", "Select the next point", partial(self._next_point, 1)),
                Command(",", "Select the point before", partial(self._next_point, -1)),
                Command(">", "Scroll it down", partial(self._scroll, SCROLL)),
                Command("<", "Scroll it up", partial(self._scroll, -SCROLL)),
            ],
            "The picture": [
                *picture_commands(self.state),
                Command("c", "Highlight the next cluster", partial(self._cycle_highlight, 1)),
                Command("C", "Highlight the one before", partial(self._cycle_highlight, -1)),
            ],
        }

    @property
    def _has_worksheet(self) -> bool:
        opened = self.state.opened
        if opened is None or self.state.is_maximized:
            return False
        if self._wants_worksheet is not None:
            return self._wants_worksheet
        return len(opened.dataset.scaled) <= SMALL_TABLE and self.app.size.width >= ROOM_FOR_BOTH

    def _toggle_worksheet(self) -> None:
        self.state.need_data()
        self._wants_worksheet, self.state.is_maximized = not self._has_worksheet, False

    def _scroll(self, by: int) -> None:
        rows = len(self.state.need_data().dataset.scaled)
        furthest = max(rows - FEWEST_ROWS, self.state.session.k - 1)
        self._scrolled_to = min(max(self._scrolled_to + by, 0), furthest)

    def _next_point(self, by: int) -> None:
        rows = len(self.state.need_data().dataset.scaled)
        self._select(0 if self._point is None else (self._point + by) % rows)

    def _select(self, point: int | None) -> None:
        self._point = point
        if point is not None:
            self._scrolled_to = max(point - SCROLL, 0)

    def _toggle_point(self, point: int) -> None:
        self._point = None if point == self._point else point

    def _cycle_highlight(self, by: int) -> None:
        """Through each cluster, and then none."""
        k = self.state.session.k
        following = ((k if self._highlight is None else self._highlight) + by) % (k + 1)
        self._highlight = None if following == k else following

    def _toggle_highlight(self, cluster: int) -> None:
        self._highlight = None if cluster == self._highlight else cluster

    def _use_seed(self, seed: int) -> None:
        self.state.apply(replace(self.state.session.settings, seed=seed))

    def back(self) -> bool:
        had_any = self._highlight is not None or self._point is not None
        self._highlight = self._point = None
        return had_any

    def clicked(self, spot: Spot) -> None:
        if spot.pane is self._elbow:
            from kmeans_tui.ui.views.choose.view import ChooseView

            self.shell.show(self.shell.view(ChooseView))
        elif spot.pane is self._descent:
            self._go_to_charted(spot.column)
        elif spot.pane is self._scatter and (backdrop := self.state.camera.last_backdrop):
            self._select(backdrop.row_near(spot.column - backdrop.margin, spot.row))

    def dragged(self, drag: Drag) -> None:
        if drag.start.pane is self._descent:
            self._go_to_charted(drag.now.column)
        elif drag.start.pane is self._scatter and (backdrop := self.state.camera.last_backdrop):
            self._pointing.drag(drag, backdrop)

    def _go_to_charted(self, column: int) -> None:
        if (step := self._descent.step_at(column)) is not None:
            self._stepping.go_to(step)

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        if spot.pane is self._scatter:
            zoom_at(self.state.camera, spot, is_up)
        elif spot.pane is self._worksheet:
            self._scroll(-1 if is_up else 1)

    def hovered(self, spot: Spot | None) -> bool:
        on_scatter = spot if spot and spot.pane is self._scatter else None
        return self._pointing.hover(on_scatter, self.state.camera.last_backdrop)

    def entered(self) -> None:
        self._pointing.let_go()

    def data_changed(self, is_new_table: bool) -> None:
        self._point, self._scrolled_to = None, 0

    def run_changed(self) -> None:
        self._highlight = None
        self._pointing.let_go()
        self._restarts.note(self.state.need_data().dataset, self.state.session.settings)

    def reconcile(self, look: Look) -> None:
        self.state.camera.frame(self._scatter.room, look.marker)
        if run := self.state.run:
            self._restarts.reconcile(run)

    def lay_out(self) -> None:
        has_worksheet, (width, height) = self._has_worksheet, self.app.size
        self._worksheet.display = has_worksheet
        has_room = width >= ROOM_FOR_BOTH or not has_worksheet
        self._aside.display = has_room and not self.state.is_maximized
        self.set_class(has_worksheet, "working")
        self._sizes.display = height >= ROOM_FOR_SIZES
        most_rows = max(3, min(height - 18, 7), height // 3 - 3)
        self._sizes.styles.height = min(self.state.session.k, most_rows) + 2

    def draw(self, look: Look) -> None:
        state, run = self.state, self.state.run
        if run is None or state.opened is None:
            pending = state.session.pending
            self._scatter.say("" if pending else "Press o to open some data.")
            return
        index = run.index_at(state.cursor.position)
        self._draw_scatter(run, look)
        if self._pointing.held is not None:
            # What these say of the step is not true of the centers as they now stand.
            for pane in self._worksheet, self._sizes:
                pane.say("Let go to run from here.", pane.titles[0])
            return
        if self._has_worksheet and run.steps:
            steps, dataset = run.steps[: index + 1], state.opened.dataset
            self._worksheet.draw(dataset, steps, run.colours, self._point, self._scrolled_to, look)
        if self._aside.size.area:
            names = state.session.names_of(run.result) if state.cursor.is_at_end([run]) else ()
            self._elbow.draw(state.session.sweep, state.session.k, look)
            self._descent.draw(run, index, look)
            self._sizes.draw(run, index, names, self._highlight, self._toggle_highlight, look)

    def _draw_scatter(self, run: Playback, look: Look) -> None:
        state, pointing = self.state, self._pointing
        title = f"K={state.session.k}"
        backdrop = state.camera.backdrop(self._scatter.room)
        if backdrop is None:
            self._scatter.say("drawing…", title)
            return
        if self._highlight is not None:
            title += f", cluster {self._highlight}"
        scene = replace(
            scene_of(run, state.cursor.position, state.camera.regions),
            highlight=self._highlight,
            keep_paths=state.cursor.has_walked,
            selected=self._point,
            spokes=True,
            dragged=pointing.centers,
            points=state.need_data().dataset.points,
        )
        where = backdrop.describe(*pointing.cell) if pointing.cell else ""
        show_scatter(self._scatter, backdrop, scene, title, look, where)

    def status(self, width: int, look: Look) -> list[Text | LinkedLine]:
        state, run = self.state, self.state.run
        if run is None:
            return [Text()]
        if not run.steps:
            return [Text(), Text("Choosing the starting centers…")]
        index = run.index_at(state.cursor.position)
        last = len(run.steps) - 1 if run.result else None
        sentence = fullest(step_sentences(run.steps, index, last), width)
        if self._pointing.held is not None:
            sentence = f"Moving center {self._pointing.held}: each point follows its nearest."
        ending = phases(run.steps, index, self._stepping.go_to, width, look)
        jumps = [i for i, step in enumerate(run.steps) if step.kind == "relocate"]
        timeline = self._stepping.timeline(jumps, ending, width, look)
        return [timeline, Text(sentence), self._remark(run, index, width, look)]

    def _remark(self, run: Playback, index: int, width: int, look: Look) -> Text | LinkedLine:
        state = self.state
        if self._point is not None:
            wordings = about_point(state.need_data().dataset, run.steps[index], self._point)
        elif len(self._restarts) > 1:
            return self._restarts.strip(run.settings.seed, self._use_seed, width, look)
        elif state.cursor.is_at_end([run]) and run.result and run.best_wcss is not None:
            gap = gap_to_best(run.result.wcss, run.best_wcss)
            wordings = [f"{gap} r tries another start.", gap]
        else:
            wordings = remarks(state)
        return Text(fullest(wordings, width), look.muted)
