"""Results to standard output; notes and progress to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.text import Text

from kmeans_tui.plot.look import Look, terminal_is_utf8
from kmeans_tui.present.countdown import Countdown
from kmeans_tui.text import in_ascii, printable

BAR_WIDTH = 24
_countdown = Countdown()


def command_look() -> Look:
    """Basic colours, which suit a background that we cannot know."""
    return Look((255, 255, 255), 16, "braille" if terminal_is_utf8() else "ascii")


def show(lines: Iterable[Text | str]) -> None:
    console = Console(soft_wrap=True)
    with console.capture() as captured:
        for line in lines:
            text = Text(printable(line)) if isinstance(line, str) else line
            text.rstrip()
            console.print(text)
    sys.stdout.write(_encodable(captured.get()))


def show_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(_encodable(printable(note)), file=sys.stderr)


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """One line that says what is going on, gone when it is done. A pipe gets nothing."""
    report_progress(doing)
    try:
        yield
    finally:
        report_progress("")


def report_progress(doing: str, share: float | None = None) -> None:
    """With a `share` from 0 to 1, the line has a bar and the time that is left."""
    if not sys.stderr.isatty():
        return
    line = f"{printable(doing)}..." if doing else ""
    if share is not None:
        filled = round(BAR_WIDTH * share)
        bar = "█" * filled + "░" * (BAR_WIDTH - filled)
        line = f"{printable(doing)} {bar} {share:.0%} {_countdown.time_left(doing, share)}"
    # With wrapping off, a long line cannot leave part of itself behind.
    print(f"\r\x1b[K\x1b[?7l{_encodable(line)}\x1b[?7h", end="", file=sys.stderr, flush=True)


def _encodable(text: str) -> str:
    if terminal_is_utf8() and sys.stdout.encoding.lower().startswith("utf"):
        return text
    return in_ascii(text).encode("ascii", "backslashreplace").decode()
