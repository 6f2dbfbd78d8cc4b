"""A sheet to draw points on, with the mouse or the keys, and then cluster or save them."""

import os
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from kmeans_tui.data.catalogue import Opening
from kmeans_tui.engine import Derived
from kmeans_tui.errors import EXPECTED_ERRORS, InputError
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter import Scene, draw_scatter
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.text import count, printable
from kmeans_tui.ui.commands import Command, Groups, Hint
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.views.draw.easel import Easel, Tool
from kmeans_tui.ui.views.view import Shell, View
from kmeans_tui.ui.widgets.pane import Drag, LinkedLine, Pane, Spot

RIGHT_BUTTON = 3
# Each way that the pointer moves: its keys, and the columns and rows of one press.
MOVES = {
    "left": ("h", -2, 0),
    "right": ("l", 2, 0),
    "up": ("k", 0, -1),
    "down": ("j", 0, 1),
}


class DrawView(View):
    HINTS = (
        Hint("enter", "cluster"),
        Hint("space", "draw"),
        Hint("left up down right", "move"),
        Hint("u", "undo"),
        Hint("w", "save"),
        Hint("escape", "back"),
        Hint("c", "clear"),
    )
    GUIDE: ClassVar = {
        "The sheet": "Click or drag to use the tool, or move the pointer with the arrows and "
        "press space. Shift and an arrow draws on the way. The right button always erases.",
        "The tools": "Add puts single points just where you point. Spray makes a cloud as wide as "
        "the brush, which is the ring around the pointer. Erase removes what is in the ring.",
        "Your drawing": "Enter clusters it, and D brings you back to change it. It is kept until "
        "you quit, and w saves it as a CSV file.",
    }

    def __init__(self, state: State, shell: Shell) -> None:
        super().__init__(state, shell)
        self.easel = Easel()
        self._tools, self._sheet = Pane("tools", ""), Pane("sheet")
        self._picture: Derived[Backdrop] = Derived(state.jobs, state.changed, interrupt=False)

    def compose(self) -> ComposeResult:
        yield from (self._tools, self._sheet)

    @property
    def unsaved(self) -> str:
        sketch = self.easel.sketch
        if sketch.is_saved or not len(sketch.points):
            return ""
        return f"Your drawing of {count(len(sketch.points), 'point')} is not saved."

    # Keys

    def commands_everywhere(self) -> Groups:
        show = partial(self.shell.show, self)
        return {"Views and data": [Command("D", "Draw your own data", show)]}

    def commands(self) -> Groups:
        easel = self.easel

        def is_framed() -> bool:
            # The view is at the top once the header has made way for it.
            is_laid_out = self.is_mounted and self.region.y == 0
            return is_laid_out and easel.sheet is not None and easel.sheet.size == self._sheet.room

        tools = [
            Command(tool.value, f"Take the tool: {tool.label}", partial(self._take, tool))
            for tool in Tool
        ]
        moves, strokes = [], []
        for way, (letter, right, down) in MOVES.items():
            move, stroke = (partial(self._move, right, down, draws) for draws in (False, True))
            moves.append(Command(f"{way} {letter}", f"Pointer {way}", move, is_framed))
            strokes.append(
                Command(f"{letter.upper()} shift+{way}", f"Draw {way}", stroke, is_framed)
            )
        return {
            "Your drawing": [
                Command("enter", "Cluster the drawing", self._cluster),
                Command("w", "Save the drawing as CSV", self._ask_where, takes_text=True),
                Command("u backspace", "Undo", easel.sketch.undo),
                Command("c", "Clear the sheet", self._clear),
            ],
            "Tools": [
                *tools,
                Command("+", "Larger brush", partial(easel.resize_brush, 1)),
                Command("-", "Smaller brush", partial(easel.resize_brush, -1)),
            ],
            "The pointer": [
                Command("space", "Use the tool here", lambda: self._dab(easel.tool), is_framed),
                *moves,
                *strokes,
            ],
        }

    def _take(self, tool: Tool) -> None:
        self.easel.tool = tool

    def _move(self, right: int, down: int, draws: bool) -> None:
        easel = self.easel
        if easel.sheet is None:
            return
        column, row = easel.pointer
        if draws:
            easel.sketch.end_stroke()
            easel.sweep(easel.tool, column + right, row + down)
        else:
            easel.point_at(column + right, row + down)

    def _dab(self, tool: Tool) -> None:
        if self.easel.sheet:
            self.easel.sketch.end_stroke()
            self.easel.dab(tool)

    def _clear(self) -> None:
        self.easel.sketch.need_points()
        self.easel.sketch.end_stroke()
        self.easel.sketch.clear()
        self.state.tell("Cleared. Press u to bring the drawing back.")

    def _cluster(self) -> None:
        sketch = self.easel.sketch
        table = sketch.table()
        # The command that the export shows must not name a file that holds something else.
        data = str(sketch.path) if sketch.path and sketch.is_saved else "unsaved-drawing.csv"
        self.state.session.open_table(data, table, Opening(regions=True))
        self.shell.go_home()

    async def _ask_where(self) -> None:
        from kmeans_tui.ui.dialogs.dialog import Prompt

        sketch = self.easel.sketch
        sketch.need_points()
        name = str(sketch.path or "drawing.csv")
        await self.app.push_screen(Prompt("Save the drawing as", name, self._save_as))

    def _save_as(self, name: str) -> None:
        from kmeans_tui.ui.dialogs.dialog import Confirm

        path = Path(os.path.expanduser(name.strip()))
        if path.suffix.lower() != ".csv":
            raise InputError("End the name in .csv.")
        if path.is_file():
            # Asked once the prompt has closed.
            confirm = Confirm(f"Replace {path}?", partial(self._replace, path))
            self.app.call_later(self.app.push_screen, confirm)
        else:
            self._save(path, force=False)

    def _replace(self, path: Path) -> None:
        try:
            self._save(path, force=True)
        except EXPECTED_ERRORS as error:
            self.state.fail(error)

    def _save(self, path: Path, force: bool) -> None:
        sketch = self.easel.sketch
        sketch.save(path, force)
        self.state.tell(f"Saved {count(len(sketch.points), 'point')} to {printable(str(path))}.")

    # The mouse

    def _cell_of(self, spot: Spot | None) -> tuple[int, int] | None:
        sheet = self.easel.sheet
        if sheet and spot and spot.pane is self._sheet:
            return spot.column - sheet.margin, spot.row
        return None

    def _tool_for(self, spot: Spot) -> Tool:
        return Tool.ERASE if spot.button == RIGHT_BUTTON else self.easel.tool

    def hovered(self, spot: Spot | None) -> bool:
        if cell := self._cell_of(spot):
            self.easel.point_at(*cell)
        return cell is not None

    def clicked(self, spot: Spot) -> None:
        # A click on the axes or the border draws nothing.
        if self.hovered(spot) and self.easel.pointer == self._cell_of(spot):
            self._dab(self._tool_for(spot))

    def dragged(self, drag: Drag) -> None:
        if drag.before is drag.start and self.hovered(drag.start):
            self.easel.sketch.end_stroke()
            self.easel.dab(self._tool_for(drag.start), is_light=True)
        if cell := self._cell_of(drag.now):
            self.easel.sweep(self._tool_for(drag.start), *cell)

    def scrolled(self, spot: Spot, is_up: bool) -> None:
        self.easel.resize_brush(1 if is_up else -1)

    # Keeping up, and drawing

    def on_show(self) -> None:
        self.screen.add_class("drawing")

    def on_hide(self) -> None:
        self.screen.remove_class("drawing")

    def wanted_runs(self) -> list[Settings]:
        return []

    def reconcile(self, look: Look) -> None:
        easel, points = self.easel, self.easel.sketch.points
        easel.frame(self._sheet.room, look.marker)
        if easel.sheet:
            self._picture.request(
                (easel.sheet, points.tobytes()), lambda: easel.backdrop_of(points)
            )

    def draw(self, look: Look) -> None:
        easel, picture = self.easel, self._picture.latest
        self._draw_tools(look)
        if picture and picture.size == self._sheet.room:
            brush = None if easel.tool is Tool.ADD else easel.radius
            lines = draw_scatter(picture, Scene(pointer=easel.pointer, brush=brush), look)
            self._sheet.show(lines, "Draw your own data · ↑ y", "x →")

    def _draw_tools(self, look: Look) -> None:
        line, easel = LinkedLine(), self.easel
        for tool in Tool:
            label = Text.assemble((f" {tool.value} ", look.accent), f"{tool.label} ")
            if tool is easel.tool:
                label = Text(label.plain, look.cursor)
            line.add(label, partial(self._take, tool))
            line.add(Text(" "))
        line.add(Text.assemble("  ", (" - ", look.accent)), partial(easel.resize_brush, -1))
        line.add(Text(f"brush {easel.radius}"))
        line.add(Text(" + ", look.accent), partial(easel.resize_brush, 1))
        self._tools.show([line.text], links=line.links())

    def status(self, width: int, look: Look) -> list[Text]:
        easel, sketch = self.easel, self.easel.sketch
        facts = [count(len(sketch.points), "point")]
        if easel.sheet:
            facts.append(f"pointer at {easel.sheet.describe(*easel.pointer)}")
        if self.unsaved:
            facts.append("not saved")
        elif len(sketch.points):
            facts.append(f"saved as {printable(str(sketch.path))}")
        advice = "Click, drag or press space to draw. Try long bands, rings or uneven clouds."
        if len(sketch.points):
            advice = "Press Enter to cluster it, and then D to come back and change it."
        return [Text(" · ".join(facts)), Text(advice, look.muted)]
