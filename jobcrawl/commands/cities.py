import argparse

from jobcrawl.cli import JobcrawlCommand


class Command(JobcrawlCommand):
    """List the cities that can be searched, or find them by name, pinyin, province or district"""

    def syntax(self) -> str:
        return "[TEXT]"

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.search.cities import search_cities
        from jobcrawl.search.typed import split_list

        texts = split_list(" ".join(args)) or [""]
        cities = dict.fromkeys(city for text in texts for city in search_cities(text))
        rows = [("city", "pinyin", "province", "boards")]
        rows += [(city.name, city.pinyin, city.province, " ".join(city.codes)) for city in cities]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
            print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    """A Chinese character fills two columns of a terminal."""
    return sum(1 if character.isascii() else 2 for character in text)
