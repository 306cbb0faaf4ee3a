import csv
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.normalize.salary import UNKNOWN, parse_salary
from tests.normalize import corpus
from tests.support.shell import needs_shared


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7000-14000元", (7000, 14000, "month", None, "CNY", 7000, 14000)),
        ("8千-1.2万", (8000, 12000, "month", None, "CNY", 8000, 12000)),
        ("8000-1.2万", (8000, 12000, "month", None, "CNY", 8000, 12000)),
        ("15-25K·14薪", (15000, 25000, "month", 14, "CNY", 15000, 25000)),
        ("１５k ～ ２５k", (15000, 25000, "month", None, "CNY", 15000, 25000)),
        ("25-38万/年", (250000, 380000, "year", None, "CNY", 20833.33, 31666.67)),
        ("年薪120-120万", (1200000, 1200000, "year", None, "CNY", 100000, 100000)),
        ("200-300元/天", (200, 300, "day", None, "CNY", 4350, 6525)),
        ("1.5千/天", (1500, 1500, "day", None, "CNY", 32625, 32625)),
        ("100元/小时", (100, 100, "hour", None, "CNY", 17400, 17400)),
        ("500-1000元/周", (500, 1000, "week", None, "CNY", 2175, 4350)),
        ("5-6元/单", (5, 6, "task", None, "CNY", None, None)),
        ("2万以上", (20000, None, "month", None, "CNY", 20000, None)),
        ("3千及以下·13薪", (None, 3000, "month", 13, "CNY", None, 3000)),
        ("3万及以下/年", (None, 30000, "year", None, "CNY", None, 2500)),
        ("25-40元", (25, 40, "", None, "CNY", None, None)),
        ("0-3K", (None, 3000, "month", None, "CNY", None, 3000)),
        ("CNY 300/day", (300, 300, "day", None, "CNY", 6525, 6525)),
        ("CNY 200000", (200000, 200000, "", None, "CNY", None, None)),
        ("USD 5000-7000/month", (5000, 7000, "month", None, "USD", None, None)),
        ("EUR 50000-/year", (50000, None, "year", None, "EUR", None, None)),
        ("KRW -50000.5/week", (None, 50000.5, "week", None, "KRW", None, None)),
        ("XXX 5000-7000/month", (5000, 7000, "month", None, "", None, None)),
        ("5000-7000/month", (5000, 7000, "month", None, "", None, None)),
        ("$5,000-$7,000/月", (5000, 7000, "month", None, "USD", None, None)),
        ("2-3万港币/月", (20000, 30000, "month", None, "HKD", None, None)),
        ("30-40万日元/月", (300000, 400000, "month", None, "JPY", None, None)),
    ],
)
def test_pay_is_read(text, expected):
    assert parse_salary(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "面议", "薪资面议", "0-0", "20-10K", "13薪", "5000卢布", "9" * 400, "nan", "inf"),
        *("\ue035\ue031-\ue038\ue031K", "1\ue031-20K", "10-2\ue031K", "10-20K·\ue032\ue034薪"),
    ],
)
def test_unreadable_pay_is_unknown(text):
    assert parse_salary(text) == UNKNOWN


@given(st.lists(st.sampled_from([*"0159.-千万K元/天年·薪", "以上", "以下", "USD", "13"])).map("".join))
def test_amounts_are_positive_finite_and_in_order(text):
    salary = parse_salary(text)
    amounts = [amount for amount in (salary.min, salary.max) if amount is not None]
    assert amounts == sorted(amounts)
    assert all(0 < amount < math.inf for amount in amounts)


@needs_shared
def test_every_real_salary_with_an_amount_is_read():
    readable = [text for text in corpus.values("salary_text") if re.search("[0-9]", text)]
    assert len(readable) > 40_000
    assert {text for text in readable if parse_salary(text) == UNKNOWN} == set()


@needs_shared
def test_pay_agrees_with_the_boards_own_numbers():
    with (corpus.FOLDER / "salary_truth.tsv").open(encoding="utf-8") as file:
        truths = list(csv.DictReader(file, delimiter="\t"))
    assert len(truths) == 890
    for truth in truths:
        text = truth["salary_text"]
        salary = parse_salary(text)
        scale = 1000 if truth["unit"].startswith("thousand") else 1
        low, high = int(truth["platform_min"]) * scale, int(truth["platform_max"]) * scale
        assert truth["unit"].endswith(salary.period), text
        if "以下" in text:
            assert salary.min is None and high <= salary.max, text
        elif truth["platform"] == "51job":  # its text is cut off after one decimal
            low_step, high_step = (100 if "千" in text else 1000), (1000 if "万" in text else 100)
            assert 0 <= low - salary.min < low_step and 0 <= high - salary.max < high_step, text
        else:  # Zhilian's monthly bands begin one yuan up
            assert low - salary.min in (0, 1) and high == salary.max, text
