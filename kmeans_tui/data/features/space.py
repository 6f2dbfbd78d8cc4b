"""The fitted feature space: from a table's columns to the numbers that are clustered, and back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints, squared_norms
from kmeans_tui.core.threads import over_blocks
from kmeans_tui.data.features.transforms.base import Transform
from kmeans_tui.data.features.transforms.globe import Globe
from kmeans_tui.errors import InputError
from kmeans_tui.text import listing

CELLS_PER_BLOCK = 1 << 17
# Each transform has a fixed cost for each block, so a wide table gets larger blocks.
CELLS_PER_TRANSFORM = 2000
MOST_CELLS_PER_BLOCK = 1_000_000


@dataclass(frozen=True, eq=False)
class Space:
    transforms: tuple[Transform, ...]
    has_unit_rows: bool = False
    """Whether each row is then given length 1."""
    precision: str = "float64"
    embedding_columns: frozenset[str] = frozenset()
    """The features whose single numbers mean nothing to a reader."""

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(name for each in self.transforms for name in each.columns)

    @cached_property
    def spans(self) -> list[slice]:
        """The dimensions of each transform."""
        return _slices([each.width for each in self.transforms])

    @property
    def width(self) -> int:
        return self.spans[-1].stop or 0

    @property
    def globe(self) -> Globe | None:
        """The transform, if the features are a latitude and a longitude and nothing else."""
        only = self.transforms[0]
        return only if isinstance(only, Globe) and len(self.transforms) == 1 else None

    @cached_property
    def longitudes(self) -> list[str]:
        globes = (each for each in self.transforms if isinstance(each, Globe))
        return [each.columns[each.latitude_and_longitude][1] for each in globes]

    @cached_property
    def is_embedding(self) -> bool:
        """Whether those are most of the space, so that only its rows can describe a cluster."""
        opaque = self.embedding_columns
        return 2 * sum(each.width for each in self.transforms if each.column in opaque) > self.width

    @property
    def words(self) -> str:
        """What was done, such as "income, spending by ratio; age standardized"."""
        by_words: dict[str, list[str]] = {}
        for each in self.transforms:
            by_words.setdefault(each.words, []).extend(each.columns)
        parts = [f"{listing(names, 3)} {words}" for words, names in by_words.items()]
        return "; ".join(parts) + ("; each row at length 1" if self.has_unit_rows else "")

    def forward(self, values: Floats) -> Floats:
        """From (..., features) numbers in the file's units. Nothing is capped."""
        table = values.reshape(-1, values.shape[-1])
        inputs = _slices([each.inputs for each in self.transforms])
        parts = [
            each.forward(table[:, at]) for each, at in zip(self.transforms, inputs, strict=True)
        ]
        return self._finished(np.hstack(parts)).reshape(*values.shape[:-1], -1)

    def backward(self, scaled: Floats) -> Floats:
        table = scaled.reshape(-1, scaled.shape[-1]).astype(float)
        parts = [each.backward(table[:, span]) for each, span in self.parts()]
        return np.hstack(parts).reshape(*scaled.shape[:-1], -1)

    def center(self, scaled: Floats) -> list[Any]:
        """One center as JSON values, one for each feature: a number, shares, a date or a list."""
        return [value for each, span in self.parts() for value in each.center(scaled[span])]

    def scaled_center(self, center: Mapping[str, Any]) -> Floats:
        """The inverse, from a center by feature that another fit gave."""
        by_case = {name.casefold(): value for name, value in center.items()}
        parts = []
        for each in self.transforms:
            try:
                parts.append(each.scaled_center([by_case[n.casefold()] for n in each.columns]))
            except TypeError, ValueError, AttributeError:
                raise InputError(
                    f"{each.column} is taken {each.words} here, but was not in the model: "
                    "make them agree with --treat."
                ) from None
        return np.concatenate(parts)

    def matrix(self, inputs: Sequence[Floats], rows: Ints, is_capped: bool = True) -> Floats:
        """Those rows of each transform's values, scaled, as one row-major array. Gaps stay NaN."""
        scaled = np.empty((len(rows), self.width), self.precision)
        is_every_row = len(rows) == len(inputs[0])

        def fill(part: slice) -> None:
            which = part if is_every_row else rows[part]
            # Built on its side, so that each transform writes to memory in order.
            block = np.empty((self.width, part.stop - part.start))
            for (transform, span), values in zip(self.parts(), inputs, strict=True):
                found = transform.forward(values[which])
                block[span] = (transform.capped(found) if is_capped else found).T
            scaled[part] = self._finished(block.T)

        cells = min(CELLS_PER_BLOCK + CELLS_PER_TRANSFORM * len(inputs), MOST_CELLS_PER_BLOCK)
        over_blocks(fill, len(rows), max(cells // self.width, 16))
        return scaled

    def parts(self) -> Iterator[tuple[Transform, slice]]:
        return zip(self.transforms, self.spans, strict=True)

    @cached_property
    def dimension_names(self) -> tuple[str, ...]:
        return tuple(each.dimension_name(i) for each in self.transforms for i in range(each.width))

    def _finished(self, scaled: Floats) -> Floats:
        if not self.has_unit_rows:
            return scaled
        # Dividing by the largest entry first keeps the squares within range.
        largest = np.fmax.reduce(np.abs(scaled), axis=1, keepdims=True)
        scaled = scaled / np.where(largest > 0, largest, 1)
        lengths = np.sqrt(squared_norms(np.nan_to_num(scaled)))[:, None]
        return np.asarray(scaled / np.where(lengths > 0, lengths, 1))


def _slices(lengths: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise([0, *accumulate(lengths)])]
