"""Colours and glyphs, for whatever the terminal can show."""

import locale
import os
import sys
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_uppercase

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style

type Rgb = tuple[int, int, int]

# Okabe and Ito's colour-blind-safe hues, then others, as exact entries of the 256-colour table.
# fmt: off
ON_DARK = (
    75, 214, 36, 175, 227, 202, 105, 159, 137, 148, 201, 223, 33, 120, 167, 183, 44, 142, 231, 129
)
# fmt: on
ON_LIGHT = (26, 172, 29, 169, 100, 160, 55, 38, 94, 70, 201, 17, 209, 22, 135, 88, 67, 178, 16, 43)
# For each of those, the nearest thing to a faint tint that the 256 colours have.
TINTS_ON_DARK = (17, 52, 23, 53, 58, 88, 54, 24, 236, 22, 53, 238, 18, 22, 52, 54, 23, 58, 237, 17)
# fmt: off
TINTS_ON_LIGHT = (
    153, 223, 194, 225, 230, 224, 189, 195, 187, 193,
    219, 254, 223, 157, 183, 217, 152, 229, 253, 158
)
# fmt: on
# An ink darker than this, from 0 to 255, is hard to see on the dark tints.
DULL = 145
# For categories, which must not be taken for clusters.
OTHER_ON_DARK = (255, 197, 118, 51, 135, 216, 244, 100, 27, 218)
OTHER_ON_LIGHT = (235, 197, 34, 93, 208, 37, 245, 58, 21, 213)
# From grey through red, each further from the background than the last.
EMBERS_ON_DARK = (238, 95, 161, 204, 217, 231)
EMBERS_ON_LIGHT = (253, 181, 204, 161, 124, 52)
VIOLET, CRIMSON = (140, 90, 255), (240, 50, 70)
BASIC_ON_DARK = (14, 11, 13, 10, 9, 12)
BASIC_ON_LIGHT = (4, 1, 2, 5, 6, 3)
SHAPES = "●▲■◆▼+×"
HOLLOW_SHAPES = "○△□◇▽*#"
LETTERS = "ox+#*v=%s@ez^cwnumatdfhkbgpqryABCDEFGHJKLMNPQRSTUVWXYZ&$"


@dataclass(frozen=True)
class Look:
    background: Rgb = (18, 18, 18)
    colours: int = 256
    """How many the terminal has: 0, 16, 256 or more."""
    marker: str = "braille"
    is_for_categories: bool = False
    is_over_tints: bool = False

    def for_categories(self) -> Look:
        """With colours and shapes that are not the clusters', for `ink`, `glyph` and `badge`."""
        return replace(self, is_for_categories=True)

    def over_washes(self) -> Look:
        """For drawing on regions. At 256 colours their tints are strong, so inks must be too."""
        return replace(self, is_over_tints=self.colours == 256)

    @property
    def is_dark(self) -> bool:
        return sum(self.background) < 384

    @property
    def palette(self) -> tuple[int, ...]:
        if self.colours < 256:
            return BASIC_ON_DARK if self.is_dark else BASIC_ON_LIGHT
        if self.is_for_categories:
            return OTHER_ON_DARK if self.is_dark else OTHER_ON_LIGHT
        return ON_DARK if self.is_dark else ON_LIGHT

    def needs_glyphs(self, colours_used: int) -> bool:
        """Whether colour alone cannot tell so many clusters apart on this terminal."""
        if self.is_for_categories and self.colours < 256:
            return True
        return not self.colours or self.marker == "ascii" or colours_used > len(self.palette)

    def glyph(self, colour: int) -> str:
        if self.colours >= 256 and self.marker != "ascii":
            glyphs = HOLLOW_SHAPES if self.is_for_categories else SHAPES
        else:
            glyphs = ascii_uppercase if self.is_for_categories else LETTERS
        return glyphs[colour % len(glyphs)]

    @property
    def speck(self) -> str:
        """The least mark that a point can be."""
        return "." if self.marker == "ascii" else "·"

    def ink(self, colour: int, strength: float = 1.0) -> Style:
        """A cluster's colour, faded towards the background if `strength` is below 1."""
        return _style(self._colour(colour, strength)) if self.colours else Style.null()

    def glow(self, colour: int) -> Style:
        """A cluster's colour at its most striking, for points that have just joined it."""
        if self.colours < 256:
            return self.ink(colour) + Style(bold=True)
        full = self._pure(colour).get_truecolor()
        return _style(_mixed(full, self._grey(1).get_truecolor(), 0.3)) + Style(bold=True)

    def shade(self, strength: float) -> Style:
        """From barely there at 0 to the strongest at 1, in no cluster's colour."""
        if self.colours < 256:
            return Style(dim=strength < 0.35, bold=strength > 0.65)
        ramp = EMBERS_ON_DARK if self.is_dark else EMBERS_ON_LIGHT
        return _style(Color.from_ansi(ramp[round(strength * (len(ramp) - 1))]))

    def badge(self, colour: int) -> Style:
        """Text on a cluster's colour."""
        if self.colours < 256:
            return self.ink(colour) + Style(reverse=True, bold=True)
        text = Color.from_ansi(16 if self.is_dark else 231)
        return Style(color=text, bgcolor=self._pure(colour), bold=True)

    def wash(self, colour: int) -> Style:
        """A background with a hint of a cluster's colour."""
        if self.colours > 256:
            return _style(None, self._colour(colour, 0.18))
        if self.colours < 256:
            return Style.null()
        tints = TINTS_ON_DARK if self.is_dark else TINTS_ON_LIGHT
        return _style(None, Color.from_ansi(tints[colour % len(tints)]))

    def heat(self, deviations: float) -> Style:
        """Violet for low and crimson for high, stronger the further out. No cluster has either."""
        level = min(int(abs(deviations) / 0.4), 3)
        if not level or self.colours < 256:
            return Style(bold=level > 1, reverse=level > 2)
        scales = {
            True: ((54, 55, 56), (52, 88, 124)),
            False: ((189, 183, 141), (224, 217, 210)),
        }
        shade = Color.from_ansi(scales[self.is_dark][int(deviations > 0)][level - 1])
        if self.colours > 256:
            shade = _mixed(self.background, CRIMSON if deviations > 0 else VIOLET, 0.2 * level)
        return _style(Color.from_ansi(231 if self.is_dark else 16), shade)

    @property
    def cursor(self) -> Style:
        """For the pointer and the selected point."""
        return self.strong + Style(reverse=True)

    @property
    def unassigned(self) -> Style:
        """For points that have no cluster yet."""
        return _style(self._grey(0.8)) if self.colours >= 256 else Style.null()

    @property
    def spotlight(self) -> Style:
        """Behind what is selected."""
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

    def _pure(self, colour: int) -> Color:
        return Color.from_ansi(self.palette[colour % len(self.palette)])

    def _colour(self, colour: int, strength: float) -> Color:
        full = self._pure(colour)
        if self.is_over_tints:
            red, green, blue = rgb = full.get_truecolor()
            is_dull = self.is_dark and 0.3 * red + 0.59 * green + 0.11 * blue < DULL
            return _mixed(rgb, (255, 255, 255), 0.4) if is_dull else full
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
    name = next(filter(None, names), "C.UTF-8")
    if name in ("C", "POSIX"):
        return False
    # SSH passes on a name that the server may not have, so what the name says comes first.
    _, _, encoding = name.partition(".")
    return "utf" in (encoding or locale.getencoding()).lower()
