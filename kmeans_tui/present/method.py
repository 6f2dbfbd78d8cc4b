"""How a clustering was made, for whoever is handed it."""

from kmeans_tui import __version__
from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.present.narration import ending
from kmeans_tui.settings.command import fit_command
from kmeans_tui.text import listing, number


def ending_of(clustering: Clustering) -> str:
    result = clustering.result
    if (
        clustering.whole
        and not result.converged
        and result.iterations < clustering.settings.max_iter
    ):
        return "came close to converging in a few passes over the file"
    return ending(result.converged, result.iterations)


def method_facts(clustering: Clustering, advice: str = "") -> list[tuple[str, str]]:
    """Pairs of a title and a sentence. The last is the command that gives the result again."""
    dataset, result = clustering.dataset, clustering.result
    unit = "km²" if dataset.space.globe else "in the scaled space"
    facts = [
        ("Data", dataset.summary),
        ("Features", listing(dataset.features, 40)),
        ("Scaling", dataset.space.words),
        (
            "Clustering",
            f"K-means with K={result.k}, which {ending_of(clustering)}. "
            f"WCSS {number(clustering.wcss, 7)} ({unit}).",
        ),
    ]
    if advice:
        facts.append(("Advice on K", advice))
    notes = [note for note in dataset.notes if not note.startswith("Scaling: ")]
    facts += [("Note", note) for note in (*dataset.skipped_notes, *notes)]
    command = fit_command(
        clustering.data, clustering.reading, clustering.settings, clustering.names
    )
    return [*facts, ("Made with", f"kmeans-tui {__version__}"), ("Command", command)]
