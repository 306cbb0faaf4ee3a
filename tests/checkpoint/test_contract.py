"""One contract, kept by the SQLite checkpoint and the Redis one."""

import itertools
import time
from dataclasses import replace
from datetime import timedelta

import pytest
import redis
from hypothesis import given, settings
from hypothesis import strategies as st

from jobcrawl import clock
from jobcrawl.checkpoint.connect import open_checkpoint, unfinished_runs
from jobcrawl.checkpoint.contract import MAX_STRIKES, Done, Exchange, Header, Task
from jobcrawl.errors import Interrupted, JobcrawlError
from jobcrawl.items import RunRecord

numbers = itertools.count()


def task(key, priority=0):
    return Task(key, priority, f'["{key}", "中文\\n/"]')


def keys(answer):
    return [each.key for each in answer.tasks]


class Search:
    def __init__(self, settings):
        self.settings = settings
        self.id = f"search{next(numbers)}"

    def header(self, **rules):
        run_id = f"run{next(numbers)}"
        record = RunRecord(
            run_id=run_id,
            board="boss",
            search_id=self.id,
            arguments={"keyword": "前端"},
            started_at=clock.now(),
        )
        return Header(record, "store", **rules)

    def start(self, seeds, **rules):
        worker = open_checkpoint(self.settings, "boss", self.id)
        assert worker.create(self.header(**rules), seeds, worker.find())
        return worker

    def join(self):
        worker = open_checkpoint(self.settings, "boss", self.id)
        assert worker.join(worker.find())
        return worker

    def kill(self, worker):
        if self.settings["REDIS_URL"]:
            worker.server.zadd(f"{worker.name}:workers", {worker.worker: 0})
        worker.close()


@pytest.fixture
def search(each_backend, project_settings):
    return Search(project_settings())


@pytest.fixture
def fleet(redis_url, project_settings):
    return Search(project_settings(REDIS_URL=redis_url))


def test_tasks_come_whole_by_priority_then_arrival(search):
    seeds = [task("z"), task("low", -1_000_000), task("a"), task("high", 1_000_000), task("z", 5)]
    answer = search.start(seeds).exchange(Exchange(wanted=9))
    assert answer.tasks == [seeds[3], seeds[0], seeds[2], seeds[1]]
    assert (answer.depth.queued, answer.depth.leased, answer.must_record) == (0, 4, False)


def test_a_repeated_acknowledgement_counts_once(search):
    worker = search.start([task("a")])
    worker.exchange(Exchange(wanted=1))
    for _ in range(2):
        answer = worker.exchange(Exchange(done=[Done("a", [task("a"), task("b")], {"slices": 2})]))
    assert (answer.depth.queued, answer.depth.counts) == (1, {"slices": 2})


def test_a_lease_granted_in_a_lost_answer_comes_back(search):
    worker = search.start([task("a")])
    for _ in range(2):
        assert keys(worker.exchange(Exchange(wanted=1, holds_nothing=True))) == ["a"]


def test_a_request_that_kills_workers_is_buried_and_tried_again_after_the_outcome(search):
    worker = search.start([task("poison")])
    for strikes in range(MAX_STRIKES):
        assert [each.strikes for each in worker.exchange(Exchange(wanted=1)).tasks] == [strikes]
        search.kill(worker)
        worker = search.join()
    answer = worker.exchange(Exchange(wanted=1))
    assert (answer.tasks, answer.depth.dead, answer.must_record) == ([], 1, True)
    assert unfinished_runs(search.settings)[0].dead_letters == ["Every worker that took poison died."]
    worker.finish(replace(search.header().record, outcome="failed"))
    assert not worker.leave()
    worker.close()
    assert search.join().exchange(Exchange(wanted=1)).tasks == [task("poison")]


def test_leaving_gives_leases_back_without_blame(search):
    worker = search.start([task("a")])
    worker.exchange(Exchange(wanted=1))
    assert worker.leave()
    worker.close()
    assert search.join().exchange(Exchange(wanted=1)).tasks == [task("a")]


def test_a_level_waits_for_the_one_above_and_the_limit_holds(search):
    worker = search.start([task("a"), task("b")], by_level=True, max_queued=3)
    worker.exchange(Exchange(wanted=9))
    assert not worker.exchange(Exchange(wanted=9, done=[Done("a", [task("c", -1), task("d", -1)], {})])).tasks
    answer = worker.exchange(Exchange(wanted=9, done=[Done("b", [task("d", -1)], {})]))
    assert (keys(answer), answer.depth.counts) == (["c"], {"pages_left": 1})


