"""Fitting words to the app: its keys in place of options, and its narrow lines."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from kmeans_tui.settings.reading import Remark


def in_the_app(note: str) -> str:
    if isinstance(note, Remark):
        return f"{note.fact} Press R to change how the file is read."
    return note


def fullest(wordings: Sequence[str], width: int) -> str:
    """The first that fits, or else the last."""
    return next((each for each in wordings if cell_len(each) <= width), wordings[-1])


def packed(items: Sequence[Text], width: int) -> list[Text]:
    """As many to a line as fit."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + 2 + item.cell_len <= width:
            lines[-1] = Text("  ").join([lines[-1], item])
        else:
            lines.append(item)
    return lines
