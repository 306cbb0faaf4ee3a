"""The demo's folder, and settings under which it touches nothing else."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from scrapy.settings import Settings

from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.sandbox.shares import BOARDS

MARK = ".jobcrawl-demo"


@contextmanager
def empty_home(folder: Path) -> Iterator[Path]:
    """Only the home of an earlier demo is deleted: whatever the person has put beside it stays."""
    home = folder / "home"
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            if any(folder.iterdir()) and not (folder / MARK).exists():
                raise BadInput(
                    f"{folder} was not made by the demo, so it is left alone.",
                    "Rename it, or run the demo in another folder.",
                )
            (folder / MARK).touch()
            stack.enter_context(FileLock(folder / f"{MARK}.lock", blocking=False))
            if home.exists():
                shutil.rmtree(home)
        except Timeout:
            raise JobcrawlError(f"Another demo is running in {folder}.", "Wait for it to end.") from None
        except OSError as error:
            cause = f"The demo cannot use {folder}: {error.strerror or error}."
            raise JobcrawlError(cause, "Run it in another folder.") from None
        yield home


def demo_settings(home: Path, sandbox_url: str) -> Settings:
    settings = Settings()
    settings.setmodule("jobcrawl.settings", priority="project")
    from_environment = [name for name in settings if name.startswith("JOBCRAWL_")]
    ours = {
        "JOBCRAWL_HOME": str(home),
        "JOBCRAWL_BASE_URL": sandbox_url,
        "JOBCRAWL_CONSENT": ",".join(BOARDS),
        "JOBCRAWL_TRANSPORT": "http",
        "JOBCRAWL_DAILY_BUDGET": "0",
        "JOBCRAWL_OUTAGE_TIMEOUT": "0",
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
        "LOG_ENABLED": False,
    }
    settings.setdict(dict.fromkeys([*from_environment, "CLICKHOUSE_URL", "REDIS_URL"], "") | ours, "cmdline")
    return settings
