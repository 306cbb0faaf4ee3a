"""The command line that `export` and `report` share. Every start imports this, so it stays light."""

import argparse
from pathlib import Path

from jobcrawl.errors import BadInput


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", type=str.lower, choices=("en", "zh"), default="en", help="default: en")
    group = parser.add_argument_group("filters (a LIST is comma-separated)")
    for name, explanation in {
        "keyword": "found by a search for one of these",
        "city": "in one of these cities, in Chinese or pinyin",
        "board": "boss, 51job, zhilian or site",
        "status": "open, closed or stale; default: all",
    }.items():
        group.add_argument(f"--{name}", metavar="LIST", action="append", default=[], help=explanation)
    group.add_argument("--new-since", metavar="WHEN", default="", help="new since 7d, 2w or 2026-03-01")
    group.add_argument(
        "--min-pay", metavar="YUAN", default="", help="monthly pay starts at 15000, 15k or 1.5万"
    )
    group.add_argument("--no-agencies", action="store_true", help="leave out agencies and headhunters")
    group.add_argument("--one-per-vacancy", action="store_true", help="keep one posting of each vacancy")


def file_named(args: list[str], example: str) -> Path:
    if len(args) != 1:
        remedy = "Put commas, not spaces, between a filter's values, and quotes around a name with spaces."
        raise BadInput(f"Name one file to write, such as {example}.", remedy if args else "")
    return Path(args[0])
