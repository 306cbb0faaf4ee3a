import argparse
import time

from jobcrawl.cli import JobcrawlCommand
from jobcrawl.errors import BadInput
from jobcrawl.settings import home_of

KEYWORDS = ("python", "AI", "java")
MOST_POSTINGS = 100_000
INSTRUCTIONS = """The sandbox is serving at {url} (Ctrl-C stops it).
Each board has {size:,} made-up postings for {keywords} in {cities}.
Crawl it from another terminal, in a home of its own so that nothing mixes with real postings:

  jobcrawl crawl 51job -a keyword=python -a city=shanghai {settings}

Give `status`, `sql`, `report` and `export` the same -s options to see what it stored.
"""


class Command(JobcrawlCommand):
    """Serve a local imitation of the three boards, with made-up postings"""

    def syntax(self) -> str:
        return "[options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--port", type=int, default=8651, help="0 takes any free one (default: 8651)")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same postings")
        parser.add_argument("--size", type=int, default=2000, help="postings on each board (default: 2000)")
        parser.add_argument(
            "--refuse",
            action="extend",
            nargs="+",
            default=[],
            metavar="BOARD:KIND",
            help="refuse every call, as in boss:37, 51job:challenge or zhilian:http_429",
        )

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.sandbox.market import TEN_CITIES, Market
        from jobcrawl.sandbox.server import Sandbox

        if args:
            raise BadInput(f"Unexpected argument {args[0]!r}.", "See `jobcrawl sandbox --help`.")
        for option, value, most in (("--port", opts.port, 65535), ("--size", opts.size, MOST_POSTINGS)):
            if not 0 <= value <= most:
                raise BadInput(f"{option} {value} is out of range.", f"Give a number from 0 to {most}.")
        sandbox = Sandbox(Market(opts.seed, opts.size, TEN_CITIES, KEYWORDS), opts.port)
        for refusal in opts.refuse:
            board, _, kind = refusal.lower().replace("：", ":").partition(":")
            sandbox.refuse(board, kind)
        with sandbox:
            print(self._instructions(sandbox.url, opts.size, TEN_CITIES), flush=True)
            while True:
                time.sleep(3600)

    def _instructions(self, url: str, size: int, cities: tuple[str, ...]) -> str:
        settings = {
            "JOBCRAWL_BASE_URL": url,
            "JOBCRAWL_HOME": f'"{home_of(self.settings) / "sandbox"}"',
            # Emptied, because a server named in the environment would be shared with real crawls.
            **{
                name: ""
                for name in ("CLICKHOUSE_URL", "REDIS_URL", "JOBCRAWL_PROXIES")
                if self.settings[name]
            },
            "JOBCRAWL_CONSENT": "boss,51job,zhilian",
            "JOBCRAWL_TRANSPORT": "http",
            "JOBCRAWL_DAILY_BUDGET": 0,
            "DOWNLOAD_DELAY": 0,
        }
        return INSTRUCTIONS.format(
            url=url,
            size=size,
            keywords=", ".join(KEYWORDS),
            cities="、".join(cities),
            settings=" ".join(f"-s {name}={value}" for name, value in settings.items()),
        )
