import time

from scrapy import Request

from jobcrawl.run.current import RunComponent
from jobcrawl.transport.address import rebase


class SignMiddleware(RunComponent):
    """The last step. The request keeps its URL, so its fingerprint holds and a retry is signed afresh."""

    def process_request(self, request: Request) -> None:
        manners = self.run.manners
        url = rebase(request.url, self.run.settings) if manners.is_board else request.url
        request.meta["address"], headers = manners.signer(url, request.body, time.time())
        request.headers.update(headers)
        request.meta["download_handler"] = "browser" if self.run.transport == "browser" else "direct"
