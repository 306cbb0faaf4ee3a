import argparse
from pathlib import Path

from jobcrawl.cli import JobcrawlCommand


class Command(JobcrawlCommand):
    """Run the searches of sweeps.toml now, or on their schedule

    With no NAME it takes all of them. Settings given with -s reach the crawls that this process starts.
    """

    def syntax(self) -> str:
        return "[options] [NAME ...]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--file", type=Path, default="sweeps.toml", help="default: sweeps.toml")
        instead = parser.add_mutually_exclusive_group()
        for flag, meaning in {
            "--check": "check the file and show what it means; run nothing",
            "--schedule": "keep running the sweeps on their schedule (needs REDIS_URL)",
            "--worker": "take crawls from a schedule that runs elsewhere",
            "--test-alerts": "send a trial message to each channel of JOBCRAWL_ALERTS",
        }.items():
            instead.add_argument(flag, action="store_true", help=meaning)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.alerts.send import check_channels, try_channels
        from jobcrawl.sweeps.crawl import crawls_of
        from jobcrawl.sweeps.file import choose, describe, read_sweeps
        from jobcrawl.sweeps.now import run_now
        from jobcrawl.sweeps.start import ready_sweeps, start_logging

        start_logging(self.settings)
        check_channels(self.settings)
        if opts.test_alerts:
            print(try_channels(self.settings))
        elif opts.check:
            print(describe(choose(read_sweeps(opts.file, self.settings), args)))
        elif opts.schedule or opts.worker:
            from jobcrawl.sweeps.schedule import serve

            sweeps = ready_sweeps(opts.file, args, self.settings) if opts.schedule else {}
            self.exitcode = serve(self.settings, sweeps)
        else:
            self.exitcode = run_now(crawls_of(ready_sweeps(opts.file, args, self.settings)), self.settings)
