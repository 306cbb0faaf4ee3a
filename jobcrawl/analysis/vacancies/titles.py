"""What a job title says about the role and its level.

The store builds its keys from NOISE and WORD, so these keep to what Python and RE2 both read. They capture
nothing, which keeps RE2 on its fast path.
"""

import re
from functools import cached_property, lru_cache

from jobcrawl.analysis.vacancies.employers import PLACE, any_of

# Each string holds the words for one step of its ladder.
SENIORITY = (
    "初级 初中级 junior jr",
    "中级 初中级 中高级",
    "高级 中高级 senior sr",
    "资深 专家 首席 lead principal expert",
)
RANK = (
    "实习 实习生 intern internship",
    "助理 学徒 assistant",
    "主管 组长 主任 supervisor leader",
    "架构 architect",
    "副经理",
    "经理 manager",
    "副总 副总监 副总经理",
    "总监 负责人 director head",
    "总经理",
)
LEVEL = any_of(" ".join(SENIORITY + RANK).split())
PERK = (
    r"(?:周末)?[双单]休|[五六七]险(?:[一二两]金)?|(?:包|提供)[吃食住][住宿]?|[餐房]补|不加班|高薪|急[招聘]|诚聘"
    r"|(?:可|接受)(?:实习|应届)生?|[\d.~-]{0,12}\d[k千万薪起元]"
)
GENERIC = r"工程师|程序员|专员|[开研]发|方向|岗位?|师|\b(?:engineer|developer)\b"
INTAKE = r"届|年?[校春秋]招|年?应届"
GRADUATION_YEAR = rf"\d\d(?={INTAKE})"
REQUISITION = r"\b[a-z]{1,3}\d{5,}\b"
DUTY = r"开发|测试|运维|实施|运营|销售|设计|产品"
NOISE = "|".join([PERK, rf"\d{{2,4}}(?:{INTAKE})", REQUISITION, PLACE, GENERIC, LEVEL])
WORD = r"c\+\+|c#|[a-z]+|[0-9]+|[Ø-ῼぁ-힣]"  # the range holds letters of other scripts, and no punctuation
ASIDE = r"[(（【\[][^)）】\]]*|[-—|].*"

Words = frozenset[str]


class Title:
    """It is read only when compared with another text, which a repost's never is."""

    def __init__(self, text: str) -> None:
        self.text = text.lower()

    @cached_property
    def role(self) -> Words:
        return found(WORD, without(NOISE, self.text))

    @cached_property
    def head(self) -> Words:
        """The role without what stands in brackets or after a dash."""
        return found(WORD, without(NOISE, without(ASIDE, self.text)))

    @cached_property
    def levels(self) -> list[set[str]]:
        """Silence is a level too: 工程师 is not 高级工程师."""
        words = found(LEVEL, without(PERK, self.text))
        return [{step for step in ladder if words.intersection(step.split())} for ladder in (SENIORITY, RANK)]

    @cached_property
    def details(self) -> list[Words]:
        """These count only when both titles give them."""
        return [found(pattern, self.text) for pattern in (GRADUATION_YEAR, REQUISITION, PLACE, DUTY)]

    def has_role_of(self, other: "Title") -> bool:
        return self.text == other.text or self.role == other.role

    def contradicts(self, other: "Title") -> bool:
        """Whether the two name another level, intake or role. A title may add words, but not swap them."""
        return self.text != other.text and (
            not self._nests_with(other)
            or any(a != b and not a & b for a, b in zip(self.levels, other.levels, strict=True))
            or any(a and b and a != b for a, b in zip(self.details, other.details, strict=True))
        )

    def _nests_with(self, other: "Title") -> bool:
        return nested(self.role, other.role) or (
            nested(self.head, other.head) and nested(self.role - self.head, other.role - other.head)
        )


read_title = lru_cache(maxsize=10_000)(Title)


def without(pattern: str, text: str) -> str:
    return re.sub(pattern, " ", text, flags=re.ASCII)


def found(pattern: str, text: str) -> Words:
    return frozenset(re.findall(pattern, text, flags=re.ASCII))


def nested(a: Words, b: Words) -> bool:
    return a <= b or b <= a
