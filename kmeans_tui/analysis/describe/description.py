"""Describing a clustering: every column's profile, and what marks each cluster."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kmeans_tui.analysis.cluster import Clustering
from kmeans_tui.analysis.describe.categories import category_profile
from kmeans_tui.analysis.describe.examples import Example, examples
from kmeans_tui.analysis.describe.numbers import number_profiles
from kmeans_tui.analysis.describe.profile import CategoryProfile, Profile
from kmeans_tui.analysis.describe.strength import Grouping
from kmeans_tui.core.arrays import Floats, group_sums, spaced_sample
from kmeans_tui.core.assess.scores import Silhouettes, silhouettes
from kmeans_tui.core.assess.stability import stability
from kmeans_tui.core.distances import pairwise_squared
from kmeans_tui.core.threads import check_cancelled
from kmeans_tui.data.features.judging import roles
from kmeans_tui.data.features.statistics import present
from kmeans_tui.data.features.transforms.category import Category
from kmeans_tui.data.features.transforms.globe import from_edge, western_edge
from kmeans_tui.data.table import Column
from kmeans_tui.errors import InputError

# A difference of this many standard deviations is worth a word.
NOTABLE = 0.4
# After its strongest trait, a cluster is described by this many of the most telling features,
# so that descriptions can be compared, and their columns fit on a screen.
LEADING_FEATURES = 6
MOST_TRAITS = 3
_OUTCOME_NAME = re.compile(
    r"\b(churn\w*|attrition|exited|default(ed)?|fraud|response|responded|converted|survived"
    r"|outcome|target|label|class|diagnosis)\b"
)
_CATEGORY_ROLES = roles.FLAG, roles.CODE, roles.LABEL
# What a column that is not summed up is called, by its role.
_PLAIN_KINDS = {
    roles.IDENTIFIER: "identifier",
    roles.COUNTER: "identifier",
    roles.CONSTANT: "constant",
    roles.DATES: "time",
    "empty": "empty",
    "the weight": "weight",
}


@dataclass(frozen=True, eq=False)
class Description:
    clustering: Clustering
    profiles: tuple[Profile, ...]
    """One for every column, the most telling first."""
    silhouettes: Silhouettes | None
    typical: tuple[list[Example], ...]
    outlying: tuple[list[Example], ...]

    @property
    def k(self) -> int:
        return self.clustering.result.k

    def silhouette(self, cluster: int) -> float | None:
        return None if self.silhouettes is None else float(self.silhouettes.by_cluster[cluster])

    def traits(self, cluster: int) -> list[Profile]:
        """The features in which a cluster differs most."""
        features, sizes = self._features, self._feature_differences[:, cluster]
        if not features:
            return []
        leading = (-sizes[:LEADING_FEATURES]).argsort(kind="stable").tolist()
        chosen = list(dict.fromkeys([int(sizes.argmax()), *leading]))[:MOST_TRAITS]
        return [features[i] for i in chosen if sizes[i] >= NOTABLE]

    def other_marks(self, cluster: int, most: int) -> list[Profile]:
        """The columns that were not clustered on, in which it differs most all the same."""
        others = [each for each in self.profiles if not each.is_feature and each.strength > 0.005]
        others.sort(key=lambda each: (each not in self.outcomes, -abs(each.differences[cluster])))
        return [
            each
            for each in others[:most]
            if each in self.outcomes or abs(each.differences[cluster]) >= NOTABLE
        ]

    @cached_property
    def outcomes(self) -> Sequence[Profile]:
        """Categories such as churn, which matter more to a reader than their strength says.

        They are named like an outcome, or stand last in the table, as outcomes usually do.
        """
        last = self.clustering.table.columns[-1].name
        return [
            each
            for each in self.profiles
            if isinstance(each, CategoryProfile) and not each.is_feature and each.strength > 0.005
            if each.column == last or _OUTCOME_NAME.search(roles.words_of(each.column))
        ][:2]

    @cached_property
    def _features(self) -> list[Profile]:
        """The entries of an embedding mean nothing by themselves, and are not cited."""
        opaque = self.clustering.dataset.space.embedding_columns
        return [each for each in self.profiles if each.is_feature and each.column not in opaque]

    @cached_property
    def _feature_differences(self) -> Floats:
        sizes: Floats = np.abs([each.differences for each in self._features])
        return sizes.reshape(-1, self.k)


def describe(clustering: Clustering) -> Description:
    dataset, result = clustering.dataset, clustering.result
    place = {column.name: i for i, column in enumerate(clustering.table.columns)}
    profiles = sorted(_profiles(clustering), key=lambda each: (-each.strength, place[each.column]))
    typical, outlying = zip(*examples(clustering, dataset.space.is_embedding), strict=True)
    found = silhouettes(dataset.points, result, clustering.settings.seed)
    return Description(clustering, tuple(profiles), found, typical, outlying)


def stability_of(clustering: Clustering) -> Floats:
    """It takes longer than all the rest, so a screen asks for it apart."""
    return stability(clustering.dataset.points, clustering.result, clustering.settings.seed)


def numbers_of(clustering: Clustering, column: Column) -> Floats:
    """The used rows of a column of numbers; or of dates, as days since 1970."""
    dataset = clustering.dataset
    numbers: Floats
    if column.kind == "dates or times":
        numbers = clustering.table.moments(column.name) / 86_400
    else:
        numbers = dataset.values.numbers(column.name)
    numbers = numbers if len(numbers) == len(dataset.scaled) else numbers[dataset.used]
    if column.numbers is not None and column.name in clustering.dataset.space.longitudes:
        return from_edge(numbers, western_edge(present(numbers)))
    return numbers


def _profiles(clustering: Clustering) -> Iterator[Profile]:
    dataset, result = clustering.dataset, clustering.result
    grouping = Grouping(result.labels, result.k, dataset.weights)
    features = set(dataset.features)
    as_categories = {each.column for each in dataset.space.transforms if isinstance(each, Category)}
    numbers, dates = {}, set()
    for column in clustering.table.columns:
        check_cancelled()
        name, role = column.name, dataset.roles.get(column.name, "")
        is_feature = name in features
        profile: Profile | None = None
        if column.vectors is not None:
            profile = _vector_profile(clustering, column, grouping)
        elif not is_feature and _says_nothing(clustering, column):
            pass
        elif column.kind == "dates or times" and name not in as_categories:
            if (days := _days(clustering, column)) is not None:
                numbers[name] = days
                dates.add(name)
                continue
        elif _holds_categories(column, role, is_feature) or name in as_categories:
            profile = _categories(clustering, column, grouping)
        elif not np.isnan(values := numbers_of(clustering, column)).all():
            numbers[name] = values
            continue
        kind = _PLAIN_KINDS.get(dataset.skipped.get(name, ""), _PLAIN_KINDS.get(role, "text"))
        yield profile or Profile(name, is_feature, kind, 0.0, np.zeros(result.k))
    for each in number_profiles(numbers, dates, features, grouping):
        if each.column in dataset.space.longitudes:
            each = replace(each, means=from_edge(each.means, -180), medians=None, parts=None)
        yield each


def _says_nothing(clustering: Clustering, column: Column) -> bool:
    """Whether it names or weighs the rows, or holds numbers that are no quantities."""
    dataset, told = clustering.dataset, clustering.settings.weight
    if column.kind == "dates or times":
        return False
    is_weight = told is not None and clustering.table.column(told) is column
    has_no_figures = dataset.roles.get(column.name) in _PLAIN_KINDS
    return is_weight or has_no_figures or column in dataset.names.distinct_text


def _holds_categories(column: Column, role: str, is_feature: bool) -> bool:
    if column.kind == "numbers":
        is_distance = role == roles.LABEL and roles.words_of(column.name).startswith("distance")
        return role in _CATEGORY_ROLES and not is_distance
    return column.numbers is None or column.kind == "text" or not is_feature


def _categories(
    clustering: Clustering, column: Column, grouping: Grouping
) -> CategoryProfile | None:
    dataset = clustering.dataset
    levels = dataset.values.levels(column.name)
    is_feature = column.name in dataset.features
    names = dataset.values.labelled(column.name, levels.names)
    return category_profile(column.name, is_feature, names, levels.codes[dataset.used], grouping)


def _days(clustering: Clustering, column: Column) -> Floats | None:
    """None for times of day, and for dates that could be read in two ways."""
    try:
        days = numbers_of(clustering, column)
    except InputError:
        return None
    return days if (np.abs(days) > 366).any() else None


def _vector_profile(clustering: Clustering, column: Column, grouping: Grouping) -> Profile:
    """A vector's category is the cluster whose mean vector it is nearest to."""
    assert column.vectors is not None
    dataset, k = clustering.dataset, grouping.k
    rows = spaced_sample(len(grouping.labels), max(5000, 10 * k))
    vectors, labels = (
        np.nan_to_num(column.vectors[dataset.row_numbers[rows]]),
        grouping.labels[rows],
    )
    # The means come from one half of the rows and are tried on the other, or noise would pass.
    sizes = np.maximum(np.bincount(labels[::2], minlength=k), 1)
    means = group_sums(vectors[::2].astype(float), labels[::2], k) / sizes[:, None]
    strength = 0.0
    if len(rows) > 1:
        codes = pairwise_squared(vectors[1::2].astype(float), means).argmin(axis=1)[None]
        tried = Grouping(labels[1::2], k, None)
        strength = float(tried.strengths(codes, tried.tables(codes, k))[0])
    return Profile(column.name, column.name in dataset.features, "vector", strength, np.zeros(k))
