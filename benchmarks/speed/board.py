"""A board that is not the bottleneck: the sandbox's rows, padded to the captures' sizes and encoded once.

Each keyword kw0000, kw0001… finds postings and employers of its own, fewer than the cap, so that every
crawler makes the same requests. Under /docs/ it serves a folder of static pages from memory.
"""

import asyncio
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import orjson
import uvloop
from aiohttp import web

from jobcrawl.sandbox import boss_rows, job51_rows
from jobcrawl.sandbox.market import TEN_CITIES, Market

POSTINGS = {"boss": 270, "51job": 900}  # to a keyword
PAGE_SIZE = {"boss": 30, "51job": 100}
DISTINCT_SEARCHES = 20
MARK = "@@@@"  # stands for the keyword's number
SITE = Path("/usr/share/doc/python3/html")


def padded(row, keys, size):
    """With unused fields, up to the number of keys and the bytes of a captured row."""
    extra = max(keys - len(row), 1)
    width = max((size - len(orjson.dumps(row))) // extra - 18, 0)
    return row | {f"displayState{n:02}": "x" * width for n in range(extra)}


def lengthened(description):
    """To about the 550 characters of a real one."""
    return (f"kw{MARK}\n" + description * (550 // len(description) + 1))[:550]


def job51_row(posting):
    row = job51_rows.list_row(posting)
    row["jobDescribe"] = lengthened(posting.description)
    for name in ("jobId", "coId", "companyName", "fullCompanyName"):
        row[name] = MARK + row[name]
    return padded(row, 80, 6350)


def boss_row(posting):
    row = boss_rows.list_row(posting, is_signed_in=True)
    for name in ("encryptJobId", "encryptBrandId", "brandName"):
        row[name] = MARK + row[name]
    return padded(
        row | {"securityId": row["encryptJobId"], "skills": [*row["skills"], f"kw{MARK}"]}, 48, 1500
    )


def boss_detail(posting):
    data = boss_rows.detail(posting, is_signed_in=True, is_listed=True)
    data["jobInfo"]["postDescription"] = lengthened(posting.description)
    return orjson.dumps({"code": 0, "message": "Success", "zpData": padded(data, 40, 4700)})


def pages(market, board, make_row, envelope):
    rows, size = [make_row(posting) for posting in market.postings(board)], PAGE_SIZE[board]
    count = POSTINGS[board]
    return [
        orjson.dumps(envelope(rows[start : start + size], count, (start + size) % count != 0))
        for start in range(0, len(rows), size)
    ]


def boss_envelope(rows, count, has_more):
    return {"code": 0, "zpData": {"jobList": rows, "resCount": count, "hasMore": has_more}}


def job51_envelope(rows, count, has_more):
    return {"status": "1", "resultbody": {"job": {"items": rows, "totalCount": count}}}


def make_server():
    market = Market(size={board: n * DISTINCT_SEARCHES for board, n in POSTINGS.items()}, cities=TEN_CITIES)
    lists = {
        "boss": pages(market, "boss", boss_row, boss_envelope),
        "51job": pages(market, "51job", job51_row, job51_envelope),
    }
    details = {posting.job_id: boss_detail(posting) for posting in market.postings("boss")}
    site = {f"/docs/{path.relative_to(SITE)}": path.read_bytes() for path in SITE.rglob("*.html")}

    def reply(template, number):
        return web.Response(
            body=template.replace(MARK.encode(), number.encode()), content_type="application/json"
        )

    def page(board, keyword, number):
        first = int(keyword[2:]) % DISTINCT_SEARCHES * POSTINGS[board] // PAGE_SIZE[board]
        return reply(lists[board][first + int(number) - 1], keyword[2:])

    async def answer(request):
        if request.path.endswith("detail.json"):
            ticket = request.query["securityId"]
            return reply(details[ticket[4:]], ticket[:4])
        if request.path.endswith("joblist.json"):
            form = dict(parse_qsl(await request.text()))
            return page("boss", form["query"], form["page"])
        if request.path.endswith("search-h5"):
            return page("51job", request.query["keyword"], request.query["pageNum"])
        if request.path in site:
            return web.Response(body=site[request.path], content_type="text/html", charset="utf-8")
        return web.Response(status=404)

    return web.Server(answer, access_log=None)


async def serve(port):
    server = await asyncio.get_running_loop().create_server(make_server(), "127.0.0.1", port)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))
