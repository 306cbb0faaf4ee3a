"""A sweep's crawl of one board, run in a process of its own."""

import json
import logging
import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from threading import Thread

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings

from jobcrawl.alerts.send import Alert
from jobcrawl.run.outcome import EXIT_CODES
from jobcrawl.settings import home_of
from jobcrawl.sweeps.model import Sweep
from jobcrawl.sweeps.tethered import ALREADY_RUNNING

BAD_INPUT = 2
INTERRUPTED = EXIT_CODES["interrupted"]
WORDS = {code: outcome for outcome, code in EXIT_CODES.items()} | {
    0: "done",
    BAD_INPUT: "could not start",
    ALREADY_RUNNING: "already running",
}
SUMMARY = re.compile(r": (complete|partial|out_of_budget)$", re.MULTILINE)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ending:
    exit_code: int
    last_words: str

    @property
    def word(self) -> str:
        # Three outcomes share exit code 0; the first line of the crawl's summary tells them apart.
        if not self.exit_code and (said := SUMMARY.search(self.last_words)):
            return said[1]
        return WORDS.get(self.exit_code, f"ended with exit code {self.exit_code}")

    @property
    def cause(self) -> str:
        return f"Its crawl: {self.word}.\n{self.last_words}".strip()

    @property
    def had_no_outcome(self) -> bool:
        """A crawl that has one sends its own alert."""
        return self.exit_code not in EXIT_CODES.values()

    @property
    def is_worth_retrying(self) -> bool:
        return self.exit_code not in (0, BAD_INPUT, EXIT_CODES["refused"], EXIT_CODES["suspect"])


@dataclass(frozen=True)
class Crawl:
    sweep: str
    board: str
    arguments: dict[str, str]

    def __str__(self) -> str:
        return f"{self.sweep}/{self.board}"

    def run(self, settings: Settings, must_stop: Callable[[], bool]) -> Ending:
        """Log its output until it ends. `must_stop` is asked every second."""
        said: deque[str] = deque(maxlen=6)
        with subprocess.Popen(
            self._command(settings),
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C must not reach it too: Scrapy takes a second signal as an order to hurry.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as process:
            assert process.stdin
            relay = Thread(target=self._relay, args=[process.stdout, said], daemon=True)
            relay.start()
            while relay.is_alive() and process.poll() is None:
                if must_stop():
                    process.stdin.close()
                relay.join(1)
            exit_code = process.wait()
            relay.join()
        return Ending(exit_code, "\n".join(said))

    def missed(self, cause: str, remedy: str) -> Alert:
        return Alert(f"sweep:{self}", f"the sweep {self} did not run", cause, remedy)

    def _command(self, settings: Settings) -> list[str]:
        lock = home_of(settings) / "sweeps" / f"{sha256(str(self).encode()).hexdigest()[:16]}.lock"
        arguments = [f"-a{name}={value}" for name, value in self.arguments.items()]
        typed = [name for name in settings if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]]
        options = [f"-s{name}={_as_typed(settings[name])}" for name in typed if name != "LOG_FILE"]
        program = [sys.executable, "-m", "jobcrawl.sweeps.tethered", str(lock)]
        return [
            *program,
            "crawl",
            self.board,
            "-sLOG_FORMAT=%(levelname)s: %(message)s",
            *arguments,
            *options,
        ]

    def _relay(self, output: Iterable[str], said: deque[str]) -> None:
        for line in filter(None, map(str.rstrip, output)):
            said.append(line)
            # As a warning, because the crawl has applied the log level already.
            logger.warning("[%s] %s", self, line)


def _as_typed(setting: object) -> object:
    """Scrapy has parsed the JSON of a setting such as ITEM_PIPELINES."""
    return json.dumps(setting.copy_to_dict()) if isinstance(setting, BaseSettings) else setting


def crawls_of(sweeps: dict[str, Sweep]) -> list[Crawl]:
    return [Crawl(name, board, sweep.arguments) for name, sweep in sweeps.items() for board in sweep.boards]
