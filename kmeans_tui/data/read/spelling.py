"""How people write numbers, dates and missing values in a cell."""

import re
import unicodedata

import polars as pl

MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"),
    *("?", "-", "--", ".", "..", "—", "–", "inf", "+inf", "-inf", "infinity", "-infinity"),
    *("+infinity", "∞", "-∞", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
)
_SIGNS = (
    r"(?:R|US|CA?|AU?|NZ|HK|S|MX|NT)\$|[$€£¥₹₩₽₺₪฿₫₱₴₦¢%元円원]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR"
    r"|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|AED|Rs\.?|Rp|kr\.?|zł|Kč|Ft)"
)
_DECORATION = rf"^\s*(?:{_SIGNS})\s*|\s*(?:{_SIGNS})\s*$"
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_THOUSANDS = {
    "point": r"[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[ '’]\d{3})+",
    "comma": r"[1-9]\d{0,2}(?:[. '’]\d{3})+",
}
NUMBER = {
    "point": rf"^[-+]?(?:(?:\d+|{_THOUSANDS['point']})(?:\.\d*)?|\.\d+){_EXPONENT}$",
    "comma": rf"^[-+]?(?:(?:\d+|{_THOUSANDS['comma']})(?:,\d+)?|,\d+){_EXPONENT}$",
}
MAYBE_NUMBER = r"^\s*\D{0,6}\s*\d[^a-df-zA-DF-Z:/]*\D{0,4}\s*$|^\s*\S{0,3}\s*-\s*\S?\s*$"
DATE = (
    r"^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{4}-\d\d$"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d{1,2}, \d{4})"
)
# Each rule is (pattern, replacement), in a form that Python and Polars both take.
_TO_BARE = (
    ("[−–]", "-"),
    (r"(\d)[.,]-+$", r"\g<1>"),  # Swiss and German prices: 12.- is twelve.
    # A spreadsheet's accounting format writes zero as "$ -" and a loss as "$(300)".
    (rf"^(?:{_SIGNS})\s*-$|^-\s*(?:{_SIGNS})$", "0"),
    (rf"^(?:{_SIGNS})?\s*\((.+)\)\s*(?:{_SIGNS})?$", r"-\g<1>"),
    (r"^([^-]+)-$", r"-\g<1>"),
    (rf"^([-+])\s*(?:{_SIGNS})\s*", r"\g<1>"),
    (_DECORATION, ""),
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    if cell.isascii() and cell.replace(".", "", 1).removeprefix("-").isdigit():
        return True
    bare = unicodedata.normalize("NFKC", cell).strip()
    for pattern, replacement in _TO_BARE:
        bare = re.sub(pattern, replacement, bare)
    return any(re.match(pattern, bare) for pattern in NUMBER.values())


def are_missing(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)


def readings(cells: pl.Series) -> dict[str, pl.Series]:
    """The cells as numbers under each decimal mark; null where they are not numbers that way."""
    bare = cells.str.strip_chars()
    if bare.str.contains(r"[^-0-9.,]|.-").any():
        bare = bare.str.normalize("NFKC")
        for pattern, replacement in _TO_BARE:
            bare = bare.str.replace_all(pattern, replacement.replace(r"\g<1>", "${1}"))
    marks = [" ", "'", "’"]
    plain = {
        "point": bare.str.replace_many([*marks, ","], [""]),
        "comma": bare.str.replace_many([*marks, ".", ","], ["", "", "", "", "."]),
    }
    return {
        mark: pl.select(
            pl.when(bare.str.contains(NUMBER[mark])).then(text.cast(pl.Float64, strict=False))
        ).to_series()
        for mark, text in plain.items()
    }
