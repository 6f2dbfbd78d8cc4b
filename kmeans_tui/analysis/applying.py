"""Applying a model to a source: finding its features there, and labelling it part by part."""

from collections.abc import Iterator
from dataclasses import replace

from kmeans_tui.analysis.model.model import Model
from kmeans_tui.analysis.predict import Prediction, require_features
from kmeans_tui.analysis.progress import Report, parts_of
from kmeans_tui.data.read.load import open_source
from kmeans_tui.data.read.source import Source
from kmeans_tui.data.write.labelled import Labelled
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading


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


def labelled_parts(source: Source, prediction: Prediction, report: Report) -> Iterator[Labelled]:
    """The tally in `prediction` is complete once all have been taken."""
    for part in parts_of(source, "Labelling", report):
        found = prediction.label(part.table)
        yield Labelled(
            part.table, found.used, found.labels, found.distances, prediction.model.names
        )
