"""From the words of a command line to the app or the command that they ask for."""

from collections.abc import Sequence

from kmeans_tui.cli.arguments import parse_arguments, reading_from, settings_from
from kmeans_tui.core.machine import reuse_freed_memory
from kmeans_tui.data.limits import fit_under_address_limit, have_polars_free_memory, share_one_heap
from kmeans_tui.settings.clustering import parse
from kmeans_tui.settings.start import FromModel


def dispatch(words: Sequence[str]) -> None:
    """Each half imports its own libraries, so that --help and mistakes are answered at once."""
    arguments = parse_arguments(words)
    reading, settings = reading_from(arguments), settings_from(arguments)
    fit_under_address_limit()
    share_one_heap()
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
