"""Tells whether two names are one employer's, though one is a brand and the other a legal name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from jobcrawl.search.cities import all_cities, provinces


def any_of(words: Iterable[str]) -> str:
    """A pattern that finds the longest of the words."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return "|".join(rf"\b{word}\b" if word.isascii() else word for word in ordered)


PLACE = any_of(["中国", *provinces(), *(city.name for city in all_cities())])
LEADING_PLACE = rf"^(?:{PLACE})[省市]?"
FORM = r"(?:股份|集团|控股)*(?:有限|责任)*公司.*|集团$|[ .,…()（）]"
LEGAL = r"(?:有限|责任)公司"
HIDDEN = r"某|保密|^知名"


@dataclass(frozen=True, slots=True)
class Employer:
    place: str  # 深圳 in 深圳市睿服科技有限公司
    name: str  # 睿服科技
    is_hidden: bool
    is_legal_name: bool

    def resembles(self, other: "Employer") -> bool:
        """Whether both names open with the same two characters, as 箭头信息科技 and 箭头租赁 do."""
        return not (self.is_hidden or other.is_hidden) and self.name[:2] == other.name[:2]

    def is_same(self, other: "Employer") -> bool:
        """Whether one name is the other with parts left out, as 中视科技 is of 广东中视信息科技."""
        if not self.resembles(other) or (self.place and other.place and self.place != other.place):
            return False
        if self.is_legal_name and other.is_legal_name:
            return self.name == other.name
        return LCSseq.similarity(self.name, other.name) == min(len(self.name), len(other.name))


@lru_cache(maxsize=10_000)
def read_employer(text: str) -> Employer:
    whole = re.sub(FORM, "", text.lower())
    name = re.sub(LEADING_PLACE, "", whole)
    place = whole.removesuffix(name).rstrip("省市")
    return Employer(place, name, not name or bool(re.search(HIDDEN, text)), bool(re.search(LEGAL, text)))
