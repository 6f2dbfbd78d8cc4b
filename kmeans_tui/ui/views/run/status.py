"""The lines under the Run view: the timeline's phases, and what else there is to know."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rich.text import Text

from kmeans_tui.core.results import Step, StepKind
from kmeans_tui.data.catalogue import TRUE_GROUP
from kmeans_tui.data.features.dataset import Dataset
from kmeans_tui.data.features.judging.choice import WEIGHT
from kmeans_tui.data.features.rows import Reason
from kmeans_tui.plot.look import Look
from kmeans_tui.present.worksheet import working_of_square
from kmeans_tui.text import count, listing, printable
from kmeans_tui.ui.state.starts import file_row
from kmeans_tui.ui.state.state import State
from kmeans_tui.ui.widgets.pane import LinkedLine

PHASES: dict[StepKind, str] = {
    "start": "start",
    "assign": "assign",
    "update": "update",
    "reseed": "update",
    "relocate": "search",
    "refine": "search",
}
FIRST_TIPS = "Press → to step, or v to watch k-means++ pick a start.", "Press → to step."
LATER_TIPS = "Drag a center, or click a point; w shows the working.", "w shows the working."
# With less width than this, the timeline does without the iteration's number.
ROOM_FOR_ITERATION = 76


def phases(
    steps: Sequence[Step], index: int, go_to: Callable[[int], None], width: int, look: Look
) -> LinkedLine:
    """The kinds of step in this run, with the current one lit. A click goes to the next such."""
    line, names = LinkedLine(), [PHASES[step.kind] for step in steps]
    if width >= ROOM_FOR_ITERATION:
        step = steps[index]
        words = "start" if index == 0 else "end" if step.last else f"iteration {step.iteration}"
        if names[index] == "search" and not step.last:
            words = ""  # The search comes between iterations, and belongs to none.
        room = len(f"iteration {steps[-1].iteration}")
        line.add(Text(f"{words:>{room}} ", look.muted))
    for name in "assign", "update", "search":
        found = [i for i, each in enumerate(names) if each == name]
        if found:
            following = next((i for i in found if i > index), found[0])
            style = look.cursor if names[index] == name else look.muted
            line.add(Text(f" {name} ", style), partial(go_to, following))
    return line


def about_point(dataset: Dataset, step: Step, row: int) -> list[str]:
    """The selected point and its center, in wordings from full to brief."""
    name = printable(dataset.row_name(row))
    number = str(file_row(dataset, row))
    subject = f"Row {number}" if name == number else f"Row {number} ({name})"
    labels = step.labels_of(np.array([row]))
    if labels is None:
        return [f"{subject} has no cluster yet."]
    cluster = int(labels[0])
    working = working_of_square(dataset, row, step.centers[cluster])
    brief = f"{subject} is in cluster {cluster}"
    square = working.rpartition(" ")[2]
    return [f"{brief}: {working}", f"{brief}, at squared distance {square}.", f"{brief}."]


def remarks(state: State) -> list[str]:
    """What is left out, and then a lesson or the advice, in wordings from full to brief."""
    opened, sweep = state.opened, state.session.sweep
    if not (opened and sweep):
        return [""]
    if opened.is_preview:
        rest = "The rest are being read." if state.session.pending else "The rest were not read."
        return [f"These are only the {opened.rows_in_brief}. {rest}"]
    tips, asides = [], []
    if lesson := opened.table.lesson:
        tips = [f"{lesson} {tip}" for tip in (LATER_TIPS if state.cursor.position else FIRST_TIPS)]
        asides = [lesson]
    elif advice := sweep.advice:
        brief = advice.headline
        if state.is_on_advice:
            brief = f"Moved to the advised K={advice.useful_k}."
        asides = [advice.reason, f"{brief} Press 3 for why.", brief]
    facts = _left_out(opened.dataset)
    if opened.dataset.sample:
        facts = [
            f"A weighted sample is shown; an export labels every row. {each}" for each in facts
        ]
        facts.append("A weighted sample is shown.")
    fuller = [f"{facts[0]} {each}".strip() for each in tips]
    return fuller + [f"{first} {second}".strip() for second in [*asides, ""] for first in facts]


def _left_out(dataset: Dataset) -> list[str]:
    """In wordings from full to brief."""
    dropped = len(dataset.used) - len(dataset.scaled)
    rows = []
    if dropped:
        have_gaps = np.count_nonzero(dataset.placed.rows.reasons == Reason.GAPS) == dropped
        rows = [
            count(dataset.placed.rows.counted(~dataset.used), "row")
            + (" with gaps" if have_gaps else "")
        ]
    skipped = [
        name for name, why in dataset.skipped.items() if name != TRUE_GROUP and why != WEIGHT
    ]
    if skipped:
        columns = printable(listing(skipped)), count(len(skipped), "column")
        return [f"Left out: {'; '.join([*rows, each])} (f)." for each in columns]
    if rows:
        return [f"Left out: {rows[0]} (f)."]
    return ["f shows notes on the data." if dataset.notes else ""]
