import asyncio
import re
import subprocess
import threading
import time
from itertools import pairwise

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from jobcrawl.spiders.site import SiteSpider
from jobcrawl.store.connect import open_store
from tests.sites.website import HANG_UP, Website, job, json_ld, links, python_docs, redirect, status
from tests.support.servers import free_port, program, wait_until


@pytest.fixture
def query(project_settings):
    def ask(sql):
        with open_store(project_settings()) as store:
            return store.query(sql)

    return ask


def pages_of(site, query):
    return {row["url"].removeprefix(site.url): row for row in query("SELECT * FROM pages")}


def tree(size):
    """Page n links to pages 3n+1 to 3n+3, and home."""
    return {
        f"/{n}": json_ld(job()) + links(0, *(child for child in range(3 * n + 1, 3 * n + 4) if child < size))
        for n in range(size)
    }


def test_it_finds_the_pages_that_wget_finds(shell, query, tmp_path):
    with Website(folder=python_docs()) as site:
        start = f"{site.url}/tutorial/index.html"
        wget = [program("wget"), "--no-config", "--no-proxy", "--quiet", "--recursive", "--level=2", start]
        subprocess.run(wget, cwd=tmp_path, check=False)
        result = shell.crawl("site", start_urls=start, max_depth=2)
    saved = tmp_path / site.url.removeprefix("http://")
    expected = {f"/{path.relative_to(saved).as_posix()}" for path in saved.rglob("*.html")}
    pages = pages_of(site, query)
    assert ": complete" in result.stderr
    assert len(expected) > 100
    assert {path for path, page in pages.items() if page["status"] == 200} == expected
    assert pages["/tutorial/index.html"]["title"].startswith("The Python Tutorial")
    assert (
        "Python is an easy to learn, powerful programming language." in pages["/tutorial/index.html"]["text"]
    )


def test_a_site_with_all_kinds_of_replies(shell, query):
    pay = {"currency": "USD", "value": {"minValue": 5000, "maxValue": 7000, "unitText": "MONTH"}}
    gbk = f"<meta charset=gb2312><title>招贤纳士</title>{json_ld([job('镕铸工')])}{links('/find?q=上海')}"
    with Website({}) as elsewhere, Website({}) as site:
        site.replies |= {
            "/robots.txt": redirect("/rules"),
            "/rules": (200, {"Content-Type": "text/plain"}, b"User-agent: jobcrawl\nDisallow: /private"),
            "/": redirect("/home"),
            "/home": json_ld({"@type": "ItemList", "itemListElement": [{"item": job(url="/job")}]})
            + links("gbk", "job", "job#top", "gone", "private", "cv", "cv.pdf", "away", "ping", "nofollow")
            + links(elsewhere.url, site.url.replace("//", "//ann:hunter2@") + "/job"),
            "/gbk": (200, {"Content-Type": "text/html"}, gbk.encode("gbk")),
            "/find?q=%C9%CF%BA%A3": links("too-deep"),
            "/job": json_ld({"@graph": [job(description="<p>写代码</p>", baseSalary=pay)]}),
            "/cv": (200, {"Content-Type": "application/pdf"}, b"%PDF"),
            "/away": redirect(elsewhere.url),
            "/ping": redirect("/pong"),
            "/pong": redirect("/ping"),
            "/nofollow": '<meta name="ROBOTS" content="noindex, nofollow">' + links("unwanted"),
        }
        users_own = ("-s", "DOWNLOADER_MIDDLEWARES={}")
        result = shell.crawl("site", "-O", "feed.jsonl", *users_own, start_urls=site.url, max_depth=2)
    pages = pages_of(site, query)
    assert {path: (page["depth"], page["status"], page["error"]) for path, page in pages.items()} == {
        "/": (0, 302, ""),
        "/home": (0, 200, ""),
        "/gbk": (1, 200, ""),
        "/job": (1, 200, ""),
        "/nofollow": (1, 200, ""),
        "/gone": (1, 404, "HTTP 404"),
        "/private": (1, None, "forbidden by robots.txt"),
        "/away": (1, 302, f"redirects to {elsewhere.url[7:]}, which is not in allowed_domains"),
        "/ping": (1, 302, ""),
        "/pong": (1, 302, "redirects without end"),
        "/find?q=%C9%CF%BA%A3": (2, 200, ""),
    }
    assert pages["/gbk"]["title"] == "招贤纳士"
    assert sorted(site.paths) == sorted(pages.keys() - {"/private"} | {"/rules", "/cv"})
    assert not elsewhere.log
    assert all(agent.startswith("jobcrawl") for _, _, agent in site.log)
    assert (result.returncode, ": complete" in result.stderr, "11 pages" in result.stderr) == (0, True, True)
    jobs = query("SELECT title, description, currency, salary_min, monthly_min FROM jobs ORDER BY title")
    assert [tuple(row.values()) for row in jobs] == [
        ("工程师", "写代码", "USD", 5000, None),
        ("镕铸工", "", "", None, None),
    ]
    feed = (shell.home.parent / "feed.jsonl").read_text(encoding="utf-8")
    assert (feed.count("\n"), "写代码" in feed) == (2, True)


