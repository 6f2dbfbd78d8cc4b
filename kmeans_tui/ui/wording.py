"""Saying in the app's terms what the commands say with an option."""

from kmeans_tui.settings.reading import Remark


def in_the_app(note: str) -> str:
    if isinstance(note, Remark):
        return f"{note.fact} Press R to change how the file is read."
    return note
