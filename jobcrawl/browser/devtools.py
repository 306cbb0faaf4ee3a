"""A client of the DevTools protocol. Its messages hold cookies, so none is ever logged."""

import asyncio
from collections.abc import Callable
from itertools import count
from typing import Any, Self

import aiohttp

from jobcrawl.errors import JobcrawlError

ANSWER_SECONDS = 30

Message = dict[str, Any]


class BrowserLost(JobcrawlError):
    """The browser or our tab is closed, or does not answer."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Run the same command again, and leave its window open until it ends.")


class CommandFailed(Exception):
    """The browser declined a command, most often because the page it was meant for has gone."""


class DevTools:
    def __init__(self, http: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.on_event: Callable[[str, Message], None] = lambda method, params: None
        self.loss = ""
        self._http = http
        self._socket = socket
        self._ids = count()
        self._answers: dict[int, asyncio.Future[Message]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, address: str) -> Self | None:
        """None if no browser answers at this http:// address."""
        http = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10))
        try:
            async with http.get(f"{address}/json/version", allow_redirects=False) as reply:
                endpoint = (await reply.json())["webSocketDebuggerUrl"]
            return cls(http, await http.ws_connect(endpoint, max_msg_size=0))
        except (aiohttp.ClientError, TimeoutError, ValueError, LookupError, TypeError):
            await http.close()
            return None

    async def call(
        self, method: str, session: str = "", seconds: float | None = ANSWER_SECONDS, **params: Any
    ) -> Message:
        """A command for the browser, or for the tab that `session` is attached to."""
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        command = {"id": number, "method": method, "params": params}
        try:
            async with asyncio.timeout(seconds):
                await self._socket.send_json(command | ({"sessionId": session} if session else {}))
                message = await answer
        except TimeoutError:
            raise BrowserLost(f"The browser's tab hangs: no answer in {seconds:g} seconds.") from None
        except ConnectionError:
            raise BrowserLost("The browser was closed.") from None
        finally:
            del self._answers[number]
        if "loss" in message:
            raise BrowserLost(message["loss"])
        if "error" in message:
            raise CommandFailed(f"{method}: {message['error']['message']}")
        return message["result"]

    def lose(self, cause: str) -> None:
        """Fail the commands that wait, as no answer to them will come."""
        self.loss = self.loss or cause
        for number in self._answers:
            self._answer(number, {"loss": self.loss})

    async def close(self) -> None:
        self._reader.cancel()
        await self._socket.close()
        await self._http.close()

    def _answer(self, number: int, message: Message) -> None:
        if (answer := self._answers.get(number)) and not answer.done():
            answer.set_result(message)

    async def _read(self) -> None:
        async for frame in self._socket:
            if frame.type is not aiohttp.WSMsgType.TEXT:
                break
            message = frame.json()
            if "id" in message:
                self._answer(message["id"], message)
            else:
                self.on_event(message["method"], message.get("params", {}))
        self.lose("The browser was closed.")
