from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from jobcrawl.run.current import Run, RunComponent


def paced_host(run: Run, request: Request) -> str:
    """A board has one pace for all its hosts; elsewhere each host has its own."""
    return "" if run.manners.is_board else urlparse_cached(request).netloc


class PaceMiddleware(RunComponent):
    """Holds a request until the shared pace, budget and pause let it go."""

    async def process_request(self, request: Request) -> None:
        await self.run.gate.admit(paced_host(self.run, request))
