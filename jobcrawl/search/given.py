"""Reads a spider's arguments, as people type them, into a typed model."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from jobcrawl.errors import BadInput

MAX_TEXT = 10_000
YES_OR_NO = "Give true or false."
_TRUTH = {"是": "true", "否": "false"}


class GivenArguments(BaseModel):
    """What every spider takes. `remedies` says what to type for each number and truth value."""

    model_config = ConfigDict(frozen=True)
    required: ClassVar[str]
    remedies: ClassVar[dict[str, str]] = {"max_requests": "Give a whole number above 0.", "fresh": YES_OR_NO}

    max_requests: PositiveInt | None = None
    fresh: bool = False

    @classmethod
    def read(cls, given: dict[str, Any]) -> Self:
        """An empty value counts as not given."""
        names = sorted(cls.model_fields)
        if unknown := sorted(given.keys() - names):
            raise BadInput(
                f"There is no argument called {unknown[0][:40]!r}.",
                f"{suggest(unknown[0], names)}The arguments are {', '.join(names)}.",
            )
        texts = {name: text for name, value in given.items() if (text := _as_text(name, value))}
        scalars = {name: _scalar(text) for name, text in texts.items() if name in cls.remedies}
        try:
            return cls.model_validate({cls.required: ""} | texts | scalars)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise BadInput(f"{name} cannot be {texts[name][:40]!r}.", cls.remedies.get(name, "")) from None


def _as_text(name: str, value: Any) -> str:
    """Searches that arrive as JSON or TOML hold lists, numbers and booleans too."""
    parts = value if isinstance(value, list | tuple) else [value]
    text = ",".join(str(part) for part in parts if part is not None).strip()
    if len(text) > MAX_TEXT:
        raise BadInput(f"{name} is longer than {MAX_TEXT:,} characters.", "Make several crawls of it.")
    return text


def _scalar(text: str) -> str:
    return _TRUTH.get(text) or re.sub(r",(?=\d{3}\b)", "", plain(text))


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def suggest(word: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(word.lower()[:40], list(known), n=1, cutoff=0.5)
    return f"Did you mean {nearest[0]}? " if nearest else ""
