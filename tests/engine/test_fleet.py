import signal

import pytest
import redis

from jobcrawl.checkpoint.connect import unfinished_runs
from jobcrawl.checkpoint.pushed import PushedSearches
from jobcrawl.sandbox.market import TEN_CITIES, Market
from jobcrawl.sandbox.server import Sandbox
from tests.support.servers import ClickHouseServer, RedisServer, wait_until
from tests.support.stored import job_ids, listed, outcomes, query

DETAILS = {"keyword": "python", "city": "上海", "details": "true"}


@pytest.fixture
def servers(shell, tmp_path):
    with RedisServer(tmp_path / "redis") as queue, ClickHouseServer(tmp_path / "clickhouse") as store:
        shell.env |= {"REDIS_URL": queue.url, "CLICKHOUSE_URL": store.url()}
        yield queue, store


def workers_of(url):
    server = redis.Redis.from_url(url)
    return sum(server.zcard(key) for key in server.keys("*:workers"))


def test_four_workers_outlive_a_kill_and_restarts_of_both_servers(shell, servers, tmp_path):
    with Sandbox(Market(seed=2, size=280)) as board:
        shell.env["JOBCRAWL_BASE_URL"] = board.url
        board.latency = 0.5
        workers = [shell.start_crawl("boss", **DETAILS, JOBCRAWL_HOME=tmp_path / str(n)) for n in range(4)]
        wait_until(lambda: workers_of(shell.env["REDIS_URL"]) == 4)
        board.latency = 0.05
        wait_until(lambda: len(board.log) > 40)
        workers.pop().kill()
        for server, due in zip(servers, (80, 140), strict=True):
            wait_until(lambda due=due: len(board.log) > due)
            server.kill()
            assert "Waiting up to" in next(line for line in workers[0].stderr if "WARNING" in line)
            server.start()
        results = [shell.finish(worker) for worker in workers]
    assert [result.returncode for result in results] == [0, 0, 0], results[0].output
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "boss"), ["complete"])
    assert query(shell, "SELECT job_id FROM jobs WHERE description = ''") == []
    assert redis.Redis.from_url(shell.env["REDIS_URL"]).keys("boss:*") == []


def test_five_workers_keep_one_pace(shell, board, each_backend, project_settings):
    # Without Redis a search has one worker, so there each has a search of its own.
    searches = [DETAILS | ({} if each_backend == "redis" else {"keyword": f"python,k{n}"}) for n in range(5)]
    for search in searches:
        shell.start_crawl("boss", "-s", "DOWNLOAD_DELAY=0.5", **search)
    wait_until(lambda: sum(run.workers for run in unfinished_runs(project_settings())) == 5, 120)
    first = len(board.log)
    wait_until(lambda: len(board.log) >= first + 9)
    times = [entry.time for entry in board.log[first : first + 9]]
    # Only the lower bound is tested: a busy machine may send later, and may delay the first.
    assert times[-1] - times[0] > 7 * 0.5


@pytest.mark.parametrize("away", [0, 1], ids=["redis", "clickhouse"])
def test_a_long_outage_stops_the_run_resumably(shell, board, servers, away):
    board.latency = 0.02
    process = shell.start_crawl("boss", **DETAILS, JOBCRAWL_OUTAGE_TIMEOUT=1)
    wait_until(lambda: len(board.log) > 10)
    servers[away].kill()
    stopped = shell.finish(process)
    assert stopped.returncode == 1
    assert ("REDIS_URL", "CLICKHOUSE_URL")[away] in stopped.stderr
    servers[away].start()
    board.latency = 0
    assert shell.crawl("boss", **DETAILS).returncode == 0
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "boss"), ["complete"])
    assert len(board.log) <= 93 + 1


@pytest.mark.parametrize("name", ["REDIS_URL", "CLICKHOUSE_URL"])
def test_an_absent_server_is_named_before_anything_is_sent(shell, board, name):
    scheme = name.removesuffix("_URL").lower()
    result = shell.crawl("boss", keyword="python", **{name: f"{scheme}://me:hunter2@127.0.0.1:9/0"})
    assert (result.returncode, board.log) == (1, [])
    assert name in result.stderr
    assert "hunter2" not in result.output


