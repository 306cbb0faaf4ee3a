"""Serves the three imitations on one loopback port, from a thread of its own."""

import asyncio
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

import orjson
from aiohttp import web

from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.replies import SANDBOX_HEADER
from jobcrawl.sandbox.boss import Boss
from jobcrawl.sandbox.imitation import Handler, Imitation, Params, Refusal, html
from jobcrawl.sandbox.job51 import Job51
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.zhilian import Zhilian

HOST = "127.0.0.1"
# One file speaks for three boards, so the rule `/*?*` of BOSS and Zhilian is narrowed to their own paths.
DISALLOWED = ("/*?query=*", "*?city=*", "/*.js*", "/job_detail/l*.html", "/wapi/*?*", "/web/*?*", "/jobs/*?*")
ROBOTS = "User-agent: *\n" + "".join(f"Disallow: {rule}\n" for rule in DISALLOWED)


@dataclass
class Logged:
    time: float  # as time.time()
    board: str  # "" for robots.txt and unknown paths
    method: str
    path: str
    params: Params  # the query, and the form or JSON body
    headers: Mapping[str, str]  # in any letter case
    is_call: bool  # a search, detail or company call rather than a page
    refusal: str = ""  # the kind that `refuse` answered it with


class Sandbox:
    """`boss`, `job51` and `zhilian` (or `boards[name]`) have each board's switches.

    `latency` is the seconds that each reply takes.
    """

    def __init__(self, market: Market, port: int = 0) -> None:
        self.market = market
        self.port = port
        self.latency = 0.0
        self.log: list[Logged] = []
        self.boss, self.job51, self.zhilian = Boss(market), Job51(market), Zhilian(market)
        self.boards: dict[str, Imitation] = {
            each.name: each for each in (self.boss, self.job51, self.zhilian)
        }

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def calls(self, board: str) -> list[Logged]:
        return [entry for entry in self.log if entry.board == board and entry.is_call]

    def refuse(
        self,
        board: str,
        kind: str | int,
        after: int = 0,
        times: int | None = None,
        *,
        page: int | None = None,
        path: str = "",
        retry_after: int = 120,
    ) -> None:
        """Lets `after` more calls through, then answers `times` of them (or all) with this kind of refusal.

        Every board has challenge, ban, signed_out, throttle, unknown, empty, not_json, hang, disconnect and
        http_429, http_500 and so on; its own codes (37, "110011") and pages are in its `replies`.
        `page` and `path` narrow it to calls for that page number, or with that text in their path.
        """
        if board not in self.boards:
            raise BadInput(f"There is no board named {board!r}.", f"Use one of: {', '.join(self.boards)}.")
        imitation = self.boards[board]
        imitation.refusals.append(Refusal(imitation.kind_of(kind), after, times, page, path, retry_after))

    def heal(self) -> None:
        """Ends all refusals."""
        for imitation in self.boards.values():
            imitation.refusals = []

    def __enter__(self) -> Self:
        try:
            listener = socket.create_server((HOST, self.port))
        except OSError as error:
            raise JobcrawlError(
                f"Port {self.port} is in use or not allowed.", "Choose another port, or 0 for any free one."
            ) from error
        self.port = listener.getsockname()[1]
        self._loop = asyncio.SelectorEventLoop()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=[listener], name="sandbox", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        runner = web.AppRunner(
            self._application(), access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._stop.wait()
        await runner.cleanup()

    def _application(self) -> web.Application:
        application = web.Application()

        def add(routes: dict[str, Handler], board: Imitation | None = None, is_call: bool = False) -> None:
            for route, handler in routes.items():
                method, path = route.split()
                application.router.add_route(method, path, partial(self._answer, board, handler, is_call))

        for board in self.boards.values():
            add(board.calls(), board, is_call=True)
            add(board.pages(), board)
        add({"GET /c/i/search/positions": lambda *_: web.Response(status=405)}, self.zhilian)
        add(
            {
                "GET /robots.txt": lambda *_: web.Response(text=ROBOTS),
                "GET /": lambda *_: html("jobcrawl sandbox", "<p>Every posting here is made up.</p>"),
                "* /{other:.*}": lambda *_: html("404", "<p>页面不存在</p>", 404),
            }
        )
        return application

    async def _answer(
        self, board: Imitation | None, handler: Handler, is_call: bool, request: web.Request
    ) -> web.Response:
        params = await _params(request)
        name = board.name if board else ""
        entry = Logged(time.time(), name, request.method, request.path, params, request.headers, is_call)
        refusal = board.strike(request.path, params) if board and is_call else None
        entry.refusal = refusal.kind if refusal else ""
        self.log.append(entry)
        await asyncio.sleep(self.latency)
        response = await board.refusing(refusal, request) if board and refusal else handler(request, params)
        response.headers[SANDBOX_HEADER] = "made-up"
        if board and board.session_cookie and board.session_cookie not in request.cookies:
            response.set_cookie(board.session_cookie, board.secret(), httponly=True)
        return response


async def _params(request: web.Request) -> Params:
    params: Params = {**request.query, **await request.post()}
    if request.content_type == "application/json":
        with suppress(ValueError, TypeError):
            params |= orjson.loads(await request.read())
    return params
