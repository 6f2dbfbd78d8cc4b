"""How people write numbers, dates and missing values in a cell."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"),
    *("?", "-", "--", ".", "..", "—", "–", "inf", "+inf", "-inf", "infinity", "-infinity"),
    *("+infinity", "∞", "-∞", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
    *(
        "#spill!",
        "#calc!",
        "#field!",
        "#blocked!",
        "#busy!",
        "#connect!",
        "#unknown!",
        ":",
        "...",
        "…",
    ),
)
# Statistical offices mark a value as provisional, estimated and so on, as in "51.2 p".
_FLAG = r"(?: [bcdefinprsuz]{1,3}| ?\*{1,3}| ?[†‡])"
MISSING_CELL = rf"(?i)^\s*(?:{'|'.join(map(re.escape, MISSING))}|: ?[a-z]{{1,3}})\s*$"
SIGNS = (
    r"(?:R|US|CA?|AU?|NZ|HK|S|MX|NT)\$|[$€£¥₹₩₽₺₪฿₫₱₴₦¢%元円원]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR"
    r"|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|AED|Rs\.?|Rp|kr\.?|zł|Kč|Ft)"
)
_DECORATION = rf"^\s*(?:{SIGNS})\s*|\s*(?:{SIGNS})\s*$"
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_THOUSANDS = {
    "point": r"[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[ '’]\d{3})+",
    "comma": r"[1-9]\d{0,2}(?:[. '’]\d{3})+",
}
NUMBER = {
    "point": rf"^[-+]?(?:(?:\d+|{_THOUSANDS['point']})(?:\.\d*)?|\.\d+){_EXPONENT}$",
    "comma": rf"^[-+]?(?:(?:\d+|{_THOUSANDS['comma']})(?:,\d+)?|,\d+){_EXPONENT}$",
}
MAYBE_NUMBER = r"^\s*\D{0,6}\s*\d[^a-df-zA-DF-Z:/]*\D{0,4}\s*$|^\s*\S{0,3}\s*-\s*\S?\s*$|\d\s+#"
UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|in \w+|.*[%°$€£µ²³].*|\w{1,4}/\w{1,4}\d?|[kcmn]?[gmlvw]|m?s|h|min|ft|in|oz"
    r"|lbs?|years?|yrs?|months?|days?|hours?|usd|eur|gbp|pp[mb]|[kh]?pa|kwh|k?hz|deg ?[cf]?|rpm|db"
    r"|[kmgt]b|k?cal|mph|kph|hp|cc|mah|units?|pcs|count|no\.|persons|t|tonnes|thousands?|millions?"
)
FORMULA = r"[\t\r]|\s*[-+=@][\s\S]"
"""How a cell starts if a spreadsheet would run it."""
DATE = (
    r"^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|-?\d+:\d\d|\d{4}-\d\d$"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d{1,2}, \d{4})"
)
# Each rule is (pattern, replacement), in a form that Python and Polars both take.
_TO_BARE = (
    ("[−–]", "-"),
    (r"(\d)\s+#(?:\s.*)?$", r"\g<1>"),  # A comment at the end of a line.
    (rf"(\d){_FLAG}$", r"\g<1>"),
    (r"(\d)[.,]-+$", r"\g<1>"),  # Swiss and German prices: 12.- is twelve.
    # A spreadsheet's accounting format writes zero as "$ -" and a loss as "$(300)".
    (rf"^(?:{SIGNS})\s*-$|^-\s*(?:{SIGNS})$", "0"),
    (rf"^(?:{SIGNS})?\s*\((.+)\)\s*(?:{SIGNS})?$", r"-\g<1>"),
    (r"^([^-]+)-$", r"-\g<1>"),
    (rf"^([-+])\s*(?:{SIGNS})\s*", r"\g<1>"),
    (_DECORATION, ""),
)


@lru_cache(maxsize=4096)
def is_missing(cell: str) -> bool:
    return bool(re.match(MISSING_CELL, cell))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    if cell.isascii() and cell.replace(".", "", 1).removeprefix("-").isdigit():
        return True
    if len(cell) > 200 or not re.search(MAYBE_NUMBER, cell):
        return False
    bare = unicodedata.normalize("NFKC", cell).strip()
    for pattern, replacement in _TO_BARE:
        bare = re.sub(pattern, replacement, bare)
    return any(re.match(pattern, bare) for pattern in NUMBER.values())


def are_missing(cells: pl.Series) -> pl.Series:
    return cells.str.contains(MISSING_CELL).fill_null(True)


def readings(cells: pl.Series) -> dict[str, pl.Series]:
    """The cells as numbers under each decimal mark; null where they are not numbers that way."""
    bare = cells.str.strip_chars()
    decorated = bare.str.contains(r"[^-0-9.,]|.-").arg_true()
    decorated = decorated.filter(~_are_codes(bare.gather(decorated)))
    if len(decorated):
        texts = bare.gather(decorated)
        distinct = texts.unique()
        plain = distinct.str.normalize("NFKC")
        for pattern, replacement in _TO_BARE:
            plain = plain.str.replace_all(pattern, replacement.replace(r"\g<1>", "${1}"))
        bare = bare.scatter(decorated, texts.replace_strict(distinct, plain))
    found = {}
    for mark, pattern in NUMBER.items():
        rows = bare.str.contains(pattern).arg_true()
        numbers = as_machines_write(bare.gather(rows), mark).cast(float, strict=False)
        found[mark] = numbers.clear(len(bare)).scatter(rows, numbers)
    return found


def _are_codes(cells: pl.Series) -> pl.Series:
    """Such as C0042, which are many and all differ. Only a sign puts a letter before a number."""
    return cells.str.contains(r"^[A-Za-z][ -~]*$") & ~cells.str.contains(rf"^(?:{SIGNS})")


def as_machines_write(numbers: pl.Series, mark: str) -> pl.Series:
    """Without thousands marks, and with a decimal point."""
    if mark == "point":
        return numbers.str.replace_many([" ", "'", "’", ","], [""])
    return numbers.str.replace_many([" ", "'", "’", ".", ","], ["", "", "", "", "."])


def spelled_duration(nanoseconds: int) -> str:
    """Such as 24:30:00, with as many hours and as fine a fraction as it takes."""
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    sign = "-" if nanoseconds < 0 else ""
    clock = f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}.{fraction:09}".rstrip("0") if fraction else clock
