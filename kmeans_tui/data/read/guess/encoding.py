"""Which encoding a text is in. chardet decides, and all that is done here is to pick its sample."""

import re
from collections.abc import Iterable

ENOUGH_BYTES = 100_000
# A word of two or more bytes, and the byte that ends it. The second half of a Japanese or Chinese
# character may be any byte from @ on.
_WORD = re.compile(rb"[A-Za-z\x80-\xff][@-~\x80-\xff]+[\0-?]?")


def find_encoding(pieces: Iterable[bytes]) -> str | None:
    """None if the bytes are not text."""
    sample = _telling_bytes(pieces)
    if sample is None:
        return "utf-8"
    import chardet

    return chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        # Binary integers would pass for UTF-32, and Windows-1252 would lose its euro signs.
        exclude_encodings=("utf-32-le", "utf-32-be", "iso8859-15", "iso8859-16"),
        empty_input_encoding="cp1252",
        prefer_superset=True,
        compat_names=False,
    )["encoding"]


def _telling_bytes(pieces: Iterable[bytes]) -> bytes | None:
    """The words that are not ASCII, which digits would drown. None if all the text is ASCII."""
    lines = bytearray()
    for number, piece in enumerate(pieces):
        # UTF-16, UTF-32 and binary data cannot be cut into words, unlike ASCII with a stray zero.
        zeros = piece.count(0, 0, 1000) if number == 0 else 0
        if 20 * zeros > len(piece[:1000]) or (zeros and not piece.isascii()):
            return piece
        if not piece.isascii():
            lines += b"".join(line for line in piece.splitlines(True) if not line.isascii())
        if len(lines) >= ENOUGH_BYTES:
            break
    return b"".join(word for word in _WORD.findall(lines) if not word.isascii()) if lines else None
