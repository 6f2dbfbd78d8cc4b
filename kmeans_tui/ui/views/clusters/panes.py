"""What the panes of the Clusters view show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rich.style import Style
from rich.text import Text

from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.profile import CategoryProfile, NumberProfile
from kmeans_tui.core.arrays import Ints
from kmeans_tui.plot.grid import GridText, fitting_clusters
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.profiles import histogram_lines, share_lines
from kmeans_tui.plot.summaries import silhouette_line, swatch
from kmeans_tui.plot.tables import chars_in, plain, window
from kmeans_tui.present.clusters import cluster_grid, example_names
from kmeans_tui.present.profiles import (
    description,
    evidence,
    line_for,
    part_of_total,
    profile_grid,
)
from kmeans_tui.text import decimal, printable, shortened
from kmeans_tui.ui.views.clusters.study import Study
from kmeans_tui.ui.widgets.pane import Link, Pane

# Below this width the list of clusters gives the scores' room to the descriptions.
ROOMY = 100
LONGEST_TITLE = 40
SHORTEST_TITLE = 17


@dataclass(frozen=True)
class Painter:
    study: Study
    about: Description
    names: Sequence[str]
    colours: Ints
    look: Look
    select: Callable[[int | None, str | None], None]
    """Takes a cluster, a column or both."""

    def cluster_list(self, pane: Pane, remark: str) -> None:
        study, k, width = self.study, self.about.k, pane.size.width
        listed = window(study.cluster, k, pane.size.height - 1)
        grid = cluster_grid(self.about, study.stability, listed, self.names)
        remarks = [_part(listed, k, "clusters"), remark]
        if width < ROOMY:
            silhouette, stability = (
                cell.text for cell in grid.rows[listed.index(study.cluster)][3:5]
            )
            remarks.append(f"cluster {study.cluster}: silhouette {silhouette}, {stability}")
            grid = grid.with_columns([0, 1, 2, 5])
        text = GridText(grid, self.colours, self.look)
        heading, *lines = text.narrowed(len(grid.headings) - 1, width).lines()
        selected = lines[listed.index(study.cluster)]
        selected.truncate(width, pad=True)
        selected.style = self.look.spotlight
        links = [Link(row, partial(self.select, each, None)) for row, each in enumerate(listed, 1)]
        pane.show([heading, *lines], f"Clusters at K={k}", " · ".join(filter(None, remarks)), links)

    def profiles(self, pane: Pane) -> None:
        study, k, (width, height) = self.study, self.about.k, pane.room
        room = max(1, height - 1)
        first = min(study.place // room * room, max(0, len(study.listed) - room))
        profiles = study.listed[first : first + room]
        nearby = window(study.cluster, k, max(1, width // 4))
        grid = profile_grid([line_for(each, study.cluster) for each in profiles], nearby)

        def as_text(fixed: Sequence[int], clusters: Sequence[int]) -> GridText:
            chosen = grid.with_columns([*fixed, *(3 + at for at in clusters)])
            text = GridText(chosen, self.colours, self.look, gap=1)
            text.widths[0] = min(text.widths[0], LONGEST_TITLE)
            return text.narrowed(0, width, SHORTEST_TITLE)

        # What does not fit goes in this order: the strengths, the ends of names, the figures for
        # all rows (which the status line has too), and then other clusters.
        fixed, clusters = [0, 1, 2], range(len(nearby))
        text = as_text(fixed, clusters)
        if text.width > width or text.widths[0] < min(24, as_text([0], ()).widths[0]):
            fixed = [0, 2] if as_text([0, 2], clusters).width <= width else [0]
            text = as_text(fixed, clusters)
            clusters = fitting_clusters(text, len(fixed), nearby.index(study.cluster), width)
            text = as_text(fixed, clusters).narrowed(0, width)
        heading, *lines = text.evened(max(1, len(fixed) - 1), width).lines()
        spans = text.spans()
        lines[study.place - first].stylize(
            self.look.spotlight + Style(bold=True),
            0,
            chars_in(lines[study.place - first], spans[0].stop),
        )
        columns = dict(zip((nearby[at] for at in clusters), spans[len(fixed) :], strict=True))
        heading.stylize(
            self.look.spotlight, columns[study.cluster].start, columns[study.cluster].stop
        )
        links = []
        for row, name in enumerate([None, *(each.column for each in profiles)]):
            links += [Link(row, partial(self.select, c, name), at) for c, at in columns.items()]
            links.append(Link(row, partial(self.select, None, name)))
        parts = _part(profiles, len(study.listed), "columns ←→"), _part(clusters, k, "clusters")
        pane.show([heading, *lines], "What sets them apart", " · ".join(filter(None, parts)), links)

    def chart(self, pane: Pane) -> None:
        study, profile = self.study, self.study.profile
        title = printable(shortened(profile.column, max(8, pane.size.width - 4)))
        remark = "" if profile.is_feature else "not clustered on"
        if isinstance(profile, CategoryProfile):
            line = line_for(profile, study.cluster)
            if len(profile.levels) <= 2:
                title = printable(shortened(line.title, max(8, pane.size.width - 4)))
            lines = share_lines(
                profile, line.level or 0, study.cluster, self.colours, pane.room, self.look
            )
            pane.show(lines, title, remark)
        elif not isinstance(profile, NumberProfile):
            pane.say(
                f"A column of this kind ({profile.kind}) cannot be drawn. 5 lists the rows.", title
            )
        elif study.distribution:
            lines = histogram_lines(
                study.distribution, study.cluster, self.colours, pane.room, self.look
            )
            pane.show(lines, title, remark)
        else:
            pane.show([], title, remark)

    def examples(self, pane: Pane) -> None:
        study, cluster, width = self.study, self.study.cluster, pane.size.width
        name = self.names[cluster] if self.names else ""
        title = printable(f"Cluster {cluster}: {name or description(self.about, cluster)}")
        ink = self.look.ink(int(self.colours[cluster]))
        lines = [silhouette_line(self.about.silhouettes, cluster, width, ink)]
        if study.examples:
            text = GridText(study.examples, self.colours, self.look)
            longest_name = width - 10 if self.about.clustering.dataset.space.is_embedding else 24
            text.widths = [
                min(each, 24 if at != 1 else longest_name) for at, each in enumerate(text.widths)
            ]
            fitting = max(
                span.stop for span in text.spans() if span.stop <= width or not span.start
            )
            for line in text.lines():
                line.truncate(fitting)
                lines.append(line)
        others = self.about.other_marks(cluster, max(0, pane.size.height - len(lines) - 1))
        if others:
            lines.append(
                Text("It also differs in columns that were not clustered on:", self.look.muted)
            )
            lines += [plain(evidence(each, cluster)) for each in others]
        pane.show(lines, title, "enter lists its rows")

    def status(self) -> list[Text]:
        """The selected column in the selected cluster, and that cluster's rows."""
        about, cluster, profile = self.about, self.study.cluster, self.study.profile
        facts = [part_of_total(about, profile, cluster)]
        if isinstance(profile, NumberProfile | CategoryProfile):
            facts.insert(0, evidence(profile, cluster, with_spread=not facts[0]))
        if isinstance(profile, CategoryProfile):
            facts.append(f"adjusted Rand index {decimal(profile.rand_index)}")
        said = " · ".join(filter(None, facts)) or description(about, cluster)
        rows = "" if about.clustering.dataset.names.column else " rows"
        examples = Text.assemble(
            (f"typical{rows}: ", self.look.muted), plain(example_names(about.typical[cluster]))
        )
        if about.outlying[cluster]:
            examples.append(" · outlying: ", self.look.muted)
            examples.append_text(plain(example_names(about.outlying[cluster])))
        return [swatch(cluster, self.colours, self.look) + plain(f" {said}"), examples]


def _part(shown: Sequence[object], total: int, what: str) -> str:
    return f"{len(shown)} of {total:,} {what}" if len(shown) < total else ""
