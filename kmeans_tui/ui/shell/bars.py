"""The lines above and below the views."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import plain
from kmeans_tui.text import count, printable, shortened
from kmeans_tui.ui.commands import Action, Hint, symbol
from kmeans_tui.ui.state.opened import Opened
from kmeans_tui.ui.state.progress import Progress
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import LinkedLine, Pane

# The header keeps this much for the data, by giving up the titles of the other tabs if need be.
LEAST_ROOM_FOR_DATA = 28
LEAST_NAME = 14
MOST_NOTICE_LINES = 8
BAR_WIDTHS = range(8, 30)


class Header(Pane):
    """The data on the left, where a click opens the picker, and the views on the right."""

    def __init__(self) -> None:
        super().__init__("header", "")

    def draw(
        self, state: State, tabs: Mapping[str, Action], active: str, pick: Action, look: Look
    ) -> None:
        width = self.size.width
        labels = [f" {number} {title} " for number, title in enumerate(tabs, 1)]
        if width - len("".join(labels)) < LEAST_ROOM_FOR_DATA:
            labels = [
                label if title == active else f" {label.split()[0]} "
                for label, title in zip(labels, tabs, strict=True)
            ]
        if list(tabs)[-1] != active:
            labels[-1] = labels[-1].rstrip()
        line = LinkedLine()
        line.add(_about_data(state.opened, width - len("".join(labels)), look), pick)
        for label, (title, show) in zip(labels, tabs.items(), strict=True):
            tab = Text(label, look.cursor if title == active else look.muted)
            if title != active:
                tab.stylize(look.accent, 1, 2)
            line.add(tab, show)
        self.show([line.text], links=line.links())


def _about_data(opened: Opened | None, room: int, look: Look) -> Text:
    """The name, and the fullest facts that leave it room."""
    name, facts = "no data", [""]
    if opened:
        dataset = opened.dataset
        name, rows, brief = printable(dataset.title), dataset.rows_summary, opened.rows_in_brief
        if opened.is_preview:
            rows = brief
        features = f"{rows} · {count(len(dataset.features), 'feature')}"
        facts = [f"{features}, {dataset.scaling_summary}", features, rows]
        facts = [each for each in facts if cell_len(name) + len(each) + 3 <= room]
        facts.append(rows if LEAST_NAME + len(rows) + 3 <= room else brief)
    name = shortened(name, max(4, room - len(facts[0]) - 3))
    line = Text.assemble((name, "bold"), (" ▼ ", look.accent), facts[0])
    line.truncate(max(room, 1), pad=True)
    return line


class Status(Pane):
    """What the view has to say."""

    def __init__(self) -> None:
        super().__init__("status", "")

    def draw(self, lines: Sequence[Text | LinkedLine], height: int) -> None:
        self.display, self.styles.height = bool(lines), height
        links = [
            link
            for row, line in enumerate(lines)
            if isinstance(line, LinkedLine)
            for link in line.links(row)
        ]
        self.show([each if isinstance(each, Text) else each.text for each in lines], links=links)


class Footer(Pane):
    """The keys that are most useful now or, during long work, how far that has come."""

    TAKES_FOCUS_AWAY = False

    def __init__(self) -> None:
        super().__init__("hints", "")
        self._drawn: object = None

    def draw(
        self,
        hints: Sequence[Hint],
        always: Sequence[Hint],
        press: Callable[[str], None],
        look: Look,
    ) -> None:
        """As many of `hints` as fit, and then `always`."""
        if (wanted := (hints, always, self.size.width, look)) == self._drawn:
            return
        self._drawn, shown = wanted, list(hints)
        while shown and sum(map(_width_of, [*shown, *always])) - 2 > self.size.width:
            shown.pop()
        line = LinkedLine()
        _add_hints(line, [*shown, *always], press, look)
        self.show([line.text], links=line.links())

    def draw_progress(self, progress: Progress, press: Callable[[str], None], look: Look) -> None:
        self._drawn = None
        cancel = Hint("escape", "cancel")
        figures = "" if progress.share is None else f" {progress.share:.0%}"
        if progress.time_left:
            figures += f", {progress.time_left}"
        room = self.size.width - len(figures) - _width_of(cancel) - 1
        doing = shortened(printable(progress.doing), max(room - BAR_WIDTHS.start, LEAST_NAME))
        line = LinkedLine()
        line.add(Text(doing))
        if progress.share is not None:
            cells = min(max(room - cell_len(doing), 0), BAR_WIDTHS.stop)
            done = math.floor(progress.share * cells)
            line.add(
                Text.assemble(" ", ("━" * done, look.strong), ("─" * (cells - done), look.faint))
            )
        line.add(Text(f"{figures}  "))
        _add_hints(line, [cancel], press, look)
        self.show([line.text], links=line.links())


def _add_hints(
    line: LinkedLine, hints: Sequence[Hint], press: Callable[[str], None], look: Look
) -> None:
    for hint in hints:
        keys = hint.keys.split()
        for key in keys:
            line.add(Text(symbol(key), look.accent), partial(press, key))
        line.add(Text(f" {hint.label}", look.muted), partial(press, keys[-1]))
        line.add(Text("  "))
    line.text.rstrip()


def _width_of(hint: Hint) -> int:
    return sum(len(symbol(key)) for key in hint.keys.split()) + len(hint.label) + 3


class Notice(Pane):
    """A sentence over the foot of the view, until the next command."""

    def __init__(self) -> None:
        super().__init__("notice")

    def draw(self, state: State, width: int) -> None:
        self.display = bool(state.notice)
        if state.notice:
            lines = list(plain(state.notice).wrap(self.app.console, max(width - 4, 20)))
            self.set_class(state.notice_is_error, "error")
            self.styles.height = min(len(lines), MOST_NOTICE_LINES) + 2
            self.show(lines)
