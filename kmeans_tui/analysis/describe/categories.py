"""Profiles of columns of categories, such as species, region or churn."""

import numpy as np

from kmeans_tui.analysis.describe.profile import CategoryProfile
from kmeans_tui.analysis.describe.strength import Grouping
from kmeans_tui.core.arrays import Floats, Ints
from kmeans_tui.core.assess.scores import adjusted_rand_index, cross_table
from kmeans_tui.data.features.transforms.answers import in_order

MOST_LEVELS = 200
OTHER, MISSING = "(other)", "(missing)"


def category_profile(
    column: str, is_feature: bool, names: tuple[str, ...], codes: Ints, grouping: Grouping
) -> CategoryProfile | None:
    """`codes` are the used rows' places in `names`. None if it is constant or hardly repeats."""
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    kept = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]
    if (len(kept) < 2 and (not len(kept) or counts.sum() == len(codes))) or (
        len(kept) > max(2, counts.sum() / 2) and not is_feature
    ):
        return None
    kept = kept[:MOST_LEVELS]
    levels = [names[level] for level in kept]
    scale = in_order(levels) if len(levels) <= 30 else None
    order = list(scale or _whole_numbers_in_order(levels))
    order += [level for level in levels if level not in order]
    kept, levels = kept[[levels.index(level) for level in order]], order

    new_code = np.full(len(names) + 1, len(levels))
    new_code[kept] = np.arange(len(kept))
    if counts[kept].sum() < counts.sum():
        levels.append(OTHER)
    is_known = codes >= 0
    if not is_known.all():
        new_code[-1] = len(levels)
        levels.append(MISSING)
    codes = new_code[codes].astype(np.uint8)

    tables = grouping.tables(codes[None], len(levels))
    mass = np.vstack([tables[0], tables[0].sum(axis=0)])
    shares = mass / np.maximum(mass.sum(axis=1, keepdims=True), 1e-300)
    overall, excess = shares[-1], shares[:-1] - shares[-1]
    differences = excess / np.sqrt(np.maximum(overall * (1 - overall), 0.02))
    differences[mass[:-1].sum(axis=1) == 0] = 0
    marks = differences[np.arange(grouping.k), excess.argmax(axis=1)]
    mean_places = None
    if scale:
        mean_places, marks = _places(mass[:, : len(scale)])
    known = cross_table(grouping.labels[is_known], codes[is_known], (grouping.k, len(levels)))
    return CategoryProfile(
        column,
        is_feature,
        "ordered" if scale else "category",
        float(grouping.strengths(codes[None], tables)[0]),
        marks,
        tuple(levels),
        shares,
        differences,
        codes,
        adjusted_rand_index(known),
        mean_places,
    )


def _whole_numbers_in_order(levels: list[str]) -> list[str]:
    are_whole = all(level.isdecimal() for level in levels)
    return sorted(levels, key=lambda level: (len(level), level)) if are_whole else []


def _places(mass: Floats) -> tuple[Floats, Floats]:
    """From (clusters and all, answers) weights: the mean places, and the clusters' differences."""
    places, totals = np.arange(1, mass.shape[1] + 1), mass.sum(axis=1)
    means = np.divide(mass @ places, totals, out=np.full(len(mass), np.nan), where=totals > 0)
    deviation = np.sqrt(mass[-1] @ (places - means[-1]) ** 2 / (totals[-1] or 1)) or 1.0
    return means, np.nan_to_num((means[:-1] - means[-1]) / deviation)
