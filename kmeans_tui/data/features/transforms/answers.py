"""Recognising the English answer scales of surveys, such as "Disagree" to "Strongly agree"."""

import re
from collections.abc import Sequence

# Scales with two poles, whose answers are made stronger or weaker by the word in front.
_POSITIVE = "agree|satisfied|likely|important|happy|good|easy|useful|confident|interested|high"
_NEGATIVE = (
    "disagree|dissatisfied|unsatisfied|unlikely|unimportant|unhappy|bad|poor|difficult|hard|low"
)
_MIDDLE = re.compile(r"neutral|neither.*|undecided|unsure|not sure|medium|moderate|average|ok(ay)?")
_NO_ANSWER = re.compile(
    r"(i )?(do ?n.?t know|prefer not to \w+|can.?t (say|choose)).*|not applicable|does not apply"
    r"|no (answer|opinion|response)|refused|declined|skipped|unknown"
)
_STRENGTH = {
    **dict.fromkeys(("extremely", "completely", "totally"), 4.0),
    **dict.fromkeys(("strongly", "very", "highly"), 3.0),
    "": 2.0,
    **dict.fromkeys(("moderately", "fairly", "quite", "mostly"), 1.5),
    **dict.fromkeys(("somewhat", "tend to"), 1.0),
    **dict.fromkeys(("slightly", "a little"), 0.5),
    "not very": -1.0,
    "not": -2.0,
    "not at all": -3.0,
}
_WITH_POLES = re.compile(rf"({'|'.join(_STRENGTH)}) ?\b(?:({_POSITIVE})|{_NEGATIVE})")
# Scales whose words have to be known one by one. A bar joins words for the same step.
_LADDERS = (
    "never, almost never, rarely|seldom, occasionally, sometimes, often|frequently, "
    "very often|usually|most of the time, almost always, always",
    "very poor|terrible, poor|bad, fair|average, good, very good, excellent",
    "not at all, a little|slightly, somewhat|moderately, quite a bit|very|a lot, extremely",
    "never, yearly, monthly, weekly, daily",
    "xs, s|small, m|medium, l|large, xl|extra large, xxl",
)


def is_no_answer(level: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(level.lower()))


def in_order(levels: Sequence[str]) -> tuple[str, ...] | None:
    """The levels from lowest to highest, if there are three or more and all are on one scale.

    "Don't know" and its kin have no place on it, and are left out.
    """
    levels = [level for level in levels if not is_no_answer(level)]
    words = [" ".join(re.split(r"[\s_]+", level.lower())) for level in levels]
    ways = [_by_leading_number(words), list(map(_by_poles, words))]
    ways += [_by_ladder(ladder, words) for ladder in _LADDERS]
    for ranks in ways:
        if len(levels) > 2 and None not in ranks and len(set(ranks)) == len(levels):
            return tuple(level for _, level in sorted(zip(ranks, levels, strict=True)))
    return None


def _by_leading_number(words: Sequence[str]) -> list[float | None]:
    """Such as "1 - Poor", or bands such as "18-24" and "65+"."""
    found = [re.match(r"(\d+)(?:\+| ?[-–=:.)] ?\w| to )", word) for word in words]
    return [float(each[1]) if each else None for each in found]


def _by_poles(word: str) -> float | None:
    if _MIDDLE.fullmatch(word):
        return 0.0
    found = _WITH_POLES.fullmatch(word)
    if not found:
        return None
    return _STRENGTH[found[1]] if found[2] else -_STRENGTH[found[1]]


def _by_ladder(ladder: str, words: Sequence[str]) -> list[float | None]:
    steps = enumerate(ladder.split(", "))
    ranks = {word: float(rank) for rank, step in steps for word in step.split("|")}
    return [ranks.get(word) for word in words]
