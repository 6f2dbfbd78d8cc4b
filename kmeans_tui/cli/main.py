"""The `kmeans-tui` command: pick what to run, and turn failures into sentences and exit codes."""

import os
import signal
import sys
from collections.abc import Sequence

from kmeans_tui.cli.arguments import parse_arguments, reading_from, settings_from
from kmeans_tui.core.machine import reuse_freed_memory
from kmeans_tui.data.limits import fit_under_address_limit, have_polars_free_memory
from kmeans_tui.errors import EXPECTED_ERRORS
from kmeans_tui.settings.clustering import parse
from kmeans_tui.settings.start import FromModel
from kmeans_tui.text import explain


def main(words: Sequence[str] | None = None) -> int:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # Closed by the shell, as with >&-.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        _dispatch(sys.argv[1:] if words is None else words)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants. Without this, Python would complain as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except EXPECTED_ERRORS as error:
        print(f"kmeans-tui: {explain(error)}", file=sys.stderr)
        return 1 if isinstance(error, OSError) else 2
    return 0


def _dispatch(words: Sequence[str]) -> None:
    """Each half imports its own libraries, so that --help and mistakes are answered at once."""
    arguments = parse_arguments(words)
    reading, settings = reading_from(arguments), settings_from(arguments)
    fit_under_address_limit()
    reuse_freed_memory()
    have_polars_free_memory()
    if isinstance(settings.init, FromModel):
        from kmeans_tui.analysis.model.refit import with_model_loaded

        settings = with_model_loaded(settings)
    if arguments.command:
        from kmeans_tui.cli.commands import run_command

        run_command(arguments, reading, settings)
        return
    compared = parse("compare", arguments.compare) if arguments.compare else ()
    from kmeans_tui.ui.launch import launch

    launch(arguments.data, reading, settings, compared, arguments.marker)
