"""A board that is not the bottleneck: the sandbox's rows, padded to the captures' sizes and encoded once.

Each keyword kw0000, kw0001… finds postings and employers of its own, fewer than the cap, so that every
crawler makes the same requests. Under /docs/ it serves a folder of static pages from memory.
"""

import asyncio
import random
import sys
from dataclasses import replace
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
SIGN = "◎"  # and this for a character of the keyword's own
REPOST_EVERY = 40  # as in a corpus of real postings
COMMON_CHARACTERS = (
    "的一是在不了有和人这中大为上个国以要他时来用们生到作地于出就分对成会可主发年动同工也能下过"
    "子说产种面而方后多定行学法所联系微信"
)
SITE = Path("/usr/share/doc/python3/html")


def padded(row, keys, size):
    """With unused fields, up to the number of keys and the bytes of a captured row."""
    extra = max(keys - len(row), 1)
    width = max((size - len(orjson.dumps(row))) // extra - 18, 0)
    return row | {f"displayState{n:02}": "x" * width for n in range(extra)}


def described(posting):
    """About the 550 characters of a real description, in numbered lines, and as unlike the others."""
    draw = random.Random(posting.vacancy)

    def clause():
        return SIGN + "".join(draw.choices(COMMON_CHARACTERS, k=draw.randint(8, 20)))

    lines = [f"{n % 6 + 1}、{clause()}，{clause()}，{clause()}；" for n in range(10)]
    return "\n".join([f"kw{MARK}", *lines, "、".join(posting.skills)])


def employer(posting, name):
    return SIGN + chr(0x4E00 + posting.employer.number % 20_000) + name[2:]


def job51_row(posting):
    row = job51_rows.list_row(posting)
    row |= {name: MARK + row[name] for name in ("jobId", "coId")}
    row |= {name: employer(posting, row[name]) for name in ("companyName", "fullCompanyName")}
    return padded(row | {"jobDescribe": described(posting)}, 80, 6350)


def boss_row(posting):
    row = boss_rows.list_row(posting, is_signed_in=True)
    row |= {name: MARK + row[name] for name in ("encryptJobId", "encryptBrandId")}
    row |= {"brandName": employer(posting, row["brandName"]), "skills": [*row["skills"], f"kw{MARK}"]}
    return padded(row | {"securityId": row["encryptJobId"]}, 48, 1500)


def boss_detail(posting):
    data = boss_rows.detail(posting, is_signed_in=True, is_listed=True)
    data["jobInfo"]["postDescription"] = described(posting)
    return orjson.dumps({"code": 0, "message": "Success", "zpData": padded(data, 40, 4700)})


def with_reposts(postings):
    return [
        replace(postings[n - 1], job_id=posting.job_id) if n % REPOST_EVERY == 1 else posting
        for n, posting in enumerate(postings)
    ]


def pages(market, board, make_row, envelope):
    rows, size = [make_row(posting) for posting in with_reposts(market.postings(board))], PAGE_SIZE[board]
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
    details = {posting.job_id: boss_detail(posting) for posting in with_reposts(market.postings("boss"))}
    site = {f"/docs/{path.relative_to(SITE)}": path.read_bytes() for path in SITE.rglob("*.html")}

    def reply(template, number):
        body = template.replace(MARK.encode(), number.encode())
        body = body.replace(SIGN.encode(), chr(0x5000 + int(number)).encode())
        return web.Response(body=body, content_type="application/json")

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
