"""HTML to text, for fields that may hold either. An HTML parser would eat `a<b` and `List<String>`."""

import html
import re
from html.entities import html5

# Each pattern stops at the next opening, so that text full of unclosed ones takes linear time.
_HIDDEN = re.compile(
    r"<(script|style)\b(?:(?!<\1).)*?</\1>|<!--(?:(?!<!--).)*?-->|<[!?][a-z][^<>]*>", re.I | re.S
)
_TAG = re.compile(r"</?([A-Za-z][A-Za-z0-9:-]*+)([\s/][^<>]*+)?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9:-]*+)")
_ATTRIBUTE = re.compile(r"\s+[A-Za-z:-]+\s*=(?!=)")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")

_OFTEN_UNCLOSED = {"br", "BR", "Br", "hr", "p", "li", "div", "span", "ul", "ol"}
_BLOCKS = "br hr p li div ul ol dl dt dd tr table h1 h2 h3 h4 h5 h6 pre blockquote section article"
_GAPS = dict.fromkeys(_BLOCKS.split(), "\n") | {"td": " ", "th": " "}


def strip_markup(text: str) -> str:
    if "&" in text and "<" not in text and ("&lt;/" in text or "&lt;br" in text):
        text = _unescape(text)  # HTML that was escaped whole, as JSON-LD often has it
    if "<" in text:
        text = _strip_tags(_HIDDEN.sub("", text))
    return _unescape(text) if "&" in text else text


def _strip_tags(text: str) -> str:
    tags = _OFTEN_UNCLOSED.union(_CLOSING_TAG.findall(text))

    def replace(match: re.Match[str]) -> str:
        name, rest = match.groups("")
        if rest.strip():
            is_tag = rest.endswith("/") or _ATTRIBUTE.match(rest) or (name in tags and len(name) > 1)
        else:
            is_tag = name in tags
        return _GAPS.get(name.lower(), "") if is_tag else match[0]

    return _TAG.sub(replace, text)


def _unescape(text: str) -> str:
    """Only whole entities: `html.unescape` alone finds ¶ in `?a=1&param=2`."""

    def replace(match: re.Match[str]) -> str:
        name = match[1]
        return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else match[0]

    return _ENTITY.sub(replace, text)
