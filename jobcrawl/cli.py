"""The `jobcrawl` program, and what its commands have in common."""

import argparse
import io
import os
import sys
from abc import abstractmethod
from typing import Any

from scrapy.cmdline import execute
from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader

from jobcrawl.errors import BadInput, JobcrawlError


class JobcrawlCommand(ScrapyCommand):
    """A command that reports a JobcrawlError in words. Its docstring's first line is its summary."""

    requires_crawler_process = False
    settings: Settings

    def short_desc(self) -> str:
        return self.long_desc().partition("\n")[0]

    def long_desc(self) -> str:
        return self.__doc__ or ""

    @abstractmethod
    def perform(self, args: list[str], opts: argparse.Namespace) -> None: ...

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            self.perform(args, opts)
        except JobcrawlError as error:
            print(f"Error: {error.cause}\n{error.remedy}".strip(), file=sys.stderr)
            self.exitcode = 2 if isinstance(error, BadInput) else 1
        except KeyboardInterrupt:
            self.exitcode = 130
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough; Python would complain when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def spider_class(settings: Settings, name: str) -> Any:
    loader = get_spider_loader(settings)
    if name.lower() not in loader.list():
        raise BadInput(f"There is no spider {name!r}.", f"Choose from {', '.join(sorted(loader.list()))}.")
    return loader.load(name.lower())


def main() -> None:
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "jobcrawl.settings")
    execute()
