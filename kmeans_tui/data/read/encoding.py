"""Bytes to text."""

from kmeans_tui.errors import InputError

# A table of numbers says little about its encoding, so rare ones are kept out of the running.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp932"),
)


def to_utf8(title: str, content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The content as UTF-8 with no byte-order mark, and a note if its encoding was a guess."""
    if not encoding and content.isascii() and b"\0" not in content:
        return content, []
    import chardet

    found = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content), include_encodings=ENCODINGS, compat_names=False
        )["encoding"]
    )
    if found is None:
        raise InputError(
            f"{title} is not a table in a known format; if it is text, give --encoding."
        )
    try:
        text = content.decode(found).removeprefix("\ufeff").encode()
    except (UnicodeError, LookupError):
        raise InputError(
            f"{title} is not {found} text: name its encoding with --encoding."
        ) from None
    guessed = not encoding and not found.startswith("utf")
    return text, [f"Read as {found} text; --encoding names another."] * guessed
