"""One vocabulary for the `experience` and `education` arguments, which the boards' labels also fall into."""

import unicodedata

# The first choice of each is for the postings that ask for nothing.
CHOICES = {
    "experience": {
        "none": "经验不限 无需经验 无经验 0",
        "graduate": "应届生 应届 在校生 在校/应届 在校生/应届生 应届毕业生 student",
        "0-1": "1年以内 1年以下 <1",
        "1-3": "1-3年",
        "3-5": "3-5年",
        "5-10": "5-10年",
        "10+": "10年以上 10年及以上 >10",
    },
    "education": {
        "any": "学历不限 无学历要求 none",
        "junior_high": "初中及以下 初中",
        "high_school": "高中 中专 中技 中专/中技 中技/中专 高中/中技/中专",
        "associate": "大专 专科",
        "bachelor": "本科 学士 bachelors",
        "master": "硕士 研究生 硕士研究生 MBA/EMBA masters",
        "doctorate": "博士 博士研究生 phd doctor",
    },
}
_DASHES = str.maketrans("~–—至到", "-----", " _'")


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).lower().translate(_DASHES)
    return folded.removesuffix("years").removesuffix("年")


def spellings(argument: str) -> dict[str, str]:
    """Each way to write a choice, and the choice."""
    return {word: choice for choice, words in CHOICES[argument].items() for word in (choice, *words.split())}


def choice_named(argument: str, text: str) -> str | None:
    folded = _fold(text)
    return next((choice for word, choice in spellings(argument).items() if _fold(word) == folded), None)
