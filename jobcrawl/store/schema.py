"""The numbered migrations. Each statement is safe to repeat, so a half-done migration is simply run again."""

import re
from collections.abc import Callable
from importlib.resources import files

from jobcrawl.errors import JobcrawlError
from jobcrawl.store.engine import Engine

_PREFIX = "migration_"
_COMMENT = re.compile(r"^\s*--.*$", re.M)
_STATEMENT_END = re.compile(r";\s*$", re.M)


def newer_release(what: str) -> JobcrawlError:
    return JobcrawlError(f"{what} was written by a newer release of jobcrawl.", "Upgrade jobcrawl.")


def pending(engine: Engine) -> dict[str, str]:
    """The scripts that the store still lacks. A store that has had an unknown one is refused."""
    folder = files("jobcrawl.store") / "migrations"
    known = {_PREFIX + file.name[:3]: file for file in folder.iterdir() if file.name.endswith(".sql")}
    applied = {name for name in engine.facts() if name.startswith(_PREFIX)}
    if applied - known.keys():
        raise newer_release("The store")
    return {name: known[name].read_text(encoding="utf-8") for name in sorted(known.keys() - applied)}


def migrate(engine: Engine, execute: Callable[[str], object]) -> None:
    for name, script in pending(engine).items():
        for statement in _STATEMENT_END.split(_COMMENT.sub("", script)):
            if statement.strip():
                execute(statement)
        engine.settle(name, "applied")
