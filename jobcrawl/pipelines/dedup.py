from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from jobcrawl.items import CompanyProfile, Sighting
from jobcrawl.run.current import RunComponent


class DedupPipeline(RunComponent):
    """Drops a sighting that tells nothing new. A posting's detail, or its match to another keyword, does.

    What it has seen dies with the process, so it never hides a posting whose write was lost. Workers may
    each store the same posting: the store shows it once.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Hashes, at a third of the ids' memory.
        self.first_keywords: dict[int, str] = {}
        self.further: set[int] = set()

    def process_item(self, item: Any) -> Any:
        if isinstance(item, CompanyProfile):
            self._require_new(("profile", item.company_id))
        if not isinstance(item, Sighting):
            return item
        posting = hash(item.job_id)
        if posting not in self.first_keywords:
            self.first_keywords[posting] = "" if item.is_detail else item.keyword
            self.crawler.stats.set_value("postings/seen", len(self.first_keywords))
            if self.run.recent_ids is not None:
                self.run.recent_ids.append(item.job_id)
        elif not item.is_detail:
            if self.first_keywords[posting] == item.keyword:
                raise DropItem("seen already")
            self._require_new((posting, item.keyword))
        return item

    def _require_new(self, key: tuple[object, str]) -> None:
        if hash(key) in self.further:
            raise DropItem("seen already")
        self.further.add(hash(key))
