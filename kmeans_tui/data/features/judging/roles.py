"""What a column of numbers is for, if it is not a measurement: judged by its values, its
neighbours and its name, and in the same way however long the table is.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.judging.shapes import stem_of, tame_limits
from kmeans_tui.data.features.statistics import few_distinct, is_whole, present
from kmeans_tui.data.table import Column

IDENTIFIER = "an identifier"
COUNTER = "a row counter"
LABEL = "a label"
CODE = "a category code"
FLAG = "a yes/no flag"
CONSTANT = "constant"
DATES = "dates or times"
WEIGHT = "a survey weight"
COORDINATE = "a coordinate beside other features"
MOSTLY_EMPTY = "more than half empty"

MOST_CLASSES = 12
MOST_NAMED_CODES = 100
_ID_NAME = re.compile(
    r"(.* )?(id|uid|uuid|guid|key|sku|ssn|ean|upc|isbn)( \d+)?|.* (no|nr|num|number|code|#)"
    r"|id [^ ]+|id (of|de|del) .*|no|nr|#|idx|row|(index|unnamed)( level)?( \d+)?|number"
    r"|individual|person|subject|respondent|participant|patient|[a-z]{0,4}idn(o|um)"
    r"|row ?names?|zip|zipcode|postcode|phone|fips|seqn|编号|序号"
    r"|(customer|cust|user|client|order|item|product|host|row|record|sample|patient|account|acct"
    r"|member|store|movie|passenger|employee|emp|student|session|transaction|invoice|case|listing"
    r"|subject|person|device|ticket|policy|loan|serial|object|site|dept|resp|respondent)"
    r"(id|no|nr|num|number|key)"
)
_LABEL_NAME = re.compile(
    r"((true|class|cluster) )?(labels?|class|target|cluster|category|species|segment)( \d+)?"
    r"|true group|(distance to center|cluster name)( \d+)?"
)
_DATE_NAME = re.compile(
    r"(?!.*\bper\b)(.* )?(date|time|timestamp|datetime|epoch|ts|at|created|updated|day)( .*)?"
)
_CODE_NAME = re.compile(
    r"(.* )?(region|channel|type|group|zone|state|country|county|district|province|area code|site"
    r"|branch|sector|industry|occupation|gender|sex|race|ethnicity|religion|marital|status|origin"
    r"|brand|colou?r|variety|cultivar|treatment|batch|season|weekday|mode|arms?|inst"
    r"|institution|school|department)( [a-z]+)?|[a-z]+code\d*"
)
_QUANTITY_NAME = re.compile(
    r"(.* )?(n|num|number|count|total|children|kids?|rooms|bedrooms|bathrooms|cars|visits|size"
    r"|rating|score|stars|level|quality|age|years|doors|floors)( .*)?"
)
_WEIGHT_NAME = re.compile(
    r"(survey|sampling|design|final|case|population|pop|post ?strat\w*|rak\w+|analysis) ?"
    r"(weights?|wgt|wt)|[padf]weight|\w*wg(h)?t\d*|wt(int|mec|ss|fin)\w*|(per|hh)wt"
)
_PLAIN_WEIGHT_NAME = re.compile(r"(.* )?(weights?|wt|w)")
_DIFFERENCE = re.compile(r"(d|delta|diff|change|error|sd) ")
_LATITUDE_NAME = re.compile(r"(.* )?(lat|latitude)( deg(rees)?)?")
_LONGITUDE_NAME = re.compile(r"(.* )?(lon|lng|long|longitude)( deg(rees)?)?")


@dataclass(frozen=True, eq=False)
class _Facts:
    """One column of numbers, and what is quickly known about it."""

    column: Column
    words: str
    numbers: Floats
    values: Floats
    """Those that are not missing."""
    low: float
    high: float
    is_whole: bool
    levels: Floats | None
    """Its distinct values, if they are whole and few."""


def numeric_roles(columns: Sequence[Column], numbers: Mapping[str, Floats]) -> dict[str, str]:
    """The role of each of `numbers` that is not a measurement. `columns` are all the table's."""
    roles, facts = {}, {}
    for column in columns:
        if column.name in numbers:
            values = present(numbers[column.name])
            if not len(values) or 2 * len(values) < len(numbers[column.name]):
                roles[column.name] = MOSTLY_EMPTY
            else:
                facts[column.name] = _facts(column, numbers[column.name], values)
    company = _Company(columns, facts)
    for name, each in facts.items():
        role = _role_by_name(each) or _role_by_values(each, company) or _coded_role(each, company)
        if role:
            roles[name] = role
    return roles


