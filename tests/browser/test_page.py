"""What is made of the page that a load lands on."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.http import Response

from jobcrawl.browser.devtools import BrowserLost
from jobcrawl.browser.handover import wait_for_person
from jobcrawl.browser.page import BoardPage
from jobcrawl.browser.tab import Tab
from jobcrawl.replies import Challenged, Refused, SignedOut
from jobcrawl.run.gate import Gate
from jobcrawl.spiders.boss import BossSpider
from jobcrawl.spiders.zhilian import ZhilianSpider
from jobcrawl.state.traffic import Paused


def test_each_landing_gets_the_spiders_verdict(sandbox, project_settings, monkeypatch):
    monkeypatch.setattr("jobcrawl.browser.page.SCRIPT_SECONDS", 0)
    monkeypatch.setattr("jobcrawl.browser.handover.AFTERMATH_SECONDS", 0)
    settings, manners = project_settings(DOWNLOAD_DELAY=0), replace(BossSpider.manners, sign_in_page="")

    async def visit(page):
        sandbox.refuse("boss", "security_page")
        await page.load()
        assert "_security_check=1_" in page.tab.url
        # The check came and went before anybody looked.
        await asyncio.wait_for(wait_for_person(page, "pass the verification", ""), 30)

        for kind, expected in {"challenge": Challenged, "sign_in_page": SignedOut, "ban": Refused}.items():
            sandbox.heal()
            sandbox.refuse("boss", kind)
            with pytest.raises(Refused) as caught:
                await page.load()
            assert caught.type is expected
        assert page.gate.sent == 4

        sandbox.log.clear()
        await page.gate.pause(caught.value)
        with pytest.raises(Paused):
            await page.load()
        await page.tab.go("about:blank")
        with pytest.raises(BrowserLost, match="The tab has left boss"):
            await page.send(Request(sandbox.url, meta={"address": sandbox.url}))
        assert not sandbox.log

    async def in_a_tab():
        tab, gate = await Tab.open(settings), Gate(settings, "boss", manners)
        await visit(BoardPage(tab, settings, manners, BossSpider(keyword="python").check, gate))
        await tab.close()
        await gate.close()

    asyncio.run(in_a_tab())


def landed_on(spider, settings, **reply):
    """The verdict on the board's own page, had it come as this reply."""
    tab = SimpleNamespace()
    page = BoardPage(tab, settings, spider.manners, spider(keyword="python").check, None)
    tab.url, tab.document = page.address, Response(page.address, **reply)
    return page.verdict()


@pytest.mark.parametrize("status", [429, 503])
def test_a_pages_retry_after_sets_the_pause(project_settings, status):
    verdict = landed_on(BossSpider, project_settings(), status=status, headers={"Retry-After": "7200"})
    assert (type(verdict), verdict.pause) == (Refused, 7200)


def test_a_job_text_on_the_search_page_is_no_challenge(project_settings):
    jobs = b"<title>Jobs</title><p>Security Verification Engineer for Tencent Cloud EdgeOne</p>"
    assert landed_on(ZhilianSpider, project_settings(), body=jobs) is None
    challenge = b"<title>Security Verification</title>"
    assert isinstance(landed_on(ZhilianSpider, project_settings(), body=challenge), Challenged)
