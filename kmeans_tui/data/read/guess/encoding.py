"""Which encoding a text is in."""

from collections.abc import Iterable

ENOUGH_BYTES = 100_000


def find_encoding(pieces: Iterable[bytes]) -> str | None:
    """None if the bytes are not text."""
    # Plain ASCII says nothing about the encoding, and a mass of digits would drown what does.
    telling = b""
    for number, piece in enumerate(pieces):
        if number == 0 and b"\0" in piece[:1000]:
            telling = piece
        elif not piece.isascii():
            telling += b"".join(line for line in piece.splitlines(True) if not line.isascii())
        if len(telling) >= ENOUGH_BYTES:
            break
    if not telling:
        return "utf-8"
    import chardet

    found = chardet.detect(
        telling,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"]
