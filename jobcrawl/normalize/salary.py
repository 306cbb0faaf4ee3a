"""Pay as it is advertised, and as yuan a month."""

import re
import unicodedata
from typing import NamedTuple

from jobcrawl.normalize.memo import memoized


class Salary(NamedTuple):
    min: float | None = None
    max: float | None = None
    period: str = ""
    months: int | None = None
    currency: str = ""
    monthly_min: float | None = None
    monthly_max: float | None = None


UNKNOWN = Salary()

_LEAST_MONTHLY_PAY = 100  # 25-40元 is paid by the hour or the piece, and does not say which
_WORKING_DAYS = 21.75
_PER_MONTH = {
    "hour": _WORKING_DAYS * 8,
    "day": _WORKING_DAYS,
    "week": _WORKING_DAYS / 5,
    "month": 1,
    "year": 1 / 12,
}
_PERIODS = {
    **{period.upper(): period for period in _PER_MONTH},
    **dict.fromkeys(("小时", "时"), "hour"),
    **dict.fromkeys(("天", "日"), "day"),
    **dict.fromkeys(("次", "单", "件", "TASK"), "task"),
    "周": "week",
    "月": "month",
    "年": "year",
}
_UNITS = {"K": 1_000, "千": 1_000, "W": 10_000, "万": 10_000}
_CURRENCIES = {
    **dict.fromkeys(("元", "人民币", "RMB", "¥"), "CNY"),
    **dict.fromkeys(("美元", "美金", "US$", "$"), "USD"),
    **dict.fromkeys(("港元", "港币", "HK$"), "HKD"),
    **dict.fromkeys(("欧元", "€"), "EUR"),
    **dict.fromkeys(("英镑", "£"), "GBP"),
    **dict.fromkeys(("新台币", "台币", "NT$"), "TWD"),
    "日元": "JPY",
    "XXX": "",  # ISO 4217's code for no currency
}

_NUMBER = r"[0-9]{1,12}(?:\.[0-9]+)?"
_UNIT = f"[{''.join(_UNITS)}]"
_PERIOD = "|".join(_PERIODS)
_CURRENCY = "|".join([*map(re.escape, _CURRENCIES), "[A-Z]{3}"])
_SALARY = re.compile(
    rf"""
    (?:(?P<period_before>{_PERIOD})薪:?)?
    (?P<currency_before>{_CURRENCY})?
    (?:(?P<low>{_NUMBER})(?P<low_unit>{_UNIT})?元?)?
    (?:(?P<dash>[-~–—至到]{{1,2}})[$¥€£]?(?:(?P<high>{_NUMBER})(?P<high_unit>{_UNIT})?)?)?
    (?P<currency>{_CURRENCY})?
    (?:[/每](?P<period>{_PERIOD}))?
    (?:(?P<at_least>及?以上|起|\+)|(?P<at_most>及?以[下内]))?
    (?:[/每](?P<period_after>{_PERIOD}))?
    (?:[·•・*X×(]?(?P<months>[1-9][0-9])(?:-[0-9]{{2}})?薪\)?)?
    """,
    re.VERBOSE,
)


@memoized
def parse_salary(text: str) -> Salary:
    """UNKNOWN unless the whole text is understood, so that a hidden digit is never read around."""
    plain = re.sub(r"\s|,(?=[0-9]{3})", "", unicodedata.normalize("NFKC", text[:200]).upper())
    match = _SALARY.fullmatch(plain)
    if not match:
        return UNKNOWN
    low, high = _bounds(match)
    if not (low or high) or (low and high and low > high):
        return UNKNOWN
    period, currency = _period_and_currency(match)
    if period == "month" and currency == "CNY" and (high or low or 0) < _LEAST_MONTHLY_PAY:
        period = ""
    months = int(match["months"]) if match["months"] else None
    factor = _PER_MONTH.get(period) if currency == "CNY" else None
    monthly = (round(amount * factor, 2) if amount and factor else None for amount in (low, high))
    return Salary(low, high, period, months, currency, *monthly)


def _bounds(match: re.Match[str]) -> tuple[float | None, float | None]:
    low, high = float(match["low"] or 0), float(match["high"] or 0)
    low_unit, high_unit = match["low_unit"], match["high_unit"]
    # A unit written once covers both ends (1-1.5万), unless the lower end is in full (8000-1.2万).
    if not low_unit and low <= max(high, 99):
        low_unit = high_unit
    low, high = round(low * _UNITS.get(low_unit, 1), 2), round(high * _UNITS.get(high_unit, 1), 2)
    if match["dash"]:
        return low or None, high or None
    return None if match["at_most"] else low or None, None if match["at_least"] else low or None


def _period_and_currency(match: re.Match[str]) -> tuple[str, str]:
    period = match["period"] or match["period_after"] or match["period_before"]
    sign = match["currency_before"] or match["currency"]
    # The boards leave out "yuan" and "a month". A site, which writes in English, may mean anything.
    unstated = "" if period and period.isascii() else "CNY"
    currency = _CURRENCIES.get(sign, sign or unstated)
    is_board_style = currency == "CNY" and sign != "CNY"
    return _PERIODS.get(period, "month" if is_board_style else ""), currency
