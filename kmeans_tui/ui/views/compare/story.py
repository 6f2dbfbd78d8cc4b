"""What goes with the panes: a sentence for each, and bands that show where the rows go."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from kmeans_tui.core.assess.lineage import flow_order
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import flow_lines
from kmeans_tui.present.narration import Mention, Words, step_action
from kmeans_tui.ui.state.runs import Playback


def change_line(words: Words, before: Playback, after: Playback, look: Look) -> Text:
    """With each cluster that it names in that cluster's colour."""
    line = Text()
    for part in words:
        if isinstance(part, Mention):
            colour = int((after if part.is_after else before).colours[part.cluster])
            line.append(part.words, look.ink(colour) + Style(bold=True))
        else:
            line.append(part)
    return line


def shortened_to(line: Text, width: int) -> Text:
    """Cut before the last semicolon if need be, since the change in WCSS follows that."""
    cut = line.plain.rfind(";")
    if line.cell_len <= width or cut < 0:
        return line
    story, figure = line[:cut], line[cut:]
    story.truncate(max(10, width - figure.cell_len), overflow="ellipsis")
    return story + figure


def step_line(run: Playback, position: int, look: Look) -> Text:
    action = step_action(run.steps, run.index_at(position)) if run.steps else "starting…"
    return Text.assemble((f"K={run.settings.k}: ", look.muted), action)


def bands(runs: Sequence[Playback], position: int, rows: int, width: int, look: Look) -> list[Text]:
    """How the table's `rows` are grouped by each run at this moment."""
    if position == 0 or not all(len(run.steps) > 1 for run in runs):
        return []
    flows = flow_order([run.steps[run.index_at(position)] for run in runs], rows)
    ks = [len(run.colours) for run in runs]
    return flow_lines(ks, flows, [run.colours for run in runs], width, look)
