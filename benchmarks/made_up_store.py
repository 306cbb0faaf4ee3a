"""Fills the store at JOBCRAWL_HOME or CLICKHOUSE_URL with made-up postings, in SQL.

    JOBCRAWL_HOME=/tmp/big python benchmarks/made_up_store.py 1     # millions

Each board has one search, run weekly for eight weeks. A posting arrives in one of those weeks; a fifth are
seen again a week later, a quarter of those with other pay, and a tenth are closed. Every fifth posting
shares its vacancy with the one before it. All of them count as linked.
"""

import argparse
import os
import time
from datetime import timedelta

from scrapy.settings import Settings

from jobcrawl import clock
from jobcrawl.items import RunRecord
from jobcrawl.store.connect import Store, open_store
from jobcrawl.store.values import nanoseconds

WEEKS = 8
CHUNK = 250_000
BOARDS = ["boss", "51job", "zhilian"]
WORDS = {
    "cities": "北京 北京 北京 上海 上海 上海 深圳 深圳 广州 杭州 成都 南京 武汉 西安 苏州 长沙 重庆 合肥",
    "levels": "初级 中级 高级 资深 助理",
    "roles": "Python开发工程师 Java开发工程师 算法工程师 数据分析师 测试工程师 前端工程师 运维 产品经理",
    "keywords": "python java 算法 数据分析",
    "educations": "any associate bachelor bachelor bachelor master doctorate",
    "skills": "Python Java SQL Linux Docker Redis MySQL Spark PyTorch Go Vue React Kafka Django Git C++",
    "benefits": "五险一金 带薪年假 年终奖 定期体检 餐补 股票期权",
    "sizes": "0-20人 20-99人 100-499人 500-999人 1000-9999人 10000人以上",
    "industries": "互联网 计算机软件 人工智能 金融 电子商务 制造业",
    "phrases": "负责后端服务的设计与开发； 参与需求评审和技术方案讨论； 维护数据平台并优化查询性能； "
    "编写单元测试和技术文档； 熟悉常用的数据结构与算法； 有良好的沟通能力和团队精神； "
    "跟踪线上问题并推动解决； 与产品团队协作完成迭代； 有大型项目经验者优先；",
}

_SIGHTINGS = """
INSERT INTO sightings (
    board, job_id, at, url, title, company, company_id, city, district, salary_text, salary_min, salary_max,
    salary_period, salary_months, currency, monthly_min, monthly_max, experience_min, experience_max,
    education, employment, is_agency, skills, benefits, description, refreshed_at, company_size,
    company_industry, keyword, run_id, search_id, is_baseline
)
SELECT
    board, job_id, at, concat('https://example.com/', board, '/', job_id),
    concat({levels}, {roles}), concat('虚构', toString(firm), '科技有限公司'), toString(firm),
    {cities}, '虚构区',
    if(isNull(low), '面议', concat(toString(thousands), '-', toString(thousands + 5), 'K')), low, low + 5000,
    if(isNull(low), '', 'month'), if(vacancy % 4 = 0, 13, NULL), if(isNull(low), '', 'CNY'), low, low + 5000,
    years, if(years = 0, NULL, years + 2), {educations}, if(vacancy % 25 = 1, 'internship', 'full_time'),
    firm % 20 = 0,
    arrayDistinct(arrayMap(i -> %(skills)s[1 + cityHash64(vacancy, i) % 16], range(4))),
    arrayDistinct(arrayMap(i -> %(benefits)s[1 + cityHash64(firm, i) % 6], range(3))),
    concat('虚构职位：', arrayStringConcat(
        arrayMap(i -> %(phrases)s[1 + cityHash64(vacancy, i) % 9], range(36))
    )),
    toDateTime(intDiv(at, 1000000000) - number % 86400),
    %(sizes)s[1 + firm % 6], %(industries)s[1 + intDiv(firm, 6) % 6], {keywords},
    concat(board, '-', toString(week)), board, week = 0
FROM (
    SELECT
        *,
        [0, 1, 3, 5, 8][1 + cityHash64(vacancy, 'years') % 5] AS years,
        5 + years * 2 + cityHash64(vacancy, 'pay') % 15 + 2 * (%(later)s AND number % 20 = 0) AS thousands,
        if(vacancy % 17 = 0, NULL, thousands * 1000) AS low,
        cityHash64(vacancy, 'firm') % %(firms)s AS firm
    FROM ({postings})
)
WHERE NOT %(later)s OR number % 5 = 0"""

