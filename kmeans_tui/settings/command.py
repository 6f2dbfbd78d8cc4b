"""Spelling settings as the shell command that gives the same result."""

import csv
import io
import shlex
from collections.abc import Sequence
from dataclasses import fields, replace

from kmeans_tui.core.start import Method
from kmeans_tui.settings.clustering import Settings
from kmeans_tui.settings.reading import Reading


def as_text(value: object) -> str:
    """A setting as a user would type it."""
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, tuple):
        line = io.StringIO()
        csv.writer(line).writerow(value)
        return line.getvalue().removesuffix("\r\n")
    return str(value)


def typed_settings(settings: Settings) -> dict[str, str]:
    """The inverse of `Settings.changed`, for the fields that are not at their defaults."""
    if settings.init is Method.AUTO:
        settings = replace(settings, init=None)
    return {
        each.name: as_text(getattr(settings, each.name))
        for each in fields(Settings)
        if getattr(settings, each.name) != each.default
    }


def fit_command(
    data: str,
    reading: Reading,
    settings: Settings,
    names: tuple[str, ...] = (),
    outputs: Sequence[tuple[str, str]] = (),
) -> str:
    """Defaults are left out."""
    typed = typed_settings(replace(settings, k_range=None)) | reading.typed()
    if any(names):
        typed["names"] = as_text(names)
    options = [(flag_for(name), text) for name, text in typed.items()]
    words = ["kmeans-tui", "fit", f"./{data}" if data.startswith("-") and data != "-" else data]
    for flag, value in (*options, *outputs):
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return " ".join(map(_quoted, words))


def flag_for(field: str) -> str:
    return "-k" if field == "k" else f"--{field.replace('_', '-')}"


def _quoted(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # Control codes are spelled out, so that the command is safe to show and to paste.
    spelled = word.encode(errors="surrogateescape")
    escaped = (chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in spelled)
    return f"$'{''.join(escaped)}'"
