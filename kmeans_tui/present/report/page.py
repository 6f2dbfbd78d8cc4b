"""The report's words and tables. Everything from the user's file is escaped on its way in."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from rich.style import Style
from rich.text import Text

from kmeans_tui.analysis.choose import Sweep, choose_k
from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.profile import profile
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.summaries import cluster_rows, example_rows, feature_rows, sweep_rows
from kmeans_tui.plot.tables import Cell
from kmeans_tui.present.narration import ending
from kmeans_tui.present.report.charts import elbow_chart, scatter_chart
from kmeans_tui.settings.command import fit_command
from kmeans_tui.text import count, number, printable

PAPER = Look(background=(255, 255, 255))
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 1100px; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0 } h2 { margin-top: 1.6em; border-bottom: 1px solid #ddd }
.pair { display: flex; flex-wrap: wrap; gap: 1em } figure { flex: 1 1 380px; margin: 0 }
figcaption, .quiet { color: #666 } .scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .25em .7em; text-align: right; white-space: nowrap;
         border-bottom: 1px solid #eee }
.words { text-align: left; white-space: normal }
pre { background: #f4f4f4; padding: 1em; white-space: pre-wrap; overflow-wrap: anywhere }
"""


def write_report(path: Path, clustering: Clustering, sweep: Sweep | None, force: bool) -> None:
    page = _page(clustering, sweep)
    with atomic_file(path, force) as file:
        file.write(page.encode())


def _page(clustering: Clustering, sweep: Sweep | None) -> str:
    dataset, settings, result = clustering.dataset, clustering.settings, clustering.result
    points, seed = dataset.points, settings.seed
    sweep = sweep or choose_k(dataset, settings.for_search())
    scores, advice, about = sweep.scores, sweep.advice, profile(dataset, result, seed)
    assert advice
    steadiness = stability(points, result, seed)
    clusters, colours = (
        range(result.k),
        np.arange(result.k) if clustering.colours is None else clustering.colours,
    )
    scatter, shown = scatter_chart(dataset, result, colours)
    title = _safe(f"{dataset.title}: {count(result.k, 'cluster')}")
    notes = [*dataset.skipped_notes, *dataset.notes]
    examples = (
        f"<details><summary>Cluster {cluster}</summary>"
        f"{_table(example_rows(about, cluster, 3), 0)}</details>"
        for cluster in clusters
    )
    features = range(len(dataset.features))
    command = fit_command(clustering.data, clustering.reading, settings, clustering.names)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{STYLE}</style></head><body>
<h1>{title}</h1>
<p class="quiet">{_safe(dataset.summary)} · WCSS {number(result.wcss)} ·
{ending(result.converged, result.iterations)}</p>
<div class="pair">
<figure>{scatter}<figcaption>{"A sample of" if shown < points.n else "All"} {count(shown, "row")},
with numbered centers.</figcaption></figure>
<figure>{elbow_chart(scores, advice.elbow, result.k)}
<figcaption>The elbow: WCSS by K.</figcaption></figure>
</div>
<h2>Clusters</h2>
{_table(cluster_rows(about, clusters, clustering.names, steadiness, colours, PAPER), -1)}
<p class="quiet">Silhouette is how well a cluster stands apart, and stability how much of it is
found again in resampled data; 1 is best. ≈ marks an estimate from a sample.</p>
<h2>Means and spreads</h2>
{_table(feature_rows(about, features, clusters, clusters, colours, PAPER), 0)}
<p class="quiet">In the file's own units. Orange ↑ is above the overall mean, blue ↓ below.</p>
<h2>Typical and outlying rows</h2>
<p class="quiet">Rows of data are counted from 0.</p>{"".join(examples)}
<h2>Which K?</h2>
<p>{_safe(advice.reason)}</p>
{_table(sweep_rows(scores, advice), -1)}
<h2>How this was made</h2>
<ul>{"".join(f"<li>{_safe(note)}</li>" for note in notes)}</ul>
<pre>{_safe(command)}</pre>
</body></html>
"""


def _safe(text: str) -> str:
    return escape(printable(text))


def _table(rows: Sequence[Sequence[Cell]], words_column: int) -> str:
    def cell(content: Cell, tag: str, is_words: bool) -> str:
        text = content if isinstance(content, Text) else Text(printable(content))
        style = text.style or next((span.style for span in text.spans), None)
        css = style.get_html_style() if isinstance(style, Style) else ""
        attributes = f' style="{css}"' * bool(css) + ' class="words"' * is_words
        return f"<{tag}{attributes}>{escape(text.plain)}</{tag}>"

    lines = (
        "".join(
            cell(content, "td" if r else "th", c == words_column % len(row))
            for c, content in enumerate(row)
        )
        for r, row in enumerate(rows)
    )
    return (
        f'<div class="scroll"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'
    )
