"""The download handler for every board that is crawled through the browser."""

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import Response


class BrowserDownloadHandler(BaseDownloadHandler):
    """Sends `meta["address"]` from the page that the browser middleware has readied."""

    lazy = True

    async def download_request(self, request: Request) -> Response:
        return await request.meta["page"].send(request)
