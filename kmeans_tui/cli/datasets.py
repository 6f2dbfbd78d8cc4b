"""`kmeans-tui datasets`: the bundled data."""

from argparse import Namespace

from kmeans_tui.cli.console import show, show_json
from kmeans_tui.data.catalogue import CATALOGUE
from kmeans_tui.plot.tables import aligned
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading


def run(arguments: Namespace, reading: Reading, settings: Settings) -> None:
    listed = [
        {"name": name, "rows": each.rows, "k": each.k, "scale": each.scale, "lesson": each.lesson}
        for name, each in CATALOGUE.items()
    ]
    if arguments.json:
        show_json(listed)
        return
    rows = [[name, f"{each.rows:,}", str(each.k), each.lesson] for name, each in CATALOGUE.items()]
    show(aligned([["name", "rows", "K", "what it shows"], *rows], "<>><"))
