import time
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
import requests

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.signing import sign_boss


class Client(requests.Session):
    """Asks each board the way its own page does."""

    def __init__(self, sandbox):
        super().__init__()
        self.trust_env = False
        self.url = sandbox.url

    def boss(self, headers=(), **form):
        url, signed = sign_boss(f"{self.url}/wapi/zpgeek/search/joblist.json", b"", time.time())
        return self.post(url, {"pageSize": 30} | form, headers=signed | dict(headers), allow_redirects=False)

    def boss_detail(self, ticket):
        url, signed = sign_boss(
            f"{self.url}/wapi/zpgeek/job/detail.json?securityId={ticket}", b"", time.time()
        )
        return self.get(url, headers=signed).json()

    def job51(self, **query):
        return self.get(f"{self.url}/pc/open/noauth/search-h5?{urlencode({'pageSize': 100} | query)}")

    def zhilian(self, **body):
        return self.post(
            f"{self.url}/c/i/search/positions", json={"anonymous": 1} | body, allow_redirects=False
        )

    def first_page(self, board):
        return {"boss": self.boss, "51job": self.job51, "zhilian": self.zhilian}[board]()

    def rows(self, board, page=1, **params):
        if board == "boss":
            return self.boss(page=page, **params).json()["zpData"]["jobList"]
        if board == "51job":
            return self.job51(pageNum=page, **params).json()["resultbody"]["job"]["items"]
        return self.zhilian(pageIndex=page, **params).json()["data"]["list"]

    def ids(self, board, **params):
        """Of every page, up to the first empty one."""
        key, found, page = {"boss": "encryptJobId", "51job": "jobId", "zhilian": "number"}[board], [], 1
        while rows := self.rows(board, page, **params):
            found += [row[key] for row in rows]
            page += 1
        return found


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(**market):
            sandbox = stack.enter_context(Sandbox(Market(**market)))
            return sandbox, stack.enter_context(Client(sandbox))

        yield serve
