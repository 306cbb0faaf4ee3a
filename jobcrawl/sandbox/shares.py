"""How values are spread on each board, in percent, as measured on real postings and captured replies.

Experience, education and stage are named in BOSS's words; each imitation translates them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

BOARDS = ("boss", "51job", "zhilian")
Value = TypeVar("Value")


class Shares(Generic[Value]):
    def __init__(self, weights: dict[Value, float]) -> None:
        self.values = list(weights)
        self.totals = list(accumulate(weights.values()))

    def draw(self, random: Random) -> Value:
        return random.choices(self.values, cum_weights=self.totals)[0]


def by_board(rows: Mapping[Value, tuple[float, float, float]]) -> dict[str, Shares[Value]]:
    return {
        board: Shares({value: row[column] for value, row in rows.items()})
        for column, board in enumerate(BOARDS)
    }


INTERN = "实习"
EXPERIENCE = by_board(
    {
        INTERN: (3.3, 0.6, 1.8),
        "在校/应届": (2.1, 5.0, 10.0),
        "经验不限": (15.2, 11.7, 20.5),
        "1年以内": (2.2, 0, 1.1),
        "1-3年": (28.4, 31.8, 27.3),
        "3-5年": (35.1, 29.1, 29.6),
        "5-10年": (12.8, 20.4, 9.1),
        "10年以上": (0.8, 2.0, 0.5),
    }
)
EDUCATION = by_board(
    {
        "学历不限": (5.7, 2.5, 8.2),
        "初中及以下": (0.1, 0.3, 0.1),
        "中专/中技": (0.3, 1.4, 0.6),
        "高中": (0.2, 1.4, 0.5),
        "大专": (18.8, 21.6, 18.3),
        "本科": (65.8, 68.0, 64.1),
        "硕士": (8.6, 4.4, 7.6),
        "博士": (0.5, 0.3, 0.5),
    }
)
MONTHS = by_board(
    {
        12: (64.5, 75.7, 81.0),
        13: (15.2, 16.4, 8.9),
        14: (8.1, 4.9, 6.6),
        15: (7.3, 2.1, 1.9),
        16: (4.8, 0.8, 1.5),
    }
)
# The boards cut sizes at different places; a band of theirs is divided evenly among the rows that it spans.
HEADCOUNT = by_board(
    {
        10: (9.9, 6.6, 4.7),
        30: (10.7, 6.6, 9.8),
        70: (10.6, 11.4, 9.7),
        120: (5.4, 11.4, 10.4),
        200: (5.5, 11.8, 10.4),
        400: (5.4, 11.7, 7.2),
        700: (8.2, 12.4, 9.9),
        3000: (17.0, 15.8, 16.0),
        7000: (3.7, 3.4, 3.4),
        20000: (23.6, 8.9, 17.7),
    }
)
STAGE = Shares(
    {"已上市": 26.7, "不需要融资": 26.4, "未融资": 16.4, "天使轮": 5.0}
    | {"A轮": 6.0, "B轮": 4.6, "C轮": 3.4, "D轮及以上": 5.0}
)
# BOSS shows no ownership, so its employers take Zhilian's.
OWNERSHIP = by_board(
    {
        "民营": (50.9, 63.4, 50.9),
        "国企": (11.0, 9.5, 11.0),
        "已上市": (10.8, 9.5, 10.8),
        "股份制企业": (8.5, 0, 8.5),
        "合资": (4.5, 5.6, 4.5),
        "外资（非欧美）": (1.8, 5.1, 1.8),
        "外资（欧美）": (1.2, 4.4, 1.2),
        "事业单位": (1.8, 1.1, 1.8),
        "创业公司": (0, 0.7, 0),
        "非营利组织": (3.8, 0.4, 3.8),
    }
)


@dataclass(frozen=True)
class Rates:
    """Fractions of a board's postings."""

    no_district: float
    no_size: float
    no_stage: float  # or ownership
    no_pay: float
    agency: float


RATES = {
    "boss": Rates(no_district=0.04, no_size=0, no_stage=0.15, no_pay=0, agency=0.004),
    "51job": Rates(no_district=0.19, no_size=0.086, no_stage=0.001, no_pay=0.005, agency=0),
    "zhilian": Rates(no_district=0.01, no_size=0.006, no_stage=0.055, no_pay=0.034, agency=0.23),
}
# Each district has this much of the one before it: the first then holds 30%, as in Hangzhou and Shenzhen.
DISTRICT_DECAY = 0.7
BUSIEST_DISTRICTS = (
    "浦东新区", "海淀区", "南山区", "天河区", "余杭区", "武侯区", "洪山区", "雨花台区", "雁塔区",
    "吴中区", "闵行区", "朝阳区", "宝安区", "黄埔区", "滨江区", "江宁区", "徐汇区", "福田区",
    "西湖区",
)  # fmt: skip

# A city's weight among postings, and its pay beside the whole market's.
CITIES = {
    "上海": (18, 1.3),
    "北京": (14, 1.3),
    "深圳": (13, 1.2),
    "广州": (9, 0.95),
    "杭州": (6, 1.15),
    "成都": (4, 0.9),
    "武汉": (4, 0.9),
    "南京": (4, 1.05),
    "西安": (4, 0.85),
    "苏州": (3, 1.0),
}
OTHER_CITY = (2, 0.8)
MEDIAN_PAY = {
    INTERN: 4000,
    "在校/应届": 8000,
    "经验不限": 9500,
    "1年以内": 7500,
    "1-3年": 9500,
    "3-5年": 12500,
    "5-10年": 17000,
    "10年以上": 23000,
}
PAY_BY_EDUCATION = {"学历不限": 0.85, "大专": 0.8, "本科": 1.05, "硕士": 1.45, "博士": 2.1}
