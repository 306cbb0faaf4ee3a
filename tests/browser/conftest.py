import pytest

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support.chromium import chromium_script, end_browsers_of


@pytest.fixture
def shell(shell, tmp_path):
    shell.env |= {"JOBCRAWL_BROWSER": chromium_script(tmp_path), "JOBCRAWL_TRANSPORT": "browser"}
    yield shell
    shell.close()
    end_browsers_of(shell.home)


@pytest.fixture
def market():
    return Market(size=40)


@pytest.fixture
def sandbox(shell, market):
    with Sandbox(market) as sandbox:
        sandbox.boss.needs_token = sandbox.boss.needs_sign_in = True
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox
