"""Tells a person that something went wrong, at most once an hour, and never at the caller's cost."""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from threading import Thread
from typing import Any

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.redact import redact
from jobcrawl.state.connect import open_state

QUIET_SECONDS = 3600
PATIENCE = 20  # seconds that an ending process waits for its alerts

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Alert:
    topic: str  # an alert on the same topic is a repeat
    title: str
    cause: str
    remedy: str


def in_background(function: Callable[..., object], *args: Any) -> Thread:
    thread = Thread(target=function, args=args, daemon=True)
    thread.start()
    return thread


def send(settings: BaseSettings, alert: Alert) -> Thread:
    """Returns at once. A process that is about to end joins the thread for PATIENCE."""
    return in_background(_send_unless_repeat, settings, alert)


def _send_unless_repeat(settings: BaseSettings, alert: Alert) -> None:
    if settings["JOBCRAWL_ALERTS"] and _is_news(settings, alert.topic):
        for channel, arrived in deliver(settings, alert):
            if not arrived:
                logger.warning("The alert to %s did not arrive. Try `jobcrawl sweep --test-alerts`.", channel)


def _is_news(settings: BaseSettings, topic: str) -> bool:
    # With Redis away, this machine's own state remembers; with that away too, a repeat beats silence.
    on_this_machine = BaseSettings({"JOBCRAWL_HOME": settings["JOBCRAWL_HOME"], "REDIS_URL": ""})
    for place in (settings, on_this_machine):
        with suppress(JobcrawlError, OSError), closing(open_state(place)) as state:
            return state.once(f"alert:{topic}", QUIET_SECONDS)
    return True


def deliver(settings: BaseSettings, alert: Alert) -> list[tuple[str, bool]]:
    """Each channel's name, and whether it took the alert. A slow channel holds up no other."""
    from apprise import Apprise

    from jobcrawl.alerts.channels import read_channels

    title = redact(f"jobcrawl: {alert.title}")
    # The robots read <at user_id="all"> and the like even in plain text.
    body = redact(f"{alert.cause}\n{alert.remedy}".strip()).replace("<", "‹")
    channels, _ = read_channels(settings)
    arrived = set()

    def notify(number: int) -> None:
        if Apprise(channels[number]).notify(body, title, "failure", body_format="text"):
            arrived.add(number)

    for thread in [in_background(notify, number) for number in range(len(channels))]:
        thread.join(PATIENCE)
    return [(str(channel.service_name), number in arrived) for number, channel in enumerate(channels)]


def check_channels(settings: BaseSettings) -> None:
    """Raises BadInput if a URL of JOBCRAWL_ALERTS is mistyped."""
    if settings["JOBCRAWL_ALERTS"]:
        from jobcrawl.alerts.channels import EXAMPLES, read_channels

        if mistakes := read_channels(settings)[1]:
            raise BadInput(f"JOBCRAWL_ALERTS is not understood at {', '.join(mistakes)}.", EXAMPLES)


def try_channels(settings: BaseSettings) -> str:
    results = deliver(settings, Alert("trial", "a trial alert", "Alerts will reach you here.", ""))
    if not results:
        raise BadInput(
            "JOBCRAWL_ALERTS is not set.", "Set it to the address of a group's robot or a webhook."
        )
    report = "\n".join(
        f"{channel}: {'sent' if arrived else 'did not arrive'}" for channel, arrived in results
    )
    if not all(arrived for _, arrived in results):
        raise JobcrawlError(
            report, "Check the address. A robot that asks for a keyword needs `jobcrawl` as one."
        )
    return report
