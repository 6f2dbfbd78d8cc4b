"""Sending only what changed.

Textual repaints a widget from its left edge and spells out every style in full, which is some
10 KB for a step that recolours twenty cells. The mirror reads those repaints, keeps what the
terminal shows beside what it should show, and writes the difference.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, split_graphemes
from rich.color import Color

from kmeans_tui.text import in_ascii

_TOKEN = re.compile(
    r"\x1b\[(\d+);(\d+)H|\x1b\[([\d;]*)m|([^\x1b\n\r]+)|(\x1b\[[^@-~]*[@-~]|\x1b\].*?(?:\x07|\x1b\\))",
    re.DOTALL,
)
_COLOUR = re.compile(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+")
# Rewriting this many unchanged cells costs less than a jump over them.
SHORT_GAP = 3


class Pen(NamedTuple):
    effects: str = ""
    colour: str = "39"
    background: str = "49"


Cell = tuple[str, Pen]
BLANK: Cell = " ", Pen()


@dataclass
class Stroke:
    """Cells side by side that one pen can write."""

    row: int
    start: int
    end: int
    text: str
    pen: Pen
    is_blank: bool
    """Whether it is only spaces, which any pen with the same background can write."""

    @property
    def is_narrow(self) -> bool:
        """Whether each character is one cell, and so it is certain where the cursor ends up."""
        return len(self.text) == self.end - self.start and cell_len(self.text) == len(self.text)

    def take(self, cells: list[Cell]) -> bool:
        """Go on to write these too, if the pen can."""
        pen, is_blank = self.pen, self.is_blank
        for text, wanted in cells:
            is_space = text == " " and not wanted.effects
            if wanted.background != pen.background or wanted.effects != pen.effects:
                return False
            if not (is_space or is_blank or wanted == pen):
                return False
            if not is_space:
                pen, is_blank = wanted, False
        self.pen, self.is_blank = pen, is_blank
        self.text += "".join(text for text, _ in cells)
        self.end += len(cells)
        return True


class Mirror:
    def __init__(self, ascii_only: bool = False) -> None:
        self._ascii_only = ascii_only
        self._wanted: dict[int, list[Cell]] = {}
        self._shown: dict[int, list[Cell]] = {}
        self._dirty: set[int] = set()
        self._row = self._column = 0
        self._pen = Pen()

    @property
    def has_changes(self) -> bool:
        return bool(self._dirty)

    def take(self, output: str) -> str:
        """Absorb whatever in `output` draws. Returns the rest, such as mode switches."""
        rest = []
        for row, column, style, text, other in _TOKEN.findall(output):
            if text:
                self._put(text)
            elif row:
                self._row, self._column = int(row) - 1, int(column) - 1
            elif other:
                rest.append(other)
            else:
                self._pen = _pen_for(style)
        return "".join(rest)

    def forget(self) -> None:
        """The terminal's contents are no longer known, as after a resize."""
        self._shown.clear()
        self._dirty.update(self._wanted)

    def difference(self, width: int, height: int) -> str:
        """What brings a terminal of this size up to date."""
        strokes: list[Stroke] = []
        for row in sorted(row for row in self._dirty if row < height):
            wanted, shown = self._wanted[row][:width], self._shown.get(row, [])
            self._shown[row] = wanted
            strokes += _strokes(row, wanted, shown)
        self._dirty.clear()
        if not strokes:
            return ""
        return f"{_spelled(strokes)}\x1b[0m\x1b[{self._row + 1};{self._column + 1}H"

    def _put(self, text: str) -> None:
        cells = _cells(text, self._pen, self._ascii_only)
        line = self._wanted.setdefault(self._row, [])
        line += [BLANK] * (self._column - len(line))
        line[self._column : self._column + len(cells)] = cells
        self._column += len(cells)
        self._dirty.add(self._row)


