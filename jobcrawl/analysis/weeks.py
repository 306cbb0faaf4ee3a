"""Weeks, which start on Monday in China's time and are known by their number."""

from datetime import date, datetime, timedelta

from jobcrawl.clock import CHINA

_FIRST_MONDAY = datetime(1970, 1, 5, tzinfo=CHINA)
_WEEK = timedelta(weeks=1)


def week_of(time: datetime) -> int:
    return (time - _FIRST_MONDAY) // _WEEK


def week_in_sql(time: str) -> str:
    seconds = f"toUInt32({time}) - {_FIRST_MONDAY.timestamp():.0f}"
    return f"toUInt16(intDiv({seconds}, {_WEEK.total_seconds():.0f}))"


def start_of(week: int) -> datetime:
    return _FIRST_MONDAY + week * _WEEK


def monday_of(week: int) -> date:
    return start_of(week).date()