def is_label_name(name: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(words_of(name)))


def is_identifier_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(words_of(name)))


def coordinate_pairs(numbers: Mapping[str, Floats]) -> list[tuple[str, str]]:
    """Each latitude with its longitude: named so, alike otherwise, and within range."""

    def named(pattern: re.Pattern[str], reach: float) -> dict[str | None, str]:
        found = {}
        for name, values in numbers.items():
            match = pattern.fullmatch(words_of(name))
            if (
                match
                and not _DIFFERENCE.match(match[0])
                and (np.abs(values) > reach).sum() <= len(values) // 100
            ):
                found[match[1]] = name
        return found

    latitudes, longitudes = named(_LATITUDE_NAME, 90), named(_LONGITUDE_NAME, 360)
    return [(name, longitudes[lead]) for lead, name in latitudes.items() if lead in longitudes]


@lru_cache(20_000)
def words_of(name: str) -> str:
    """A name in lower-case words: `CustomerID` becomes "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])|(?=#)", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced)).lower()


def _facts(column: Column, numbers: Floats, values: Floats) -> _Facts:
    whole = is_whole(values)
    levels = few_distinct(values, MOST_CLASSES) if whole else None
    if levels is not None and len(levels) > 2:
        # A mistyped 11 does not turn a flag into a measurement.
        low, high = tame_limits(values)
        tame = levels[(levels >= low) & (levels <= high)]
        if len(tame) > 1:
            levels, values = tame, values[(values >= low) & (values <= high)]
    low, high = float(values.min()), float(values.max())
    return _Facts(column, words_of(column.name), numbers, values, low, high, whole, levels)


class _Company:
    """What the other columns say about one."""

    def __init__(self, columns: Sequence[Column], facts: Mapping[str, _Facts]) -> None:
        self.first, self.last = columns[0], columns[-1]
        self.has_header = any(column.heading for column in columns)
        sizes = [max(abs(each.low), abs(each.high)) for each in facts.values()]
        self.largest = max(sizes, default=0.0)
        self.largest_after_first = max(sizes[1:], default=np.inf)
        graded = [each for each in facts.values() if each.is_whole and each.high - each.low > 1]
        self._scales = Counter((each.low, each.high) for each in graded)
        self._families = Counter(stem_of(each.column.name) for each in graded)

    def has_fellows(self, facts: _Facts) -> bool:
        """Whether two other columns of graded whole numbers share its scale or its name."""
        itself = facts.high - facts.low > 1
        on_its_scale = self._scales[facts.low, facts.high]
        return max(on_its_scale, self._families[stem_of(facts.column.name)]) - itself >= 2


def _role_by_name(facts: _Facts) -> str | None:
    words = facts.words
    if _LABEL_NAME.fullmatch(words):
        return LABEL
    if facts.column.is_row_names:
        return IDENTIFIER
    if facts.is_whole and _ID_NAME.fullmatch(words):
        return IDENTIFIER
    if _are_days(facts) or (_DATE_NAME.fullmatch(words) and _are_dates(facts)):
        return DATES
    # A parcel's weight is a feature. A survey's says so, or is scaled to average one.
    if facts.low >= 0 and facts.low < facts.high:
        if _WEIGHT_NAME.fullmatch(words):
            return WEIGHT
        leeway = 0.2 if words == "wt" else 0.02
        if _PLAIN_WEIGHT_NAME.fullmatch(words) and abs(facts.values.mean() - 1) < leeway:
            return WEIGHT
    return None


def _role_by_values(facts: _Facts, company: _Company) -> str | None:
    size = max(abs(facts.low), abs(facts.high))
    # What is left of 0.1 + 0.2 − 0.3 is tiny beside the other columns, and takes few values.
    is_residue = size < 1e-14 * min(1.0, company.largest)
    if facts.high - facts.low <= 1e-14 * size or (
        is_residue and few_distinct(facts.values, MOST_CLASSES) is not None
    ):
        return CONSTANT
    if not facts.is_whole:
        return None
    if _counts_rows(facts):
        return COUNTER
    if facts.column is company.first and _is_leading_identifier(facts, company):
        return IDENTIFIER
    return None


def _coded_role(facts: _Facts, company: _Company) -> str | None:
    """Whole numbers that stand for something else."""
    if not facts.is_whole or _QUANTITY_NAME.fullmatch(facts.words):
        return None
    if _CODE_NAME.fullmatch(facts.words) and facts.low >= 0 and facts.high < 10 * MOST_NAMED_CODES:
        is_coded = few_distinct(facts.values, min(MOST_NAMED_CODES, len(facts.values) // 2))
        return None if is_coded is None else CODE
    levels = facts.levels
    # A code is used over and over. In a handful of rows, anything has few values.
    if levels is None or len(facts.values) < 3 * len(levels):
        return None
    is_outermost = facts.column in (company.first, company.last)
    is_in_blocks = np.count_nonzero(np.diff(facts.values)) == len(levels) - 1
    if is_outermost and is_in_blocks and facts.high - facts.low <= MOST_CLASSES:
        return LABEL
    if company.has_fellows(facts):
        return None
    if (facts.low, facts.high) == (0, 1):
        return FLAG
    # Counts begin at 0 or wherever they like. Codes begin at 1, and waves of a study at a year.
    begins_as_codes_do = facts.low == 1 or 1900 <= facts.low <= 2100
    return CODE if begins_as_codes_do and facts.high - facts.low <= 2 else None


def _counts_rows(facts: _Facts) -> bool:
    """In order, or in any order if the table is long enough for that to be no accident."""
    numbers, starts_plainly = facts.numbers, facts.low in (0, 1)
    if len(numbers) < (3 if starts_plainly else 20) or facts.high - facts.low >= len(numbers):
        return False
    offsets = numbers - np.arange(len(numbers))
    if np.nanmin(offsets) == np.nanmax(offsets):
        return True
    return len(numbers) >= 20 and starts_plainly and len(np.unique(numbers)) == len(numbers)


def _is_leading_identifier(facts: _Facts, company: _Company) -> bool:
    if company.has_header and not facts.column.heading.strip():
        return True  # Data frames write their row names under a blank first heading.
    head = facts.values[:2000]
    if len(head) < 10 or facts.low < 0 or _QUANTITY_NAME.fullmatch(facts.words):
        return False
    steps = np.diff(head)
    if steps.min() > 0 and np.median(steps) == 1:
        return True  # A counter from which some rows were deleted.
    is_long = np.median(head) >= max(10_000, 100 * company.largest_after_first)
    return bool(not company.has_header and is_long and len(np.unique(head)) > 0.9 * len(head))


def _are_days(facts: _Facts) -> bool:
    """Dates as 20240131. An amount that large would not keep to twelve months and 31 days."""
    if not (facts.is_whole and facts.low >= 19000101 and facts.high <= 21001231):
        return False
    months, days = np.divmod(facts.values[:1000] % 10_000, 100)
    return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())


def _are_dates(facts: _Facts) -> bool:
    """Dates as a spreadsheet's day numbers, or as time since 1970."""
    low, high = facts.low, facts.high
    if "date" in facts.words and low >= 10_000 and high <= 70_000:
        return True
    return any(low >= 6e8 * unit and high <= 4e9 * unit for unit in (1, 1e3, 1e6, 1e9))
