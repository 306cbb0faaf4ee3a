import pytest

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox


@pytest.fixture
def board(shell):
    """The sandbox, with 90 postings a board: three pages of BOSS, five of Zhilian, one of 51job."""
    with Sandbox(Market(seed=1, size=90)) as sandbox:
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox
