"""Lets a person's query read the store, and nothing else.

The engines' read-only mode stops writes to tables, but the embedded one would still touch files.
"""

import re

from jobcrawl.errors import BadInput

_TOKEN = re.compile(
    r"""(?P<blank>\s+|--[^\n]*|/\*.*?\*/)
      | (?P<text>'(?:\\.|[^'\\])*')
      | (?P<quoted>"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`)
      | (?P<word>\w+)
      | (?P<sign>[-+*/%=<>!?:|.,;()\[\]])
      | (?P<stray>.)""",
    re.S | re.X,
)
_READING = {"select", "with", "show", "describe", "desc", "explain", "exists"}
_OUTSIDE = re.compile(
    r"file(cluster)?|url(cluster)?|s3\w*|remote\w*|cluster\w*|executable|python|mysql|postgresql|sqlite|[jo]dbc"
    r"|catboost\w*|ai(?!$)\w*"
)


def checked(query: str) -> str:
    """The one statement to run. It comes back without comments, so the engine reads what was checked."""
    tokens = list(_TOKEN.finditer(query))
    while tokens and (tokens[-1].lastgroup == "blank" or tokens[-1][0] in ";；"):
        tokens.pop()
    meaningful = [token for token in tokens if token.lastgroup != "blank"]
    words = [token[0].lower() for token in meaningful]
    if next((word for word in words if word != "("), "") not in _READING:
        raise BadInput("`sql` only reads.", "Begin the query with SELECT, WITH, SHOW or DESCRIBE.")
    for place, token in enumerate(meaningful):
        _check(token, [*words[place + 1 : place + 3], "", ""][:2])
    return "".join(map(_spelt, tokens)).strip()


def _check(token: re.Match[str], following: list[str]) -> None:
    word, (second, third) = token[0].lower(), following
    if token.lastgroup == "stray":
        raise BadInput(
            f"The query has a stray {token[0]!r} at position {token.start() + 1}.",
            "Write punctuation in ASCII, and put text between straight single quotes.",
        )
    if word == ";":
        raise BadInput("`sql` takes one statement at a time.")
    if word == "into" and second == "outfile":
        raise BadInput("`sql` writes no files.", "Redirect its output with >, or use `jobcrawl export`.")
    if word == "settings" and third == "=":
        raise BadInput("`sql` changes no settings.", "Leave out the SETTINGS clause.")
    if word == "format" and second.isidentifier() and not third:
        raise BadInput("`sql` takes no FORMAT clause.", "Use --format table, csv or jsonl.")
    if second == "(" and (token.lastgroup == "quoted" or _OUTSIDE.fullmatch(word)):
        raise BadInput(f"`sql` reads only the store, so {token[0]}() is not allowed.")


def _spelt(token: re.Match[str]) -> str:
    """ClickHouse wants a name such as 城市 quoted."""
    if token.lastgroup == "blank":
        return " "
    return f"`{token[0]}`" if token.lastgroup == "word" and not token[0].isascii() else token[0]
