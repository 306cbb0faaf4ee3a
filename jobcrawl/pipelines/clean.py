from typing import Any

from jobcrawl.items import CompanyProfile, RawPosting
from jobcrawl.normalize.posting import clean
from jobcrawl.normalize.text import clean_line, clean_text
from jobcrawl.run.current import RunComponent


class CleanPipeline(RunComponent):
    """Turns a posting in its board's words into the `jobs` columns, and masks contacts in a profile."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, RawPosting):
            item = clean(item)
            if (
                item.salary_min is None is item.salary_max
                and item.salary_text
                and "面议" not in item.salary_text
            ):
                self.crawler.stats.inc_value("postings/pay_unreadable")
        elif isinstance(item, CompanyProfile):
            item.profile, item.address = clean_text(item.profile), clean_line(item.address)
        return item
