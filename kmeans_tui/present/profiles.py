"""Columns' profiles in words and as a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kmeans_tui.analysis.describe.description import Description
from kmeans_tui.analysis.describe.profile import CategoryProfile, NumberProfile, Profile
from kmeans_tui.data.features.transforms.numbers import date_text
from kmeans_tui.present.tables import Cell, Grid, Heading
from kmeans_tui.text import number, percent, shortened

EXTREME = 1.3
LEVELS_LISTED = 4
QUOTED_LENGTH = 70
_YES = ("yes", "y", "true", "1")


def figure(profile: NumberProfile, value: float) -> str:
    """One of a column's figures. All of them get the same decimals, so that they line up."""
    if not math.isfinite(value):
        return "-"
    if profile.kind == "date":
        # Where dates are spread over years, the day says nothing and takes room.
        return date_text(value)[: 7 if profile.spreads[-1] > 180 else 10]
    places = _decimals(profile)
    if places is None:
        return number(value)
    return f"{value:z.{places}f}" if profile.is_year else f"{value:z,.{places}f}"


@lru_cache(256)
def _decimals(profile: NumberProfile) -> int | None:
    """Enough to tell the clusters apart. None if the figures are too extreme to write out."""
    typical = profile.typical[np.isfinite(profile.typical)]
    largest = float(np.abs(typical).max())
    if largest and not 1e-4 <= largest < 1e12:
        return None
    if (typical == typical.round()).all():
        return 0
    apart = max(float(np.ptp(typical)), 0.1 * min(float(profile.spreads[-1]), largest))
    detail = min(apart or largest, float(np.median(np.abs(typical))) or math.inf) or 1.0
    places = max(1 - math.floor(math.log10(detail)), 2 - math.floor(math.log10(largest or 1)))
    return min(max(places, 0), 10)


def trait(profile: Profile, cluster: int) -> str:
    """Such as "very high income" or "Contract = Two year"."""
    name, difference = shortened(profile.column), float(profile.differences[cluster])
    if isinstance(profile, CategoryProfile) and profile.kind != "ordered":
        level = profile.mark_of(cluster)
        often = "" if profile.shares[cluster, level] >= 0.5 else "often "
        return f"{often}{name} = {shortened(profile.levels[level])}"
    high, low = ("late", "early") if profile.kind == "date" else ("high", "low")
    very = "very " if abs(difference) >= EXTREME else ""
    return f"{very}{high if difference > 0 else low} {name}"


def evidence(profile: Profile, cluster: int, with_spread: bool = False) -> str:
    """Such as "Churn = Yes 48% (all: 27%)" or "income: median 71,400 (all: 51,380)"."""
    line = line_for(profile, cluster)
    own, overall = line.cell(cluster).text, line.cell(-1).text
    if isinstance(profile, CategoryProfile) and profile.mean_places is not None:
        return f"{profile.column}: {own} (all: {overall}), where 1 is {profile.levels[0]}"
    if not isinstance(profile, NumberProfile):
        return f"{line.title} {own} (all: {overall})"
    if with_spread and profile.medians is None and profile.kind != "date":
        own += f" ±{number(profile.spreads[cluster], 3)}"
    return f"{line.title}: {average_word(profile)} {own} (all: {overall})"


def average_word(profile: NumberProfile) -> str:
    return "mean" if profile.medians is None else "median"


def part_of_total(about: Description, profile: Profile, cluster: int) -> str:
    """Such as "27% of rows, 61% of spending"; or nothing, if the column is not an amount."""
    if not isinstance(profile, NumberProfile) or profile.parts is None:
        return ""
    share = about.clustering.shares[cluster]
    return f"{percent(share)} of rows, {percent(profile.parts[cluster])} of {profile.column}"


def description(about: Description, cluster: int, only_names: bool = False) -> str:
    """Such as "high income, low spending". With `only_names`, no other cell of a row is quoted."""
    dataset = about.clustering.dataset
    if not about.typical[cluster]:
        return "empty"
    if not dataset.space.is_embedding:
        traits = (trait(profile, cluster) for profile in about.traits(cluster))
        return ", ".join(traits) or "near the average"
    names = dataset.names
    if (names.column if only_names else names.text_column) is None:
        marks = [trait(profile, cluster) for profile in about.other_marks(cluster, 2)]
        return ", ".join([*marks, f"like rows {', '.join(e.name for e in about.typical[cluster])}"])
    texts = [each.name if only_names else each.text for each in about.typical[cluster][:2]]
    return "; ".join(f"“{_start_of(text)}”" for text in texts)


def _start_of(text: str) -> str:
    return text if len(text) <= QUOTED_LENGTH else f"{text[: QUOTED_LENGTH - 1].rstrip()}…"


