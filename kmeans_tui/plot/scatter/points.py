"""The character and the style of each cell that holds points."""

from dataclasses import dataclass

import numpy as np
from rich.style import Style

from kmeans_tui.core.arrays import Bools, Floats, Ints
from kmeans_tui.plot.backdrop import Backdrop
from kmeans_tui.plot.look import Look
from kmeans_tui.plot.scatter.scene import Scene

SPARSE = 0.25
# A cell stands out when this share of its points has just changed cluster.
CHANGED_SHARE = 0.2
MANNERS = PLAIN, THIN, CHANGED, DIMMED = range(4)
ODDS_GLYPHS = {"unicode": "··••●●", "ascii": "..:oO@"}


@dataclass(frozen=True, eq=False)
class Marks:
    """Each array has one entry for each of the backdrop's cells."""

    glyphs: np.ndarray
    """Empty where the backdrop's own dots stay."""
    inks: Ints
    """As indexes into `styles`."""
    styles: list[Style]
    changed: Bools


def mark_points(backdrop: Backdrop, scene: Scene, look: Look) -> Marks:
    voters = backdrop.voters
    if not len(voters):
        return _grey(backdrop, look)
    if (odds := scene.odds_of(voters)) is not None:
        return _by_odds(backdrop, odds, look)
    labels = scene.labels_of(voters)
    if scene.categories is not None:
        codes, look = scene.categories[voters], look.for_categories()
    elif labels is not None:
        codes = scene.center_colours()[labels]
    else:
        return _grey(backdrop, look)

    winners = _majority(backdrop, codes)
    manner = np.full(len(winners), PLAIN)
    # On a region's tint, a fainter ink would be hard to see and cost a slow link more bytes.
    if not backdrop.is_small and not scene.regions:
        manner[backdrop.density < SPARSE] = THIN
    if labels is not None and scene.categories is None:
        manner[_mean(backdrop, scene.changed(voters, labels)) >= CHANGED_SHARE] = CHANGED
    if labels is not None and scene.highlight is not None:
        is_member = labels == scene.highlight
        winners[backdrop.cell_of_voter[is_member]] = codes[is_member]
        manner[_mean(backdrop, is_member) == 0] = DIMMED
    manner[winners < 0] = DIMMED

    kinds, inks = np.unique(winners * len(MANNERS) + manner, return_inverse=True)
    pairs = [divmod(kind, len(MANNERS)) for kind in kinds.tolist()]
    colours_used = 1 + int((scene.center_colours() if scene.categories is None else codes).max())
    has_shapes = backdrop.is_small or look.needs_glyphs(colours_used)
    glyphs = np.array([_glyph(code, how, has_shapes, look) for code, how in pairs])[inks]
    if has_shapes and not backdrop.is_small:
        glyphs[(manner != CHANGED) & (backdrop.density < SPARSE / 2)] = look.speck
    styles = [_style(code, how, look) for code, how in pairs]
    return Marks(glyphs, inks, styles, manner == CHANGED)


def _glyph(colour: int, manner: int, has_shapes: bool, look: Look) -> str:
    if has_shapes:
        return look.speck if manner == DIMMED else look.glyph(colour)
    # Among a crowd's dots, a solid shape catches the eye.
    return "●" if manner == CHANGED else ""


def _style(colour: int, manner: int, look: Look) -> Style:
    if manner == DIMMED:
        return look.faint
    if manner == CHANGED:
        return look.glow(colour)
    return look.ink(colour, 0.8 if manner == THIN else 1)


def _grey(backdrop: Backdrop, look: Look) -> Marks:
    count = len(backdrop.cells)
    glyph = "." if look.marker == "ascii" else "•" if backdrop.is_small else ""
    return Marks(
        np.full(count, glyph), np.zeros(count, np.intp), [look.unassigned], np.zeros(count, bool)
    )


def _by_odds(backdrop: Backdrop, odds: Floats, look: Look) -> Marks:
    """Hotter, and where there is room larger, the likelier a point is to be the next center."""
    ramp = np.array(list(ODDS_GLYPHS["ascii" if look.marker == "ascii" else "unicode"]))
    levels = (np.sqrt(_mean(backdrop, odds)) * len(ramp)).astype(np.intp).clip(max=len(ramp) - 1)
    glyphs = ramp[levels]
    if not backdrop.is_small and look.colours >= 256 and look.marker != "ascii":
        glyphs[:] = ""
    styles = [look.shade(level / (len(ramp) - 1)) for level in range(len(ramp))]
    return Marks(glyphs, levels, styles, np.zeros(len(levels), bool))


def _mean(backdrop: Backdrop, values: Floats | Bools) -> Floats:
    """Of the voters in each cell."""
    cells = backdrop.cell_of_voter
    return np.bincount(cells, values) / np.bincount(cells)


def _majority(backdrop: Backdrop, codes: Ints) -> Ints:
    """The commonest code among the voters of each cell. Codes start at -1."""
    span = int(codes.max()) + 2
    pairs, votes = np.unique(backdrop.cell_of_voter * span + codes + 1, return_counts=True)
    cells, candidates = np.divmod(pairs[votes.argsort(kind="stable")], span)
    winners = np.empty(len(backdrop.cells), np.intp)
    # Of the entries for one cell, the last is kept, and that has the most votes.
    winners[cells] = candidates - 1
    return winners
