"""Several values of K side by side, stepped together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.core.start import Method
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import draw_scatter
from kmeans_tui.plot.tables import window
from kmeans_tui.present.narration import step_count, wcss_wordings
from kmeans_tui.settings.clustering import MOST_COMPARED, Settings
from kmeans_tui.settings.start import k_of
from kmeans_tui.text import decimal, short_number, shortened
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.cursor import END, Cursor, last_step
from kmeans_tui.ui.state.runs import Playback
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.compare.comparison import Comparison, Findings
from kmeans_tui.ui.views.compare.layout import best_grid
from kmeans_tui.ui.views.compare.story import bands, change_line, shortened_to, step_line
from kmeans_tui.ui.views.plots import (
    Stepping,
    out_of_view,
    pan_with,
    picture_commands,
    scene_of,
    zoom_at,
)
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Drag, LinkedLine, Pane, Spot
from kmeans_tui.ui.wording import fullest, packed

# On a screen that is shorter than this, only the changes next to the selected pane are told.
TALL = 26
# The pictures fill their panes, so data of a very odd shape must not decide the grid alone.
SHAPES = 1.0, 2.5
USUAL_SHAPE = 1.6


class CompareView(View):
    HINTS = (
        Hint(", .", "select"),
        Hint("up down", "K"),
        Hint("a", "add"),
        Hint("d", "remove"),
        Hint("enter", "run"),
        Hint("left right", "step"),
        Hint("b", "regions"),
        Hint("z", "enlarge"),
        Hint("e", "export"),
        Hint("x y p", "axes"),
    )
    GUIDE: ClassVar = {
        "The panes": "Each is the same data at another K, with the same axes. A cluster that "
        "survives from one K to the next keeps its colour. sil is the silhouette: the nearer "
        "to 1, the better the clusters stand apart.",
        "The sentences": "At the last step, they tell what changes from each K to the next. "
        "While you step, they tell what each run has just done.",
        "The bands": "Where there is room, each K has a band, with the same rows above one "
        "another, so that a split can be traced.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self._panes = [Pane() for _ in range(MOST_COMPARED)]
        self._story = Pane("story", classes="")
        self._comparison = Comparison(state.jobs, state.changed)
        self._cursor = Cursor(END)
        self._stepping = Stepping(state, self._cursor)

    def compose(self) -> ComposeResult:
        yield from self._panes
        yield self._story

    def open_on(self, ks: Sequence[int]) -> None:
        self._comparison.ks, self._comparison.is_chosen = list(ks), True
        self.shell.show(self)

    def commands(self) -> Groups:
        return {
            self.title: [
                Command(".", "Select the next pane", partial(self._select, 1)),
                Command(",", "Select the pane before", partial(self._select, -1)),
                Command("a", "Add a pane", lambda: self._comparison.add(self._most_k)),
                Command("d", "Remove the selected pane", self._comparison.remove),
                Command("enter", "Run the selected K", self.take_selected),
            ],
            "Stepping": self._stepping.commands(),
            "The picture": picture_commands(self.state),
        }

    @property
    def _most_k(self) -> int:
        return self.state.need_data().most_k

    def _select(self, by: int) -> None:
        self.state.need_data()
        self._comparison.select(by)

    @property
    def selected_settings(self) -> Settings:
        panes = self.wanted_runs()
        return panes[self._comparison.selected] if panes else super().selected_settings

    def set_k(self, k: int) -> None:
        self._comparison.put(k, self._most_k)

    def change_k(self, by: int) -> None:
        self._comparison.change(by, self._most_k)

    def take_selected(self) -> None:
        state = self.state
        state.need_data()
        assert state.session.runs
        selected = self._comparison.selected
        state.session.runs.bring_to_front(state.playbacks[selected])
        state.apply(self.wanted_runs()[selected])
        self.shell.go_home()
        state.cursor.move_to(END)

    def clicked(self, spot: Spot) -> None:
        if spot.pane in self._panes[: len(self._comparison.ks)]:
            self._comparison.selected = self._panes.index(spot.pane)

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        if spot.pane in self._panes:
            zoom_at(self.state.camera, spot, is_up)

    def dragged(self, drag: Drag) -> None:
        if drag.start.pane in self._panes:
            pan_with(self.state.camera, drag)

    def entered(self) -> None:
        self._cursor.position = END
        if opened := self.state.opened:
            self._comparison.fit_to(self.state.session.k, opened.most_k)

    def data_changed(self, is_new_table: bool) -> None:
        self._comparison.fit_to(self.state.session.k, self._most_k)

    def run_changed(self) -> None:
        self._cursor.position = END
        self._comparison.forget()

    def wanted_runs(self) -> list[Settings]:
        settings = self.state.session.settings
        if k_of(settings.start) is not None:
            # A start that suits one K would make that pane better or worse for another reason.
            settings = replace(settings, init=Method.AUTO)
        return [settings.with_k(k) for k in self._comparison.ks]

    def reconcile(self, look: Look) -> None:
        state = self.state
        if state.opened:
            self._cursor.settle(state.playbacks)
            self._comparison.request_findings(state.opened.dataset, state.playbacks)
            state.camera.frame(self._room, look.marker, true_shape=False)

    @property
    def _shown(self) -> Sequence[int]:
        comparison = self._comparison
        return [comparison.selected] if self.state.is_maximized else range(len(comparison.ks))

    @property
    def _room(self) -> tuple[int, int]:
        """One backdrop serves all the panes, so they get the size of the smallest."""
        widths, heights = zip(*(self._panes[i].room for i in self._shown), strict=True)
        return min(widths), min(heights)

    @property
    def _findings(self) -> Findings | None:
        """They describe the results, so they are shown only with the results."""
        return self._comparison.findings if self._cursor.is_at_end(self.state.playbacks) else None

    def lay_out(self) -> None:
        shown, plane = self._shown, self.state.camera.plane
        for i, pane in enumerate(self._panes):
            pane.display = i in shown
        self._story.display = bool(shown) and not self.state.is_maximized
        shape = USUAL_SHAPE
        if plane and plane.x_per_y:
            shape = plane.whole.half_width / plane.whole.half_height / plane.x_per_y
        story_height = self._story_height if self._story.display else 0
        grid = best_grid(
            len(shown) or 1, self.size, story_height, min(max(shape, SHAPES[0]), SHAPES[1])
        )
        heights = ["1fr"] * grid.rows
        if story_height and not grid.has_story_inside:
            heights.append(str(story_height))
        self.styles.grid_size_columns, self.styles.grid_size_rows = grid.columns, len(heights)
        self.styles.grid_rows = " ".join(heights)
        self._story.styles.column_span = 1 if grid.has_story_inside else grid.columns
        self._story.set_class(grid.has_story_inside, "boxed")

    @property
    def _story_height(self) -> int:
        """When it is under the panes: its sentences and, on a tall screen, the bands."""
        count, height = len(self._comparison.ks), self.size.height
        if height < TALL:
            return min(count - 1, 2)
        return 2 * count if height >= TALL + 2 * count else count

    def draw(self, look: Look) -> None:
        state, runs = self.state, self.state.playbacks
        if not runs:
            return
        backdrop = state.camera.backdrop(self._room)
        for i in self._shown:
            self._panes[i].set_class(i == self._comparison.selected, "selected")
            scene = scene_of(runs[i], self._cursor.position, state.camera.regions)
            lines = draw_scatter(backdrop, scene, look) if backdrop else []
            self._panes[i].show(lines, *self._titles(runs[i], i))
        if self._story.size.area:
            self._draw_story(runs, look)

    def _titles(self, run: Playback, i: int) -> tuple[str, str]:
        title = f"▶ K={run.settings.k}" if i == self._comparison.selected else f"K={run.settings.k}"
        if not run.steps:
            return title, ""
        index = run.index_at(self._cursor.position)
        step, scores = run.steps[index], []
        if step.wcss is not None:
            scores.append(f"WCSS {'≈' if step.on_sample else ''}{short_number(step.wcss)}")
        if findings := self._findings:
            score = findings.scores[i]
            scores.append(f"sil {decimal(score.silhouette, score.silhouette_is_estimate)}")
        parting = " · " if self._panes[i].size.width > 28 else " "
        return f"{title} step {index}{' ✓' if step.last else ''}", parting.join(scores)

    def _draw_story(self, runs: Sequence[Playback], look: Look) -> None:
        (width, height), position = self._story.room, self._cursor.position
        if findings := self._findings:
            title = "From each K to the next"
            lines = [
                change_line(words, runs[i], runs[i + 1], look)
                for i, words in enumerate(findings.changes)
            ]
        else:
            title, lines = "This step", [step_line(run, position, look) for run in runs]
            if len(lines) > height:
                lines = packed(lines, width)
        flows = []
        if height >= 2 * len(runs):
            rows = len(self.state.need_data().dataset.scaled)
            flows = bands(runs, position, rows, width, look)
        room = height - len(flows)
        wrapped = [part for line in lines for part in line.wrap(self.app.console, width)]
        if len(wrapped) > room:
            told = window(self._comparison.selected, len(lines), room)
            wrapped = [shortened_to(lines[i], width) for i in told]
        # Spare room makes the bands thicker.
        thickness = min(max((height - len(wrapped) - 1) // len(runs), 1), 3)
        flows = [each for band in flows for each in _thickened(band, thickness)]
        gap = [Text()] * (height - len(wrapped) - len(flows))
        self._story.show([*wrapped, *gap, *flows], title)

    def status(self, width: int, look: Look) -> list[Text | LinkedLine]:
        runs = self.state.playbacks
        if not (runs and all(run.steps for run in runs)):
            return [Text(), Text("Choosing the starting centers…" if runs else "")]
        index = min(self._cursor.position, last_step(runs))
        where = step_count(index, last_step(runs) if all(run.result for run in runs) else None)
        ended = [run.result for run in runs if run.result and index >= len(run.steps) - 1]
        how = f"{len(ended)} of {len(runs)} runs have ended"
        if len(ended) == len(runs):
            is_converged = all(each.converged for each in ended)
            how = "all runs converged" if is_converged else "all runs ended, some at the limit"
        selected = runs[self._comparison.selected]
        wordings = [
            f"{where} · {how} · {wcss} at K={selected.settings.k}"
            for wcss in wcss_wordings(selected.steps, selected.index_at(index))
        ]
        axes = LinkedLine()
        if backdrop := self.state.camera.backdrop(self._room):
            plane = backdrop.plane
            x, y = (shortened(axis.name, width // 4) for axis in (plane.x_axis, plane.y_axis))
            names = f"→ {x}  ↑ {y}"
            axes.add(Text(f" {out_of_view(backdrop)}{names}", look.muted))
        sentence = fullest([*wordings, f"{where} · {how}"], width)
        return [self._stepping.timeline([], axes, width, look), Text(sentence)]


def _thickened(band: Text, thickness: int) -> list[Text]:
    """With its words on the middle line only."""
    blank = band.copy()
    blank.plain = "".join(each if each == "|" else " " for each in band.plain)
    return [band if line == (thickness - 1) // 2 else blank for line in range(thickness)]
