"""Proxies' failures and cool-downs, and each board's session proxy, as changes to one shared document."""

from hashlib import sha256

from jobcrawl.state.shared import Document

KEY = "proxies"
FIRST_COOL_DOWN = 2
LONGEST_COOL_DOWN = 120
FORGET_SECONDS = 24 * 3600


def _name(proxy: str) -> str:
    """The document holds no password."""
    return sha256(proxy.encode()).hexdigest()[:16]


def choose(document: Document, now: float, *, board: str, proxies: list[str]) -> tuple[str, float]:
    """The session's proxy or else the healthiest, and the seconds left of its cool-down."""
    sessions, troubles = document.setdefault("sessions", {}), document.get("troubles", {})

    def rank(proxy: str) -> tuple[float, bool, int]:
        failures, until = troubles.get(_name(proxy), (0, 0))
        return max(until - now, 0), _name(proxy) != sessions.get(board), failures

    best = min(proxies, key=rank)
    sessions[board] = _name(best)
    return best, rank(best)[0]


def fail(document: Document, now: float, *, proxy: str) -> None:
    troubles = {
        name: each for name, each in document.get("troubles", {}).items() if each[1] > now - FORGET_SECONDS
    }
    failures = troubles.get(_name(proxy), (0, 0))[0]
    cool_down = min(FIRST_COOL_DOWN * 2 ** min(failures, 10), LONGEST_COOL_DOWN)
    document["troubles"] = troubles | {_name(proxy): (failures + 1, now + cool_down)}


def succeed(document: Document, now: float, *, proxy: str) -> None:
    document.get("troubles", {}).pop(_name(proxy), None)
