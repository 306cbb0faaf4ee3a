"""Pins each spider's requests and parsing. The cassettes are recorded from the sandbox, not from a board.

To record one anew, delete it and run this file.
"""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import orjson
import pytest
import requests
from betamax import BaseMatcher, Betamax

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.spiders.driver import Crawl, make_spider, sender

CASSETTES = Path(__file__).parent / "cassettes"
SIGNED = {"_", "timestamp", "_v", "x-zp-page-request-id"}
ASKED = {"city": "上海", "education": "本科", "details": "true"}


class Unsigned(BaseMatcher):
    """The path and query, without the sandbox's port and what a signer draws afresh."""

    name = "unsigned"

    def match(self, request, recorded_request):
        addresses = [urlsplit(url) for url in (request.url, recorded_request["uri"])]
        sent, recorded = (
            [address.path, *(pair for pair in parse_qsl(address.query) if pair[0] not in SIGNED)]
            for address in addresses
        )
        return sent == recorded


class EmptyStore:
    def query(self, *_, **__):
        return []


@pytest.mark.parametrize(
    ("name", "board", "arguments"),
    [
        ("boss", "boss", ASKED),
        ("51job", "51job", ASKED),
        ("51job_pc", "51job", {"transport": "browser", "since": "2020-01-01", "experience": "3-5"}),
        ("zhilian", "zhilian", ASKED | {"since": "2020-01-01"}),
    ],
)
def test_requests_and_parsing_are_as_recorded(name, board, arguments):
    cassette, expected = (CASSETTES / f"sandbox_{name}{suffix}.json" for suffix in ("", "_items"))
    is_new = not cassette.exists()
    Betamax.register_request_matcher(Unsigned)
    with ExitStack() as stack, requests.Session() as session:
        url = stack.enter_context(Sandbox(Market(seed=1, size=3))).url if is_new else "http://127.0.0.1:9"
        recorder = Betamax(session, cassette_library_dir=str(CASSETTES))
        record = "once" if is_new else "none"
        matchers = ["method", "unsigned", "body"]
        with recorder.use_cassette(cassette.stem, record=record, match_requests_on=matchers):
            spider = make_spider(board, store=EmptyStore(), **arguments)
            crawl = Crawl(spider, sender(spider, url, session))
    found = {
        "urls": [request.url for request in crawl.sent],
        "items": [asdict(item) for item in crawl.postings + crawl.profiles],
    }
    if is_new:
        expected.write_bytes(orjson.dumps(found, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    assert crawl.postings
    assert found == orjson.loads(expected.read_bytes())
