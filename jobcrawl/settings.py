"""Scrapy settings. docs/settings.md explains those that users set."""

import os
import sys
from pathlib import Path

from platformdirs import user_data_dir
from scrapy.settings import BaseSettings


def _environment(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


JOBCRAWL_HOME = _environment("JOBCRAWL_HOME", user_data_dir("jobcrawl", appauthor=False))
CLICKHOUSE_URL = _environment("CLICKHOUSE_URL")
REDIS_URL = _environment("REDIS_URL")
JOBCRAWL_CONSENT = _environment("JOBCRAWL_CONSENT")
JOBCRAWL_BASE_URL = _environment("JOBCRAWL_BASE_URL")
JOBCRAWL_TRANSPORT = _environment("JOBCRAWL_TRANSPORT")
JOBCRAWL_BROWSER = _environment("JOBCRAWL_BROWSER")
JOBCRAWL_BROWSER_URL = _environment("JOBCRAWL_BROWSER_URL")
JOBCRAWL_PROXIES = _environment("JOBCRAWL_PROXIES")
JOBCRAWL_DAILY_BUDGET = _environment("JOBCRAWL_DAILY_BUDGET")
JOBCRAWL_OUTAGE_TIMEOUT = _environment("JOBCRAWL_OUTAGE_TIMEOUT", "600")
JOBCRAWL_ALERTS = _environment("JOBCRAWL_ALERTS")

BOT_NAME = "jobcrawl"
SPIDER_MODULES = ["jobcrawl.spiders"]
COMMANDS_MODULE = "jobcrawl.commands"

# Both listeners can run Python in the crawler.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024
WARN_ON_GENERATOR_RETURN_VALUE = False
LOG_LEVEL = "INFO"
LOG_FORMATTER = "jobcrawl.extensions.logs.DiscreetLogFormatter"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "jobcrawl.pipelines.feed.SpreadsheetCsvExporter"}

SCHEDULER = "jobcrawl.scheduler.leased.LeasedScheduler"

DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "http", "https", "s3"])
DOWNLOAD_HANDLERS_BY_NAME = {
    "direct": "jobcrawl.transport.http.HttpDownloadHandler",
    "browser": "jobcrawl.browser.handler.BrowserDownloadHandler",
}

# Ours are the base lists, so that a user's -s ITEM_PIPELINES=… adds to them instead of replacing the store.
# Stock retries and redirects are left out: they would send requests after a refusal.
DOWNLOADER_MIDDLEWARES_BASE = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": 100,
    "jobcrawl.middlewares.refusal.RefusalMiddleware": 200,
    "jobcrawl.middlewares.proxy.ProxyMiddleware": 300,
    "jobcrawl.middlewares.browser.BrowserMiddleware": 400,
    "jobcrawl.middlewares.pace.PaceMiddleware": 500,
    "jobcrawl.middlewares.identity.IdentityMiddleware": 600,
    "jobcrawl.middlewares.sign.SignMiddleware": 700,
}

SPIDER_MIDDLEWARES_BASE = {"jobcrawl.scheduler.delivery.DeliveryMiddleware": 10}

ITEM_PIPELINES_BASE = {
    "jobcrawl.pipelines.clean.CleanPipeline": 100,
    "jobcrawl.pipelines.dedup.DedupPipeline": 200,
    "jobcrawl.pipelines.clickhouse.ClickHousePipeline": 800,
    "jobcrawl.pipelines.feed.FeedPipeline": 900,
}

# Add-ons are loaded before Scrapy logs its first line.
ADDONS = {"jobcrawl.extensions.logs.LogFile": 0}

EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.logcount.LogCount": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "scrapy.extensions.event_loop_lag.EventLoopLagMonitor": 0,
    "jobcrawl.extensions.progress.Progress": 20,
    "jobcrawl.extensions.alerts.Alerts": 30,
}


def home_of(settings: BaseSettings) -> Path:
    return Path(settings["JOBCRAWL_HOME"]).expanduser().absolute()
