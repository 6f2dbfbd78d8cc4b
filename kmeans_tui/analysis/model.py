"""Saved models: what is needed to label new rows, as versioned JSON."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_tui import __version__
from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.core.points import Points
from kmeans_tui.data.features.dataset import complete_rows
from kmeans_tui.data.features.scaling import Scaler
from kmeans_tui.data.read.load import table_reader
from kmeans_tui.data.table import Column, Table
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import SCALES
from kmeans_tui.settings.reading import Reading

FORMAT = "kmeans-tui-model"
VERSION = 1
LARGEST_FILE = 1 << 30


@dataclass(frozen=True, eq=False)
class Prediction:
    used: Bools
    labels: Ints
    distances: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Model:
    features: tuple[str, ...]
    scaler: Scaler
    fill: Floats | None
    scaled_centers: Floats
    names: tuple[str, ...]
    reading: Reading
    """The options that the fitted file was read with, but for the decimal mark."""
    decimal_marks: dict[str, str]

    def read(self, data: str, told: Reading) -> Table:
        """`data` as it stands or, if the features are not found so, as the fitted file was read."""
        as_before = replace(self.reading, **{k: v for k, v in asdict(told).items() if v})
        read, errors = table_reader(data), []
        for reading in dict.fromkeys([replace(told, sheet=as_before.sheet), told, as_before]):
            try:
                table = read(reading, self.decimal_marks)
                self._features_in(table)
                return table
            except InputError as error:
                errors += [error] * (reading == told)
        raise errors[0]

    def _features_in(self, table: Table) -> list[Column]:
        try:
            features = [table.column(name) for name in self.features]
        except InputError as error:
            raise InputError(f"The model needs a column that is missing. {error}") from None
        for column in features:
            if column.numbers is None and column.unreadable > 1:
                raise InputError(f"The model needs numbers in {column.name}, not {column.kind}.")
        return features

    def predict(self, table: Table) -> Prediction:
        columns, used, notes = complete_rows(table, self._features_in(table), self.fill)
        if not used.any():
            return Prediction(used, np.empty(0, np.int32), np.empty(0), notes)
        # With the centers among the points, the core's coordinates suit both.
        k, centers = len(self.scaled_centers), self.scaled_centers
        points = Points(np.concatenate([centers, self.scaler.matrix(columns, used)]))
        labels = points.labels(points.inward(centers)).astype(np.int32)
        return Prediction(used, labels[k:], points.distances(centers, labels)[k:], notes)


def save_model(path: Path, clustering: Clustering, force: bool) -> None:
    dataset, settings, result = clustering.dataset, clustering.settings, clustering.result
    scaler, reading = dataset.space, replace(clustering.reading, decimal=None)
    columns = map(clustering.table.column, dataset.features)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"kmeans-tui {__version__}",
        "features": dataset.features,
        "scaling": {
            "kind": scaler.kind,
            "offset": scaler.offset.tolist(),
            "spread": scaler.spread.tolist(),
        },
        "fill_values": None if dataset.fill is None else dataset.fill.tolist(),
        "centers": scaler.backward(result.centers).tolist(),
        "scaled_centers": result.centers.tolist(),
        "names": list(clustering.names) or [""] * result.k,
        "reading": reading.typed(),
        "decimal_marks": {each.name: each.decimal_mark for each in columns if each.decimal_mark},
        "settings": {
            "k": result.k,
            "init": str(settings.start),
            "seed": settings.seed,
            "max_iter": settings.max_iter,
            "scale": scaler.kind,
            "missing": settings.missing,
        },
    }
    with atomic_file(path, force) as file:
        file.write(json.dumps(document, indent=2).encode() + b"\n")


def load_model(path: Path) -> Model:
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(min(path.stat().st_size or 1 << 24, LARGEST_FILE)))
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a saved model, or is damaged: it is not JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a kmeans-tui model: make one with fit --save-model.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} is from a newer kmeans-tui (model version {version}): upgrade to read it."
        )
    try:
        return _model(document)
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "its parts do not fit"
        raise InputError(f"The model {path} is damaged: {cause}.") from None


def _model(document: dict[str, Any]) -> Model:
    features, names, scaling = document["features"], document["names"], document["scaling"]

    def numbers(values: Any, *shape: int) -> Floats:
        array = np.array(values, dtype=float)
        if array.shape != shape or not array.size or not np.isfinite(array).all():
            raise ValueError
        return array

    d, fill = len(features), document["fill_values"]
    scaler = Scaler(scaling["kind"], numbers(scaling["offset"], d), numbers(scaling["spread"], d))
    are_texts = all(isinstance(text, str) for text in features + names + [])
    is_sound = document["version"] == VERSION and scaler.kind in SCALES and scaler.spread.min() > 0
    if not (are_texts and is_sound):
        raise ValueError
    centers = numbers(document["scaled_centers"], len(names), d)
    fill_values = None if fill is None else numbers(fill, d)
    reading = Reading.parsed(document["reading"])
    marks = {
        name: str(Reading.parsed({"decimal": text}).decimal)
        for name, text in document["decimal_marks"].items()
    }
    return Model(tuple(features), scaler, fill_values, centers, tuple(names), reading, marks)
