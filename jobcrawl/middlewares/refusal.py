"""Acts on what the spider makes of a reply: retries, reloads, pauses and hand-overs to the person."""

import logging
from datetime import timedelta

from scrapy import Request
from scrapy.http import Response

from jobcrawl import clock
from jobcrawl.errors import JobcrawlError
from jobcrawl.middlewares.pace import paced_host
from jobcrawl.replies import MINUTE, Challenged, Refused, Reload, RequestFailed, Retry, UnknownReply
from jobcrawl.run.current import RunComponent
from jobcrawl.state.traffic import Paused
from jobcrawl.transport.http import TransportError
from jobcrawl.transport.retry_after import refusal_for, retry_after

logger = logging.getLogger(__name__)

TRANSPORT_WAITS = (5, 15)
LONGEST_BACK_OFF = 5 * MINUTE  # a longer Retry-After is a pause


class RefusalMiddleware(RunComponent):
    async def process_response(self, request: Request, response: Response) -> Request | Response:
        self.crawler.stats.inc_value(f"responses/status/{response.status}")
        if "depth" in request.cb_kwargs:
            self.crawler.stats.inc_value(f"responses/depth/{request.cb_kwargs['depth']}")
        if request.meta.get("is_robotstxt_request"):
            return response
        response.request = request
        request.meta.pop("json", None)
        try:
            self.spider.check(response)
        except (JobcrawlError, Retry, Reload) as verdict:
            return await self._treat(request, verdict, retry_after(response)) or response
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, TransportError):
            failure = RequestFailed(f"{exception}.", "Check the network and the address.")
            return await self._treat(request, Retry(str(exception), TRANSPORT_WAITS, failure))
        # The gate raises the pause that is already there; only the browser can have met a new refusal.
        if isinstance(exception, Refused | Retry | Reload) and not isinstance(exception, Paused):
            return await self._treat(request, exception)
        return None

    async def _treat(self, request: Request, verdict: Exception, asked_wait: float = 0) -> Request | None:
        """The request to send again, or None to believe the reply; otherwise it raises."""
        if isinstance(verdict, Retry):
            return await self._retry(request, verdict, asked_wait)
        if isinstance(verdict, Reload):
            if self.run.transport == "browser" and not request.meta.get("was_reloaded"):
                return _again(request, reload=True, was_reloaded=True)
            verdict = verdict.then
        if isinstance(verdict, Refused) and verdict is not self.run.halt.problem:
            return await self._pause(request, verdict, asked_wait)
        if isinstance(verdict, UnknownReply):
            self.run.stop(verdict)
        raise verdict

    async def _retry(self, request: Request, retry: Retry, asked_wait: float) -> Request | None:
        if asked_wait > LONGEST_BACK_OFF:
            return await self._pause(request, refusal_for(retry), asked_wait)
        retries = request.meta.get("retries", 0)
        if retries >= len(retry.waits):
            return await self._treat(request, retry.then, asked_wait) if retry.then else None
        seconds = max(retry.waits[retries] * self.run.gate.slowness, asked_wait)
        logger.info("Asking again in %.0f s: %s", seconds, retry)
        self.crawler.stats.inc_value("errors/count")
        await self.run.gate.hold(seconds, paced_host(self.run, request))
        return _again(request, retries=retries + 1)

    async def _pause(self, request: Request, refusal: Refused, asked_wait: float) -> Request:
        gate, attendant = self.run.gate, self.run.attendant
        refusal.pause = asked_wait or refusal.pause
        if isinstance(refusal, Challenged) and attendant and not request.meta.get("was_handed_over"):
            await gate.pause(refusal, attended=True)
            try:
                is_cleared = await attendant(refusal)
            except JobcrawlError as problem:
                # A verification that ends in a ban is told as the ban.
                is_cleared, refusal = False, problem if isinstance(problem, Refused) else refusal
            if is_cleared:
                await gate.lift()
                return _again(request, was_handed_over=True, was_reloaded=False)
        until = (clock.now() + timedelta(seconds=refusal.pause)).astimezone(clock.CHINA)
        remedy = f"{refusal.remedy} The pause ends at {until:%Y-%m-%d %H:%M}, China time."
        told = Refused(refusal.cause, remedy, pause=refusal.pause)
        # Stopped before anything is awaited, so that no other request of this process can leave.
        self.run.stop(told)
        await gate.pause(refusal, host=paced_host(self.run, request))
        raise told


def _again(request: Request, **marks: object) -> Request:
    return request.replace(meta=request.meta | {"reload": False} | marks)