def test_a_second_signal_ends_a_crawl_whose_store_is_frozen(shell, board, servers):
    board.latency = 0.02
    process = shell.start_crawl("boss", "-L", "INFO", "-s", "LOGSTATS_INTERVAL=0.2", **DETAILS)
    wait_until(lambda: board.log)
    servers[1].process.send_signal(signal.SIGSTOP)
    for said in ("waiting for the store", "Received SIGTERM"):
        assert any(said in line for line in process.stderr)
        process.terminate()
    assert shell.finish(process, timeout=60).returncode == 130


@pytest.mark.parametrize("more", ['"fresh": true', '"max_requests": 5', '"city": {"name": "上海"}'])
def test_a_pushed_search_that_would_do_harm_is_dropped(redis_url, project_settings, more):
    searches = PushedSearches(project_settings(REDIS_URL=redis_url), "boss")
    searches.server.rpush(searches.key, f'{{"keyword": "go", {more}}}', '{"keyword": ["c", 51]}')
    assert next(searches.wait(dict))[1] == {"keyword": "c,51"}
    assert searches.server.llen(searches.key) == 1


def test_a_waiting_worker_waits_for_the_store_too(shell, redis_url):
    redis.Redis.from_url(redis_url).rpush("zhilian:start_urls", '{"keyword": "python"}')
    worker = shell.start_crawl("zhilian", REDIS_URL=redis_url, CLICKHOUSE_URL="clickhouse://127.0.0.1:9")
    assert any("Waiting up to" in line for line in worker.stderr)
    worker.terminate()
    assert shell.finish(worker, timeout=20).returncode == 130


def test_waiting_workers_take_pushed_searches(shell, board, redis_url):
    server = redis.Redis.from_url(redis_url)
    workers = [shell.start_crawl("zhilian", REDIS_URL=redis_url) for _ in range(2)]
    pushed = ["nonsense", '{"keyword": "python", "city": "杭洲"}', '{"keyword": "python", "city": ["上海"]}']
    server.rpush("zhilian:start_urls", *pushed)
    wait_until(lambda: not server.llen("zhilian:start_urls"))
    server.lpush("zhilian:start_urls", '{"keyword": "python"}')
    wait_until(lambda: not server.llen("zhilian:start_urls"))
    assert [worker.poll() for worker in workers] == [None, None]
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "zhilian"), ["complete", "complete"])
    for worker in workers:
        worker.terminate()
    assert "杭州" in "".join(shell.finish(worker).stderr for worker in workers)


def test_a_search_run_again_reads_everything_and_records_a_change(shell, board, redis_url):
    shell.env["REDIS_URL"] = redis_url
    shell.crawl("zhilian", keyword="python", city="上海")
    paid = next(each for each in board.market.postings("zhilian") if each.salary_period == "month")
    board.market.edit(paid)
    shell.crawl("zhilian", keyword="python", city="上海")
    assert len(board.log) == 2 * 5
    assert query(shell, "SELECT job_id, field FROM job_changes") == [
        {"job_id": paid.job_id, "field": "salary_text"}
    ]


def test_a_shutdown_amid_timed_and_full_batches_loses_and_doubles_nothing(shell, clickhouse_url):
    shell.env["CLICKHOUSE_URL"] = clickhouse_url
    at_once = ("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=16")
    search = {"keyword": "python", "city": ",".join(TEN_CITIES)}
    with Sandbox(Market(seed=4, size={"51job": 4000}, cities=TEN_CITIES)) as board:
        shell.env["JOBCRAWL_BASE_URL"] = board.url
        board.latency = 0.1
        process = shell.start_crawl("51job", *at_once, **search)
        wait_until(lambda: len(board.log) > 20)
        process.terminate()
        assert shell.finish(process).returncode == 130
        assert shell.crawl("51job", *at_once, **search).returncode == 0
    assert job_ids(shell) == listed(board, "51job")
    assert query(shell, "SELECT postings FROM runs") == [{"postings": 4000}]
