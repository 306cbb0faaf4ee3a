"""Beat and its ledger on a real Redis, with the time moved on by hand."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from jobcrawl.alerts.send import send
from jobcrawl.sweeps.beat import LATE, SweepScheduler
from jobcrawl.sweeps.crawl import Crawl
from jobcrawl.sweeps.ledger import LEASE, QUEUE, Ledger
from jobcrawl.sweeps.model import Sweep
from jobcrawl.sweeps.schedule import create_app
from tests.support.servers import RedisServer

CRAWL = Crawl("s", "51job", {"keyword": "python"})
HOUR = 3600


class Schedule:
    def __init__(self, settings, **when):
        app = create_app(settings, {"s": Sweep(boards="51job", keywords="python", **when)})
        self.beats = [SweepScheduler(app) for _ in range(4)]
        self.ledger = self.beats[0].ledger

    def tick(self, seconds=0):
        """The number of tasks in the queue after all beats have looked at once."""
        Ledger.time += seconds
        with ThreadPoolExecutor() as threads:
            list(threads.map(SweepScheduler.tick, self.beats))
        return self.ledger.redis.llen(QUEUE)

    def take(self):
        assert self.ledger.redis.rpop(QUEUE)
        return self.ledger.start(CRAWL, self.ledger.entry(CRAWL).task_id).task_id


@pytest.fixture
def schedule(redis_url, project_settings, receiver, monkeypatch):
    monkeypatch.setattr(Ledger, "time", 1_800_000_000.5, raising=False)  # 16:00 in China
    monkeypatch.setattr("jobcrawl.sweeps.beat.send", lambda *alert: send(*alert).join())
    monkeypatch.setattr(Ledger, "now", lambda self: self.time)
    return lambda url=redis_url, **when: Schedule(
        project_settings(REDIS_URL=url, JOBCRAWL_ALERTS=receiver.url), **when
    )


def alert_to(receiver):
    [(_, alert)] = receiver.received
    assert alert["title"] == "jobcrawl: the sweep s/51job did not run"
    return alert["message"]


def test_a_cron_line_fires_on_time_and_once(schedule):
    beat = schedule(cron="0 17 * * *")
    assert [beat.tick(), beat.tick(HOUR - 1), beat.tick(1), beat.tick(1)] == [0, 0, 1, 1]
    beat.ledger.settle(CRAWL, beat.take())
    assert [beat.tick(23 * HOUR), beat.tick(HOUR)] == [0, 1]


def test_a_long_crawl_is_not_overlapped(schedule, receiver):
    beat = schedule(every="1h")
    assert beat.tick() == 1
    task_id = beat.take()
    Ledger.time += HOUR
    assert beat.ledger.renew(CRAWL, task_id)
    assert beat.tick() == 0
    assert not beat.ledger.start(CRAWL, task_id), "a redelivered message starts nothing"
    assert "its previous run is not over" in alert_to(receiver)


def test_a_silent_task_is_replaced_and_can_change_nothing(schedule):
    beat = schedule(every="1h")
    beat.tick()
    silent = beat.take()
    assert [beat.tick(LEASE - 1), beat.tick(1)] == [0, 1]
    assert not beat.ledger.renew(CRAWL, silent)
    beat.ledger.settle(CRAWL, silent)
    assert beat.take() != silent


def test_after_an_outage_a_running_task_gets_time_to_renew(schedule, tmp_path):
    with RedisServer(tmp_path / "redis") as redis:
        beat = schedule(redis.url, every="1h")
        beat.tick()
        task_id = beat.take()
        redis.kill()
        for scheduler in beat.beats:
            scheduler.tick()
        redis.start()
        assert beat.tick(2 * LEASE) == 0
        assert beat.ledger.renew(CRAWL, task_id)
        assert beat.tick() == 0


def test_a_lost_message_is_sent_again(schedule):
    beat = schedule(every="1h")
    beat.tick()
    beat.ledger.redis.delete(QUEUE)
    assert beat.tick(LEASE) == 1


def test_with_no_worker_nothing_piles_up_and_a_person_is_told(schedule, receiver):
    beat = schedule(every="1h")
    assert [beat.tick(), beat.tick(LEASE), beat.tick(LATE + 1)] == [1, 1, 1]
    assert "No worker has taken it" in alert_to(receiver)


def test_what_was_missed_while_no_beat_ran_is_run_once(schedule, receiver):
    schedule(cron="0 8 * * *").tick()
    assert schedule(cron="0 8 * * *").tick(72 * HOUR) == 1
    assert "due at 2027-01-18 08:00" in alert_to(receiver)
