"""Times as boards and sites write them. One with no zone is on China's clock."""

import re
from datetime import datetime, timedelta

from jobcrawl import clock

_DATE_AND_TIME = re.compile(
    r"(?:(?:(?P<year>\d{4})[-/.年])?(?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?|(?P<word>今天|昨天|前天))? ?"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
)
_AGO = re.compile(r"(\d{1,3})(分钟|小时|天)前")
_SECONDS = {"分钟": 60, "小时": 3600, "天": 86400}
_DAYS_AGO = {"昨天": 1, "前天": 2}


def parse_time(text: str) -> datetime | None:
    """None outside 1971-2100, which is what the store can hold."""
    if not text:
        return None
    try:
        moment = _read(text.strip())
    except (ValueError, OverflowError):
        return None
    return moment if moment and 1971 <= moment.year <= 2100 else None


def _read(text: str) -> datetime | None:
    if text.isdecimal() and len(text) in (10, 13):  # seconds or milliseconds since 1970
        return datetime.fromtimestamp(int(text[:10]), clock.CHINA)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return _read_words(re.sub("(?:发布|更新)于?", "", text).strip())
    if moment.tzinfo:
        return moment.astimezone(clock.CHINA)
    return datetime.combine(moment, moment.time(), clock.CHINA)


def _read_words(text: str) -> datetime | None:
    now = clock.now().astimezone(clock.CHINA).replace(microsecond=0)
    if ago := _AGO.fullmatch(text):
        return now - timedelta(seconds=int(ago[1]) * _SECONDS[ago[2]])
    if not text or not (match := _DATE_AND_TIME.fullmatch(text)):
        return None
    hour, minute, second = (int(match[unit] or 0) for unit in ("hour", "minute", "second"))
    today = now.replace(hour=hour, minute=minute, second=second)
    if not match["month"]:
        return today - timedelta(days=_DAYS_AGO.get(match["word"], 0))
    month, day = int(match["month"]), int(match["day"])
    latest_year = now.year if (month, day) <= (now.month, now.day) else now.year - 1
    return today.replace(year=int(match["year"] or latest_year), month=month, day=day)
