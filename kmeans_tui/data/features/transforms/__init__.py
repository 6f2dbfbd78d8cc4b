"""One transform for each kind of feature. A new kind is a module here and a name in `KINDS`."""

from dataclasses import asdict
from typing import Any

from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.category import Category
from kmeans_tui.data.features.transforms.globe import Globe
from kmeans_tui.data.features.transforms.numbers import Date, Number, Ordered, Ratio
from kmeans_tui.data.features.transforms.vector import Vector

KINDS: tuple[type[Transform], ...] = Number, Ratio, Date, Ordered, Category, Vector, Globe


def transform_to_json(transform: Transform) -> dict[str, Any]:
    return {"kind": transform.kind, **asdict(transform)}


def transform_from_json(document: dict[str, Any]) -> Transform:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in document.items()
    }
    kind = {each.kind: each for each in KINDS}[fields.pop("kind")]
    transform = kind(**fields)
    texts = *transform.columns, *fields.get("levels", ())
    if not all(isinstance(text, str) for text in texts) or not fields["spread"] > 0:
        raise ValueError
    return transform
