from datetime import UTC, datetime

import pytest

from jobcrawl import clock
from jobcrawl.normalize.times import parse_time


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-05-03 09:41:40", "2024-05-03 09:41:40"),
        ("2024-05-03T01:41:40Z", "2024-05-03 09:41:40"),
        ("2024-05-02T18:41:40-07:00", "2024-05-03 09:41:40"),
        ("1714700500000", "2024-05-03 09:41:40"),
        ("2024-05-03", "2024-05-03 00:00:00"),
        ("2024年5月3日 9:41", "2024-05-03 09:41:00"),
        ("01-02发布", "2025-01-02 00:00:00"),
        ("发布于12月06日", "2024-12-06 00:00:00"),
        ("发布于昨天", "2025-01-01 00:00:00"),
        ("发布于00:36", "2025-01-02 00:36:00"),
        ("3小时前", "2025-01-01 22:00:00"),
    ],
)
def test_times_are_on_chinas_clock(text, expected, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2025, 1, 1, 17, tzinfo=UTC))
    assert str(parse_time(text)) == f"{expected}+08:00"


@pytest.mark.parametrize(
    "text", ["", " ", "0", "发布", "2024-02-30", "25:00", "1970-01-01", "9999-12-31T23:59:59Z", "0001-01-01"]
)
def test_an_impossible_time_is_unknown(text):
    assert parse_time(text) is None
