"""The lines above and below the views."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.style import Style
from rich.text import Text

from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import plain
from kmeans_tui.settings.clustering import SCALES
from kmeans_tui.text import count
from kmeans_tui.ui.commands import Action, Hint, symbol
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import LinkedLine, Pane

ALWAYS_HINTED = Hint("?", "help"), Hint("q", "quit")
MOST_NOTICE_LINES = 8


class Header(Pane):
    """The data on the left, where a click opens the picker, and the views on the right."""

    def __init__(self) -> None:
        super().__init__("header", "")

    def draw(
        self, state: State, tabs: Mapping[str, Action], active: str, pick: Action, look: Look
    ) -> None:
        width = self.size.width
        labels = [
            f" {number} {title} " if width >= 100 or title == active else f" {number} "
            for number, title in enumerate(tabs, 1)
        ]
        line = LinkedLine()
        line.add(self._about_data(state, look, width - len("".join(labels)) - 1), pick)
        for label, (title, show) in zip(labels, tabs.items(), strict=True):
            style = look.accent + Style(reverse=True) if title == active else look.muted
            line.add(Text(label, style), show)
        self.show([line.text], links=line.links())

    def _about_data(self, state: State, look: Look, room: int) -> Text:
        name, facts = plain("no data", "bold"), [""]
        if state.opened:
            dataset = state.opened.dataset
            name, rows = plain(dataset.title, "bold"), dataset.rows_summary
            features = f"{rows} · {count(len(dataset.features), 'feature')}"
            facts = [f"{features}, {SCALES[dataset.scale]}", features, rows]
        fitting = next((text for text in facts if name.cell_len + len(text) + 3 <= room), facts[-1])
        name.truncate(max(4, room - len(fitting) - 3), overflow="ellipsis")
        line = Text.assemble(name, (" ▼ ", look.accent), fitting)
        line.truncate(max(room, 1), pad=True)
        return line


class Status(Pane):
    """What the view has to say, unless the data is on its way."""

    def __init__(self) -> None:
        super().__init__("status", "")

    def draw(self, state: State, lines: list[Text], look: Look) -> None:
        if pending := state.session.pending:
            lines = [plain(pending.doing), Text("esc cancels", look.muted)]
        elif not state.opened and not lines:
            lines = [Text("Press o to open some data.")]
        self.display = bool(lines)
        self.show(lines)


class Footer(Pane):
    """As many hints as fit, and then help and quit."""

    def __init__(self) -> None:
        super().__init__("hints", "")

    def draw(
        self, hints: Sequence[Hint], press: Callable[[str], None], width: int, look: Look
    ) -> None:
        shown = list(hints)
        while shown and sum(map(_width_of, [*shown, *ALWAYS_HINTED])) - 2 > width:
            shown.pop()
        line = LinkedLine()
        for hint in (*shown, *ALWAYS_HINTED):
            keys = hint.keys.split()
            for key in keys:
                line.add(Text(symbol(key), look.accent), partial(press, key))
            line.add(Text(f" {hint.label}", look.muted), partial(press, keys[-1]))
            line.add(Text("  "))
        line.text.rstrip()
        self.show([line.text], links=line.links())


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
