"""Lists as people type or paste them."""

import re

_SEPARATOR = re.compile(r"[,，、;；|｜\t\r\n]")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
_QUOTES = "\"'“”‘’「」 "


def split_list(text: str) -> list[str]:
    """The distinct entries, in order. A space separates nothing: `machine learning` is one entry."""
    pieces = _SEPARATOR.split(_INVISIBLE.sub("", text))
    entries = (" ".join(piece.split()).strip(_QUOTES) for piece in pieces)
    return list(dict.fromkeys(filter(None, entries)))
