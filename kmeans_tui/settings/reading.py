"""What a user can say about how a file is read. The commands build their options from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from kmeans_tui.errors import InputError
from kmeans_tui.settings.parsing import one_of

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text)
    if len(separator.encode(errors="replace")) != 1 or separator in '"\r\n':
        raise InputError(f"The separator must be one character, tab or space, not {text!r}.")
    return separator


def _option(metavar: str, about: str, parse: Callable[[str], Any] = str) -> Any:
    return field(default=None, metadata={"metavar": metavar, "help": about, "parse": parse})


@dataclass(frozen=True)
class Reading:
    """How to read a file. None means that the file itself decides."""

    sheet: str | None = _option("NAME", "the sheet of a workbook")
    separator: str | None = _option("CHAR", "one character, tab or space", _separator)
    decimal: str | None = _option("MARK", "point or comma", one_of("decimal", ("point", "comma")))
    header: str | None = _option(
        "yes|no", "whether the table has column names", one_of("header", ("yes", "no"))
    )
    encoding: str | None = _option("NAME", "such as utf-8, cp1252 or gbk")

    @classmethod
    def parsed(cls, typed: Mapping[str, str]) -> "Reading":
        """From what a user typed, by field name."""
        parsers = {each.name: each.metadata["parse"] for each in fields(cls)}
        return cls(**{name: parsers[name](text) for name, text in typed.items()})

    def typed(self) -> dict[str, str]:
        """The inverse of `parsed`, for the fields that are set."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: "tab" if value == "\t" else str(value)
            for name, value in values.items()
            if value is not None
        }


def reading_from_words(words: Sequence[str]) -> Reading:
    """From options as a command takes them, such as ["--sheet", "sales"]."""
    parts = [
        part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    known = {f"--{each.name}": each.name for each in fields(Reading)}
    if len(parts) % 2 or not set(parts[::2]) <= set(known):
        raise InputError(f"The reading options are {', '.join(known)}, each with a value.")
    return Reading.parsed(dict(zip(map(known.__getitem__, parts[::2]), parts[1::2], strict=True)))
