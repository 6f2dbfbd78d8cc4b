"""SPSS, Stata and SAS. A value that the file declares as missing is read as a blank."""

import io
from dataclasses import replace
from typing import Any

import polars as pl

from kmeans_tui.data.limits import require_room_for
from kmeans_tui.data.read import formats
from kmeans_tui.data.read.file import File
from kmeans_tui.data.read.grid import Grid, grid_of, unreadable
from kmeans_tui.data.read.isolated import LibraryError, call_isolated
from kmeans_tui.settings.reading import Reading
from kmeans_tui.text import listing

_READERS = {
    formats.SPSS: ("read_sav", "an SPSS file"),
    formats.SPSS_PORTABLE: ("read_por", "an SPSS file"),
    formats.STATA: ("read_dta", "a Stata file"),
    formats.SAS: ("read_sas7bdat", "a SAS file"),
    formats.SAS_TRANSPORT: ("read_xport", "a SAS file"),
}


def read(file: File, reading: Reading) -> Grid:
    function, what = next(
        each for start, each in _READERS.items() if formats.starts_as(file, start)
    )
    options: dict[str, Any] = {"output_format": "dict"}
    if reading.encoding and function != "read_por":
        options["encoding"] = reading.encoding
    try:
        columns, about = call_isolated("pyreadstat", function, io.BytesIO(file.read()), **options)
        value_labels = about.variable_value_labels or _from_catalog(file, about.variable_to_label)
    except LibraryError as error:
        raise unreadable(file.title, what, error) from None
    require_room_for(0, len(columns))
    frame = pl.DataFrame({str(name): _column(values) for name, values in columns.items()})
    # Keeping these codes would make the export read back as other numbers than were clustered.
    declared = [name for name in frame.columns if frame.get_column(name).has_nulls()]
    notes = (
        (f"Missing values in {listing(declared)} are exported as blanks, whatever their code.",)
        if declared
        else ()
    )
    plan = Reading(encoding=reading.encoding)
    return replace(
        grid_of(frame), plan=plan, notes=notes, value_labels=value_labels, extras="its labels"
    )


def _from_catalog(file: File, label_sets: dict[str, str]) -> dict[str, dict[float | str, str]]:
    """SAS keeps its value labels in a file of their own, next to the data."""
    if isinstance(file.stored, bytes) or not formats.starts_as(file, formats.SAS):
        return {}
    for path in file.stored.with_suffix(".sas7bcat"), file.stored.with_name("formats.sas7bcat"):
        if path.is_file():
            _, catalog = call_isolated(
                "pyreadstat", "read_sas7bcat", str(path), output_format="dict"
            )
            sets = catalog.value_labels
            return {name: sets[chosen] for name, chosen in label_sets.items() if chosen in sets}
    return {}


def _column(values: list[Any]) -> pl.Series:
    """These formats store codes and counts as floats, which would be written out as 1.0."""
    column = pl.Series(values, strict=False)
    if not column.dtype.is_float():
        return column
    column = column.fill_nan(None)
    are_whole = ((column == column.round()) & (column.abs() < 2**53)).all()
    return column.cast(pl.Int64) if are_whole else column
