"""What the engine needs to know of any spider, a board's or `site`."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from jobcrawl.run.current import Run
from jobcrawl.run.manners import Manners
from jobcrawl.search.identity import Search


class ResumableSpider(Spider):
    """A spider whose requests outlive its process.

    A request is stored as JSON, so it keeps only its url, method, headers, body, priority, `cb_kwargs` and
    the names of its callback and errback. `meta["key"]` says which requests of a run are the same; without
    it, their fingerprint does. A callback yields requests, items and tallies.
    """

    manners: Manners
    run: Run

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        arguments.pop("_job", None)  # scrapyd's own
        self.search = self.read_arguments(arguments)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.run = Run(crawler, spider.name, spider.search, spider.manners)
        return spider

    @classmethod
    @abstractmethod
    def read_arguments(cls, arguments: dict[str, Any]) -> Search:
        """Validate what was given with -a, or raise BadInput."""

    @abstractmethod
    def seeds(self) -> Iterable[Request]:
        """The run's first requests. They are queued once, however often the run is resumed."""

    @abstractmethod
    def check(self, response: Response) -> None:
        """Raise one of `jobcrawl.replies`' verdicts unless the reply is fit for its callback."""

    async def start(self) -> AsyncIterator[Any]:
        # The scheduler queues the seeds itself, so that no worker sees the run without them.
        return
        yield
