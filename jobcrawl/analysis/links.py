"""Which of the boards' addresses may become links."""

import re

# Excel calls a workbook damaged if one of its links is malformed or overlong.
_PLAIN = r"[^\s\x00-\x1f\x7f-\x9f\ufffe\uffff\"<>\\#]"
_WEB_ADDRESS = re.compile(
    rf"https?://[\w.-]{{1,253}}(:\d{{1,5}})?([/?]{_PLAIN}{{0,1500}})?(#{_PLAIN}{{0,255}})?", re.I
)


def is_linkable(url: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(url))
