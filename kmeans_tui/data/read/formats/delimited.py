"""CSV and its kin."""

from kmeans_tui.core.threads import one_ahead
from kmeans_tui.data.limits import require_columns
from kmeans_tui.data.read.decoded import Decoded
from kmeans_tui.data.read.formats.text_blocks import Blocks
from kmeans_tui.data.read.formats.text_rows import Dialect, lines_of, whole_lines
from kmeans_tui.data.read.grid import Grid, lay_out
from kmeans_tui.data.read.guess.body import HEAD_ROWS, Row, filled, starts_like_a_comment
from kmeans_tui.data.read.guess.separator import find_separator
from kmeans_tui.settings.reading import Reading

# The first rows of a wide table are many cells, so fewer of them are looked at.
HEAD_CELLS = 100_000
# Enough to get past a long preamble of comments.
HEAD_LINES = 2000


def read(text: Decoded, reading: Reading) -> Grid:
    skip = reading.skip or 0
    start = text.head.split("\n", skip + HEAD_LINES)[skip : skip + HEAD_LINES]
    separator = reading.separator or find_separator("\n".join(start), reading.decimal)
    dialect = Dialect(separator, has_spaces=f'{separator} "' in text.head[:65536])
    head = _head(text, dialect, skip)
    layout = lay_out(text.file.title, head, reading, separator)
    blocks = Blocks(text, dialect, layout)
    # A guess from the first megabyte, which errs high if cells hold line breaks.
    lines = text.head.count("\n") + 1
    rows = lines * text.file.size // len(text.file.head)
    return Grid(
        layout.headings,
        lambda: one_ahead(blocks.batches()),
        min(rows, 2 * text.file.size // len(layout.headings) + 1),
        Reading(separator=separator, skip=layout.skip, header=str(layout.header_rows)),
        stream=blocks.batches,
        lines=layout.lines,
        notes=layout.notes,
        formats=("csv", "tsv"),
        extras=layout.extras,
    )


def _head(text: Decoded, dialect: Dialect, skip: int) -> dict[int, Row]:
    """The first rows, by the line that each starts on."""
    head: dict[int, Row] = {}
    rows = cells = 0
    lines = (line for block, _ in whole_lines(text, 1 << 16) for line in lines_of(block))
    for line, row in dialect.records(lines, plain_lines=skip):
        if line >= skip - HEAD_ROWS and len(head) < 100 * HEAD_ROWS:
            head[line] = row
        if line >= skip and filled(row[:100]) and not (len(row) < 2 and starts_like_a_comment(row)):
            require_columns(len(row))
            rows, cells = rows + 1, cells + len(row)
        if rows >= HEAD_ROWS or (rows > 12 and cells > HEAD_CELLS):
            break
    return head
