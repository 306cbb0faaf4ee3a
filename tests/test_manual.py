"""The manual's commands run, in the order of its pages, against the sandbox; and its links lead somewhere."""

import re
import shlex
import shutil

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support.shell import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
# These wait for ever, for a person or for a service, and have tests of their own.
TESTED_ELSEWHERE = re.compile(r"demo|login|--schedule|--worker|--test-alerts|&$")


def commands():
    for page in PAGES:
        for block in re.findall(r"^```.*?^```", page.read_text(encoding="utf-8"), re.S | re.M):
            for line in re.findall(r"^jobcrawl (.*)", block, re.M):
                if not TESTED_ELSEWHERE.search(line):
                    yield shlex.join(shlex.split(line.partition(" > ")[0], comments=True))


def test_its_commands_run(shell):
    shutil.copy(ROOT / "sweeps.example.toml", shell.home.parent / "sweeps.toml")
    market = Market(size=40, cities=["北京", "上海"], keywords=["python", "数据分析"])
    typed = list(dict.fromkeys(commands()))
    assert len(typed) > 15
    with Sandbox(market) as board:
        shell.env["JOBCRAWL_BASE_URL"] = board.url
        for command in typed:
            if "--new-since" in command:
                market.add("51job", 30)
                shell.crawl("51job", keyword="python", city="北京,上海")
            arguments = shlex.split(command.replace("https://careers.example.com/", board.url))
            result = shell.run(*arguments, "-s", "DOWNLOAD_DELAY=0")
            assert result.returncode == 0, f"{command}\n{result.output}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_its_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