def _strokes(row: int, wanted: list[Cell], shown: list[Cell]) -> list[Stroke]:
    changed = [i for i, pair in enumerate(zip(wanted, shown, strict=False)) if pair[0] != pair[1]]
    strokes: list[Stroke] = []
    for column in (*changed, *range(len(shown), len(wanted))):
        last = strokes[-1] if strokes else None
        # Terminals disagree on the width of emoji, so what follows one is placed afresh.
        is_near = last and column - last.end <= SHORT_GAP and wanted[last.end - 1][0]
        if last and is_near and last.take(wanted[last.end : column + 1]):
            continue
        # The second half of a wide character is drawn by its first.
        start = column - 1 if column > 0 and not wanted[column][0] else column
        text, pen = wanted[start]
        strokes.append(Stroke(row, start, column + 1, text, pen, text == " " and not pen.effects))
    return strokes


def _spelled(strokes: list[Stroke]) -> str:
    """Pen by pen and not row by row, since a jump takes fewer bytes than a change of colour."""
    # What is lowest on the screen still comes last, so the status never runs ahead of the picture.
    lowest = {each.pen.background: each.row for each in strokes}
    strokes.sort(key=lambda each: (lowest[each.pen.background], each.pen[::-1]))
    out: list[str] = []
    pen, last = Pen(), None
    for stroke in strokes:
        is_onward = last and last.row == stroke.row and last.end <= stroke.start
        if not (last and is_onward and last.is_narrow):
            out.append(f"\x1b[{stroke.row + 1};{stroke.start + 1}H")
        elif stroke.start > last.end:
            out.append(f"\x1b[{stroke.start - last.end}C")
        new = stroke.pen._replace(colour=pen.colour) if stroke.is_blank else stroke.pen
        if new != pen:
            out.append(_switch(pen, new))
        out.append(stroke.text)
        pen, last = new, stroke
    return "".join(out)


@lru_cache(4096)
def _cells(text: str, pen: Pen, ascii_only: bool) -> tuple[Cell, ...]:
    """One entry for each column that the text covers."""
    # A space shows no colour of its own, so a change of that colour need not be sent.
    space = pen if pen.effects else Pen(background=pen.background)
    if ascii_only:
        text = "".join(each if each.isascii() else "?" * cell_len(each) for each in in_ascii(text))
    cells: list[Cell] = []
    for start, end, width in split_graphemes(text)[0]:
        grapheme = text[start:end]
        cells += [(grapheme, space if grapheme == " " else pen), *[("", pen)] * (width - 1)][:width]
    return tuple(cells)


@lru_cache(1024)
def _pen_for(codes: str) -> Pen:
    """Textual always resets between styles, so one sequence is a whole style."""
    pen = Pen()
    for code in map(_shortest, _COLOUR.findall(codes)):
        if re.match(r"3\d|9\d", code):
            pen = pen._replace(colour=code)
        elif re.match(r"4\d|10\d", code):
            pen = pen._replace(background=code)
        elif code != "0":
            pen = pen._replace(effects=f"{pen.effects};{code}".lstrip(";"))
    return pen


def _shortest(code: str) -> str:
    """A true colour that is exactly one of the 256 takes half the bytes to name as that."""
    layer, is_true_colour, rgb = code.partition(";2;")
    number = _table_colours().get(rgb) if is_true_colour else None
    return code if number is None else f"{layer};5;{number}"


@lru_cache(1)
def _table_colours() -> dict[str, int]:
    """All but the first sixteen, which each terminal has its own idea of."""
    triplets = {number: Color.from_ansi(number).get_truecolor() for number in range(16, 256)}
    return {";".join(map(str, rgb)): number for number, rgb in triplets.items()}


@lru_cache(1024)
def _switch(old: Pen, new: Pen) -> str:
    codes = []
    if old.effects and old.effects != new.effects:
        codes, old = ["0"], Pen()
    codes += [now for before, now in zip(old, new, strict=True) if now != before]
    return f"\x1b[{';'.join(codes)}m"
