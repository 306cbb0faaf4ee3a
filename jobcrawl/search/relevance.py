"""Whether a board plainly ignored the keyword. Boards match loosely, so one hit on a page clears it."""

import re

from jobcrawl.items import RawPosting

ENOUGH_ROWS = 10
_PIECES = re.compile(r"([a-z0-9]+)|(?=([一-鿿]{2}))")


def is_keyword_ignored(keyword: str, postings: list[RawPosting]) -> bool:
    pieces = {word or pair for word, pair in _PIECES.findall(keyword)} or {keyword}
    texts = (_text_of(posting) for posting in postings)
    return len(postings) >= ENOUGH_ROWS and not any(piece in text for text in texts for piece in pieces)


def _text_of(posting: RawPosting) -> str:
    words = [posting.title, posting.company, posting.company_industry, posting.description]
    return " ".join([*words, *posting.skills, *posting.benefits]).lower()
