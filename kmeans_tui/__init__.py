"""K-means that can be watched. This module is the Python API, and needs only NumPy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmeans_tui.core.api import Advice, Result, Step, choose_k, fit, steps, sweep

__version__ = "0.2.0"
__all__ = ["Advice", "Result", "Step", "choose_k", "fit", "steps", "sweep"]


def __dir__() -> list[str]:
    return [*globals(), *__all__]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, because the app starts sooner without all of it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("kmeans_tui.core.api"), name)
