"""The bundled datasets: five real tables, and generated ones that each teach one thing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.start import FromRows, Method
from kmeans_tui.data.table import Column, Table
from kmeans_tui.settings.start import Init

if TYPE_CHECKING:
    import polars as pl

# The legacy generator's stream is frozen, so these sets are the same under every NumPy.
Random = np.random.RandomState
DEMO = "blobs"
TRUE_GROUP = "true_group"


class Drawn(NamedTuple):
    points: Floats
    groups: Ints | None = None
    """The group that each point was drawn from, if there are any."""


@dataclass(frozen=True)
class Opening:
    """How the app first runs a dataset, so that its lesson shows. Commands always use `auto`."""

    start: Init = Method.AUTO
    seed: int = 0
    regions: bool = False


@dataclass(frozen=True)
class Bundled:
    rows: int
    k: int
    scale: str
    lesson: str
    generate: Callable[[Random], Drawn] | None = None
    """None for a file in the datasets folder."""
    columns: tuple[str, ...] = ("x", "y")
    opening: Opening = Opening()


def _clouds(
    rng: Random, centers: Sequence[Sequence[float]], sizes: Sequence[int], spreads: Sequence[float]
) -> Drawn:
    members = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    points = rng.standard_normal((len(members), 2))
    points *= np.take(spreads, members)[:, None]
    points += np.take(centers, members, axis=0)
    return Drawn(points, members)


def _blobs(rng: Random) -> Drawn:
    centers = [(1.5, 7), (7, 8.5), (12.5, 6.5), (4, 2), (10, 1.5)]
    return _clouds(rng, centers, [380, 320, 300, 260, 240], [0.9, 0.85, 0.9, 0.8, 0.85])


def _fifteen(rng: Random) -> Drawn:
    grid = np.array([(10 * x + 5 * (y % 2), 10 * y) for x in range(5) for y in range(3)])
    return _clouds(
        rng, (grid + rng.uniform(-1.5, 1.5, grid.shape)).tolist(), [130] * 15, [1.3] * 15
    )


def _unequal(rng: Random) -> Drawn:
    return _clouds(rng, [(0, 0), (8, 2), (8, -2)], [1400, 50, 50], [1.8, 0.4, 0.4])


def _stretched(rng: Random) -> Drawn:
    bands, groups = _clouds(rng, [(0, -6), (0, 0), (0, 6)], [400] * 3, [0.7] * 3)
    return Drawn(bands @ np.array([[7.0, 2.5], [-0.15, 0.5]]), groups)


def _rings(rng: Random) -> Drawn:
    angle = rng.uniform(0, 2 * np.pi, 1200)
    is_inner = rng.random_sample(1200) < 0.3
    radius = np.where(is_inner, 2.0, 6.0) + rng.normal(0, 0.3, 1200)
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return Drawn(points, is_inner.astype(int))


def _units(rng: Random) -> Drawn:
    points, groups = _clouds(rng, [(0, -5), (6, 0), (0, 5)], [300] * 3, [1] * 3)
    return Drawn(points * np.array([6_000, 2.8]) + np.array([45_000, 45]), groups)


def _noise(rng: Random) -> Drawn:
    return Drawn(rng.rand(1500, 2))


def _million(rng: Random) -> Drawn:
    centers = [(0, 0), (7, 1), (14, -1), (21, 2), (3, 8), (11, 7), (18, 9), (26, 8)]
    sizes = [thousands * 1000 for thousands in (190, 160, 140, 130, 110, 100, 90, 80)]
    return _clouds(rng, centers, sizes, [1.3, 1.1, 1.2, 1.0, 1.2, 1.0, 1.1, 0.9])


_WITH_REGIONS = Opening(regions=True)
CATALOGUE = {
    "blobs": Bundled(
        1500, 5, "none", "A poor start gets stuck, and the search frees it.", _blobs,
        opening=Opening(Method.RANDOM_THEN_SEARCH, seed=78, regions=True),
    ),
    "penguins": Bundled(344, 3, "standard", "Three species, two of them alike."),
    "accounts": Bundled(900, 4, "auto", "An analyst's table: which segment churns?"),
    "iris": Bundled(150, 3, "none", "One species stands apart; two overlap."),
    "wine": Bundled(178, 3, "standard", "Thirteen features at once; p shows just two."),
    "watermelon": Bundled(
        30, 3, "none", "Random starts stop in local optima.",
        opening=Opening(Method.RANDOM, seed=2, regions=True),
    ),
    "sixteen-points": Bundled(
        16, 4, "none", "Small enough to check by hand.",
        opening=Opening(FromRows((3, 2, 1, 13)), regions=True),
    ),
    "fifteen": Bundled(
        1950, 15, "none", "A random start rarely finds all fifteen.", _fifteen,
        opening=Opening(Method.RANDOM, seed=1),
    ),
    "unequal": Bundled(
        1500, 3, "none", "Splitting the crowd beats finding the few.", _unequal,
        opening=_WITH_REGIONS,
    ),
    "stretched": Bundled(
        1200, 3, "none", "K-means cuts across long clusters.", _stretched, opening=_WITH_REGIONS
    ),
    "rings": Bundled(
        1200, 2, "none", "Straight borders cannot part rings.", _rings, opening=_WITH_REGIONS
    ),
    "units": Bundled(
        900, 3, "none", "Income drowns age until you scale (s).", _units, ("income", "age"),
        opening=_WITH_REGIONS,
    ),
    "noise": Bundled(
        1500, 4, "none", "K-means finds clusters even in noise.", _noise, opening=_WITH_REGIONS
    ),
    "million": Bundled(1_000_000, 8, "none", "A million points, a step at a time.", _million),
}  # fmt: skip


def bundled_file(name: str) -> Path:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; a checkout has it alongside.
    inside = package / "datasets"
    return (inside if inside.is_dir() else package.parent / "datasets") / f"{name}.csv"


def generated_table(name: str, most_rows: int | None = None) -> Table:
    entry = CATALOGUE[name]
    assert entry.generate is not None
    points, groups = entry.generate(Random(0))
    groups = None if groups is None else groups[:most_rows]
    return table_of_points(name, points[:most_rows].round(4), entry.columns, groups)


def table_of_points(
    title: str, points: Floats, names: Sequence[str], groups: Ints | None = None
) -> Table:
    """A column for each of `names`, and a text column that calls the groups A, B, C and so on."""
    values = dict(zip(names, points.T.copy(), strict=True))
    columns = [Column(name, name, "numbers", numbers) for name, numbers in values.items()]
    if groups is not None:
        columns.append(Column(TRUE_GROUP, TRUE_GROUP, "text", example=ascii_uppercase[groups[0]]))

    def batches() -> Iterator[pl.DataFrame]:
        import polars as pl

        frame = pl.DataFrame(values)
        if groups is not None:
            letters = pl.Series(TRUE_GROUP, list(ascii_uppercase))
            frame = frame.with_columns(letters.gather(groups))
        yield from frame.iter_slices(100_000)

    return Table(title, len(points), tuple(columns), batches)