def test_a_run_is_idle_since_its_last_request_was_done(search, monkeypatch):
    worker = search.start([task("a"), task("b")])
    began = clock.now()
    worker.exchange(Exchange(wanted=2))
    for days, exchange in enumerate([Exchange(done=[Done("a", [], {})]), Exchange(failed=[("b", "404")])], 1):
        monkeypatch.setattr(clock, "now", lambda days=days: began + timedelta(days=days))
        worker.exchange(exchange)
    [run] = unfinished_runs(search.settings)
    assert run.header.active_at == pytest.approx((began + timedelta(days=1)).timestamp(), abs=1)


def test_a_finished_run_is_forgotten(search):
    worker = search.start([])
    assert worker.exchange(Exchange()).must_record
    worker.finish(replace(search.header().record, outcome="complete"))
    assert not worker.leave()
    worker.close()
    assert unfinished_runs(search.settings) == []
    if url := search.settings["REDIS_URL"]:
        assert redis.Redis.from_url(url).keys() == []


@settings(max_examples=25)
@given(
    links=st.lists(st.lists(st.integers(0, 11), max_size=4), min_size=12, max_size=12),
    moves=st.lists(st.sampled_from(["take", "ack", "ack", "return", "kill"]), max_size=25),
)
def test_whatever_happens_each_reachable_task_is_done_once(search, links, moves):
    search = Search(search.settings)
    worker, held, kills = search.start([task("0")]), [], 0
    for move in itertools.chain(moves, itertools.cycle(["take", "ack"])):
        exchange = Exchange(wanted=2 if move == "take" else 0)
        if move == "kill" and (kills := kills + 1) < MAX_STRIKES:
            search.kill(worker)
            worker, held = search.join(), []
        elif move == "ack" and held:
            key = held.pop()
            exchange.done = [Done(key, [task(str(n), n % 3) for n in links[int(key)]], {key: 1})]
        elif move == "return" and held:
            exchange.returned = [held.pop()]
        answer = worker.exchange(exchange)
        held += keys(answer)
        assert answer.depth.leased == len(held)
        if answer.must_record:
            break
    worker.close()
    reachable = {0}
    for _ in links:
        reachable |= {n for known in reachable for n in links[known]}
    assert answer.depth.counts == {str(n): 1 for n in reachable}


def test_exactly_one_worker_records_and_the_others_hear_the_outcome(fleet):
    first, second = fleet.start([task("a")]), fleet.join()
    first.exchange(Exchange(wanted=1))
    assert not second.exchange(Exchange(wanted=1)).must_record
    assert first.exchange(Exchange(done=[Done("a", [], {})])).must_record
    assert not second.exchange(Exchange()).must_record
    result = replace(fleet.header().record, outcome="partial", finished_at=clock.now())
    first.finish(result)
    assert not first.leave()
    assert second.exchange(Exchange()).result == result
    assert not second.leave()
    assert second.server.keys() == []


def test_another_worker_records_when_the_recorder_dies(fleet):
    first, second = fleet.start([]), fleet.join()
    assert first.exchange(Exchange()).must_record
    fleet.kill(first)
    assert second.exchange(Exchange()).must_record


def test_a_lease_runs_out_unless_it_is_renewed(fleet):
    slow, other = fleet.start([task("a")]), fleet.join()
    slow.lease_seconds = 0.2
    slow.exchange(Exchange(wanted=1))
    time.sleep(0.3)
    slow.exchange(Exchange())
    assert not other.exchange(Exchange(wanted=1)).tasks
    time.sleep(0.3)
    assert keys(other.exchange(Exchange(wanted=1))) == ["a"]


def test_of_two_workers_that_start_together_one_creates_the_run(fleet):
    late = open_checkpoint(fleet.settings, "boss", fleet.id)
    assert late.find() is None
    fleet.start([task("a")])
    assert not late.create(fleet.header(), [task("a")], None)


def test_workers_of_a_replaced_or_lost_run_are_told_which(fleet):
    old, new = fleet.start([task("a")]), fleet.start([task("a")])
    with pytest.raises(Interrupted, match="afresh"):
        old.exchange(Exchange())
    new.server.flushall()
    with pytest.raises(JobcrawlError, match="lost the run"):
        new.exchange(Exchange())
