"""Reads sweeps.toml, and names all its mistakes before anything runs."""

import shlex
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from rapidfuzz import process
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoaderProtocol, get_spider_loader

from jobcrawl.errors import BadInput
from jobcrawl.redact import redact
from jobcrawl.sweeps.model import Sweep

DEFAULT_PATH = Path("sweeps.toml")
MAX_BYTES = 1_000_000
EXAMPLE = """A sweep looks like this:

[python-daily]
boards = ["51job", "zhilian"]
keywords = ["python"]
cities = ["北京", "上海"]
options = { since = "last" }
cron = "30 8 * * *"\
"""


def read_sweeps(path: Path, settings: BaseSettings) -> dict[str, Sweep]:
    spiders = get_spider_loader(settings)
    sweeps, mistakes = {}, []
    for name, table in _tables(path).items():
        if not isinstance(table, dict):
            mistakes.append(f"{name}: is not a sweep. Each sweep starts with a line such as [python-daily].")
            continue
        try:
            sweeps[name] = Sweep.model_validate(table)
            found = _mistakes_in_searches(sweeps[name], spiders)
        except ValidationError as error:
            found = map(_in_words, error.errors())
        mistakes += [f"[{name}] {mistake}" for mistake in dict.fromkeys(found)]
    if mistakes:
        raise BadInput(redact("\n  ".join([f"Nothing was run, because of mistakes in {path}:", *mistakes])))
    if not sweeps:
        raise BadInput(f"{path} has no sweeps.", EXAMPLE)
    return sweeps


def choose(sweeps: dict[str, Sweep], names: list[str]) -> dict[str, Sweep]:
    """The named sweeps, or all of them."""
    for name in names:
        if name not in sweeps:
            raise BadInput(f"There is no sweep named {name!r}.", _advice(name, sweeps))
    return {name: sweeps[name] for name in names} or sweeps


def describe(sweeps: dict[str, Sweep]) -> str:
    lines = []
    for name, sweep in sweeps.items():
        lines.append(f"{name}: {sweep.describe_schedule()}")
        arguments = " ".join(f"-a {key}={shlex.quote(value)}" for key, value in sweep.arguments.items())
        lines += [f"  jobcrawl crawl {board} {arguments}" for board in sweep.boards]
    return redact("\n".join(lines))


def _tables(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES:,} bytes.", "Is it the right file?")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.", EXAMPLE) from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text.", "Save it with the encoding UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = 'Type quotes, commas and spaces in half-width, and put a Chinese name in quotes: ["每日"].'
        raise BadInput(f"{path} is not valid TOML: {error}.", f"{remedy}\n{EXAMPLE}") from None


def _mistakes_in_searches(sweep: Sweep, spiders: SpiderLoaderProtocol) -> Iterator[str]:
    for board in sweep.boards:
        if board not in spiders.list():
            yield f"boards: there is no board {board!r}. {_advice(board, spiders.list())}"
        elif not sweep.keywords and "start_urls" not in sweep.options:
            # A crawl with no keyword would wait for searches to be pushed to it, for ever.
            yield "keywords: is missing (for `site`, options.start_urls)."
        else:
            try:
                spiders.load(board).read_arguments(sweep.arguments)  # type: ignore[attr-defined]
            except BadInput as mistake:
                yield str(mistake)


def _in_words(error: Any) -> str:
    where = ".".join(part for part in map(str, error["loc"]) if part != "[key]")
    match error["type"]:
        case "extra_forbidden":
            advice = _advice(where, Sweep.model_fields)
            return f"{where}: is not a key of a sweep. {advice} A crawl's other arguments go in options."
        case "missing":
            return f"{where}: is missing."
        case "dict_type":
            return f'{where}: must be a table, such as {{ since = "last" }}.'
    return f"{where}: {error['msg'].removeprefix('Value error, ')}.".removeprefix(": ")


def _advice(typed: str, choices: Iterable[str]) -> str:
    if nearest := process.extractOne(typed.lower(), list(choices), score_cutoff=60):
        return f"Did you mean {nearest[0]}?"
    return f"The choices are {', '.join(choices)}."
