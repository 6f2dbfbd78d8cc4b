"""Turning what a user typed into a value, or into a sentence on what is wrong with it."""

import csv
import io
import re
from collections.abc import Callable, Sequence

from kmeans_tui.core.checks import whole_number
from kmeans_tui.errors import InputError


def one_of(option: str, choices: Sequence[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise InputError(f"--{option} must be one of {', '.join(choices)}, not {text!r}.")
        return text.lower()

    return parse


def whole(name: str, least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        is_number = re.fullmatch(r"\s*[+-]?\d{1,30}\s*", text)
        return whole_number(int(text) if is_number else text, name, least, most)

    return parse


def items(text: str) -> tuple[str, ...]:
    """A list with commas between its items. One that holds a comma is quoted, as in CSV."""
    rows = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    return tuple(item.strip() for row in rows for item in row)
