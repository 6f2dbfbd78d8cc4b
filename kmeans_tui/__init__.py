"""K-means that can be watched. This module is the Python API, and imports only NumPy."""

from kmeans_tui.core.api import choose_k, fit, steps, sweep
from kmeans_tui.core.assess.advice import Advice
from kmeans_tui.core.results import Result, Step

__version__ = "0.2.0"
__all__ = ["Advice", "Result", "Step", "choose_k", "fit", "steps", "sweep"]
