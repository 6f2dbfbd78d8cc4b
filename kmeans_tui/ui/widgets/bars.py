"""The lines above and below the views."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.tables import plain
from kmeans_tui.present.narration import gap_to_best, step_sentence
from kmeans_tui.settings.clustering import SCALES
from kmeans_tui.text import count, listing, printable
from kmeans_tui.ui.keymap import HINTS
from kmeans_tui.ui.state.state import State, ViewName
from kmeans_tui.ui.widgets.pane import Pane

TABS: dict[ViewName, str] = {
    "run": "Run",
    "compare": "Compare",
    "choose": "Choose K",
    "clusters": "Clusters",
}


class Header(Pane):
    """The data on the left, where a click opens the picker, and the views on the right."""

    def __init__(self) -> None:
        super().__init__(classes="")
        self._tab_starts: dict[ViewName, int] = {}

    def draw(self, state: State, look: Look) -> None:
        width = self.size.width
        tabs = [
            (view, f" {i} {title}" if width >= 78 or view == state.view else f" {i}")
            for i, (view, title) in enumerate(TABS.items(), 1)
        ]
        pad = " " * (width >= 110)
        line = self._about_data(state, look, width - sum(len(text + pad) for _, text in tabs) - 1)
        for view, text in tabs:
            self._tab_starts[view] = line.cell_len
            line.append(" ")
            is_active = view == state.view
            line.append(text[1:], look.accent + Style(underline=True) if is_active else look.muted)
            line.append(pad)
        self.show([line])

    def view_at(self, column: int) -> ViewName | None:
        passed = [view for view, start in self._tab_starts.items() if start <= column]
        return passed[-1] if passed else None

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


def status_sentence(state: State) -> str:
    session, cursor, runs = state.session, state.cursor, state.playbacks()
    if session.busy or not runs:
        return printable(session.busy) or "Press o to open some data."
    if placing := state.placing:
        number = len(placing.centers)
        return f"Place center {number} ({number + 1} of {placing.k}): arrows and Enter, or click."
    if not all(run.steps for run in runs):
        return "Choosing the starting centers…"
    if state.view != "compare":
        return step_sentence(runs[0].steps, runs[0].index_at(cursor.position))
    index = max(run.index_at(cursor.position) for run in runs)
    ended = [run.result for run in runs if run.result and index >= len(run.steps) - 1]
    if len(ended) < len(runs):
        return f"step {index} · {len(ended)} of {len(runs)} runs have ended"
    how = "converged" if all(result.converged for result in ended) else "ended, some at the limit"
    return f"step {index} · all runs {how}"


def status_remark(state: State, width: int) -> str:
    """How a textbook run ended; or what is left out, and then a lesson or the advice."""
    opened, sweep, runs = state.opened, state.session.sweep, state.playbacks()
    if not (opened and sweep):
        return ""
    if state.cursor.is_playing:
        return f"▶ Playing at {state.cursor.speed:g} steps a second; space pauses."
    run, advice = runs[0], sweep.advice
    is_over = state.view == "run" and state.cursor.is_at_end(runs)
    if is_over and run.result and run.best_wcss is not None:
        return gap_to_best(run.result.wcss, run.best_wcss)
    # Each remark comes in wordings from full to brief.
    asides = [""]
    if lesson := opened.table.lesson:
        asides = [f"{lesson} Press → to step, space to play."] * (not state.is_touched) + [lesson]
    elif advice:
        k = advice.useful_k
        brief = f"Moved to the advised K={k}" if state.is_on_advice else f"K={k} is advised"
        brief = brief if advice.suggested_k == k else "No cluster structure"
        asides = [f"{brief}. {advice.reason}", f"{brief} (3 says why).", f"{brief}."]
    remarks = [
        f"{first} {second}".strip()
        for second in [*asides, ""]
        for first in _left_out(opened.dataset)
    ]
    return next((remark for remark in remarks if cell_len(remark) <= width), remarks[-1])


def _left_out(dataset: Dataset) -> list[str]:
    dropped, skipped = len(dataset.used) - len(dataset.scaled), list(dataset.skipped)
    rows = [f"{count(dropped, 'row')} with gaps"] * bool(dropped)
    if not (rows or skipped):
        return ["f shows notes on the reading." * bool(dataset.notes)]
    return [
        f"Left out: {'; '.join(rows + [columns] * bool(skipped))} (f)."
        for columns in (printable(listing(skipped)), count(len(skipped), "column"))
    ]


def key_hints(mode: str, width: int, look: Look) -> Text:
    hints, always = HINTS[mode].split("|"), ["? help", "q quit"]
    while hints and len("  ".join(hints + always)) > width:
        hints.pop()
    line = Text()
    for hint in hints + always:
        keys, _, label = hint.partition(" ")
        line.append(keys, look.accent).append(f" {label}  ", look.muted)
    line.rstrip()
    return line
