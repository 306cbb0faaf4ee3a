"""What is made of the page that a load lands on."""

import asyncio

import pytest
from scrapy import Request

from jobcrawl.browser.devtools import BrowserLost
from jobcrawl.browser.page import BoardPage
from jobcrawl.browser.tab import Tab
from jobcrawl.replies import Challenged, Refused, SignedOut
from jobcrawl.run.gate import Gate
from jobcrawl.spiders.boss import BossSpider
from jobcrawl.state.traffic import Paused


def test_each_landing_gets_the_spiders_verdict(sandbox, project_settings, monkeypatch):
    monkeypatch.setattr("jobcrawl.browser.page.SCRIPT_SECONDS", 0)
    settings, manners = project_settings(DOWNLOAD_DELAY=0), BossSpider.manners

    async def visit(page):
        sandbox.refuse("boss", "security_page")
        await page.load()
        assert "_security_check=1_" in page.tab.url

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