_POSTINGS = f"""
SELECT * FROM (
    SELECT
        number,
        %(boards)s[1 + number % 3] AS board,
        lower(hex(intHash64(number))) AS job_id,
        number - (number % 5 = 4) AS vacancy,
        cityHash64(number, 'week') % {WEEKS} + %(later)s AS week,
        toUInt64(%(start)s + week * 604800000000000 + number) AS at
    FROM numbers(%(first)s, %(count)s)
) WHERE week < {WEEKS}"""

_LINKS = f"""INSERT INTO sightings (board, job_id, at, kind, vacancy_id)
SELECT board, job_id, at, 'linked', hex(intHash64(vacancy)) FROM ({_POSTINGS})"""

_CLOSURES = f"""INSERT INTO sightings (board, job_id, at, kind, is_closed)
SELECT board, job_id, at, 'missed', 1 FROM ({_POSTINGS}) WHERE number % 10 = 3"""

_ALL_LINKED = """INSERT INTO linked_runs
SELECT search_id, run_id, sum(written) FROM link_progress GROUP BY search_id, run_id"""


def fill(store: Store, postings: int) -> None:
    store.require_origin(made_up=True)
    start = clock.now() - timedelta(weeks=WEEKS - 1, hours=2)
    words = {name: text.split() for name, text in WORDS.items()}
    picks = {
        name: f"%({name})s[1 + cityHash64(vacancy, '{name}') % {len(choices)}]"
        for name, choices in words.items()
    }
    sightings = _SIGHTINGS.format(postings=_POSTINGS, **picks)
    shared = words | {"boards": BOARDS, "start": nanoseconds(start), "firms": postings // 20 + 1}
    for first in range(0, postings, CHUNK):
        params = shared | {"first": first, "count": min(CHUNK, postings - first)}
        for statement, later in ((sightings, 0), (sightings, 1), (_LINKS, 0), (_CLOSURES, 2)):
            store.query(statement, params | {"later": later})
    store.query(_ALL_LINKED)
    for run in store.query(
        "SELECT board, run_id, sum(written) AS found FROM link_progress GROUP BY board, run_id"
    ):
        week = int(run["run_id"].rpartition("-")[2])
        started_at = start + timedelta(weeks=week)
        store.write_run(
            RunRecord(
                run_id=run["run_id"],
                board=run["board"],
                search_id=run["board"],
                arguments={"keyword": ",".join(words["keywords"])},
                is_baseline=not week,
                started_at=started_at,
                finished_at=started_at + timedelta(hours=1),
                outcome="complete",
                requests=run["found"] // 20,
                postings=run["found"],
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("millions", type=float)
    postings = round(parser.parse_args().millions * 1_000_000)
    settings = Settings()
    settings.setmodule("jobcrawl.settings")
    if not (os.environ.get("JOBCRAWL_HOME") or settings["CLICKHOUSE_URL"]):
        parser.error("set JOBCRAWL_HOME or CLICKHOUSE_URL, so that your own store is left alone")
    started = time.monotonic()
    with open_store(settings) as store:
        if store.is_made_up() is not None:
            parser.error("the store is not empty: name a new JOBCRAWL_HOME or CLICKHOUSE_URL")
        fill(store, postings)
    print(f"{postings:,} postings in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
