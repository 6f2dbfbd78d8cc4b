"""Reading the rows of delimited text, block by block.

Polars reads regular text quickly. A block that is anything else is rewritten as regular text first.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from kmeans_tui.core.arrays import Ints
from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.formats.text_rows import (
    LONGEST_ROW,
    Dialect,
    is_well_quoted,
    lines_of,
    whole_lines,
)
from kmeans_tui.data.read.grid import Batch, Layout
from kmeans_tui.data.read.guess.body import HEAD_ROWS, Row, filled, starts_like_a_comment, tally
from kmeans_tui.data.read.guess.totals import is_note
from kmeans_tui.data.read.spelling import FORMULA
from kmeans_tui.data.table import DISTANCE_COLUMN
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import GAPS, ReadingError

BLOCK_BYTES = 2 << 20
WIDE = 1000
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_COMMENT = re.compile(rb"\n[ \t]*(?:#|```)")
_END = "\0end\0"


class Blocks:
    def __init__(self, text: Decoded, dialect: Dialect, layout: Layout) -> None:
        self._text, self._dialect, self._layout = text, dialect, layout
        self._width = len(layout.headings)
        self._separator = dialect.character
        # Our own header fixes the width, and keeps Polars from taking the text for a zip stream.
        self._header = self._separator.join(f'"{i}"' for i in range(self._width)).encode() + b"\n"

    def batches(self) -> Iterator[Batch]:
        line, open_row = 0, b""
        for block, share in whole_lines(self._text, BLOCK_BYTES):
            start = 0
            while line < self._layout.first_line and start < len(block):
                found = _LINE.match(block, start)
                line, start = line + 1, found.end() if found else len(block)
            if block := open_row + block[start:]:
                batch, open_row, lines = self._regular(block, share) or self._rewritten(
                    block, share, line
                )
                line += lines
                if len(open_row) > LONGEST_ROW:
                    break
                if batch.frame.height:
                    yield batch
        if len(open_row.strip().splitlines()) > 1:
            raise InputError(f"{self._place(line)} opens a quotation mark that is never closed.")
        if open_row:
            yield self._rewritten(open_row.rstrip() + b'"', 1.0, line)[0]

    def parse(self, rows: bytes) -> pl.DataFrame:
        """The cells of regular text."""
        frame = self._parse_wide(rows) if self._width > WIDE else None
        if frame is None:
            frame = pl.read_csv(self._header + rows, separator=self._separator, infer_schema=False)
        if DISTANCE_COLUMN in self._layout.headings and b"'" in rows:
            # An export of ours puts an apostrophe before whatever a spreadsheet would run.
            return frame.select(pl.all().str.replace(f"^'({FORMULA})", "${1}"))
        return frame

    def _parse_wide(self, rows: bytes) -> pl.DataFrame | None:
        """Polars sets memory aside for each column, so plain cells are read as one long column."""
        separator, width = self._separator.encode(), self._width
        lines = rows.splitlines()
        if b'"' in rows or not lines or any(line.count(separator) != width - 1 for line in lines):
            return None
        long = b"\n".join([b"cell", *lines, b""]).replace(separator, b"\n")
        cells = pl.read_csv(long, separator=self._separator, infer_schema=False).to_series()
        height = len(lines)
        cells = cells.gather(np.arange(len(cells)).reshape(height, width).T.ravel())
        return pl.DataFrame([cells.slice(i * height, height).alias(str(i)) for i in range(width)])

    def _regular(self, block: bytes, share: float) -> tuple[Batch, bytes, int] | None:
        """The block's rows, a last row that is cut off in a quoted cell, and the lines taken."""
        end = len(block)
        if b'"' in block:
            quotes = block.count(b'"')
            while quotes % 2 and end:
                start = block.rfind(b"\n", 0, end - 1) + 1
                quotes, end = quotes - block.count(b'"', start, end), start
            if not end or not is_well_quoted(block[:end], self._separator):
                return None
            if end < len(block) and not is_well_quoted(block[end:] + b'"', self._separator):
                return None
        rows = block[:end]
        if b"\r" in rows and _LONE_RETURN.search(rows):
            return None
        if (b"#" in block or b"`" in block) and _COMMENT.search(b"\n" + block):
            return None
        has_runs = self._separator == " " and (
            b"\t" in rows or b"  " in rows or b"\n " in b"\n" + rows
        )
        if has_runs or self._dialect.separator == GAPS:
            return None
        try:
            frame = self.parse(rows)
        except pl.exceptions.ComputeError:
            return None
        if self._separator == " " and frame.to_series(-1).has_nulls():
            return None
        lines = rows.count(b"\n") if b'"' in rows else frame.height
        return _TextBatch(frame, share, text=rows, blocks=self), block[end:], lines

    def _rewritten(self, block: bytes, share: float, first_line: int) -> tuple[Batch, bytes, int]:
        lines = lines_of(block)
        # The extra line comes back as a row of its own, unless a quoted cell is still open.
        *records, (lines_taken, _) = self._dialect.records([*lines, _END])
        regular = io.StringIO()
        writer = csv.writer(regular, delimiter=self._separator, lineterminator="\r\n")
        comments = 0
        for number, cells in records:
            if starts_like_a_comment(cells) and self._layout.body.is_comment(cells):
                comments += 1
            elif len(cells) == self._width:
                writer.writerow(cells)
            else:
                writer.writerow(self._fitted(cells, first_line + number))
        rows = regular.getvalue().encode()
        batch = _TextBatch(self.parse(rows), share, comments=comments, text=rows, blocks=self)
        return batch, "".join(lines[lines_taken:]).encode(), lines_taken

    def _fitted(self, cells: Row, line: int) -> Row:
        """A row that has more or fewer cells than the table."""
        is_short = len(cells) < self._width
        # Between spaces a blank cell leaves no trace, so the others may have shifted.
        may_have_shifted = is_short and self._dialect.separator in (" ", GAPS)
        if not filled(cells[self._width :]) and not may_have_shifted:
            return cells[: self._width]
        if not is_short and " # " in cells[self._width - 1]:
            return [*cells[: self._width - 1], self._separator.join(cells[self._width - 1 :])]
        whole_line = self._separator.join(cells)
        if (
            len(cells) < 2
            or not tally(cells)[0]
            or is_note([" ".join(cells[:2])], self._width, False)
        ):
            return [whole_line]
        # Tabs that were doubled to line columns up.
        if self._separator == "\t" and len(cells) - cells.count("") == self._width:
            return [cell for cell in cells if cell]
        raise self._misfit(len(cells), line)

    def _misfit(self, cells: int, line: int) -> ReadingError:
        """Blame the header if the line is like most others, and else the line."""
        has = f"{self._place(line)} has {cells:,} cells"
        layout = self._layout
        if cells == layout.body.width:
            fact = f"{has}, as most rows do, but the header on line {layout.skip + 1:,} has more"
            remedy = f"give {{}} {layout.first_line} --header no to leave the header out"
            return ReadingError(fact, "skip", f"{remedy}, or write NA in each blank cell")
        is_short = cells < self._width
        mend = "write NA in a blank cell" if is_short else "quote a cell that holds the separator"
        if line < HEAD_ROWS:
            mend += ", give --skip if the table starts further down"
        fact = f"{has} where the table has {self._width:,}"
        return ReadingError(fact, "separator", f"{mend}, or give the right {{}}")

    def _place(self, line: int) -> str:
        return f"Line {line + 1:,} of {self._text.file.title}"


@dataclass(eq=False, kw_only=True)
class _TextBatch(Batch):
    """Text takes less memory than its cells do, so it is what is kept."""

    text: bytes
    blocks: Blocks

    def cells(self) -> pl.DataFrame:
        return self.blocks.parse(self.text)

    def take(self, wanted: Sequence[tuple[Self, list[int]]]) -> pl.DataFrame:
        lines = (batch._line(row) for batch, rows in wanted for row in rows)
        return self.blocks.parse(b"".join(lines))

    def _line(self, row: int) -> bytes:
        return self.text[self._row_bounds[row] : self._row_bounds[row + 1]]

    def shrink(self) -> None:
        self.frame = pl.DataFrame()

    @cached_property
    def _row_bounds(self) -> Ints:
        characters = np.frombuffer(self.text, np.uint8)
        ends = np.flatnonzero(characters == ord("\n"))
        if b'"' in self.text:
            quotes_before = np.searchsorted(np.flatnonzero(characters == ord('"')), ends)
            ends = ends[quotes_before % 2 == 0]
        return np.concatenate([[0], ends + 1, [len(characters)]])