def test_pages_that_fail_make_the_run_partial(shell, query):
    flaky = iter([status(503), "<title>back</title>"])
    replies = {"/down": status(503), "/blocked": status(403), "/cut": HANG_UP, "/big": "x" * 2000}
    with Website(replies | {"/": links(*replies, "/flaky"), "/flaky": lambda: next(flaky)}) as site:
        result = shell.crawl("site", "-s", "DOWNLOAD_MAXSIZE=1000", start_urls=site.url)
    pages = pages_of(site, query)
    assert ": partial" in result.stderr
    assert "Pages that could not be read: 4" in result.stderr
    assert {path: page["status"] for path, page in pages.items() if page["error"]} == {
        "/down": 503,
        "/blocked": 403,
        "/cut": None,
        "/big": 200,
    }
    assert pages["/flaky"]["title"] == "back"


@pytest.mark.parametrize(
    ("replies", "outcome", "cause", "paths"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /", "/": "hi"}, "refused", "forbidden by robots.txt", []),
        ({"/robots.txt": status(503), "/": "hi"}, "failed", "robots.txt could not be read (HTTP 503)", []),
        ({"/": redirect("/gone")}, "failed", "/gone was not read: HTTP 404", ["/", "/gone"]),
    ],
)
def test_a_run_without_its_start_page_goes_wrong(shell, query, replies, outcome, cause, paths):
    with Website(replies) as site:
        result = shell.crawl("site", start_urls=site.url)
    assert result.returncode
    assert f": {outcome}" in result.stderr
    assert cause in result.stderr
    assert site.paths == paths
    assert len(query("SELECT url FROM pages WHERE error != ''")) == 1


def test_an_unreachable_site_costs_no_other_and_crawl_delay_is_kept(shell):
    with Website(tree(3) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.3"}) as site:
        result = shell.crawl("site", start_urls=f"127.0.0.1:{free_port()}，{site.url}/0")
    assert (result.returncode, "the connection failed" in result.stderr) == (1, True)
    assert sorted(site.paths) == ["/0", "/1", "/2"]
    times = [at for _, at, _ in site.log]
    assert times[-1] - times[0] >= 0.85


def test_a_page_that_is_done_again_offers_its_links_again(project_settings):
    """Redis may have lost the first acknowledgement, and the links with it."""
    spider = SiteSpider(start_urls="http://127.0.0.1/")
    spider.settings = project_settings()

    async def offered(path):
        page = HtmlResponse(f"http://127.0.0.1/{path}", body=links("job"), encoding="utf-8")
        return [each.url async for each in spider.parse_page(page, 0, []) if isinstance(each, Request)]

    assert [len(asyncio.run(offered(path))) for path in ("a", "b", "a")] == [1, 0, 1]


def test_a_killed_crawl_resumes(shell, query):
    replies, killed = tree(40), threading.Event()
    last_level = replies["/20"]
    with Website(replies | {"/20": lambda: killed.wait() and last_level}) as site:
        process = shell.start_crawl("site", start_urls=f"{site.url}/0")
        wait_until(lambda: "/20" in site.paths)
        process.kill()
        process.wait()
        killed.set()
        result = shell.crawl("site", start_urls=f"{site.url}/0")
    assert re.search(r": complete\n.*40 postings.*\n  40 pages", result.stderr)
    assert pages_of(site, query).keys() == replies.keys()
    assert [site.paths.count(f"/{n}") for n in range(13)] == [1] * 13


def test_two_workers_keep_to_max_pages_and_to_the_order_of_levels(shell, query, redis_url):
    def slow(page):
        return lambda: time.sleep(0.01) or page

    replies, joined = {path: slow(page) for path, page in tree(400).items()}, threading.Event()
    home = replies["/0"]
    with Website(replies | {"/0": lambda: joined.wait() and home()}) as site:
        given = {"start_urls": f"{site.url}/0", "max_depth": 9, "max_pages": 100, "REDIS_URL": redis_url}
        workers = [
            shell.start_crawl("site", "-s", "CONCURRENT_REQUESTS=2", "-s", f"USER_AGENT={name}", **given)
            for name in "ab"
        ]
        for worker in workers:
            assert any(re.search("Starting a new run|Resuming the run", line) for line in worker.stderr)
        joined.set()
        results = [shell.finish(worker) for worker in workers]
    pages = pages_of(site, query)
    assert all(": partial" in result.stderr for result in results)
    assert {agent for _, _, agent in site.log} == {"a", "b"}
    assert sorted(site.paths) == sorted(pages)
    assert len(pages) == 100
    assert all(pages[one]["depth"] <= pages[then]["depth"] for one, then in pairwise(site.paths))
