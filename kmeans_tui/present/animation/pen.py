"""Shapes and text with smooth edges, which Pillow gives by drawing large and then reducing."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kmeans_tui.core.arrays import Floats
from kmeans_tui.plot.look import Rgb
from kmeans_tui.text import in_ascii, printable

type Place = Sequence[float]
type Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

ENLARGED = 2
WHITE: Rgb = 255, 255, 255
# Pillow's own font has little beyond ASCII. For other letters, these are tried if installed.
WIDER_FONTS = "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf"
# The corners and the turn in degrees of the shapes that follow the circle: ▲ ■ ◆ ▼.
POLYGONS = (3, 0), (4, 0), (4, 45), (3, 180)
DASH = 7


class Pen:
    """Places and lengths are in pixels of the finished picture."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self._draw = ImageDraw.Draw(image)

    @classmethod
    def on_blank(cls, size: tuple[int, int]) -> Pen:
        return cls(Image.new("RGB", (size[0] * ENLARGED, size[1] * ENLARGED), WHITE))

    def finished(self) -> Image.Image:
        return self.image.reduce(ENLARGED)

    def line(self, places: Sequence[Place] | Floats, colour: Rgb, width: float = 1) -> None:
        corners = (np.asarray(places) * ENLARGED).ravel().tolist()
        self._draw.line(corners, colour, round(width * ENLARGED), joint="curve")

    def dashes(self, start: Floats, end: Floats, colour: Rgb, width: float) -> None:
        count = min(int(np.hypot(*(end - start)) / DASH), 400) // 2 * 2 + 2
        for dash in list(pairwise(np.linspace(start, end, count).tolist()))[::2]:
            self.line(dash, colour, width)

    def disc(
        self, at: Place, radius: float, fill: Rgb | None, rim: Rgb | None = None, width: float = 2
    ) -> None:
        middle = at[0] * ENLARGED, at[1] * ENLARGED
        self._draw.circle(middle, radius * ENLARGED, fill, rim, round(width * ENLARGED))

    def mark(self, at: Place, radius: float, fill: Rgb, shape: int) -> None:
        """A disc for shape 0, and then each of the polygons in turn."""
        shape %= 1 + len(POLYGONS)
        if not shape:
            self.disc(at, radius, fill)
            return
        corners, turn = POLYGONS[shape - 1]
        circle = at[0] * ENLARGED, at[1] * ENLARGED, 1.3 * radius * ENLARGED
        self._draw.regular_polygon(circle, corners, turn, fill)

    def write(
        self, at: Place, text: str, size: int, colour: Rgb, anchor: str = "lm", room: float = 1e9
    ) -> None:
        """One line, cut short if it is wider than `room`. `anchor` is as Pillow has it."""
        text, font = _writable(printable(text)[:300], size * ENLARGED)
        while len(text) > 3 and font.getlength(text) > room * ENLARGED:
            text = text[:-4] + "..."
        self._draw.text((at[0] * ENLARGED, at[1] * ENLARGED), text, colour, font, anchor)


@lru_cache(256)
def _writable(text: str, size: int) -> tuple[str, Font]:
    """The text with a font that has its letters, or else spelled in the letters that there are."""
    for name in None, *WIDER_FONTS:
        font = _font(name, size)
        if font and all(_has(font, letter) for letter in set(text)):
            return text, font
    parts = unicodedata.normalize("NFKD", in_ascii(text))
    bare = "".join(part for part in parts if not unicodedata.combining(part))
    return bare.encode("ascii", "replace").decode(), ImageFont.load_default(size)


@cache
def _font(name: str | None, size: int) -> Font | None:
    try:
        return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
    except OSError:
        return None


def _has(font: Font, letter: str) -> bool:
    """A font draws every letter that it lacks as it draws U+FFFF, which is never a letter."""
    return letter.isascii() or bytes(font.getmask(letter)) != bytes(font.getmask("\uffff"))
