"""Crawlee, the fastest peer, and a bare aiohttp loop, the limit. Both map the fields and store nothing."""

import asyncio
import json
import sys

from benchmarks.speed import mapping


async def with_aiohttp(board, base, concurrency, keywords):
    import aiohttp

    postings = []

    async def fetch(url, body=None):
        async with session.request("POST" if body else "GET", url, data=body, headers=mapping.FORM) as reply:
            return json.loads(await reply.read())

    async def complete(posting, detail):
        postings.append(mapping.with_detail(posting, await fetch(detail))["job_id"])

    async def search(keyword):
        page, has_more = 0, True
        while has_more:
            page += 1
            reply = await fetch(*mapping.list_call(board, base, keyword, page))
            found, has_more = mapping.read_list(board, base, reply, page)
            postings.extend(posting["job_id"] for posting, detail in found if not detail)
            await asyncio.gather(*(complete(posting, detail) for posting, detail in found if detail))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=concurrency)) as session:
        await asyncio.gather(*map(search, keywords))
    return len(set(postings))


async def with_crawlee(board, base, concurrency, keywords):
    from crawlee import ConcurrencySettings, Request
    from crawlee.crawlers import HttpCrawler
    from crawlee.storage_clients import MemoryStorageClient

    postings = set()
    crawler = HttpCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(concurrency, concurrency, desired_concurrency=concurrency),
        configure_logging=False,
    )

    def page(keyword, number):
        url, body = mapping.list_call(board, base, keyword, number)
        post = {"method": "POST", "payload": body, "headers": mapping.FORM} if body else {}
        state = {"keyword": keyword, "page": number}
        return Request.from_url(url, user_data=state, unique_key=f"{keyword} {number}", **post)

    @crawler.router.default_handler
    async def parse(context):
        state, reply = context.request.user_data, json.loads(await context.http_response.read())
        if "posting" in state:
            postings.add(mapping.with_detail(state["posting"], reply)["job_id"])
            return
        found, has_more = mapping.read_list(board, base, reply, state["page"])
        postings.update(posting["job_id"] for posting, detail in found if not detail)
        requests = [Request.from_url(url, user_data={"posting": posting}) for posting, url in found if url]
        await context.add_requests(requests + [page(state["keyword"], state["page"] + 1)] * has_more)

    await crawler.run([page(keyword, 1) for keyword in keywords])
    return len(postings)


if __name__ == "__main__":
    peer, board, base, concurrency, keywords = sys.argv[1:]
    crawl = {"aiohttp": with_aiohttp, "crawlee": with_crawlee}[peer]
    print(asyncio.run(crawl(board, base, int(concurrency), keywords.split(","))))
