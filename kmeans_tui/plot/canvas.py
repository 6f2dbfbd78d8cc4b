"""A grid of characters with a style for each, to paint on before it is shown."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rich.style import Style
from rich.text import Span, Text

from kmeans_tui.core.arrays import Ints


class Canvas:
    def __init__(self, lines: Sequence[str], style: Style) -> None:
        width = max(map(len, lines))
        self.chars = np.array([line.ljust(width) for line in lines]).view("U1").reshape(-1, width)
        self.inks = np.zeros(self.chars.shape, np.intp)
        self._styles = [style]

    def ink(self, style: Style) -> int:
        """The number to put in `inks` for this style."""
        self._styles.append(style)
        return len(self._styles) - 1

    def over(self, inks: Ints, styles: Sequence[Style], which: Ints) -> Ints:
        """New inks, each of which is one of `inks` on top of the style that `which` picks."""
        pairs, pair_of = np.unique(inks * len(styles) + which, return_inverse=True)
        layers = (divmod(pair, len(styles)) for pair in pairs.tolist())
        merged = [self.ink(styles[below] + self._styles[above]) for above, below in layers]
        return np.array(merged, np.intp)[pair_of]

    def put(self, row: int, column: int, text: str, style: Style) -> None:
        """Write narrow characters, shifted left if they would run off the edge."""
        height, width = self.chars.shape
        column = max(0, min(column, width - len(text)))
        if 0 <= row < height and len(text) <= width:
            self.chars[row, column : column + len(text)] = list(text)
            self.inks[row, column : column + len(text)] = self.ink(style)

    def lines(self) -> list[Text]:
        width = self.chars.shape[1]
        texts = self.chars.view(f"U{width}").ravel().tolist()
        lines = []
        for text, inks in zip(texts, self.inks, strict=True):
            edges = [0, *(np.flatnonzero(inks[1:] != inks[:-1]) + 1).tolist(), width]
            spans = [Span(start, end, self._styles[inks[start]]) for start, end in pairwise(edges)]
            lines.append(Text(text, spans=spans, end=""))
        return lines
