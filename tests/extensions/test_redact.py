import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.redact import redact


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("redis://:hunter2@10.0.0.1:6379/0", "redis://***@10.0.0.1:6379/0"),
        ("at clickhouse://me:hun/ter@2@db/jobs.", "at clickhouse://***@db/jobs."),
        ("dingtalk://SECabc@host", "dingtalk://***@host"),
        ("redis://db/0?password=hunter2&db=1", "redis://db/0?password=***&db=1"),
        ("<GET https://b/d.json?securityId=a-b~~&lid=1.2>", "<GET https://b/d.json?securityId=***&lid=***>"),
        ("/robot/send?access_token=abc&sign=def", "/robot/send?access_token=***&sign=***"),
        ("https://h/open-apis/bot/v2/hook/1-2", "https://h/open-apis/bot/v2/hook/***"),
        ("Cookie: wt2=abc; bst=def", "Cookie: ***"),
        ("{b'Set-Cookie': [b'a=1; b=2']}", "{b'Set-Cookie': [b'***']}"),
        ("{'AWS_SECRET_ACCESS_KEY': 'a b', 'X': 1}", "{'AWS_SECRET_ACCESS_KEY': '***', 'X': 1}"),
        ('{"zp_token":"abc"}', '{"zp_token":"***"}'),
        ("__zp_stoken__=abc", "__zp_stoken__=***"),
        ("ws://127.0.0.1:1/devtools/browser/1-f", "ws://127.0.0.1:1/devtools/browser/***"),
        ("\x1b]0;hi\x07\rx\u202e", r"\x1b]0;hi\x07\rx\u202e"),
    ],
)
def test_secrets_and_controls_are_not_shown(text, shown):
    assert redact(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "https://we.51job.com/api?keyword=python&pageNum=2&valid=1",
        "http://127.0.0.1:8000/jobs by hr@example.com",
        "-a keyword=数据分析\n\t上海",
    ],
)
def test_ordinary_text_is_kept(text):
    assert redact(text) == text


@given(st.text())
def test_no_control_character_survives(text):
    shown = redact(text).replace("\r\n", "\n")
    assert {character for character in shown if unicodedata.category(character) == "Cc"} <= {"\n", "\t"}
