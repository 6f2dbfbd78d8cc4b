"""A sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile

import polars as pl

from kmeans_tui.data.read import sheet_cells
from kmeans_tui.data.read.file import ARCHIVE_DAMAGE, File
from kmeans_tui.data.read.grid import Batch, Grid, lay_out, unreadable
from kmeans_tui.data.read.guess.body import HEAD_ROWS
from kmeans_tui.data.read.isolated import LibraryError, call_isolated
from kmeans_tui.data.read.sheet_cells import Sheet, choice_note
from kmeans_tui.settings.reading import Reading

_PLAIN_PARTS = re.compile(
    r"\[Content_Types\]\.xml|_rels/.*|docProps/.*|.*/"
    r"|xl/(?:workbook\.xml|_rels/.*|theme/.*|styles\.xml|sharedStrings\.xml|worksheets/[^/]*\.xml)"
)
_MORE_THAN_VALUES = re.compile(
    rb"<(?:\w+:)?(?:f|rPr|mergeCell|hyperlink|conditionalFormatting|dataValidation)[ >/]"
    rb'| r="[A-Z]+(?!1")\d+"[^>]* s="[1-9]'
)


def read(file: File, reading: Reading) -> Grid:
    content = file.read()
    try:
        sheet: Sheet = call_isolated(
            sheet_cells.__name__, "read_sheet", file.title, content, reading.sheet
        )
    except LibraryError as error:
        is_far_off = str(error).startswith("Cell limit exceeded")
        cause = "its cells lie too far apart; delete any stray cell far from the table"
        raise unreadable(file.title, "a workbook", cause if is_far_off else error) from None
    cells = pl.DataFrame(
        {str(i): pl.Series(column, dtype=pl.String) for i, column in enumerate(sheet.columns)}
    )
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
    skipped = int((filled < (reading.skip or 0)).sum())
    top = filled[max(0, skipped - HEAD_ROWS) : skipped + HEAD_ROWS].to_list()
    # Of each stretch of blank rows, one is enough to show that it is there.
    lines = sorted({*top, *(line + 1 for line in top)} - {cells.height})
    head = {line: [cell or "" for cell in cells.row(line)] for line in lines}
    layout = lay_out(file.title, head, reading, None)
    first = min(layout.first_line, cells.height)
    body, true_numbers = cells.slice(first), sheet.true_numbers[:, first:]
    notes = () if reading.sheet else choice_note("sheet", sheet.name, sheet.all_names)
    return Grid(
        layout.headings[: cells.width],
        lambda: iter([Batch(body, true_numbers=true_numbers)]),
        body.height,
        Reading(sheet=sheet.name, skip=layout.skip, header=str(layout.header_rows)),
        lines=layout.lines,
        notes=(*layout.notes, *notes),
        typed=frozenset(i for i, column in enumerate(true_numbers) if not column.any()),
        formats=("xlsx",),
        extras="its other sheets"
        if len(sheet.all_names) > 1
        else layout.extras or _extras(content),
    )


def _extras(content: bytes) -> str:
    """Nothing, only if the workbook is bare values under a row of headings."""
    extras = "its formulas, formatting or charts"
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        names = archive.namelist()
        if not all(map(_PLAIN_PARTS.fullmatch, names)):
            return extras
        with_cells = (name for name in names if re.search("Strings|worksheets/", name))
        return (
            extras
            if any(_MORE_THAN_VALUES.search(archive.read(name)) for name in with_cells)
            else ""
        )
    except ARCHIVE_DAMAGE:
        return extras
