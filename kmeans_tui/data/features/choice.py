"""Which columns to cluster on, and why not the others."""

import re
from dataclasses import dataclass

import numpy as np

from kmeans_tui.core.arrays import Floats
from kmeans_tui.data.features.scaling import mean_and_deviation
from kmeans_tui.data.table import Column, Table
from kmeans_tui.errors import InputError
from kmeans_tui.text import feature_value, listing

FEWEST_ROWS_FOR_CODES = 50
CODES = "a category code"
COUNTER = "a row counter"
_ID_NAME = re.compile(
    r"(.* )?(id|uid|uuid|guid|key|sku|ssn|ean|upc|isbn)( \d+)?|.* (no|nr|num|number|code|#)"
    r"|id [^ ]+|id (of|de|del) .*|no|nr|#|idx|row|(index|unnamed)( level)?( \d+)?|number"
    r"|zip|zipcode|postcode|phone|编号|序号"
    r"|(customer|cust|user|client|order|item|product|host|row|record|sample|patient|account|acct"
    r"|member|store|movie|passenger|employee|emp|student|session|transaction|invoice|case|listing"
    r"|subject|person|device|ticket|policy|loan|serial|object|site|dept)(id|no|nr|num|number|key)"
)
_LABEL_NAME = re.compile(
    r"((true|class|cluster) )?(labels?|class|target|cluster|category|species|segment)( \d+)?"
)
_OUR_NAME = re.compile(r"(distance to center|cluster name)( \d+)?")
_DATE_NAME = re.compile(
    r"(?!.*\bper\b)(.* )?(date|time|timestamp|datetime|epoch|ts|at|created|updated|day)( .*)?"
)


@dataclass(frozen=True)
class Choice:
    features: tuple[Column, ...]
    skipped: dict[str, str]
    """The reason for each column that is left out."""


def default_reasons(table: Table) -> dict[str, str]:
    """Why each column that is not a feature by default is not."""
    first = table.columns[0]
    # Data frames write their row names under a blank first heading.
    has_row_names = not first.heading.strip() and any(each.heading for each in table.columns)
    reasons = {
        column.name: why
        for column in table.columns
        if (why := _reason(column, table.rows, has_row_names and column is first))
    }
    remaining = len(table.columns) - len(reasons)
    if remaining < 2 or table.rows < FEWEST_ROWS_FOR_CODES:
        reasons = {name: why for name, why in reasons.items() if why != CODES}
    if len(reasons) == len(table.columns):
        reasons = {name: why for name, why in reasons.items() if why != COUNTER}
    # One row, or many the same, can still be drawn and put in one cluster.
    if len(reasons) == len(table.columns):
        reasons = {name: why for name, why in reasons.items() if why != "constant"}
    return reasons


def choose_features(
    table: Table, wanted: tuple[str, ...] | None, exclude: tuple[str, ...]
) -> Choice:
    if wanted is None:
        skipped = default_reasons(table)
        features = [column for column in table.columns if column.name not in skipped]
    else:
        features = list(dict.fromkeys(map(table.column, wanted)))
        skipped = {column.name: "not chosen" for column in table.columns if column not in features}
    for column in map(table.column, exclude):
        skipped.setdefault(column.name, "excluded")
    features = [column for column in features if column.name not in skipped]
    for column in features:
        if column.numbers is None:
            raise InputError(f"Column {column.name} holds no numbers: it is {column.kind}.")
    if not features:
        reasons = listing([f"{name} ({why})" for name, why in skipped.items()])
        raise InputError(f"{table.title} has no numeric column to cluster on: {reasons}.")
    return Choice(tuple(features), skipped)


def column_summary(column: Column) -> str:
    """Such as "32.1 to 59.6, mean 43.92, 2 missing"."""
    if column.numbers is None:
        return f"such as {column.example}" if column.example else ""
    values = column.numbers[~np.isnan(column.numbers)]
    missing = len(column.numbers) - len(values)
    spread = f"{feature_value(values.min())} to {feature_value(values.max())}"
    return (
        f"{spread}, mean {feature_value(mean_and_deviation(values)[0])}"
        + f", {missing:,} missing" * bool(missing)
    )


def _reason(column: Column, rows: int, is_row_names: bool) -> str | None:
    if column.kind != "numbers" or column.numbers is None:
        return column.kind
    missing = np.isnan(column.numbers)
    values = column.numbers[~missing] if missing.any() else column.numbers
    name = _words(column.name)
    if 2 * len(values) < rows:
        return "more than half empty"
    if _OUR_NAME.fullmatch(name) or _LABEL_NAME.fullmatch(name):
        return "a label"
    low, high = values.min(), values.max()
    is_whole = _is_whole(values[:100]) and _is_whole(values)
    if is_whole and (_ID_NAME.fullmatch(name) or is_row_names):
        return "an identifier"
    if low == high:
        return "constant"
    if _DATE_NAME.fullmatch(name) and _are_dates(low, high, is_whole, name):
        return "dates or times"
    if not is_whole:
        return None
    if _counts_rows(column.numbers, low):
        return COUNTER
    return CODES if len(np.unique(values[:1000])) <= 3 and len(np.unique(values)) <= 3 else None


def _words(name: str) -> str:
    """ "CustomerID" as "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])|(?=#)", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced)).lower()


def _is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _counts_rows(numbers: Floats, low: float) -> bool:
    """In order, or in any order if the table is long enough for that to be no accident."""
    if len(numbers) < (3 if low in (0, 1) else 20) or np.nanmax(numbers) - low >= len(numbers):
        return False
    offsets = numbers - np.arange(len(numbers))
    if np.nanmin(offsets) == np.nanmax(offsets):
        return True
    return len(numbers) >= 20 and low in (0, 1) and len(np.unique(numbers)) == len(numbers)


def _are_dates(low: float, high: float, is_whole: bool, name: str) -> bool:
    """Dates as 20240131, as a spreadsheet's day numbers, or as time since 1970."""
    if "date" in name and low >= 10_000 and high <= 70_000:
        return True
    if is_whole and low >= 19000101 and high <= 21001231:
        return True
    return any(6e8 * unit <= low and high <= 4e9 * unit for unit in (1, 1e3, 1e6, 1e9))
