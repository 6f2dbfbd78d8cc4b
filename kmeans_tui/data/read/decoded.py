"""A file of text, as UTF-8 whatever it is stored as."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from kmeans_tui.data.limits import MEMORY_PER_BYTE, require_memory
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.grid import Grid
from kmeans_tui.data.read.guess.encoding import find_encoding
from kmeans_tui.settings.reading import ReadingError, Remark

# The encoding is judged by this many megabytes, so that the plan for any file is made at once.
MEGABYTES_JUDGED = 128
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE


@dataclass(frozen=True, eq=False)
class Decoded:
    file: File
    encoding: str
    is_guess: bool

    @classmethod
    def of(cls, file: File, told: str | None) -> Decoded:
        judged = MEGABYTES_JUDGED // 16 if file.packing else MEGABYTES_JUDGED
        found = told or find_encoding(piece for piece, _ in islice(file.pieces(), judged))
        if found is None:
            fact = f"{file.title} is not a table in a known format"
            raise ReadingError(fact, "encoding", "if it is text, give {}")
        return cls(file, found, is_guess=not told)

    @cached_property
    def head(self) -> str:
        """About the first megabyte, with every line ending in a line feed."""
        text = next(self.pieces(1 << 20))[0].decode(errors="ignore")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def pieces(self, size: int) -> Iterator[tuple[bytes, float]]:
        """UTF-8 without a byte-order mark, each piece with the share of the file then read."""
        try:
            "".encode(self.encoding)  # This refuses the codecs that are not for text.
            decoder = codecs.getincrementaldecoder(self.encoding)()
            for number, (piece, share) in enumerate(self.file.pieces(size)):
                if self.encoding != "utf-8" or not piece.isascii() or decoder.getstate()[0]:
                    piece = decoder.decode(piece).encode()
                yield piece if number else piece.removeprefix(codecs.BOM_UTF8), share
            decoder.decode(b"", final=True)
        except UnicodeError, LookupError:
            fact = f"{self.file.title} is not {self.encoding} text"
            raise ReadingError(fact, "encoding", "name its encoding with {}") from None

    def read(self) -> bytes:
        """The whole text, with every line ending in a line feed."""
        require_memory(self.file.size * MEMORY_PER_BYTE)
        text = bytearray()
        for piece, _ in self.pieces(16 << 20):
            text += piece
            require_memory(len(text) * MEMORY_PER_BYTE)
        return bytes(text).replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def described(self, grid: Grid) -> Grid:
        """With the encoding in its plan and, if that is worth a word, in its notes."""
        notes, extras = grid.notes, grid.extras
        if self.is_guess and not self.encoding.startswith("utf"):
            notes = (
                Remark.of(f"Read as {self.encoding} text", "encoding", "{} names another"),
                *notes,
            )
            extras = extras or "its encoding, which was only guessed"
        return replace(
            grid,
            plan=replace(grid.plan, encoding=self.encoding),
            notes=notes,
            extras=extras,
            has_byte_order_mark=self.file.head.startswith(_BYTE_ORDER_MARKS),
        )
