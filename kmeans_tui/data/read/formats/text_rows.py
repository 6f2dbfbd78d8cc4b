"""Cutting delimited text into lines, rows and cells, however irregular it is."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.guess.body import Row
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import GAPS, ONE_COLUMN

LONGEST_ROW = 64 << 20
_QUOTED = r'((?<![^ \t])"(?:[^"]|"")*+(?:"|$))'
_RUNS = {" ": re.compile(rf"{_QUOTED}|[ \t]+"), GAPS: re.compile(rf"{_QUOTED}|[ \t]{{2,}}|\t")}
_WITH_COMMENT = re.compile(r'([^"#]* )(\S*\d # .*)\n?')
_SURELY_NO_QUOTED_CELL = "# ", "##", "```"
csv.field_size_limit(1 << 30)


def whole_lines(text: Decoded, size: int) -> Iterator[tuple[bytes, float]]:
    """Pieces of about `size` bytes that end where a line does, and the share then read."""
    rest: list[bytes] = []
    for piece, share in text.pieces(size):
        # A carriage return at the very end may be half of a Windows line end.
        end = max(piece.rfind(b"\n"), piece.rfind(b"\r", 0, -1)) + 1
        if end:
            yield b"".join([*rest, memoryview(piece)[:end]]), share
            rest.clear()
        rest.append(piece[end:])
        if len(rest) * size > LONGEST_ROW:
            raise InputError(
                f"{text.file.title} has a line of over {LONGEST_ROW >> 20} MB, which no table has."
            )
    # Old programs end a file with this mark.
    if last := b"".join(rest).removesuffix(b"\x1a"):
        yield last if last.endswith(b"\r") else last + b"\n", 1.0


def lines_of(block: bytes) -> list[str]:
    return io.StringIO(block.decode(), newline="").readlines()


def is_well_quoted(rows: bytes, separator: str) -> bool:
    """Whether every quotation mark opens a cell, closes one, or is doubled inside one."""
    characters = np.frombuffer(b"\n" + rows + b"\n", np.uint8)
    quotes = np.flatnonzero(characters == ord('"'))
    # A doubled mark counts as closing the cell and opening it again.
    before, after = characters[quotes[::2] - 1].tobytes(), characters[quotes[1::2] + 1].tobytes()
    allowed = f'{separator}"\n'.encode()
    strays = before.translate(None, allowed) + after.translate(None, allowed + b"\r")
    return len(quotes) % 2 == 0 and not strays


@dataclass(frozen=True)
class Dialect:
    separator: str
    has_spaces: bool
    """Whether a space stands between a separator and an opening quotation mark."""

    @property
    def character(self) -> str:
        """The one character that parts the cells, once runs of white space are made single."""
        return {GAPS: "\t", ONE_COLUMN: "\x1f"}.get(self.separator, self.separator)

    def records(self, lines: Iterable[str], plain_lines: int = 0) -> Iterator[tuple[int, Row]]:
        """Each row, and the line that it starts on. No quotation runs on from the `plain_lines`."""
        numbered = enumerate(lines)
        for number, line in numbered:
            # A stray quotation mark in a comment must not swallow the lines after it.
            stands_alone = number < plain_lines or line.lstrip(" ").startswith(
                _SURELY_NO_QUOTED_CELL
            )
            line = self._with_single_separators(line)
            if self.separator == " " and (found := _WITH_COMMENT.fullmatch(line)):
                # The comment stays in the last cell, which is still read as its number.
                yield number, [*found[1].split(), found[2]]
                continue
            if '"' not in line and not self.has_spaces:
                yield number, line.rstrip("\r\n").split(self.character)
                continue
            later = () if stands_alone else (each for _, each in numbered)
            reader = csv.reader(
                chain([line], later), delimiter=self.character, skipinitialspace=self.has_spaces
            )
            yield number, next(reader) or [""]

    def _with_single_separators(self, line: str) -> str:
        if self.separator not in _RUNS:
            return line
        if self.separator == " " and '"' not in line:
            return " ".join(filter(None, line.rstrip("\r\n").replace("\t", " ").split(" ")))
        single = _RUNS[self.separator].sub(
            lambda run: run[1] or self.character, line.strip(" \t\r\n")
        )
        return single + "\n"
