"""The bundled datasets: five real tables, and generated ones that each teach one thing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.table import Column, Table

if TYPE_CHECKING:
    import polars as pl

# The legacy generator's stream is frozen, so these sets are the same under every NumPy.
Random = np.random.RandomState
DEMO = "blobs"


@dataclass(frozen=True)
class Bundled:
    rows: int
    k: int
    scale: str
    lesson: str
    generate: Callable[[Random], Floats] | None = None
    """None for a file in the datasets folder."""
    columns: tuple[str, ...] = ("x", "y")


def _clouds(
    rng: Random, centers: Sequence[Sequence[float]], sizes: Sequence[int], spreads: Sequence[float]
) -> Floats:
    members = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    noise = rng.standard_normal((len(members), 2))
    points: Floats = np.array(centers)[members] + noise * np.array(spreads)[members, None]
    return points


def _blobs(rng: Random) -> Floats:
    centers = [(1.5, 7), (7, 8.5), (12.5, 6.5), (4, 2), (10, 1.5)]
    return _clouds(rng, centers, [380, 320, 300, 260, 240], [0.9, 0.85, 0.9, 0.8, 0.85])


def _fifteen(rng: Random) -> Floats:
    grid = np.array([(10 * x + 5 * (y % 2), 10 * y) for x in range(5) for y in range(3)])
    return _clouds(
        rng, (grid + rng.uniform(-1.5, 1.5, grid.shape)).tolist(), [130] * 15, [1.3] * 15
    )


def _unequal(rng: Random) -> Floats:
    return _clouds(rng, [(0, 0), (8, 2), (8, -2)], [1400, 50, 50], [1.8, 0.4, 0.4])


def _stretched(rng: Random) -> Floats:
    bands = _clouds(rng, [(0, -6), (0, 0), (0, 6)], [400] * 3, [0.7] * 3)
    return np.asarray(bands @ np.array([[7.0, 2.5], [-0.15, 0.5]]))


def _rings(rng: Random) -> Floats:
    angle = rng.uniform(0, 2 * np.pi, 1200)
    radius = np.where(rng.random_sample(1200) < 0.3, 2.0, 6.0) + rng.normal(0, 0.3, 1200)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _units(rng: Random) -> Floats:
    groups = _clouds(rng, [(0, -5), (6, 0), (0, 5)], [300] * 3, [1] * 3)
    return np.asarray(groups * np.array([6_000, 2.8]) + np.array([45_000, 45]))


def _million(rng: Random) -> Floats:
    centers = [(0, 0), (7, 1), (14, -1), (21, 2), (3, 8), (11, 7), (18, 9), (26, 8)]
    sizes = [thousands * 1000 for thousands in (190, 160, 140, 130, 110, 100, 90, 80)]
    return _clouds(rng, centers, sizes, [1.3, 1.1, 1.2, 1.0, 1.2, 1.0, 1.1, 0.9])


CATALOGUE = {
    "blobs": Bundled(1500, 5, "none", "Five round clusters: k-means at its best.", _blobs),
    "penguins": Bundled(344, 3, "standard", "Three species, two of them alike."),
    "iris": Bundled(150, 3, "none", "One species stands apart; two overlap."),
    "wine": Bundled(178, 3, "standard", "Thirteen features; p shows them together."),
    "watermelon": Bundled(30, 3, "none", "Random starts stop in local optima."),
    "sixteen-points": Bundled(16, 4, "none", "Small enough to check by hand."),
    "fifteen": Bundled(1950, 15, "none", "A random start rarely finds all fifteen.", _fifteen),
    "unequal": Bundled(1500, 3, "none", "Splitting the crowd beats finding the few.", _unequal),
    "stretched": Bundled(1200, 3, "none", "K-means cuts across long clusters.", _stretched),
    "rings": Bundled(1200, 2, "none", "Straight borders cannot part rings.", _rings),
    "units": Bundled(
        900, 3, "none", "Income drowns age until you scale (s).", _units, ("income", "age")
    ),
    "noise": Bundled(
        1500, 4, "none", "K-means finds clusters even in noise.", lambda rng: rng.rand(1500, 2)
    ),
    "million": Bundled(1_000_000, 8, "none", "A million points, a step at a time.", _million),
}


def bundled_file(name: str) -> Path:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; a checkout has it alongside.
    inside = package / "datasets"
    return (inside if inside.is_dir() else package.parent / "datasets") / f"{name}.csv"


def generated_table(name: str) -> Table:
    entry = CATALOGUE[name]
    assert entry.generate is not None
    values = dict(zip(entry.columns, entry.generate(Random(0)).round(4).T.copy(), strict=True))

    def batches() -> Iterator["pl.DataFrame"]:
        import polars as pl

        yield from pl.DataFrame(values).iter_slices(100_000)

    columns = tuple(Column(title, title, "numbers", numbers) for title, numbers in values.items())
    return Table(name, entry.rows, columns, batches)
