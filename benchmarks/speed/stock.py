"""The usual stack: stock Scrapy, scrapy-redis, and a batching clickhouse-driver pipeline with an IN dedup."""

import os
import sys

import scrapy
from clickhouse_driver import Client
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from benchmarks.speed import mapping

BATCH = 100


class ClickHousePipeline:
    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.spider.columns)

    def __init__(self, columns):
        self.key, self.names, self.batch = next(iter(columns)), ", ".join(columns), {}
        self.client = Client.from_url(os.environ["CLICKHOUSE_URL"])
        definition = ", ".join(f"{name} {kind}" for name, kind in columns.items())
        self.client.execute(f"CREATE TABLE stock ({definition}) ENGINE = MergeTree ORDER BY {self.key}")

    def process_item(self, item):
        self.batch[item[self.key]] = item
        if len(self.batch) >= BATCH:
            self.close_spider()
        return item

    def close_spider(self):
        if self.batch:
            query = f"SELECT {self.key} FROM stock WHERE {self.key} IN %(keys)s"
            known = {key for (key,) in self.client.execute(query, {"keys": tuple(self.batch)})}
            rows = [item for key, item in self.batch.items() if key not in known]
            self.client.execute(f"INSERT INTO stock ({self.names}) VALUES", rows)
            self.batch = {}


class BoardSpider(scrapy.Spider):
    name = "board"
    columns = dict.fromkeys(mapping.TEXTS, "String") | dict.fromkeys(mapping.LISTS, "Array(String)")
    custom_settings = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        "REDIS_URL": os.environ.get("REDIS_URL"),
    }

    async def start(self):
        for keyword in self.keywords:
            yield self.page(keyword, 1)

    def page(self, keyword, page):
        url, body = mapping.list_call(self.board, self.base, keyword, page)
        post = {"method": "POST", "body": body, "headers": mapping.FORM} if body else {}
        return scrapy.Request(url, cb_kwargs={"keyword": keyword, "page": page}, **post)

    def parse(self, response, keyword, page):
        found, has_more = mapping.read_list(self.board, self.base, response.json(), page)
        for posting, detail in found:
            yield (
                scrapy.Request(detail, self.parse_detail, cb_kwargs={"posting": posting})
                if detail
                else posting
            )
        if has_more:
            yield self.page(keyword, page + 1)

    def parse_detail(self, response, posting):
        yield mapping.with_detail(posting, response.json())


class SiteSpider(CrawlSpider):
    name = "site"
    columns = {"url": "String", "title": "String", "text": "String", "depth": "UInt8", "status": "UInt16"}
    allowed_domains = ["127.0.0.1"]
    rules = [Rule(LinkExtractor(), "parse_start_url", follow=True)]
    custom_settings = {"DEPTH_LIMIT": 3, "DEPTH_PRIORITY": 1, "ROBOTSTXT_OBEY": True}

    def parse_start_url(self, response):
        texts = response.xpath("//body//text()[not(parent::script or parent::style)]").getall()
        yield {
            "url": response.url,
            "title": response.css("title::text").get(""),
            "text": " ".join("".join(texts).split()),
            "depth": response.meta.get("depth", 0),
            "status": response.status,
        }


def main(work, base, concurrency, keywords):
    process = AsyncCrawlerProcess(
        {
            "LOG_LEVEL": "INFO",
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "CONCURRENT_REQUESTS": concurrency,
            "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency,
            "ITEM_PIPELINES": {ClickHousePipeline: 100},
        }
    )
    if work == "site":
        process.crawl(SiteSpider, start_urls=[f"{base}/docs/index.html"])
    else:
        process.crawl(BoardSpider, board=work, base=base, keywords=keywords.split(","))
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
