"""What a job title says about the role and its level.

The store builds its keys from NOISE and WORD, so these patterns keep to what Python and RE2 both read.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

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
GRADUATION_YEAR = r"(?:20)?(\d\d)(?:届|年?[校春秋]招|年?应届)"
REQUISITION = r"\b[a-z]{1,3}\d{5,}\b"
DUTY = r"开发|测试|运维|实施|运营|销售|设计|产品"
NOISE = "|".join([PERK, GRADUATION_YEAR, REQUISITION, PLACE, GENERIC, LEVEL])
WORD = r"c\+\+|c#|[a-z]+|[0-9]+|[一-鿿]"
ASIDE = r"[(（【\[][^)）】\]]*|[-—|].*"

Words = frozenset[str]


@dataclass(frozen=True, slots=True)
class Title:
    role: Words
    head: Words  # the role without what stands in brackets or after a dash
    levels: tuple[Words, ...]  # silence is a level too: 工程师 is not 高级工程师
    details: tuple[Words, ...]  # these count only when both titles give them

    def contradicts(self, other: "Title") -> bool:
        """Whether the two name another level, intake or role. A title may add words, but not swap them."""
        return self is not other and (
            any(a != b and not a & b for a, b in zip(self.levels, other.levels, strict=True))
            or any(a and b and a != b for a, b in zip(self.details, other.details, strict=True))
            or not (
                nested(self.role, other.role)
                or (nested(self.head, other.head) and nested(self.role - self.head, other.role - other.head))
            )
        )


@lru_cache(maxsize=10_000)
def read_title(text: str) -> Title:
    text = text.lower()
    plain = without(PERK, text)
    level_words = found(LEVEL, plain)
    return Title(
        role=found(WORD, without(NOISE, text)),
        head=found(WORD, without(NOISE, without(ASIDE, text))),
        levels=tuple(
            frozenset(step for step in ladder if level_words.intersection(step.split()))
            for ladder in (SENIORITY, RANK)
        ),
        details=tuple(found(pattern, plain) for pattern in (GRADUATION_YEAR, REQUISITION, PLACE, DUTY)),
    )


def without(pattern: str, text: str) -> str:
    return re.sub(pattern, " ", text, flags=re.ASCII)


def found(pattern: str, text: str) -> Words:
    return frozenset(re.findall(pattern, text, flags=re.ASCII))


def nested(a: Words, b: Words) -> bool:
    return a <= b or b <= a
