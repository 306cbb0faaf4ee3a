from typing import Any

from jobcrawl.items import RawPosting
from jobcrawl.normalize.posting import clean
from jobcrawl.run.current import RunComponent


class CleanPipeline(RunComponent):
    """Turns a posting in its board's words into the `jobs` columns."""

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, RawPosting):
            return item
        sighting = clean(item)
        if sighting.salary_text and not sighting.salary_period:
            self.crawler.stats.inc_value("postings/pay_unknown")
        return sighting
