"""Everything that decides a result, as one frozen value that is checked in one place."""

import csv
import io
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from kmeans_tui.core.api import MAX_K, whole_number
from kmeans_tui.core.starts import NAMED_STARTS, parse_rows

SCALES = {"standard": "standardized", "minmax": "min-max", "log": "log-scaled", "none": "unscaled"}
MOST_COMPARED = 6
MARKERS = ("braille", "block", "ascii")
CHOICES: dict[str, tuple[str, ...]] = {
    "scale": tuple(SCALES),
    "missing": ("drop", "median"),
    "decimal": ("point", "comma"),
    "header": ("yes", "no"),
}
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Reading:
    """How to read a file. None means that the file itself decides."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Settings:
    k: int | None = None
    """None means the suggested K."""
    init: str = "auto"
    seed: int = 0
    max_iter: int = 300
    scale: str | None = None
    """None means the data's own default."""
    features: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    missing: str = "drop"
    k_range: range = range(1, 11)

    @property
    def sweep_max_iter(self) -> int:
        """The limit for the search beside this run. A textbook run's own must not hold it back."""
        return self.max_iter if self.init == "auto" else max(self.max_iter, Settings.max_iter)

    def changed(self, typed: Mapping[str, str]) -> "Settings":
        """With fields replaced by what a user typed. A ValueError says what is wrong."""
        changes = {name: parse(name, text) for name, text in typed.items()}
        if given := _given_count(changes.get("init", "auto")):
            changes.setdefault("k", given)
        return replace(self, **changes)

    def with_k(self, k: int) -> "Settings":
        """With another K. A start that was given for some other K gives way to the default."""
        fits = _given_count(self.init) in (0, k)
        return replace(self, k=k, init=self.init if fits else "auto")


def parse(name: str, text: str) -> Any:
    """The value of one field of `Settings` or `Reading`, from text."""
    if name in CHOICES:
        if text.lower() not in CHOICES[name]:
            raise ValueError(f"--{name} must be one of {', '.join(CHOICES[name])}, not {text!r}.")
        return text.lower()
    return _PARSERS[name](text)


def _whole(name: str, least: int, most: int | None = None) -> Callable[[str], int]:
    def parse_whole(text: str) -> int:
        is_number = re.fullmatch(r"\s*[+-]?\d{1,30}\s*", text)
        return whole_number(int(text) if is_number else text, name, least, most)

    return parse_whole


_k = _whole("K", 1, MAX_K)


def _k_range(text: str) -> range:
    ends = re.fullmatch(r"\s*(?:(\d+)\s*(?:\.\.|-|:)\s*)?(\d+)\s*", text)
    if not ends or int(ends[1] or 1) > int(ends[2]):
        raise ValueError(f"The K range must run from low to high, as in 1..10, not {text!r}.")
    return range(_k(ends[1] or "1"), _k(ends[2]) + 1)


def _compared(text: str) -> tuple[int, ...]:
    ks = sorted({_k(part) for part in text.split(",")})
    if not 2 <= len(ks) <= MOST_COMPARED:
        raise ValueError(f"Compare two to six different values of K, as in 3,4,5, not {text!r}.")
    return tuple(ks)


def parse_centers(init: str) -> list[list[float]]:
    """The coordinates in "centers:1,2/3.5,4"."""
    try:
        groups = re.split("[/;]", init.removeprefix("centers:"))
        return [[float(value) for value in group.split(",")] for group in groups]
    except ValueError:
        raise ValueError(f"Write centers as in centers:1,2/3.5,4, not {init!r}.") from None


def _given_count(init: str) -> int:
    """How many centers a start spells out; 0 if it does not."""
    if init in NAMED_STARTS:
        return 0
    return len(parse_centers(init) if init.startswith("centers:") else parse_rows(init))


def _init(text: str) -> str:
    whole_number(_given_count(text), "K", 0, MAX_K)
    return text


def _list(text: str) -> tuple[str, ...]:
    rows = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    return tuple(item.strip() for row in rows for item in row)


def _names(text: str) -> tuple[str, ...]:
    names = tuple(filter(None, _list(text)))
    if not names:
        raise ValueError("Name at least one column, as in age,income.")
    return names


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text)
    if len(separator.encode(errors="replace")) != 1 or separator in '"\r\n':
        raise ValueError(f"The separator must be one character, tab or space, not {text!r}.")
    return separator


_PARSERS: dict[str, Callable[[str], Any]] = {
    "k": _k,
    "init": _init,
    "seed": _whole("The seed", 0),
    "max_iter": _whole("The iteration limit", 0),
    "features": _names,
    "exclude": _names,
    "k_range": _k_range,
    "compare": _compared,
    "names": _list,
    "sheet": str,
    "separator": _separator,
    "encoding": str,
}


def as_text(value: object) -> str:
    """The inverse of `parse`."""
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, tuple):
        line = io.StringIO()
        csv.writer(line).writerow(value)
        return line.getvalue().removesuffix("\r\n")
    return "tab" if value == "\t" else str(value)


def fit_command(
    data: str,
    reading: Reading,
    settings: Settings,
    names: tuple[str, ...] = (),
    outputs: Sequence[tuple[str, str]] = (),
) -> str:
    """The shell command that gives the same clustering. Defaults are left out."""
    defaults = asdict(Settings()) | asdict(Reading())
    chosen = asdict(replace(settings, k_range=Settings.k_range)) | asdict(reading)
    options = [
        ("-k" if name == "k" else f"--{name.replace('_', '-')}", as_text(value))
        for name, value in chosen.items()
        if value != defaults[name]
    ]
    options += [("--names", as_text(names))] * any(names)
    words = ["kmeans-tui", "fit", f"./{data}" if data.startswith("-") and data != "-" else data]
    for flag, value in (*options, *outputs):
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # Control codes are spelled out, so that the command is safe to show and to paste.
    spelled = word.encode(errors="surrogateescape")
    return (
        "$'"
        + "".join(chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in spelled)
        + "'"
    )


def reading_from_words(words: Sequence[str]) -> Reading:
    """From options as a command takes them, such as ["--sheet", "sales"]."""
    parts = [
        part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    known = {f"--{name}": name for name in asdict(Reading())}
    if len(parts) % 2 or not set(parts[::2]) <= set(known):
        raise ValueError(f"The reading options are {', '.join(known)}, each with a value.")
    pairs = zip(map(known.__getitem__, parts[::2]), parts[1::2], strict=True)
    return Reading(**{name: parse(name, text) for name, text in pairs})
