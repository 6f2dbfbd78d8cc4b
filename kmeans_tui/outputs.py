"""Leaving with a result: the labelled table, the model and the report."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_tui.analysis.choose import Sweep
from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.model.model import model_of
from kmeans_tui.analysis.model.storage import save_model
from kmeans_tui.data.table import Table
from kmeans_tui.data.write.atomic import check_target, export_format
from kmeans_tui.data.write.protect import protect_input
from kmeans_tui.errors import InputError

if TYPE_CHECKING:
    from kmeans_tui.data.write.labelled import Labelled


@dataclass(frozen=True)
class Outputs:
    """The files to write. None is for one that is not wanted."""

    table: Path | None = None
    model: Path | None = None
    report: Path | None = None

    @property
    def options(self) -> list[tuple[str, str]]:
        """As a command would ask for them."""
        flagged = ("-o", self.table), ("--save-model", self.model), ("--report", self.report)
        return [(flag, str(path)) for flag, path in flagged if path]

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.table, self.model, self.report) if path]

    def check(self, force: bool, source: Table | None = None) -> None:
        """Raise an InputError now for whatever is bound to fail later, or would spoil `source`."""
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise InputError("Two of the outputs have the same name: give each its own.")
        for path in self.paths:
            if source:
                protect_input(source.origin, path, is_table=path == self.table)
            check_target(path, force)
        if self.table:
            export_format(self.table, source.rows if source else 0)

    def write(self, clustering: Clustering, sweep: Sweep | None, force: bool) -> list[str]:
        """Returns sentences on what was done. `sweep` is the report's, if one is at hand."""
        self.check(force, clustering.table)
        done = []
        if self.table:
            # Loaded only now, because Polars would slow the app's launch.
            from kmeans_tui.data.write.export import export

            done += export(labelled_by(clustering), self.table, force)
        if self.model:
            save_model(self.model, model_of(clustering), force)
            done.append(f"Saved the model to {self.model}.")
        if self.report:
            from kmeans_tui.present.report.page import write_report

            write_report(self.report, clustering, sweep, force)
            done.append(f"Wrote the report to {self.report}.")
        return done


def labelled_by(clustering: Clustering) -> "Labelled":
    from kmeans_tui.data.write.labelled import Labelled

    dataset, result = clustering.dataset, clustering.result
    distances = dataset.distances(result)
    return Labelled(clustering.table, dataset.used, result.labels, distances, clustering.names)
