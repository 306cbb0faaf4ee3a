"""Reads a tab's replies as they come off the network.

A page is not shown redirects, nor a challenge from another origin, which lacks the CORS headers.
"""

from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from jobcrawl.browser.devtools import CommandFailed, Message

REDIRECTS = (301, 302, 303, 307, 308)
# The browser has already kept the cookies and unpacked the body.
SPENT_HEADERS = ("set-cookie", "content-encoding", "content-length")


@dataclass
class Exchange:
    method: str
    address: str
    reply: Response | None = None
    fault: str = ""

    def is_for(self, address: str) -> bool:
        """The page's own script may have added parameters."""
        ours, sent = urlsplit(self.address), urlsplit(address)
        return ours.path == sent.path and set(parse_qsl(ours.query)) <= set(parse_qsl(sent.query))


class Traffic:
    def __init__(self, call: Callable[..., Awaitable[Message]], frame: str, proxy: str | None) -> None:
        self.document: Response | None = None
        self.exchange: Exchange | None = None
        self._call = call
        self._frame = frame
        self._proxy = urlsplit(proxy or "")
        self._authenticated: set[str] = set()

    async def watch(self) -> None:
        patterns = [{"resourceType": kind, "requestStage": "Response"} for kind in ("Document", "XHR")]
        if self._proxy.username:
            # The browser asks for a password only for requests that it has paused before sending.
            patterns.append({"requestStage": "Request"})
        await self._call("Fetch.enable", patterns=patterns, handleAuthRequests=bool(self._proxy.username))
        # What a service worker sends would pass by unseen.
        await self._call("Network.enable")
        await self._call("Network.setBypassServiceWorker", bypass=True)

    async def on_password_wanted(self, event: Message) -> None:
        answer = {"response": "CancelAuth"}
        if event["authChallenge"].get("source") == "Proxy" and event["requestId"] not in self._authenticated:
            self._authenticated.add(event["requestId"])
            answer = {
                "response": "ProvideCredentials",
                "username": unquote(self._proxy.username or ""),
                "password": unquote(self._proxy.password or ""),
            }
        await self._call("Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer)

    async def on_paused(self, event: Message) -> None:
        # A body that breaks off cannot be read, and the page must still learn of its end.
        with suppress(CommandFailed):
            await self._note(event)
        await self._call("Fetch.continueRequest", requestId=event["requestId"])

    async def _note(self, event: Message) -> None:
        status, exchange = event.get("responseStatusCode"), self.exchange
        if event["resourceType"] == "Document":
            if status and event["frameId"] == self._frame:
                self.document = await self._read(event)
        elif exchange and exchange.is_for(event["request"]["url"]):
            exchange.fault = event.get("responseErrorReason", "")
            if status and (event["request"]["method"] == exchange.method or _forbids_sending(event)):
                exchange.reply = await self._read(event)
                if status in REDIRECTS:
                    await self._call("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")

    async def _read(self, event: Message) -> Response:
        url, status, headers = event["request"]["url"], event["responseStatusCode"], _headers(event)
        if status in REDIRECTS:
            headers["Location"] = urljoin(url, (headers.get("Location") or b"").decode())
            return Response(url, status=302, headers=headers)
        content = await self._call("Fetch.getResponseBody", requestId=event["requestId"])
        body = b64decode(content["body"]) if content["base64Encoded"] else content["body"].encode()
        kind = responsetypes.from_args(headers=headers, url=url, body=body)
        return kind(url, status=status, headers=headers, body=body)


def is_hidden_from(page: str, reply: Response) -> bool:
    is_foreign = urlsplit(page)[:2] != urlsplit(reply.url)[:2]
    return reply.status == 302 or (is_foreign and "Access-Control-Allow-Origin" not in reply.headers)


def _headers(event: Message) -> Headers:
    pairs = [(header["name"], header["value"]) for header in event.get("responseHeaders", ())]
    return Headers([(name, value) for name, value in pairs if name.lower() not in SPENT_HEADERS])


def _forbids_sending(event: Message) -> bool:
    """A CORS preflight that is turned down is the only reply that its request gets."""
    return event["request"]["method"] == "OPTIONS" and "Access-Control-Allow-Origin" not in _headers(event)
