"""The second line of the status: what else there is to know about this run and its data."""

from rich.cells import cell_len

from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.text import count, listing, printable
from kmeans_tui.ui.state.state import State


def remark(state: State, width: int) -> str:
    """What is left out, and then a lesson or the advice, in the fullest words that fit."""
    opened, sweep = state.opened, state.session.sweep
    if not (opened and sweep):
        return ""
    asides = []
    if lesson := opened.table.lesson:
        if state.cursor.position == 0:
            asides.append(f"{lesson} Press → to step, space to play.")
        asides.append(lesson)
    elif advice := sweep.advice:
        brief = advice.headline
        if state.is_on_advice:
            brief = f"Moved to the advised K={advice.useful_k}."
        asides = [advice.reason, f"{brief} 3 says why.", brief]
    remarks = [
        f"{first} {second}".strip()
        for second in [*asides, ""]
        for first in _left_out(opened.dataset)
    ]
    return next((each for each in remarks if cell_len(each) <= width), remarks[-1])


def _left_out(dataset: Dataset) -> list[str]:
    """In wordings from full to brief."""
    dropped, skipped = len(dataset.used) - len(dataset.scaled), list(dataset.skipped)
    rows = [f"{count(dropped, 'row')} with gaps"] if dropped else []
    if skipped:
        columns = printable(listing(skipped)), count(len(skipped), "column")
        return [f"Left out: {'; '.join([*rows, each])} (f)." for each in columns]
    if rows:
        return [f"Left out: {rows[0]} (f)."]
    return ["f shows notes on the reading." if dataset.notes else ""]
