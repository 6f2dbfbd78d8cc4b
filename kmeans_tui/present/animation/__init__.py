"""A run as an animated GIF. Importing this imports Pillow, so do it on use."""

from kmeans_tui.present.animation.film import write_animation

__all__ = ["write_animation"]
