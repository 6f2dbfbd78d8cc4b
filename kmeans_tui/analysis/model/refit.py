"""Clustering a new file from where a saved model left off."""

import os
from dataclasses import replace
from pathlib import Path

from kmeans_tui.analysis.model.storage import load_model
from kmeans_tui.errors import InputError
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.start import FromModel

# What the model was told about its columns still holds. Its choice of rows does not.
INHERITED = "scale", "treat", "missing", "na"


def with_model_loaded(settings: Settings) -> Settings:
    """If the start is a model: with its centers, its K, and its settings where none are given."""
    start = settings.init
    if not isinstance(start, FromModel):
        return settings
    model = load_model(Path(os.path.expanduser(start.path)))
    if settings.k not in (None, model.k):
        raise InputError(f"The model has {model.k} clusters, so K cannot be {settings.k}.")
    centers = tuple(
        dict(zip(model.features, model.recipe.space.center(center), strict=True))
        for center in model.scaled_centers
    )
    inherited = {
        name: getattr(model.settings, name)
        for name in INHERITED
        if getattr(settings, name) == getattr(Settings, name)
    }
    return replace(
        settings,
        k=model.k,
        init=FromModel(start.path, centers, model.names if any(model.names) else ()),
        features=settings.features or model.features,
        **inherited,
    )
