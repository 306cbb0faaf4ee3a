"""Writes the report: one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from math import ceil
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from jobcrawl import clock
from jobcrawl.analysis import charts
from jobcrawl.analysis.destination import replacing
from jobcrawl.analysis.figures import Figures, figures_of
from jobcrawl.analysis.links import is_linkable
from jobcrawl.analysis.selection import EVERYTHING, Selection
from jobcrawl.analysis.summary import DEMAND_KINDS, PAY_KINDS, Summary, whole
from jobcrawl.analysis.words import words_in
from jobcrawl.search.cities import cities_named
from jobcrawl.store.connect import Store

_SCALE_STEP, _MOST_STEPS = 5000, 8


def write_report(store: Store, path: Path, selection: Selection = EVERYTHING, lang: str = "en") -> Figures:
    with replacing(path, (".html", ".htm")) as draft:
        figures = figures_of(store, selection)
        # The script is allowed by its hash, so Windows must not change its line ends.
        draft.write_text(_page(figures, lang), encoding="utf-8", newline="")
    return figures


def _page(figures: Figures, lang: str) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["whole"] = whole
    environment.filters["pinyin"] = _pinyin
    environment.tests["linkable"] = is_linkable
    words, script = words_in(lang), _read("report.js")
    return environment.from_string(_read("report.html")).render(
        figures=figures,
        summary=Summary(figures, words),
        words=words,
        lang=lang,
        charts=charts,
        demand_kinds=DEMAND_KINDS,
        pay_kinds=PAY_KINDS,
        pay_scale=_pay_scale(figures),
        today=clock.now().astimezone(clock.CHINA).date(),
        style=_read("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _pay_scale(figures: Figures) -> range:
    """Round amounts that span every bar, so that all the tables of pay share one scale."""
    pays = [group.pay for kind in PAY_KINDS for group in figures.groups[kind] if group.pay]
    lowest, highest = min((pay.p25 for pay in pays), default=0), max((pay.p75 for pay in pays), default=0)
    step = _SCALE_STEP * max(1, ceil((highest - lowest) / _SCALE_STEP / _MOST_STEPS))
    return range(int(lowest // step) * step, int(highest // step + 2) * step, step)


def _pinyin(name: str) -> str:
    return next((city.pinyin.title() for city in cities_named(name) if city.name == name), "")


def _read(name: str) -> str:
    return (files("jobcrawl.analysis") / "page" / name).read_text(encoding="utf-8")
