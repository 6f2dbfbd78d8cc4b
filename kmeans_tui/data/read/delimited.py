"""CSV and its kin. Polars reads regular text; anything else is rewritten as regular text first."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read.columns import Grid
from kmeans_tui.data.read.head import without_footnotes
from kmeans_tui.data.read.layout import HEAD_ROWS, find_layout
from kmeans_tui.data.read.separators import GAP, ONE_COLUMN, find_separator, is_lined_up
from kmeans_tui.data.read.spelling import is_missing, is_number
from kmeans_tui.data.read.summaries import REMARK
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading

BATCH_BYTES = 4 << 20
# Each column of a batch has a fixed cost, so a wide table gets larger batches.
BATCH_COLUMNS = 500
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_MARGINS = re.compile(rb"(?<![^\r\n])[ \t]+|(?<![ \t])[ \t]+(?![^\r\n])")
csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class _Text:
    """Delimited text, and how it is cut into cells."""

    title: str
    content: bytes
    separator: str

    def records(self, start: int, stop: int, width: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The offset and cells of each row. A comment is one cell."""
        position = row_start = start
        comments: list[tuple[int, list[str]]] = []

        def lines() -> Iterator[str]:
            nonlocal position, row_start
            for match in _LINE.finditer(self.content, start, stop):
                line, at_row_start, position = match[0].decode(), position == row_start, match.end()
                if at_row_start and self._is_comment(line, width):
                    comments.append((row_start, [line.strip()]))
                    row_start = position
                elif line:
                    yield line.strip().replace("\t", " ") if self.separator == " " else line

        spaced = self.separator == " " or f'{self.separator} "'.encode() in self.content[:65536]
        for cells in csv.reader(lines(), delimiter=self.separator, skipinitialspace=spaced):
            yield from comments
            comments.clear()
            yield row_start, cells
            row_start = position

    def _is_comment(self, line: str, width: int) -> bool:
        if not line.lstrip(" ").startswith(("#", "```")):
            return False
        # "#N/A,3,4", "#1 Taxi,3,4" and a heading that is just "#" all begin real rows.
        first, *others = line.split(self.separator) if self.separator != " " else line.split()
        is_name = " " not in first.strip() or (first[1:2] != " " and any(map(is_number, others)))
        looks_like_row = bool(others) and len(others) + 1 >= width and is_name
        if self.separator == " " and first == "#":
            return True
        return not (looks_like_row or is_missing(first))

    def is_regular(self, start: int) -> bool:
        """Whether Polars, which expects RFC 4180, would read the same rows as `records`."""
        content, separator = self.content, re.escape(self.separator.encode())

        def has(*marks: bytes) -> bool:
            return any(content.find(mark, start) >= 0 for mark in marks)

        if has(b"\r") and _LONE_RETURN.search(content, start):
            return False
        if has(b"#", b"`") and has(b"\n#", b" #", b"\n```"):
            return False
        if self.separator == " " and (has(b"  ", b"\t", b"\n ") or content[start] == ord(" ")):
            return False
        quoted = rb'(?<![^%s\n])"(?:[^"]++|"")*+"(?![^%s\r\n])' % (separator, separator)
        return not has(b'"') or bool(
            re.compile(rb'(?:[^"]++|%s)*+' % quoted).fullmatch(content, start)
        )

    def rewritten(self, start: int, stop: int, width: int) -> bytes:
        """Those rows as regular text, without comments."""
        regular = io.StringIO()
        writer = csv.writer(regular, delimiter=self.separator, lineterminator="\r\n")
        offset = start
        for number, (offset, cells) in enumerate(self.records(start, stop, width)):
            if not number % 10_000:
                check_cancelled()
            if len(cells) == 1 and self._is_comment(cells[0], width):
                continue
            writer.writerow(cells if len(cells) == width else self._fitted(cells, width, offset))
        last_row = self.content[offset:stop].strip()
        if last_row.count(b'"') % 2 and len(last_row.splitlines()) > 1:
            raise InputError(f"{self._place(offset)} opens a quotation mark that is never closed.")
        return regular.getvalue().encode()

    def _fitted(self, cells: list[str], width: int, offset: int) -> list[str]:
        is_short = len(cells) < width
        # Between spaces a blank cell leaves no trace, so the others may have shifted.
        if not "".join(cells[width:]).strip() and not (is_short and self.separator == " "):
            return cells[:width]
        if _is_remark(cells):
            return [self.separator.join(cells)]
        # Tabs that were doubled to line columns up.
        filled = [cell for cell in cells if cell]
        if self.separator == "\t" and len(filled) == width:
            return filled
        mend = "write NA in a blank cell" if is_short else "quote a cell that holds the separator"
        raise InputError(
            f"{self._place(offset)} has {len(cells):,} cells where the table has {width:,}: "
            f"{mend}, or give the right --separator."
        )

    def _place(self, offset: int) -> str:
        ends = max(self.content.count(end, 0, offset) for end in (b"\n", b"\r"))
        return f"Line {ends + 1:,} of {self.title}"

    def batches(self, start: int, width: int) -> Iterator[pl.DataFrame]:
        """The cells of regular text."""
        content, size = self.content, BATCH_BYTES * (1 + width // BATCH_COLUMNS)
        while start < len(content):
            stop = content.find(b"\n", start + size) + 1 or len(content)
            quotes = content.count(b'"', start, stop) if content.find(b'"', start, stop) >= 0 else 0
            while quotes % 2 and stop < len(content):
                cut, stop = stop, content.find(b"\n", stop) + 1 or len(content)
                quotes += content.count(b'"', cut, stop)
            try:
                batch = self._read(memoryview(content)[start:stop], width)
            except pl.exceptions.ComputeError:
                batch = self._read(self.rewritten(start, stop, width), width)
            yield batch
            start = stop

    def _read(self, rows: bytes | memoryview, width: int) -> pl.DataFrame:
        # Our own header fixes the width, and keeps Polars from taking the text for a zip stream.
        header = self.separator.join(f'"{i}"' for i in range(width)).encode()
        source = b"".join([header, b"\n", rows])
        return pl.read_csv(source, separator=self.separator, infer_schema=False)


def _is_remark(cells: list[str]) -> bool:
    return len(cells) < 2 or not any(map(is_number, cells)) or bool(REMARK.match(cells[0].strip()))


def read_delimited(title: str, content: bytes, reading: Reading, notes: list[str]) -> Grid:
    separator = reading.separator or find_separator(content)
    if separator in (" ", "\t") and is_lined_up(content, separator):
        content, separator = GAP.sub(b"\t", _MARGINS.sub(b"", content)), "\t"
    text = _Text(title, content, separator)
    offsets, head = _head(text)
    if not reading.separator and _is_one_column(text, head, reading.decimal):
        text = _Text(title, content, ONE_COLUMN)
        offsets, head = _head(text)
    layout = find_layout(head, reading.header, text.separator)
    width, start = len(layout.headings), offsets[layout.first_row]
    most_rows = max(content.count(b"\n"), content.count(b"\r") if b"\r" in content else 0) + 1
    require_room_for(min(most_rows, len(content) // max(1, width) + 1), width)
    if start < len(content) and not text.is_regular(start):
        text, start = _Text(title, text.rewritten(start, len(content), width), text.separator), 0
    return Grid(
        layout.headings,
        lambda: text.batches(start, width),
        text.content.count(b"\n") + 1 if text.content is not content else most_rows,
        (*notes, *layout.notes),
        separator=text.separator,
    )


def _head(text: _Text) -> tuple[list[int], list[list[str]]]:
    """The first rows, and the offset of each and of what follows them."""
    offsets: list[int] = []
    head: list[list[str]] = []
    filled = 0
    for offset, cells in text.records(0, len(text.content)):
        offsets.append(offset)
        if filled == HEAD_ROWS:
            return offsets, head
        require_room_for(1, len(cells))
        head.append(cells)
        filled += bool(cells) and not cells[0].startswith("# ")
    return [*offsets, len(text.content)], head


def _is_one_column(text: _Text, head: list[list[str]], decimal: str | None) -> bool:
    """Whether what looked like a separator belongs to the cells of a single column."""
    rows = without_footnotes([row for row in head if row and not row[0].startswith("#")])
    if not rows or Counter(len(row) for row in reversed(rows)).most_common(1)[0][0] == 1:
        return not any(len(row) > 1 for row in rows[-3:][1:]) or text.separator == " "
    split_numbers = all(re.fullmatch(r"-?[\d.]+(,\d+)*", ",".join(row)) for row in rows[1:])
    if text.separator != "," or len(rows[0]) > 1 or not split_numbers:
        return False
    if max(map(len, rows)) == 2 and not decimal:
        example = next(",".join(row) for row in rows if len(row) == 2)
        raise InputError(
            f"{text.title} has one heading over values such as {example}: give "
            "--decimal comma if that is one number, or --separator , if it is two."
        )
    return bool(decimal)
