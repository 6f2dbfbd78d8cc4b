"""The input is never replaced by something that holds less, whatever the user has agreed to."""

from pathlib import Path

from kmeans_tui.data.table import Origin
from kmeans_tui.data.write.atomic import export_format
from kmeans_tui.errors import InputError


def protect_input(origin: Origin, path: Path, is_table: bool = False) -> None:
    """Raise an InputError if writing `path` would lose any of the file that was read.

    Only the labelled table (`is_table`) may take the input's place, and only if it is written in
    the input's own format and the input holds nothing besides the table.
    """
    if not origin.includes(path):
        return
    if not is_table:
        loss = "the data"
    elif origin.extras:
        loss = origin.extras
    elif export_format(path) not in origin.formats:
        loss = "its format"
    else:
        return
    raise InputError(
        f"{path} is the input, and writing over it would lose {loss}: give another name."
    )
