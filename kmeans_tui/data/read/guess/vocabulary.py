"""The words with which people label totals, notes and details."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Statistic: TypeAlias = Callable[[Any], Any]

SUM = (
    r"(?:grand |sub-? ?|sous-)?tota(?:ls?|le?s|le|lt|al|ux)|sum|summ[ae]|suma|\w*summe"
    r"|(?:ins)?gesamt\w*|razem|celkem|toplam|yhteensä|итого?|всего|[合总小總][计計]|[합소총]계"
)
# A row of totals often holds the means of the columns that cannot be added up.
_STATISTICS: dict[str, Statistic] = {
    rf"{SUM}|(?:class |overall )?(?:mean|average)|avg|mittelwert|moyenne|overall|all": np.mean,
    r"max(?:imum)?": np.max,
    r"min(?:imum)?": np.min,
    r"median": np.median,
    r"count": len,
    r"sd|variance|st(?:andar)?d?\.? ?(?:dev|deviation|error)?": lambda cells: cells.std(ddof=1),
}
LABEL = rf"(?i)(?-u:\b)(?:{SUM})|(?:{SUM})\s*$|^\W*(?:{'|'.join(_STATISTICS)})\W*$"
"""The cells that are worth a closer look, as a pattern for Polars."""
NOTE = re.compile(r"(?i)(?:source|note)s?\b.*[:.]|[*©†(\[]|\w+(?: \w+)?: |\d+ rows|(?:\S+ +){6}")
DETAIL = re.compile(r"(?i)[^,]*(?::|export|generat|creat|report|source|title|author)|year,\d")
"""The start of a line such as "Exported,2024-01-05"."""
NO_VALUE = re.compile(r"(?i)[<>≤≥].*|unknown|tb[acd]|pending|error|n\.?d\.?")
"""What stands in a row of data for a number that is not known."""


def statistic_named(label: str) -> Statistic | None:
    named = (
        each
        for words, each in _STATISTICS.items()
        if re.fullmatch(rf"(?i)\W*(?:{words})\W*", label)
    )
    return next(named, None)
