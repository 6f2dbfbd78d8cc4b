"""What a user can say about how a file is read. The commands build their options from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from kmeans_tui.errors import InputError
from kmeans_tui.settings.parsing import whole

GAPS = "gaps"
"""The separator of a table lined up with tabs or runs of spaces, whose cells hold spaces."""
ONE_COLUMN = "none"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Remark(str):
    """A sentence on how a file was read, with a remedy that names an option of the commands.

    An interface without options shows `fact` instead, and offers its own way to set `field`.
    """

    fact: str
    field: str

    @classmethod
    def of(cls, fact: str, field: str, remedy: str) -> Remark:
        """In `remedy`, {} stands for the option."""
        remark = cls(f"{fact}: {remedy.format(f'--{field}')}.")
        remark.fact, remark.field = f"{fact}.", field
        return remark


class ReadingError(InputError):
    """A file that can be read only if the user settles one field of the plan."""

    def __init__(self, fact: str, field: str, remedy: str) -> None:
        super().__init__(fact, field, remedy)
        self.remark = Remark.of(fact, field, remedy)

    def __str__(self) -> str:
        return str(self.remark)


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text)
    is_character = len(separator.encode(errors="replace")) == 1 and separator not in '"\r\n\0'
    if not is_character and separator not in (GAPS, ONE_COLUMN):
        raise InputError(
            f"The separator must be one character, tab, space, gaps or none, not {text!r}."
        )
    return separator


def _header(text: str) -> str:
    if text.lower() not in ("yes", "no", *map(str, range(21))):
        raise InputError(f"The header must be yes, no or a number of rows, not {text!r}.")
    return text.lower()


def _one_of(what: str, *choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise InputError(f"The {what} must be {' or '.join(choices)}, not {text!r}.")
        return text.lower()

    return parse


def _option(metavar: str, about: str, parse: Callable[[str], Any] = str) -> Any:
    return field(default=None, metadata={"metavar": metavar, "help": about, "parse": parse})


@dataclass(frozen=True)
class Reading:
    """The plan for reading a file. None means that the file itself decides."""

    sheet: str | None = _option("NAME", "the sheet of a workbook, or the table of a database")
    encoding: str | None = _option("NAME", "such as utf-8, cp1252 or gbk")
    separator: str | None = _option("CHAR", "one character, tab, space, gaps or none", _separator)
    skip: int | None = _option("N", "the number of lines above the table", whole("skip", 0, 10**6))
    header: str | None = _option(
        "yes|no|N", "yes, no, or the number of rows that hold the column names", _header
    )
    decimal: str | None = _option(
        "MARK", "point or comma", _one_of("decimal mark", "point", "comma")
    )
    totals: str | None = _option(
        "auto|data",
        "auto leaves out totals and footnotes; data keeps them",
        _one_of("treatment of totals", "auto", "data"),
    )

    @classmethod
    def parsed(cls, typed: Mapping[str, str]) -> Reading:
        """From what a user typed, by field name."""
        parsers = {each.name: each.metadata["parse"] for each in fields(cls)}
        return cls(**{name: parsers[name](text) for name, text in typed.items()})

    def typed(self) -> dict[str, str]:
        """The inverse of `parsed`, for the fields that are set."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: {"\t": "tab", " ": "space"}.get(value, str(value))
            for name, value in values.items()
            if value is not None
        }
