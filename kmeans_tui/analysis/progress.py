"""How long work tells of its progress."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.read.source import Part, Source

Report: TypeAlias = Callable[[str, float], None]
"""Takes what is being done, and how much of it is done, from 0 to 1."""


def silently(doing: str, share: float) -> None:
    """For a caller that shows no progress."""


def parts_of(source: Source, doing: str, report: Report) -> Iterator[Part]:
    """One pass over the data."""
    for part in source.parts():
        check_cancelled()
        yield part
        if source.is_large:
            report(doing, part.share)
