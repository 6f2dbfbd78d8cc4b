"""Is 1,234 about one, or about a thousand? Decided by the rest of its column, then of the file."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from kmeans_tui.data.table import DISTANCE_COLUMN
from kmeans_tui.settings.reading import ReadingError


class Evidence(NamedTuple):
    """How many cells of a column are of each sort."""

    only_point: int
    """Numbers under just that mark, such as 1.5."""
    only_comma: int
    either: int
    """Different numbers under the two marks, such as 1,234."""
    three_decimals: int
    """Such as 1.234, which is a plain number unless the mark is a comma."""
    small_wholes: int
    """Such as 987, which is what the small values look like where 1.234 holds thousands."""
    words: int

    @property
    def mark(self) -> str | None:
        """One stray cell is not enough to multiply many others by a thousand."""
        telling = max(self.only_point, self.only_comma)
        if telling == 0 or (telling == 1 and self.either + self.three_decimals > 2):
            return None
        return "comma" if self.only_comma > self.only_point else "point"


def find_marks(
    columns: Mapping[str, Evidence], separator: str | None, earlier: Mapping[str, str]
) -> dict[str, str | None]:
    """The decimal mark of each column, or None where it is a point for want of any sign.

    `earlier` has the marks that the columns had in another file. Raises ReadingError where the
    mark matters and nothing tells.
    """
    votes: Counter[str] = Counter()
    for name, column in columns.items():
        telling = max(column.only_point, column.only_comma)
        if column.mark and telling > column.words and not name.startswith(DISTANCE_COLUMN):
            votes[column.mark] += telling
    backed = [mark for mark, cells in votes.items() if cells > 1]
    in_file = backed[0] if len(backed) == 1 else None
    if earlier and DISTANCE_COLUMN in columns:  # An export of ours keeps its source's spelling.
        return {name: each.mark or earlier.get(name) or in_file for name, each in columns.items()}
    # Where commas part the cells, or nothing does, a decimal comma needs evidence.
    presumed = in_file or ("point" if separator in (",", None) else None)
    for name, column in columns.items():
        if not column.mark and column.either + column.three_decimals > column.words:
            doubt = column.either or column.only_comma or (separator != " " and column.small_wholes)
            known = {presumed, earlier.get(name)} - {None}
            if len(known) > 1 or (doubt and not known):
                raise ReadingError(
                    f"Column {name} has numbers such as {'1,234' if column.either else '1.234'}, "
                    "which could hold thousands or decimals",
                    "decimal",
                    "give {0} point or {0} comma",
                )
    return {name: each.mark or in_file or earlier.get(name) for name, each in columns.items()}
