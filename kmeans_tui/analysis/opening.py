"""From a source to a dataset, whole or as a sample; and from a source to labelled parts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from kmeans_tui.analysis.model.model import Model
from kmeans_tui.analysis.predict import Prediction, require_features
from kmeans_tui.analysis.progress import Report, parts_of, silently
from kmeans_tui.data.features.dataset import Dataset, prepare
from kmeans_tui.data.read.load import open_source
from kmeans_tui.data.read.source import Source
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading

if TYPE_CHECKING:
    from kmeans_tui.data.write.labelled import Labelled

ROW_CHOICES = "where", "weight", "na"


def open_dataset(source: Source, settings: Settings, report: Report = silently) -> Dataset:
    """Every row or, if the data is too large for that, a weighted sample of them."""
    if not source.is_large:
        return prepare(source.table(), settings)
    from kmeans_tui.analysis.large.sampling import sampled

    table, sample = sampled(source, settings, report)
    return prepare(table, settings, sample)


def prepared_again(
    dataset: Dataset, before: Settings, settings: Settings, report: Report = silently
) -> Dataset:
    """The same data under other settings. Only another choice of rows draws a new sample."""
    sample = dataset.sample
    if sample and any(getattr(before, name) != getattr(settings, name) for name in ROW_CHOICES):
        return open_dataset(sample.source, settings, report)
    return prepare(dataset.values.table, settings, sample)


def open_for(model: Model, data: str, told: Reading) -> Source:
    """`data` as it stands or, if the features are not found so, as the fitted file was read."""
    as_before = Reading.parsed(model.reading.typed() | told.typed())
    errors = {}
    for reading in dict.fromkeys([replace(told, sheet=as_before.sheet), told, as_before]):
        try:
            source = open_source(data, reading, model.decimal_marks)
            require_features(model, source.first_rows())
            return source
        except InputError as error:
            errors[reading] = error
    raise errors[told]


def labelled_parts(source: Source, prediction: Prediction, report: Report) -> Iterator["Labelled"]:
    """The tally in `prediction` is complete once all have been taken."""
    # Loaded only now, because Polars would slow the app's launch.
    from kmeans_tui.data.write.labelled import Labelled

    for part in parts_of(source, "Labelling", report):
        found = prediction.label(part.table)
        yield Labelled(
            part.table, found.used, found.labels, found.distances, prediction.model.names
        )
