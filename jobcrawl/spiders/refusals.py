"""The refusals that every board has, and the words for them."""

from collections.abc import Callable
from urllib.parse import urljoin, urlsplit

from scrapy.http import Response

from jobcrawl.replies import (
    HOUR,
    MINUTE,
    Challenged,
    Refused,
    Reload,
    RequestFailed,
    Retry,
    SignedOut,
    UnknownReply,
    json_of,
)
from jobcrawl.search.rows import text

Verdict = Callable[[str, str], Exception]  # from the board's name and what it sent
Signs = dict[str, Verdict]

BACK_OFF = (10.0, 20.0, 40.0)
BY_BROWSER = "Run `jobcrawl login {}` and do what its page asks, then crawl with JOBCRAWL_TRANSPORT=browser."


def unknown_reply(board: str, what: str) -> UnknownReply:
    return UnknownReply(
        f"{board} sent {what}, which jobcrawl does not understand.",
        f"The site may have changed: run `jobcrawl doctor {board} --save reply.json` and report it.",
    )


def wrong_request(board: str, what: str) -> UnknownReply:
    return UnknownReply(f"{board} says that our request is wrong: {what}.", unknown_reply(board, what).remedy)


def challenged(board: str, what: str) -> Challenged:
    return Challenged(
        f"{board} asks for a person to pass its verification: {what}.", BY_BROWSER.format(board)
    )


def signed_out(board: str, what: str) -> SignedOut:
    return SignedOut(f"{board} wants you to sign in: {what}.", BY_BROWSER.format(board))


def blocked(board: str, what: str, pause: float = 24 * HOUR) -> Refused:
    return Refused(
        f"{board} has blocked this account or address: {what}.",
        "Wait until the pause is over, then run the same command. Asking sooner can prolong a block.",
        pause=pause,
    )


def too_fast(board: str, what: str) -> Refused:
    return Refused(
        f"{board} says that we ask too often: {what}.",
        "Wait until the pause is over, then run the same command with a longer DOWNLOAD_DELAY.",
        pause=30 * MINUTE,
    )


def slow_down(board: str, what: str) -> Retry:
    return Retry(f"{board} sent {what}", BACK_OFF, too_fast(board, what))


def stale_page(board: str, what: str) -> Reload:
    return Reload(Challenged(f"{board} does not accept this session: {what}.", BY_BROWSER.format(board)))


def failing(board: str, what: str) -> Retry:
    remedy = "The fault is probably the board's: run the same command later."
    return Retry(f"{board} sent {what}", BACK_OFF, RequestFailed(f"{board} keeps sending {what}.", remedy))


def coded(code: object, message: object) -> str:
    words = "".join(filter(str.isprintable, text(message)[:60]))
    return f"code {text(code)[:12] or 'none'}" + (f" ({words})" if words else "")


def check_page(
    board: str, response: Response, redirects: Signs, markers: Signs, statuses: dict[int, Verdict]
) -> None:
    """Raise a verdict unless the reply is a JSON object with status 200."""
    status, reply = response.status, json_of(response)
    if 300 <= status < 400:
        try:
            target = urlsplit(urljoin(response.url, (response.headers.get("Location") or b"").decode()))
        except ValueError:
            raise unknown_reply(board, "a redirect to no address") from None
        # A gateway may put the board's host at the start of the path.
        names = (target.path, target.hostname, target.path.lstrip("/").partition("/")[0])
        verdict = next((redirects[name] for name in names if name in redirects), unknown_reply)
        # The query is left out because it may hold a token.
        raise verdict(board, f"a redirect to {target.hostname}{target.path[:60]}")
    if reply is None:
        # Only here: job descriptions speak of verification too.
        for marker, verdict in markers.items():
            if marker.encode() in response.body:
                raise verdict(board, f"a page marked {marker}")
    if status != 200:
        raise statuses.get(status, failing if status >= 500 else unknown_reply)(board, f"HTTP {status}")
    if not response.body.strip():
        raise failing(board, "an empty reply")
    if not isinstance(reply, dict):
        raise unknown_reply(board, "a page in place of its data")
