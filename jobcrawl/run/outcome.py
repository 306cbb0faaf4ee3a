"""How a run ended, for a program and for a person."""

from jobcrawl.checkpoint.contract import Depth
from jobcrawl.items import FINISHED, GAPS, Outcome, RunRecord, asked

EXIT_CODES: dict[Outcome, int] = {
    "complete": 0,
    "partial": 0,
    "out_of_budget": 0,
    "failed": 1,
    "refused": 3,
    "suspect": 4,
    "interrupted": 130,
}


def judge(depth: Depth) -> tuple[Outcome, str, str]:
    """The outcome, cause and remedy of a run whose queue is empty."""
    if depth.dead:
        cause = f"{depth.dead} of its requests kept failing: {depth.last_failure}"
        return "failed", cause, "Run it again to retry them, or add -a fresh=true to start a new run."
    if gaps := [f"{words}: {depth.counts[name]:,}" for name, words in GAPS.items() if depth.counts.get(name)]:
        remedy = "Some postings may be missing, so none was closed. A narrower search hides fewer."
        return "partial", ". ".join(gaps) + ".", remedy
    return "complete", "", ""


def summary(record: RunRecord) -> str:
    new = "the search's baseline" if record.is_baseline else f"{record.new_postings:,} new"
    closed = f", {record.closed_postings:,} closed" if record.closed_postings else ""
    lines = [
        f"{asked(record)}: {record.outcome}",
        f"{_some(record.postings, 'posting')} ({new}{closed}) from {_some(record.requests, 'request')}",
    ]
    if pages := record.counts.get("pages"):
        lines.append(_some(pages, "page"))
    if skipped := record.counts.get("requests_skipped"):
        lines.append(f"{_some(skipped, 'detail')} could not be had, but the postings are kept")
    lines += filter(None, [record.cause, record.remedy])
    if record.outcome not in (*FINISHED, "out_of_budget"):
        lines.append("What was fetched is stored, and the same command resumes the run.")
    return "\n  ".join(lines)


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
