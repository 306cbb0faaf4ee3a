"""The rules of one board's pace, daily budget and pause, as changes to its shared document."""

from dataclasses import dataclass
from datetime import datetime

from jobcrawl import clock
from jobcrawl.errors import OutOfBudget
from jobcrawl.replies import Refused
from jobcrawl.state.shared import Document

BUDGETS = "budgets"  # of the boards crawled lately, for `status`; None for `site` and its paused hosts
# How long other workers wait for a person who was asked to deal with a challenge.
PERSON_SECONDS = 15 * 60


class Paused(Refused):
    """The board was refusing already."""


@dataclass
class Turn:
    spent: int
    wait: float = 0  # ask again after this many seconds; 0 means send now
    reason: str = ""


def today() -> str:
    return clock.now().astimezone(clock.CHINA).date().isoformat()


def seconds_to_tomorrow() -> int:
    """Until the next day's budget, with a minute for clocks that differ."""
    now = clock.now().astimezone(clock.CHINA)
    return (24 * 60 - now.hour * 60 - now.minute + 1) * 60


def spent_today(board: Document) -> int:
    return board["spent"] if board.get("day") == today() else 0


def pause_of(board: Document, now: float) -> Document | None:
    pause = board.get("pause")
    return pause if pause and now < pause["until"] else None


def count(board: Document, requests: int) -> None:
    board.update(spent=spent_today(board) + requests, day=today())


def take_turn(board: Document, now: float, *, name: str, delay: float, budget: int) -> Turn:
    """A turn is taken at the moment of sending, never booked ahead, so no request outlives a pause."""
    spent = spent_today(board)
    if pause := pause_of(board, now):
        if now < pause["person_until"]:
            return Turn(spent, 1, "the person at another worker's browser")
        until = datetime.fromtimestamp(pause["until"], clock.CHINA)
        cause = f"{name} is paused until {until:%Y-%m-%d %H:%M}, China time: {pause['cause']}"
        raise Paused(cause, pause["remedy"])
    if budget and spent >= budget:
        remedy = "Run the same command tomorrow, China time, and it goes on from here."
        raise OutOfBudget(f"Today's budget of {budget} requests to {name} is spent.", remedy)
    if (wait := board.get("next_turn", 0) - now) > 0:
        return Turn(spent, wait, f"the pace of {name}")
    count(board, 1)
    board["next_turn"] = now + delay
    return Turn(spent + 1)


def hold(board: Document, now: float, *, seconds: float) -> None:
    board["next_turn"] = max(board.get("next_turn", 0), now + seconds)


def pause(board: Document, now: float, *, refusal: Refused, attended: bool) -> None:
    earlier = pause_of(board, now)
    if earlier and earlier["until"] > now + refusal.pause and not earlier["person_until"]:
        return
    board["pause"] = {
        "until": now + refusal.pause,
        "person_until": now + PERSON_SECONDS if attended else 0,
        "cause": refusal.cause,
        "remedy": refusal.remedy,
    }


def lift(board: Document, now: float) -> None:
    board.pop("pause", None)
