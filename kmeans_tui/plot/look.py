"""Colours and glyphs, for whatever the terminal can show."""

import os
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style

Rgb: TypeAlias = tuple[int, int, int]

# Okabe and Ito's colour-blind-safe hues, then others, as exact entries of the 256-colour table.
ON_DARK = (
    75,
    214,
    36,
    175,
    227,
    202,
    105,
    159,
    137,
    148,
    201,
    223,
    33,
    120,
    167,
    183,
    44,
    142,
    231,
    129,
)
ON_LIGHT = (26, 172, 29, 169, 100, 160, 55, 38, 94, 70, 201, 17, 209, 22, 135, 88, 67, 178, 16, 43)
BASIC_ON_DARK = (14, 11, 13, 10, 9, 12)
BASIC_ON_LIGHT = (4, 1, 2, 5, 6, 3)
SHAPES = "●▲■◆▼+×"
LETTERS = "ox+#*v=%s@ez^cwnumatdfhkbgpqryABCDEFGHJKLMNPQRSTUVWXYZ&$"


@dataclass(frozen=True)
class Look:
    background: Rgb = (18, 18, 18)
    colours: int = 256
    """How many the terminal has: 0, 16, 256 or more."""
    marker: str = "braille"

    @property
    def is_dark(self) -> bool:
        return sum(self.background) < 384

    @property
    def palette(self) -> tuple[int, ...]:
        if self.colours < 256:
            return BASIC_ON_DARK if self.is_dark else BASIC_ON_LIGHT
        return ON_DARK if self.is_dark else ON_LIGHT

    def needs_glyphs(self, colours_used: int) -> bool:
        """Whether colour alone cannot tell so many clusters apart on this terminal."""
        return not self.colours or self.marker == "ascii" or colours_used > len(self.palette)

    def glyph(self, colour: int) -> str:
        glyphs = SHAPES if self.colours >= 256 and self.marker != "ascii" else LETTERS
        return glyphs[colour % len(glyphs)]

    def ink(self, colour: int, strength: float = 1.0) -> Style:
        """A cluster's colour, faded towards the background if `strength` is below 1."""
        return _style(self._colour(colour, strength)) if self.colours else Style.null()

    def badge(self, colour: int) -> Style:
        """Text on a cluster's colour."""
        if self.colours < 256:
            return self.ink(colour) + Style(reverse=True, bold=True)
        text = Color.from_ansi(16 if self.is_dark else 231)
        return Style(color=text, bgcolor=self._colour(colour, 1), bold=True)

    def wash(self, colour: int) -> Style:
        """A background with a hint of a cluster's colour."""
        if self.colours > 256:
            return _style(None, self._colour(colour, 0.18))
        # The 256 colours have no pale tints, only greys.
        grey = self._grey(0.04 * (1 + colour % 4))
        return _style(None, grey) if self.colours == 256 else Style.null()

    def heat(self, deviations: float) -> Style:
        """Blue for low and orange for high, stronger the further out."""
        level = min(int(abs(deviations) / 0.4), 3)
        if not level or self.colours < 256:
            return Style(bold=level > 1) + (self.ink(deviations > 0) if level else Style.null())
        scales = {
            True: ((24, 25, 27), (94, 130, 166)),
            False: ((195, 153, 75), (230, 222, 214)),
        }
        shade = Color.from_ansi(scales[self.is_dark][deviations > 0][level - 1])
        return _style(Color.from_ansi(231 if self.is_dark else 16), shade)

    @property
    def spotlight(self) -> Style:
        """Behind what has just changed, or is selected."""
        return _style(None, self._grey(0.2)) if self.colours >= 256 else Style(reverse=True)

    @property
    def muted(self) -> Style:
        return _style(self._grey(0.62)) if self.colours >= 256 else Style.null()

    @property
    def faint(self) -> Style:
        return _style(self._grey(0.34)) if self.colours >= 256 else Style(dim=True)

    @property
    def strong(self) -> Style:
        return Style(color=self._grey(1) if self.colours >= 256 else "default", bold=True)

    @property
    def accent(self) -> Style:
        return self.ink(0) + Style(bold=True)

    @property
    def notable(self) -> Style:
        return self.ink(1) + Style(bold=True)

    def _colour(self, colour: int, strength: float) -> Color:
        full = Color.from_ansi(self.palette[colour % len(self.palette)])
        if strength == 1 or self.colours < 256:
            return full
        return _mixed(self.background, full.get_truecolor(), strength)

    def _grey(self, strength: float) -> Color:
        level = sum(self.background) // 3
        return _mixed((level,) * 3, (255 * self.is_dark,) * 3, strength)


@lru_cache(1024)
def _mixed(base: Rgb, other: Rgb, share: float) -> Color:
    return Color.from_triplet(blend_rgb(ColorTriplet(*base), ColorTriplet(*other), share))


@lru_cache(1024)
def _style(text: Color | None, background: Color | None = None) -> Style:
    return Style(color=text, bgcolor=background)


def terminal_is_utf8() -> bool:
    """By the user's locale. Python replaces a plain C locale with C.UTF-8, so that is set aside."""
    names = [os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG")]
    if sys.flags.utf8_mode and names[1] == "C.UTF-8":
        del names[1]
    return "utf" in next(filter(None, names), "utf").lower()
