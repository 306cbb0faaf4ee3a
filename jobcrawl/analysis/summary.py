"""The figures put into words, once for the report and the workbook."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from jobcrawl.analysis.coverage import GAPS, outcome_of
from jobcrawl.analysis.figures import Figures, Week
from jobcrawl.analysis.groups import LARGEST, THIN, Group
from jobcrawl.analysis.words import Words, label
from jobcrawl.clock import CHINA
from jobcrawl.items import RunRecord

PAY_KINDS = ("city", "experience", "education", "board")
DEMAND_KINDS = ("skill", "employer")
RUNS_LISTED = 20
NAMES_LISTED = 12
_WEEKS_TO_CATCH_UP = {"new": 1, "closed": 2}  # after a gap; a closure takes two runs


class Headline(NamedTuple):
    key: str
    value: float | None
    note: str = ""


class Gap(NamedTuple):
    """A run that was not complete within its week."""

    started: date
    board: str
    search: str
    outcome: str  # a key of the wording
    cause: str  # not the run's own, which is in English and may name hosts and paths


@dataclass(frozen=True)
class Summary:
    figures: Figures
    words: Words

    @property
    def title(self) -> str:
        mark = f" · {self._say('made_up_short')}" if self.figures.is_made_up else ""
        return self.words["title"]["report"] + mark

    @property
    def period(self) -> str:
        return self._say("period", first=self.figures.first.date(), last=self.figures.last.date())

    @property
    def subject(self) -> str:
        """What was searched for, as far as the filters keep it."""
        selection, runs = self.figures.selection, self.figures.runs
        keywords = selection.keywords or _asked_for(runs, "keyword")
        cities = selection.cities or _asked_for(runs, "city")
        return " · ".join(self._listed(names) for names in (keywords, cities) if names)

    @property
    def filters(self) -> list[str]:
        return self.figures.selection.described(self.words)

    @property
    def totals(self) -> list[Headline]:
        postings, overall = self.figures.postings, self.figures.overall
        boards = self._say("comma").join(group.name for group in self.groups("board"))
        median, spread = None, self._say("thin")
        if pay := overall.pay:
            median = pay.median
            spread = self._say(
                "middle_half", p25=whole(pay.p25), p75=whole(pay.p75), sample=whole(overall.sample)
            )
        return [
            Headline("postings", postings, self._say("on_boards", boards=boards)),
            Headline(
                "vacancies",
                overall.vacancies,
                self._say("repeats", count=whole(postings - overall.vacancies)),
            ),
            Headline("open", self.figures.open, self._say("share", share=self.figures.open / postings)),
            Headline("median_pay", median, spread),
        ]

    @property
    def weeks(self) -> list[Week]:
        """Where collection fell short, a count of 0 is shown as unknown."""
        return [
            replace(
                week,
                new=week.new if week.is_sound("new") else week.new or None,
                closed=week.closed if week.is_sound("closed") else week.closed or None,
            )
            for week in self.figures.weeks
        ]

    @property
    def week_title(self) -> str:
        return self._say("this_week", week=self._name_of(self.figures.weeks[-1]))

    @property
    def week_counts(self) -> list[Headline]:
        week = self.weeks[-1]
        return [
            Headline("new", week.new, self._week_before("new")),
            Headline("closed", week.closed, self._week_before("closed")),
            Headline("changed", self.figures.changed or (0 if week.is_sound("new") else None)),
        ]

    @property
    def cautions(self) -> list[tuple[str, str]]:
        """Each with the coverage whose colour it takes."""
        *earlier, week = self.figures.weeks
        cautions: list[tuple[str, str]] = []
        if week.coverage != "complete":
            cautions.append((week.coverage, self.words["caution"][week.coverage]))
        if gaps := [self._name_of(other) for other in earlier if other.coverage in GAPS]:
            cautions.append(("partial", self._say("earlier_gaps", weeks=self._say("comma").join(gaps))))
        return cautions

    def groups(self, kind: str) -> list[Group]:
        section = kind if kind in PAY_KINDS else ""
        return [
            replace(group, name=label(self.words, section, group.name) or self.words["answer"]["unstated"])
            for group in self.figures.groups[kind]
        ]

    def note_on(self, kind: str) -> str:
        if not self.figures.groups[kind]:
            return self._say("nothing")
        listed = sum(group.vacancies for group in self.figures.groups[kind])
        is_cut_short = kind == "city" and listed < self.figures.overall.vacancies
        return self._say("largest", shown=LARGEST) if is_cut_short else ""

    @property
    def gaps(self) -> list[Gap]:
        """The latest first. Nearly complete runs recur every week, so they go after the others."""
        gaps = map(self._gap, reversed(self._incomplete_runs()))
        return sorted(gaps, key=lambda gap: gap.outcome == "nearly")[:RUNS_LISTED]

    @property
    def note_on_runs(self) -> str:
        total, incomplete = len(self.figures.runs), len(self._incomplete_runs())
        note = self._say("runs", complete=total - incomplete, total=total)
        return f"{note} {self._say('some_runs', shown=RUNS_LISTED)}" if incomplete > RUNS_LISTED else note

    @property
    def method(self) -> list[str]:
        return [text.format(thin=THIN) for text in self.words["method"].values()]

    def _incomplete_runs(self) -> list[RunRecord]:
        return [run for run in self.figures.runs if outcome_of(run) != "complete"]

    def _week_before(self, figure: str) -> str:
        """Its count, if it can be compared. One that makes up for an earlier gap cannot."""
        weeks = self.figures.weeks[-2 - _WEEKS_TO_CATCH_UP[figure] :]
        if len(weeks) < 2 or any(week.coverage in GAPS for week in weeks):
            return ""
        count = getattr(weeks[-2], figure)
        is_comparable = count and all(week.is_sound(figure) for week in weeks[-2:])
        return self._say("week_before", count=whole(count)) if is_comparable else ""

    def _gap(self, run: RunRecord) -> Gap:
        asked = (_asked_for([run], name) for name in ("keyword", "city", "experience", "education"))
        return Gap(
            started=run.started_at.astimezone(CHINA).date(),
            board=label(self.words, "board", run.board),
            search=" · ".join(self._listed(names) for names in asked if names),
            outcome=outcome_of(run),
            cause=self.words["cause"][outcome_of(run)],
        )

    def _name_of(self, week: Week) -> str:
        return self._say("week", monday=self._say("day", day=week.monday))

    def _listed(self, names: tuple[str, ...]) -> str:
        return self._say("comma").join(names[:NAMES_LISTED]) + ("…" if names[NAMES_LISTED:] else "")

    def _say(self, key: str, **values: object) -> str:
        return self.words["text"][key].format(**values)


def _asked_for(runs: list[RunRecord], argument: str) -> tuple[str, ...]:
    names = (name for run in runs for name in run.arguments.get(argument, "").split(","))
    return tuple(dict.fromkeys(filter(None, names)))


def whole(number: float | None) -> str:
    """Halves go up, as Excel shows them."""
    return "–" if number is None else f"{int(number + 0.5):,}"
