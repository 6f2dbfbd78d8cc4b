"""Leaving with a result: the labelled table, the model, the report and the animation.

Polars, Jinja and Pillow are imported only for the output that needs them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_tui.analysis.applying import labelled_parts
from kmeans_tui.analysis.choose import Sweep, choose_k
from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.describe.description import Description, describe, stability_of
from kmeans_tui.analysis.large.settling import prediction_for, settled
from kmeans_tui.analysis.model.model import model_of
from kmeans_tui.analysis.model.storage import save_model
from kmeans_tui.analysis.progress import Report, silently
from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.table import Table
from kmeans_tui.data.write.atomic import check_target, export_format
from kmeans_tui.data.write.protect import protect_input
from kmeans_tui.errors import InputError
from kmeans_tui.present.workbook import extra_sheets

if TYPE_CHECKING:
    from kmeans_tui.data.write.labelled import Labelled

type TakeRows = Callable[[Iterable[Labelled]], list[str]]


@dataclass(frozen=True)
class Outputs:
    """The files to write. None is for one that is not wanted."""

    table: Path | None = None
    model: Path | None = None
    report: Path | None = None
    animation: Path | None = None

    @property
    def options(self) -> list[tuple[str, str]]:
        """As a command would ask for them."""
        flags = "-o", "--save-model", "--report", "--animation"
        paths = self.table, self.model, self.report, self.animation
        return [(flag, str(path)) for flag, path in zip(flags, paths, strict=True) if path]

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.table, self.model, self.report, self.animation) if path]

    def check(self, force: bool, source: Table | None = None, rows: int | None = None) -> None:
        """Raise an InputError now for whatever is bound to fail later, or would spoil `source`.

        `rows` is the length of the whole data, if `source` is only a part of it.
        """
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise InputError("Two of the outputs have the same name: give each its own.")
        for path in self.paths:
            if source:
                protect_input(source.origin, path, is_table=path == self.table)
            check_target(path, force)
        if self.animation and self.animation.suffix.lower() != ".gif":
            raise InputError(f"Cannot write {self.animation.name}: end the name in .gif.")
        if self.table and source:
            from kmeans_tui.data.write.export import check_export

            check_export(source, rows or source.rows, self.table)
        elif self.table:
            export_format(self.table)

    def write(
        self, clustering: Clustering, sweep: Sweep | None, force: bool, report: Report = silently
    ) -> list[str]:
        """Returns sentences on what was done. `sweep` is the report's, if one is at hand."""
        self.check(force, clustering.table, clustering.dataset.rows)
        return Delivery(clustering, sweep, report).write(self, force)


class Delivery:
    """One clustering on its way out. What several outputs need is worked out once."""

    def __init__(self, clustering: Clustering, sweep: Sweep | None, report: Report) -> None:
        self._clustering = settled(clustering, report)
        self._sweep = sweep
        self._report = report

    @cached_property
    def about(self) -> Description:
        return describe(self._clustering)

    @cached_property
    def stability(self) -> Floats:
        return stability_of(self._clustering)

    def write(self, outputs: Outputs, force: bool, take_rows: TakeRows | None = None) -> list[str]:
        """`take_rows` gets the labelled rows in place of a file. Returns what was done."""
        clustering, done = self._clustering, []
        if outputs.table:
            done += self._write_table(outputs.table, force)
        if outputs.model:
            save_model(outputs.model, model_of(clustering), force)
            done.append(f"Saved the model to {outputs.model}.")
        if outputs.report:
            from kmeans_tui.present.report.page import write_report

            sweep = self._sweep or choose_k(clustering.dataset, clustering.settings.for_search())
            write_report(outputs.report, self.about, self.stability, sweep, force)
            done.append(f"Wrote the report to {outputs.report}.")
        if outputs.animation:
            from kmeans_tui.present.animation import write_animation

            write_animation(outputs.animation, clustering, force)
            done.append(f"Wrote the animation to {outputs.animation}.")
        if take_rows:
            done += take_rows(self._labelled())
        return done

    def _write_table(self, path: Path, force: bool) -> list[str]:
        from kmeans_tui.data.write.export import export

        sheets = None
        if export_format(path) == "xlsx":
            advice = self._sweep.advice.reason if self._sweep and self._sweep.advice else ""
            sheets = extra_sheets(self.about, self.stability, advice)
        return export(self._labelled(), path, force, sheets)

    def _labelled(self) -> Iterable[Labelled]:
        from kmeans_tui.data.write.labelled import Labelled

        found = self._clustering
        if sample := found.dataset.sample:
            return labelled_parts(sample.source, prediction_for(found), self._report)
        labels = found.result.labels
        return [Labelled(found.table, found.dataset.used, labels, found.distances, found.names)]
