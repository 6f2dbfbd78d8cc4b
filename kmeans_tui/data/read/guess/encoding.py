"""Which encoding a text is in."""

import re
from collections.abc import Iterable

ENOUGH_BYTES = 100_000
# A table says little about its encoding, so a rare one must show in several different words.
WORDS_FOR_ANY_ENCODING = 4
COMMON_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"),
    *("koi8-r", "cp1253", "cp1254", "cp1256", "gb18030", "big5hkscs", "cp932", "cp949"),
)
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}")


def find_encoding(pieces: Iterable[bytes]) -> str | None:
    """None if the bytes are not text."""
    # Only words that are not plain ASCII tell, and a mass of digits or a lone £ would drown them.
    telling, words, is_ascii = bytearray(), set(), True
    for number, piece in enumerate(pieces):
        if number == 0 and b"\0" in piece[:1000]:
            telling, is_ascii = bytearray(piece), False
        elif not piece.isascii():
            is_ascii = False
            for line in (line for line in piece.splitlines(True) if not line.isascii()):
                if found := {word for word in _WORD.findall(line) if not word.isascii()}:
                    telling += line
                    words |= found
        if len(telling) >= ENOUGH_BYTES or (number > 4 and not is_ascii and not telling):
            break
    if is_ascii:
        return "utf-8"
    import chardet

    return chardet.detect(
        telling,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        include_encodings=COMMON_ENCODINGS if len(words) < WORDS_FOR_ANY_ENCODING else None,
        empty_input_encoding="cp1252",
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
