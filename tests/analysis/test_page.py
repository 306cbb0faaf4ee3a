"""The report in real Chromium."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import pytest

from jobcrawl.analysis.report import write_report
from jobcrawl.browser.devtools import DevTools
from tests.analysis.weeks_of_crawls import HOSTILE, crawl_into, store_at
from tests.support.chromium import chromium_script
from tests.support.servers import wait_until

VISIBLE = "[...document.querySelectorAll('#postings tbody tr')].filter(row => row.offsetHeight)"
TROUBLE = (
    "Log.entryAdded",
    "Runtime.exceptionThrown",
    "Runtime.consoleAPICalled",
    "Page.javascriptDialogOpening",
)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    with store_at(folder / "home") as store:
        crawl_into(store)
        for lang in ("en", "zh"):
            write_report(store, folder / f"{lang}.html", lang=lang)
    return folder


@pytest.fixture(scope="module")
def browser_address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    options = ["--no-first-run", "--remote-debugging-port=0", f"--user-data-dir={folder / 'profile'}"]
    with subprocess.Popen(
        [chromium_script(folder), *options, "about:blank"], stderr=subprocess.DEVNULL
    ) as browser:
        try:
            port = folder / "profile" / "DevToolsActivePort"
            yield (
                "http://127.0.0.1:" + wait_until(lambda: port.exists() and port.read_text("ascii")).split()[0]
            )
        finally:
            browser.terminate()


class Tab:
    def __init__(self, tools, session):
        self.tools, self.session, self.events = tools, session, []
        tools.on_event = lambda method, params: self.events.append((method, params))

    async def call(self, method, **params):
        return await self.tools.call(method, self.session, **params)

    async def value(self, expression):
        return (await self.call("Runtime.evaluate", expression=expression, returnByValue=True))["result"].get(
            "value"
        )

    async def column(self, index, what="innerText.trim()"):
        return await self.value(f"{VISIBLE}.map(row => row.cells[{index}].{what})")

    async def search(self, text):
        await self.value(
            "document.querySelector('#search').focus(); document.querySelector('#search').select()"
        )
        await self.call("Input.insertText", text=text)

    async def sort_by(self, index):
        await self.value(f"document.querySelectorAll('#postings button')[{index}].click()")


@asynccontextmanager
async def opened(address, path, width):
    tools = await DevTools.connect(address)
    try:
        target = await tools.call("Target.createTarget", url="about:blank")
        tab = Tab(tools, (await tools.call("Target.attachToTarget", flatten=True, **target))["sessionId"])
        for domain in ("Page", "Log", "Runtime", "Network"):
            await tab.call(f"{domain}.enable")
        await tab.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False
        )
        await tab.call("Page.navigate", url=path.as_uri())
        async with asyncio.timeout(60):
            while not await tab.value("location.protocol == 'file:' && document.readyState == 'complete'"):
                await asyncio.sleep(0.05)
        yield tab
    finally:
        await tools.close()


@pytest.mark.parametrize(("lang", "width"), [("en", 360), ("zh", 1280)])
def test_the_page_is_quiet_and_its_table_can_be_searched_and_sorted(reports, browser_address, lang, width):
    async def visit():
        async with opened(browser_address, reports / f"{lang}.html", width) as tab:
            assert await tab.value("document.documentElement.scrollWidth") <= width
            assert await tab.value("document.querySelectorAll('img, script, [href^=javascript]').length") == 1
            assert len(await tab.column(0)) == 481

            await tab.search("onerror")
            [title] = await tab.column(0)
            assert title.startswith(HOSTILE.title)
            assert await tab.column(1) == [HOSTILE.company]

            await tab.search("no such job")
            assert await tab.column(0) == []
            assert await tab.value("document.querySelector('#no-match').offsetHeight")

            await tab.search("ＤＡＴＡ，深圳")
            assert set(await tab.column(2)) == {"深圳"}
            assert {title.splitlines()[0][:13] for title in await tab.column(0)} == {"Data Engineer"}

            for is_descending in (True, False):
                await tab.sort_by(3)
                keys = await tab.column(3, "dataset.key")
                known = sorted(filter(None, keys), key=float, reverse=is_descending)
                assert 1 < len(known) < len(keys)
                assert keys == known + [""] * (len(keys) - len(known))
            return tab.events

    events = asyncio.run(visit())
    assert [event for event in events if event[0] in TROUBLE] == []
    requested = {
        params["request"]["url"] for method, params in events if method == "Network.requestWillBeSent"
    }
    assert requested == {(reports / f"{lang}.html").as_uri()}
