"""What a board declares about each of its filters."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from importlib.resources import files

from jobcrawl.errors import BadInput
from jobcrawl.search.choices import CHOICES, choice_named
from jobcrawl.search.cities import all_cities, provinces
from jobcrawl.search.rows import Row, text

Reader = Callable[[Row], list[str]]


@dataclass(frozen=True)
class Filter:
    name: str  # the request's parameter
    source: str | Reader  # a row's key for its label or, where codes overlap, what reads a row's codes
    codes: dict[str, str] | list[str]  # by label; a list where rows show the code itself, even a new one
    argument: str = ""  # the spider argument that it carries out
    _: KW_ONLY
    misses_rows: bool = False  # some postings answer to none of the codes
    joins: bool = True  # False where several codes cannot be sent at once
    shared: dict[str, list[str]] = field(default_factory=dict)  # labels that stand for any of several codes

    @property
    def overlaps(self) -> bool:
        return callable(self.source)

    @cached_property
    def all_codes(self) -> list[str]:
        return list(dict.fromkeys(self.codes.values() if isinstance(self.codes, dict) else self.codes))

    def codes_of(self, row: Row) -> list[str]:
        """The codes under which the board may serve this row."""
        if callable(self.source):
            return self.source(row)
        if row.get(self.source) is None:
            return []
        label = text(row[self.source])
        code = self.codes.get(label) if isinstance(self.codes, dict) else label
        return [code] if code else self.shared.get(label, [])

    def rejects(self, row: Row, codes: list[str]) -> bool:
        """Whether the row plainly belongs under other codes."""
        own = self.codes_of(row)
        return bool(own) and not any(code in codes for code in own)

    def codes_for(self, choice: str) -> list[str]:
        table = self.codes if isinstance(self.codes, dict) else {}
        return list(
            {code: 0 for label, code in table.items() if choice_named(self.argument, label) == choice}
        )


def asked_codes(board: str, filters: list[Filter], scope: dict[str, str]) -> list[tuple[Filter, list[str]]]:
    """The codes for the search's `experience` and `education`. What the board cannot express is refused."""
    asked = []
    for argument in sorted(CHOICES.keys() & scope.keys()):
        filter = next((filter for filter in filters if filter.argument == argument), None)
        if not filter:
            raise BadInput(f"{board} cannot filter by {argument}.", "Leave it out.")
        offered = {choice: codes for choice in CHOICES[argument] if (codes := filter.codes_for(choice))}
        choices = scope[argument].split(",")
        if lacking := [choice for choice in choices if choice not in offered]:
            raise BadInput(
                f"{board} cannot filter by {argument}={','.join(lacking)}.",
                f"Leave {argument} out to get every posting, or choose from {', '.join(offered)}.",
            )
        asked.append((filter, [code for choice in choices for code in offered[choice]]))
    return asked


def industries(board: str) -> list[str]:
    lines = files(__package__).joinpath("industries.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)[board].split()


def city_filter(board: str, name: str, source: str, *, joins: bool = True) -> Filter:
    return Filter(
        name, source, [city.codes[board] for city in all_cities() if board in city.codes], joins=joins
    )


def province_filter(board: str, name: str, areas: Callable[[Row], Iterable[str]]) -> Filter:
    """`areas` gives the codes of the cities or provinces under which a row is served."""
    by_name = {province: codes[board] for province, codes in provinces().items() if board in codes}
    of_city = {city.codes.get(board): by_name.get(city.province, "") for city in all_cities()}
    of_area = of_city | {code: code for code in by_name.values()}
    return Filter(name, lambda row: sorted({of_area.get(area, "") for area in areas(row)} - {""}), by_name)
