"""A line that shows where in a run the user is. Any part of it can be clicked."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rich.text import Text

from kmeans_tui.plot.look import Look
from kmeans_tui.ui.commands import Action
from kmeans_tui.ui.state.cursor import Player
from kmeans_tui.ui.widgets.pane import LinkedLine

LEAST_TRACK = 8


def timeline(
    index: int,
    count: int,
    landmarks: Sequence[int],
    player: Player,
    toggle: Action,
    go_to: Callable[[int], None],
    ending: LinkedLine,
    width: int,
    look: Look,
) -> LinkedLine:
    """A play button, a track of `count` steps with marks at `landmarks`, and then `ending`."""
    line = LinkedLine()
    if player.is_playing:
        button = Text(f"▶ playing {player.speed:g}/s".ljust(16), look.strong)
    else:
        button = Text.assemble(("■ paused ", look.muted), "(", ("space", look.accent), ")")
    line.add(button, toggle)
    line.add(Text(" "))
    cells = max(LEAST_TRACK, width - line.text.cell_len - ending.text.cell_len - 1)
    last = max(count - 1, 1)

    def cell_of(step: int) -> int:
        return round(step * (cells - 1) / last)

    # With few steps, each gets a notch. In ASCII, it would look like the mark for this step.
    has_notches = 3 * count <= cells and look.marker != "ascii"
    marks = {cell_of(step): "•" for step in range(count)} if has_notches else {}
    marks |= {cell_of(step): "◆" for step in landmarks}
    here = cell_of(index)
    track = "".join(marks.get(cell, "━" if cell < here else "─") for cell in range(cells))
    drawn = Text.assemble((track[:here], look.unassigned), ("●", look.strong))
    for is_mark, run in groupby(track[here + 1 :], lambda each: each != "─"):
        drawn.append("".join(run), look.muted if is_mark else look.faint)
    line.add_slider(drawn, lambda share: go_to(min(round(share * last), count - 1)))
    line.add(Text(" "))
    line.extend(ending)
    return line
