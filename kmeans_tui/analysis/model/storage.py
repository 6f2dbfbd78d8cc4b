"""Saving a model as JSON, and opening one of any version."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_tui import __version__
from kmeans_tui.analysis.model.migrations import VERSION, migrated
from kmeans_tui.analysis.model.model import Baseline, Model
from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.placed import Recipe
from kmeans_tui.data.features.space import Space
from kmeans_tui.data.features.transforms import transform_from_json, transform_to_json
from kmeans_tui.data.write.atomic import atomic_file
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings, parse
from kmeans_tui.settings.command import typed_settings
from kmeans_tui.settings.reading import Reading

FORMAT = "kmeans-tui-model"
LARGEST_FILE = 1 << 30


def save_model(path: Path, model: Model, force: bool) -> None:
    with atomic_file(path, force) as file:
        file.write(json.dumps(_document(model), indent=2, allow_nan=False).encode() + b"\n")


def load_model(path: Path) -> Model:
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(min(path.stat().st_size or 1 << 24, LARGEST_FILE)))
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except ValueError, RecursionError:
        raise InputError(f"{path} is not a saved model, or is damaged: it is not JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is not a kmeans-tui model: make one with fit --save-model.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} is from a newer kmeans-tui (model version {version}): upgrade to read it."
        )
    try:
        return _model(migrated(document))
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "its parts do not fit"
        raise InputError(f"The model {path} is damaged: {cause}.") from None


def _document(model: Model) -> dict[str, Any]:
    recipe, space, baseline = model.recipe, model.recipe.space, model.baseline
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"kmeans-tui {__version__}",
        "features": space.features,
        "transforms": [transform_to_json(each) for each in space.transforms],
        "unit_rows": space.has_unit_rows,
        "precision": space.precision,
        "missing": recipe.missing,
        "fill_values": None if recipe.fill is None else [each.tolist() for each in recipe.fill],
        "missing_codes": dict(recipe.missing_codes),
        "missing_words": recipe.missing_words,
        "centers": [space.center(center) for center in model.scaled_centers],
        "scaled_centers": model.scaled_centers.tolist(),
        "names": model.names,
        "baseline": baseline
        and {"shares": baseline.shares.tolist(), "usual_distance": baseline.usual_distance},
        "reading": model.reading.typed(),
        "decimal_marks": model.decimal_marks,
        "settings": typed_settings(model.settings),
    }


def _model(document: dict[str, Any]) -> Model:
    """Anything that does not fit raises one of Python's own errors."""
    names = _texts(document["names"])
    space = Space(
        tuple(map(transform_from_json, document["transforms"])),
        bool(document["unit_rows"]),
        {"float32": "float32", "float64": "float64"}[document["precision"]],
    )
    if space.features != _texts(document["features"]):
        raise ValueError
    centers = _numbers(document["scaled_centers"], len(names), space.width)
    # Going back and forth once tries every field of every transform.
    with np.errstate(all="ignore"):
        for transform, span in space.parts():
            transform.capped(transform.forward(transform.backward(centers[:1, span])))
    fill = document["fill_values"]
    if fill is not None:
        pairs = zip(fill, space.transforms, strict=True)
        fill = [_numbers(values, transform.inputs) for values, transform in pairs]
    missing = parse("missing", document["missing"])
    if (missing == "median") != (fill is not None):
        raise ValueError
    codes = {name: tuple(map(float, each)) for name, each in document["missing_codes"].items()}
    baseline = document["baseline"]
    if baseline is not None:
        shares = _numbers(baseline["shares"], len(names))
        baseline = Baseline(shares, float(baseline["usual_distance"]))
    marks = document["decimal_marks"].items()
    return Model(
        Recipe(space, missing, fill, codes, _texts(document["missing_words"])),
        centers,
        names,
        Settings().changed(document["settings"]),
        Reading.parsed(document["reading"]),
        {name: str(Reading.parsed({"decimal": mark}).decimal) for name, mark in marks},
        baseline,
    )


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
        raise TypeError
    return tuple(values)


def _numbers(values: Any, *shape: int) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape or not array.size or not np.isfinite(array).all():
        raise ValueError
    return array
