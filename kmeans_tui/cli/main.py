"""The `kmeans-tui` command: run it, and turn failures into sentences and exit codes."""

import os
import signal
import sys
from collections.abc import Sequence

from kmeans_tui.errors import EXPECTED_ERRORS


def main(words: Sequence[str] | None = None) -> int:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # Closed by the shell, as with >&-.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        # Imported here, so that Ctrl+C while NumPy loads is caught like any other.
        from kmeans_tui.cli.dispatch import dispatch

        dispatch(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants. Without this, Python would complain as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except EXPECTED_ERRORS as error:
        from kmeans_tui.text import explain

        print(f"kmeans-tui: {explain(error)}", file=sys.stderr)
        return 1 if isinstance(error, OSError) else 2
    return 0
