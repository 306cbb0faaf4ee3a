"""What a few pages of results prove about a board. It is pure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, replace

from jobcrawl.doctor.findings import Finding
from jobcrawl.items import Posting, RawPosting
from jobcrawl.normalize.posting import clean
from jobcrawl.search.filters import Filter
from jobcrawl.search.reading import ROWS_TO_JUDGE_KEYWORD, Reading, is_keyword_ignored
from jobcrawl.search.rows import Row
from jobcrawl.search.slices import Slice
from jobcrawl.search.trust import is_mishandled

CHANGED = "The site may have changed: report this output, with the reply that `--save reply.json` writes."
ESSENTIAL = ("title", "company", "city", "salary_text", "salary_min", "experience_min", "education")
FLAGS = ("board", "is_agency", "is_ad")
# A code that more of the rows have would look honoured even if it were ignored.
TELLING_SHARE = 0.6
LUCK = 0.05


def judge_search(part: Slice, page: Reading, postings: list[RawPosting]) -> Iterator[Finding]:
    """`postings` are the page's readable rows, wherever they belong."""
    text = f"{len(page.rows)} of {len(postings)} postings are in {part.city}."
    if page.is_foreign:
        yield Finding("WRONG", "city", f"Ignored: {text}", CHANGED)
    else:
        yield Finding("ok", "city", text)
    if is_keyword_ignored(part.keyword, postings):
        yield Finding("WRONG", "keyword", f"Ignored: no posting mentions {part.keyword}.", CHANGED)
    elif len(postings) < ROWS_TO_JUDGE_KEYWORD:
        yield Finding("note", "keyword", "Too few postings to tell.")
    else:
        yield Finding("ok", "keyword", f"The postings mention {part.keyword}.")


def judge_fields(postings: list[RawPosting], *, has_dates: bool) -> Iterator[Finding]:
    cleaned = [clean(posting) for posting in postings]
    filled = {
        field.name: sum(getattr(posting, field.name) not in (None, "", []) for posting in cleaned)
        for field in fields(Posting)
        if field.name not in FLAGS
    }
    everywhere = ", ".join(name for name, count in filled.items() if count == len(cleaned))
    yield Finding("ok", "fields", f"In all {len(cleaned)}: {everywhere}.")
    essential = [*ESSENTIAL, *(["refreshed_at"] if has_dates else [])]
    lacking = [name for name in essential if filled[name] < len(cleaned) / 2]
    if others := [name for name, count in filled.items() if count < len(cleaned) and name not in lacking]:
        yield Finding("ok", "fields", f"In fewer: {', '.join(f'{name} {filled[name]}' for name in others)}.")
    if lacking:
        counts = ", ".join(f"{name} {filled[name]}" for name in lacking)
        yield Finding("WRONG", "fields", f"Missing or not understood in most: {counts}.", CHANGED)


def telling_codes(filters: list[Filter], rows: list[Row]) -> dict[str, list[str]]:
    """The codes of one of the rows, so that the search for all of them cannot rightly be empty."""

    def codes_in(row: Row) -> tuple[tuple[str, str], ...]:
        sure = [(filter, codes[0]) for filter in filters if (codes := _sure_codes(filter, row))]
        return tuple(
            (filter.name, code) for filter, code in sure if _share(filter, code, rows) <= TELLING_SHARE
        )

    choices = Counter(map(codes_in, rows))
    return {name: [code] for name, code in max(choices, key=lambda codes: (len(codes), choices[codes]))}


def judge_filter(filter: Filter, part: Slice, page: Reading, unfiltered: list[Row]) -> Finding:
    [code] = part.where[filter.name]
    matching = sum(code in filter.codes_of(row) for row in page.rows)
    text = f"{filter.name}={code}: {matching} of {len(page.rows)} postings match"
    if is_mishandled(replace(part, awaited=[code]), filter, page):
        return Finding("WRONG", "filter", f"{text}, so it is ignored or misread.", CHANGED)
    # One match is the posting from which the code was taken.
    if _share(filter, code, unfiltered) ** (matching - 1) > LUCK:
        return Finding("note", "filter", f"{text}, too few to tell.")
    return Finding("ok", "filter", f"{text}.")


def _sure_codes(filter: Filter, row: Row) -> list[str]:
    """A label that stands for several codes does not tell under which of them its row is served."""
    codes = filter.codes_of(row)
    return codes if filter.overlaps or len(codes) == 1 else []


def _share(filter: Filter, code: str, rows: list[Row]) -> float:
    return sum(code in filter.codes_of(row) for row in rows) / len(rows)
