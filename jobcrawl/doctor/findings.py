"""One line of the doctor's output."""

from dataclasses import dataclass
from typing import Literal, Self

from jobcrawl.errors import JobcrawlError
from jobcrawl.redact import redact


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "WRONG"]  # a note is something untested or not needed
    subject: str
    text: str
    remedy: str = ""

    @classmethod
    def of(cls, subject: str, problem: JobcrawlError) -> Self:
        return cls("WRONG", subject, problem.cause, problem.remedy)

    def __str__(self) -> str:
        remedy = f"\n{'':<16}{self.remedy}" if self.remedy else ""
        return f"{self.verdict:<7}{self.subject:<9}{redact(self.text)}{remedy}"
