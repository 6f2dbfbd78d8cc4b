"""The ways in which a run can begin. `str` spells each one as a user would type it."""

from dataclasses import dataclass
from enum import Enum

from kmeans_tui.core.arrays import Floats
from kmeans_tui.errors import InputError


class Method(Enum):
    """A start that is drawn by chance, and so suits any K."""

    AUTO = "auto"
    PLUS_PLUS = "k-means++"
    RANDOM = "random"
    RANDOM_THEN_SEARCH = "random+search"

    @property
    def searches(self) -> bool:
        """Whether the run goes on to look for a better clustering, and numbers it by size."""
        return self in (Method.AUTO, Method.RANDOM_THEN_SEARCH)

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class FromRows:
    numbers: tuple[int, ...]

    @property
    def k(self) -> int:
        return len(self.numbers)

    def __str__(self) -> str:
        return "rows:" + ",".join(map(str, self.numbers))


type Start = Method | FromRows | Floats
"""An array holds (k, d) starting centers."""


def parse_start(text: str) -> Method | FromRows:
    for method in Method:
        if text == method.value:
            return method
    name, _, numbers = text.partition(":")
    parts = [part.strip() for part in numbers.split(",")]
    if name != "rows" or not all(part.isdecimal() and len(part) < 19 for part in parts):
        methods = ", ".join(map(str, Method))
        raise InputError(f"The start must be {methods} or rows such as rows:5,13,24, not {text!r}.")
    return FromRows(tuple(map(int, parts)))
