"""One moment of a run, painted over a backdrop."""

from kmeans_tui.plot.scatter.painter import draw_scatter
from kmeans_tui.plot.scatter.scene import Scene

__all__ = ["Scene", "draw_scatter"]
