"""Reading a workbook: which sheet, and its cells as text."""

import io
import zipfile
from typing import TYPE_CHECKING

import polars as pl

from kmeans_tui.data.limits import MEMORY_PER_BYTE, require_memory, require_room_for
from kmeans_tui.data.read.columns import Grid, slices, unreadable
from kmeans_tui.data.read.layout import HEAD_ROWS, Layout, find_layout
from kmeans_tui.errors import InputError
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import listing, nearest_hint

if TYPE_CHECKING:
    from fastexcel import ExcelReader

# A cover sheet may hold a few numbers too. From this many on, they are a table.
FEWEST_NUMBERS = 6


def read_workbook(title: str, content: bytes, reading: Reading) -> Grid:
    import fastexcel

    try:
        if content.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(content)).filelist
            if not any(part.filename.startswith(("xl", "content.xml")) for part in parts):
                raise InputError(f"{title} is a zip archive, not a table: unpack it first.")
            require_memory(sum(part.file_size for part in parts) * MEMORY_PER_BYTE)
        book = fastexcel.read_excel(content)
        name, cells, layout = _find_table(title, book, reading)
        texts = _stored_as_text(book, name, cells, reading).slice(layout.first_row)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, NotImplementedError) as error:
        raise unreadable(title, "a workbook", error) from None
    notes = list(layout.notes)
    if len(book.sheet_names) > 1 and not reading.sheet:
        notes.append(f"Read sheet {name} of {listing(book.sheet_names)}; --sheet picks another.")
    body = pl.DataFrame(list(map(_as_shown, cells.slice(layout.first_row))))
    return Grid(
        layout.headings, lambda: slices(body), body.height, tuple(notes), stored_as_text=texts
    )


def _find_table(
    title: str, book: "ExcelReader", reading: Reading
) -> tuple[str, pl.DataFrame, Layout]:
    """The first visible sheet with a table of numbers; failing that, the one with most numbers."""
    candidates = []
    for name in _sheets_to_try(title, book.sheet_names, reading.sheet):
        sheet = book.load_sheet(name, header_row=None, dtypes="string")
        require_room_for(sheet.height, sheet.width)
        numbers = book.load_sheet(name, header_row=None, dtypes="float").to_polars()
        cells = _with_full_numbers(sheet.to_polars(), numbers)
        head = [[cell or "" for cell in row] for row in cells.head(HEAD_ROWS).iter_rows()]
        layout = find_layout(head, reading.header)
        if layout.numbers >= FEWEST_NUMBERS and sheet.visible == "visible":
            return name, cells, layout
        candidates.append((name, cells, layout))
    if not candidates:
        raise InputError(f"{title} has no sheets.")
    return max(candidates, key=lambda each: each[2].numbers)


def _sheets_to_try(title: str, names: list[str], wanted: str | None) -> list[str]:
    if wanted is None:
        return names
    if found := [name for name in names if name.casefold() == wanted.casefold()]:
        return found
    hint = nearest_hint(wanted, names) or f" It has {listing(names)}."
    raise InputError(f"{title} has no sheet named {wanted}.{hint}")


def _with_full_numbers(texts: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """A sheet's text is rounded to nine places, so full numbers are put back."""
    return pl.select(
        pl.when(text.cast(pl.Float64, strict=False) != number)
        .then(number.cast(pl.String))
        .otherwise(text.cast(pl.String))
        .alias(text.name)
        for text, number in zip(texts, numbers, strict=True)
    )


def _stored_as_text(
    book: "ExcelReader", name: str, cells: pl.DataFrame, reading: Reading
) -> pl.DataFrame:
    """The cells that are not true numbers. It takes another pass, and only commas call for it."""
    has_commas = any(each.str.contains(r"\d,\d|\d\.\d{3}\.").any() for each in cells)
    if not has_commas and reading.decimal != "comma":
        return cells
    # A true number has a truth value, and text has none.
    truths = book.load_sheet(name, header_row=None, dtypes="boolean").to_polars()
    return pl.select(
        pl.when(truth.is_null()).then(text) for text, truth in zip(cells, truths, strict=True)
    )


def _as_shown(cells: pl.Series) -> pl.Series:
    """Times without the day that a sheet counts from, and dates without a needless midnight."""
    cells = cells.str.replace(r"^1899-12-31 (\d\d:\d\d:\d\d)", "${1}")
    stamps = cells.filter(cells.str.contains(r"^\d{4}-\d\d-\d\d \d\d:"))
    if len(stamps) and stamps.str.ends_with(" 00:00:00").all():
        return cells.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}")
    return cells
