"""How long work tells of its progress."""

from collections.abc import Callable, Iterator

from kmeans_tui.core.threads import check_cancelled, one_ahead
from kmeans_tui.data.read.source import Part, Source

type Report = Callable[[str, float], None]
"""Takes what is being done, and how much of it is done, from 0 to 1."""


def silently(doing: str, share: float) -> None:
    """For a caller that shows no progress."""


def parts_of(source: Source, doing: str, report: Report) -> Iterator[Part]:
    """One pass over the data. A large file's next part is read while the last is being used."""
    for part in one_ahead(source.parts()) if source.is_large else source.parts():
        check_cancelled()
        yield part
        if source.is_large:
            report(doing, part.share)
