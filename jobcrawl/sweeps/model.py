"""One sweep of sweeps.toml: what it searches, and when."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from jobcrawl.search.typed import split_list

UNITS = {
    timedelta(seconds=1): "s sec secs second seconds 秒",
    timedelta(minutes=1): "m min mins minute minutes 分 分钟",
    timedelta(hours=1): "h hr hrs hour hours 小时",
    timedelta(days=1): "d day days 天",
    timedelta(weeks=1): "w week weeks 周",
}


def _as_typed(value: Any) -> str:
    """A TOML value as it would follow `-a name=`."""
    match value:
        case bool():
            return str(value).lower()
        case date():
            return value.isoformat()
        case str() | int() | float() if "\0" not in str(value):
            return str(value)
        case list():
            return ",".join(map(_as_typed, value))
    raise ValueError("must be text, a number, true, false, a date or a list of them")


def _filled(value: Any) -> str:
    if not split_list(text := _as_typed(value)):
        raise ValueError("is empty")
    return text


def _boards(value: Any) -> list[str]:
    return list(dict.fromkeys(board.lower() for board in split_list(_filled(value))))


def _plain(value: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", _as_typed(value)).split())


def _interval(value: Any) -> timedelta:
    if match := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?(\w+)", _plain(value).lower()):
        for unit, spellings in UNITS.items():
            if match[2] in spellings.split() and float(match[1]) * unit >= timedelta(seconds=1):
                return float(match[1]) * unit
    raise ValueError(f'{value!r} is not an interval such as "30m", "6h" or "2d"')


def _cron(value: Any) -> str:
    line = _plain(value)
    if len(line.split()) != 5:
        raise ValueError(
            f'{value!r} needs five fields (minute, hour, day, month, weekday), as in "30 8 * * mon"'
        )
    try:
        next(CronSim(line, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"{value!r} names no time ({error})") from None
    return line


def _timezone(value: Any) -> ZoneInfo:
    try:
        return ZoneInfo(_plain(value))
    except (KeyError, ValueError, OSError):
        raise ValueError(f'{value!r} is not a time zone such as "Asia/Shanghai" or "UTC"') from None


def _option(name: str) -> str:
    if key := {"keyword": "keywords", "city": "cities"}.get(name):
        raise ValueError(f"belongs outside options, as {key}")
    return name


class Sweep(BaseModel):
    """With neither `cron` nor `every`, it runs only by hand."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    boards: Annotated[list[str], BeforeValidator(_boards)]
    keywords: Annotated[str, BeforeValidator(_filled)] = ""
    cities: Annotated[str, BeforeValidator(_filled)] = ""
    options: dict[Annotated[str, AfterValidator(_option)], Annotated[str, BeforeValidator(_as_typed)]] = {}
    cron: Annotated[str, BeforeValidator(_cron)] = ""
    every: Annotated[timedelta | None, BeforeValidator(_interval)] = None
    timezone: Annotated[ZoneInfo, BeforeValidator(_timezone)] = ZoneInfo("Asia/Shanghai")

    @model_validator(mode="after")
    def has_one_schedule(self) -> Self:
        if self.cron and self.every:
            raise ValueError("has both cron and every; keep one")
        return self

    @property
    def arguments(self) -> dict[str, str]:
        named = {"keyword": self.keywords, "city": self.cities}
        return {name: value for name, value in named.items() if value} | self.options

    @property
    def is_scheduled(self) -> bool:
        return bool(self.cron or self.every)

    def latest_due(self, last: datetime, now: datetime) -> datetime | None:
        """The latest time that it was due after `last`. However many were missed, they come to one."""
        if self.every:
            due = now - (now - last) % self.every
        else:
            due = next(CronSim(self.cron, now.astimezone(self.timezone), reverse=True)).astimezone(UTC)
        return due if due > last else None

    def describe_schedule(self) -> str:
        if self.cron:
            times = CronSim(self.cron, datetime.now(self.timezone))
            return f"{times.explain()}, {self.timezone} time (next: {next(times):%Y-%m-%d %H:%M})"
        return f"Every {self.every / timedelta(hours=1):.5g} h" if self.every else "Only by hand"
