import csv
import io
import json
import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.clock import CHINA
from jobcrawl.errors import BadInput
from jobcrawl.store.cells import as_text
from jobcrawl.store.engine import QueryError
from jobcrawl.store.printing import WRITERS
from jobcrawl.store.readonly import checked
from jobcrawl.store.values import literal
from tests.store.rows import batch_on, crawl, pay, posting
from tests.support.shell import ROOT


def printed(store, sql, form):
    out = io.StringIO()
    with store.stream(checked(sql), read_only=True) as result:
        WRITERS[form](result, out)
    return out.getvalue()


def test_each_format_is_the_same_on_both_engines(store):
    noon = datetime(2026, 3, 1, 12, tzinfo=CHINA)
    first = posting(1, title="=1+1\x1b[2J", skills=["算法"], is_ad=True, refreshed_at=noon, **pay(8))
    store.write(batch_on(0, first, posting(2, title="数据分析")))
    sql = (
        "SELECT title AS 职位, salary_min, is_ad, skills, refreshed_at FROM jobs ORDER BY job_id; -- two rows"
    )
    assert printed(store, sql, "table").splitlines() == [
        "职位         salary_min  is_ad  skills    refreshed_at",
        "-----------  ----------  -----  --------  -------------------------",
        '=1+1\\x1b[2J        8000   true  ["算法"]  2026-03-01 12:00:00+08:00',
        "数据分析           NULL  false  []        NULL",
    ]
    assert list(csv.reader(io.StringIO(printed(store, sql, "csv"))))[1:] == [
        ["'=1+1 [2J", "8000", "true", '["算法"]', "2026-03-01 12:00:00+08:00"],
        ["数据分析", "", "false", "[]", ""],
    ]
    assert printed(store, sql, "jsonl").splitlines()[0] == (
        '{"职位":"=1+1\\u001b[2J","salary_min":8000.0,"is_ad":true,"skills":["算法"],'
        '"refreshed_at":"2026-03-01T12:00:00+08:00"}'
    )
    assert printed(store, "SELECT substring('a中', 1, 2) AS cut", "jsonl") == '{"cut":"a\ufffd"}\n'
    assert printed(store, "SELECT title FROM jobs WHERE city = ''", "csv") == "title\r\n"


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "DROP TABLE sightings",
        "/* SELECT */ insert into sightings (board) values ('x')",
        "SET readonly = 0",
        "SELECT 1; DROP TABLE sightings",
        "SELECT 1 INTO OUTFILE 'out.csv'",
        "SELECT 1 into/**/outfile 'out.csv'",
        "SELECT $$'$$ INTO OUTFILE 'out.csv' --'",
        "SELECT 1 # '\nINTO OUTFILE 'out.csv' --'",
        "SELECT * FROM file('out.csv')",
        "SELECT `file` ('out.csv')",
        "SELECT * FROM URL('http://127.0.0.1:9', CSV)",
        "SELECT 1 SETTINGS readonly = 0",
        "SELECT 1 FORMAT CSV",
        "SELECT ‘上海’，1",
        "SELECT 'open",
    ],
)
def test_all_but_reading_is_refused(sql):
    with pytest.raises(BadInput):
        checked(sql)


@given(st.text())
def test_any_text_may_be_searched_for(text):
    sql = f"SELECT url FROM jobs WHERE title = {literal(text + '; INTO OUTFILE file(')}"
    assert checked(sql) == sql


def test_the_engines_refuse_to_write_as_well(store, tmp_path):
    for sql in [
        "DROP TABLE sightings",
        "WITH 1 AS one INSERT INTO sightings (at) SELECT one",
        f"SELECT * FROM file('{tmp_path}/rows', 'CSV', 'n UInt8')",
    ]:
        with (
            pytest.raises(QueryError, match=r"readonly|Syntax error"),
            store.stream(sql, read_only=True) as result,
        ):
            list(result.rows)
    store.write(batch_on(0, posting(1)))
    assert store.query("SELECT count() AS n FROM sightings") == [{"n": 1}]


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@A1", "  =1", "\t1", "\n=1", "＝1"])
def test_formulas_become_text(text):
    assert (as_text(text), as_text(f"C{text}")) == (f"'{text}", f"C{text}")


def test_the_command_streams_and_explains_errors(each_store, shell):
    endless = shell.start("sql", "SELECT number FROM system.numbers", "--format", "jsonl")
    assert json.loads(endless.stdout.readline()) == {"number": 0}
    endless.stdout.close()
    assert (endless.wait(60), endless.stderr.read()) == (0, "")
    wrong = shell.run("sql", "SELECT salary FROM jobs")
    assert (wrong.returncode, wrong.stdout, len(wrong.stderr.splitlines())) == (2, "", 2)
    assert "salary" in wrong.stderr


def test_the_documented_queries_answer(store):
    for number, thousands in [(0, 10), (24, 12)]:
        row = posting("123", **pay(thousands), skills=["SQL"], company_id="c")
        crawl(store, number, [row, posting(number, skills=["SQL"])], outcome="partial")
    store.write(batch_on(24, posting("gone", is_closed=True)))
    examples = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / "data.md").read_text(encoding="utf-8"), re.S)
    assert len(examples) >= 5
    for sql in examples:
        assert printed(store, sql, "jsonl"), sql
