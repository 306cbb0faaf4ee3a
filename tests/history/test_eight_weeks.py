"""A market that is edited week by week, beside a plain account of what its history should be."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.store.rows import crawl, day, pay, posting

BLOCKED_WEEK = 4


def edited(row, chance):
    edit = chance.choice([pay(chance.choice([10, 12])), {"title": chance.choice(["Python开发", "后端开发"])}])
    return replace(row, skills=row.skills[::-1], **(edit if chance.random() < 0.3 else {}))


@pytest.mark.parametrize("seed", range(2))
def test_history_equals_the_truth(store, seed):
    chance = random.Random(seed)
    live, removed, shown, truth, misses, changes = {}, {}, {}, {}, {}, set()
    for week in range(8):
        number = 24 - 7 * (7 - week)
        now = day(number)
        for source, target, share in [(removed, live, 0.15), (live, removed, 0.1)]:
            for job_id in chance.sample(sorted(source), round(share * len(source))):
                target[job_id] = source.pop(job_id)
        live = {job_id: edited(row, chance) for job_id, row in live.items()}
        for job_id in (f"{week}-{n}" for n in range(20 if week else 200)):
            live[job_id] = posting(job_id, **pay(10), skills=["Go", "SQL"])

        seen = {} if week == BLOCKED_WEEK else live
        run = crawl(store, number, [replace(row, refreshed_at=now) for row in seen.values()])
        assert run.outcome == ("suspect" if week == BLOCKED_WEEK else "complete")

        for job_id, row in seen.items():
            for field in ("title", "salary_text"):
                old, new = getattr(shown.get(job_id, row), field), getattr(row, field)
                if old != new:
                    changes.add((job_id, field, old, new, now))
            shown[job_id], misses[job_id] = row, 0
            truth.setdefault(job_id, {"job_id": job_id, "first_seen": now, "is_baseline": not week})
            truth[job_id] |= {"last_seen": now, "closed_at": None}
        for job_id in (truth.keys() - seen.keys()) if seen else ():
            misses[job_id] += 1
            if misses[job_id] == 2:
                truth[job_id]["closed_at"] = now + timedelta(minutes=1)

        jobs = store.query("SELECT job_id, first_seen, is_baseline, last_seen, closed_at FROM jobs")
        assert {row["job_id"]: row for row in jobs} == truth

    sql = "SELECT job_id, field, old_value, new_value, changed_at FROM job_changes"
    assert sorted(tuple(row.values()) for row in store.query(sql)) == sorted(changes)
    closed = {row["job_id"] for row in store.query("SELECT job_id FROM jobs WHERE status = 'closed'")}
    assert closed == {job_id for job_id, row in truth.items() if row["closed_at"]}
    assert closed
    assert closed.isdisjoint(live)
