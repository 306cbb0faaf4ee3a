"""Keeps a board's text from being run by a spreadsheet."""

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_text(text: str) -> str:
    """The text for a CSV cell: with a leading apostrophe if a spreadsheet could take it for a formula."""
    is_live = text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_live else text