@dataclass(frozen=True)
class Line:
    """One line of the table: a number, a place on a scale, or one level of a category."""

    profile: Profile
    level: int | None = None
    is_of_parts: bool = False
    """Whether it shows each cluster's share of an amount's total."""

    @property
    def title(self) -> str:
        profile = self.profile
        if isinstance(profile, CategoryProfile) and self.level is not None:
            return f"{profile.column} = {profile.levels[self.level]}"
        if isinstance(profile, CategoryProfile):
            return f"{profile.column} (place)"
        return f"share of all {profile.column}" if self.is_of_parts else profile.column

    def cell(self, cluster: int) -> Cell:
        """For a cluster, or with -1 for all rows."""
        profile = self.profile
        if isinstance(profile, CategoryProfile) and self.level is not None:
            share = float(profile.shares[cluster, self.level])
            heat = None if cluster < 0 else float(profile.level_differences[cluster, self.level])
            return Cell(percent(share), share, heat=heat)
        if isinstance(profile, NumberProfile) and profile.parts is not None and self.is_of_parts:
            part = 1.0 if cluster < 0 else float(profile.parts[cluster])
            return Cell(percent(part), part, heat=None if cluster < 0 else 0)
        if isinstance(profile, NumberProfile):
            value = float(profile.typical[cluster])
            heat = None if cluster < 0 else float(profile.differences[cluster])
            is_plain = math.isfinite(value) and profile.kind != "date"
            return Cell(figure(profile, value), value if is_plain else None, heat=heat)
        if isinstance(profile, CategoryProfile) and profile.mean_places is not None:
            place = float(profile.mean_places[cluster])
            heat = None if cluster < 0 else float(profile.differences[cluster])
            return Cell(f"{place:.1f}", place, heat=heat) if math.isfinite(place) else Cell("-")
        return Cell(profile.kind, is_quiet=True) if cluster < 0 else Cell(heat=0)


def listed_profiles(about: Description) -> list[Profile]:
    """The most telling first. What cannot be summed up, and an embedding's entries, come last."""
    opaque = about.clustering.dataset.space.embedding_columns

    return sorted(about.profiles, key=lambda each: each.column in opaque or not each.is_summed_up)


def cited_within(
    about: Description, profiles: Sequence[Profile], clusters: Sequence[int], room: int
) -> list[Profile]:
    """In the same order, but that the columns which those clusters' descriptions rest on, and
    then any outcomes, are brought into the first `room`.
    """
    cited = {profile for cluster in clusters for profile in about.traits(cluster)}
    by_claim = sorted(profiles, key=lambda each: (each not in cited, each not in about.outcomes))
    first = set(by_claim[: max(room, len(cited) + len(about.outcomes))])
    return sorted(profiles, key=lambda each: each not in first)


def line_for(profile: Profile, cluster: int | None = None) -> Line:
    """A category stands by the level that marks a cluster or, with none, that varies most."""
    if not isinstance(profile, CategoryProfile) or profile.mean_places is not None:
        return Line(profile)
    if (yes := _yes_of(profile)) is not None:
        return Line(profile, yes)
    if cluster is None:
        return Line(profile, int(np.ptp(profile.shares[:-1], axis=0).argmax()))
    return Line(profile, profile.mark_of(cluster))


def lines_for(profile: Profile) -> list[Line]:
    """Where there is room: a line for each of the levels that vary most."""
    if not isinstance(profile, CategoryProfile) or len(profile.levels) <= 2:
        return [line_for(profile), *parts_line([profile])]
    reach = np.ptp(profile.shares[:-1], axis=0)
    levels = (-reach).argsort(kind="stable")[:LEVELS_LISTED]
    lines = [Line(profile, level) for level in sorted(levels.tolist())]
    return lines if profile.mean_places is None else [Line(profile), *lines]


def parts_line(profiles: Sequence[Profile]) -> list[Line]:
    """For the first of them that is an amount, if any is."""
    amounts = [
        each for each in profiles if isinstance(each, NumberProfile) and each.parts is not None
    ]
    return [Line(each, is_of_parts=True) for each in amounts[:1]]


def shows_medians(profile: Profile) -> bool:
    return isinstance(profile, NumberProfile) and profile.medians is not None


def _yes_of(profile: CategoryProfile) -> int | None:
    """The level of a flag that is worth showing. The other is the rest."""
    levels = [level.lower() for level in profile.levels]
    is_flag = len(levels) == 2 and bool({"no", "n", "false", "0"} & set(levels))
    return next((at for at, level in enumerate(levels) if level in _YES), None) if is_flag else None


def profile_grid(lines: Sequence[Line], clusters: Sequence[int]) -> Grid:
    """A "~" marks medians, and "*" a column that was not clustered on."""
    headings = [Heading("column", is_words=True), Heading("strength"), Heading("all")]
    headings += [Heading(str(cluster), cluster=cluster) for cluster in clusters]
    rows = []
    for line in lines:
        profile = line.profile
        marks = ("~" if shows_medians(profile) else "") + ("" if profile.is_feature else "*")
        title = Cell(f"{line.title} {marks}".rstrip(), is_quiet=not profile.is_feature)
        strength = Cell(f"{profile.strength:.2f}", profile.strength, is_quiet=True)
        if line.is_of_parts:
            title, strength = Cell(line.title, is_quiet=True), Cell()
        rows.append([title, strength, *(line.cell(cluster) for cluster in (-1, *clusters))])
    return Grid(headings, rows)
