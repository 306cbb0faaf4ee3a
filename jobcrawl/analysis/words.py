"""The wording of the report and the workbook, in one language."""

import tomllib
from importlib.resources import files

LANGUAGES = ("en", "zh")

Words = dict[str, dict[str, str]]


def words_in(lang: str) -> Words:
    """By section and key, as in words.toml."""
    sections = tomllib.loads(files("jobcrawl.analysis").joinpath("words.toml").read_text(encoding="utf-8"))
    position = LANGUAGES.index(lang)
    return {name: {key: pair[position] for key, pair in pairs.items()} for name, pairs in sections.items()}


def label(words: Words, section: str, value: str) -> str:
    """A stored value as people say it. One that has no wording, such as a city, stays as it is."""
    return words.get(section, {}).get(value, value)
