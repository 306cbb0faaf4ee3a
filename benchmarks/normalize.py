"""What cleaning costs on real postings, and how it grows on hostile text: python -m benchmarks.normalize"""

from collections.abc import Callable, Sequence
from time import process_time
from typing import Any

import orjson

from jobcrawl.normalize.posting import clean
from jobcrawl.normalize.text import clean_text
from tests.normalize.corpus import raw_posting, rows
from tests.normalize.hostile import HOSTILE


def microseconds(function: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    start = process_time()
    for value in inputs:
        function(value)
    return (process_time() - start) / len(inputs) * 1e6


def main() -> None:
    postings = [raw_posting(row) for row in rows()]
    groups = {
        "500-700 character description": [raw for raw in postings if 500 <= len(raw.description) <= 700],
        "no description": [raw for raw in postings if not raw.description],
        "all": postings,
    }
    clean(postings[0])
    for name, group in groups.items():
        first, again = microseconds(clean, group), microseconds(clean, group)
        decoding = microseconds(orjson.loads, [orjson.dumps(raw) for raw in group])
        print(
            f"{name} ({len(group):,}): {first:.1f} µs a posting, {again:.1f} µs when seen again; "
            f"{first / decoding:.1f}x decoding its JSON"
        )
    for unit in HOSTILE:
        small, large = (microseconds(clean_text, [unit * (size // len(unit))]) for size in (10**5, 10**6))
        print(f"{unit!r:16} a million characters: {large / 1000:4.0f} ms, {large / small:.0f}x a tenth of it")


if __name__ == "__main__":
    main()
