import asyncio
from dataclasses import replace

from jobcrawl.history.lookups import described, known, profiled, unlinked, unlinked_among
from jobcrawl.history.runs import begin, conclude
from jobcrawl.history.together import SharedLookup
from jobcrawl.items import CompanyProfile
from tests.store.rows import batch_on, column, crawl, day, pay, posting, postings, run_on


def test_the_baseline_lasts_until_a_full_run_has_finished(store):
    runs = [
        crawl(store, 0, postings(1), "refused"),
        crawl(store, 1, postings(2), since=day(0)),
        crawl(store, 2, postings(2), since=day(1)),
        crawl(store, 3, postings(3), "partial"),
        crawl(store, 4, postings(4) * 2),
    ]
    assert [run.is_baseline for run in runs] == [True, True, False, True, False]
    assert [(run.postings, run.new_postings) for run in runs] == [(1, 1), (2, 1), (2, 0), (3, 1), (4, 1)]
    assert column(store, "is_baseline") == {"0": True, "1": True, "2": True, "3": False}


def test_last_is_the_start_of_the_last_run_that_left_no_gap(store):
    def last_after(number, outcome, since):
        store.write_run(replace(begin(store, run_on(number), since), outcome=outcome))
        record = begin(store, run_on(20), "last")
        return record.since, record.kind

    assert last_after(0, "complete", day(-1)) == (None, "full")
    assert last_after(1, "complete", None) == (day(1), "refresh")
    for number, outcome in enumerate(["partial", "suspect", "refused", "out_of_budget"], 2):
        assert last_after(number, outcome, "last")[0] == day(1)
    assert last_after(6, "complete", day(5))[0] == day(1)
    assert last_after(7, "complete", "last")[0] == day(7)


def test_two_misses_close_a_posting_and_a_return_reopens_it(store):
    crawl(store, 0, postings(3))
    assert crawl(store, 1, postings(1)).closed_postings == 0
    crawl(store, 1.5, [posting(1)], search="another")
    closing = crawl(store, 2, postings(1))
    assert closing.closed_postings == 1
    assert conclude(store, replace(closing, outcome="interrupted")) == closing
    assert column(store, "status") == {"0": "open", "1": "open", "2": "closed"}
    assert crawl(store, 3, postings(1)).closed_postings == 1
    assert column(store, "closed_at")["2"] == closing.finished_at
    store.write(batch_on(4, posting(2), posting(0, is_detail=True, is_closed=True)))
    store.write(batch_on(5, posting(0, is_detail=True, is_closed=True)))
    assert column(store, "status") == {"0": "closed", "1": "closed", "2": "open"}
    assert (column(store, "closed_at")["0"], column(store, "closed_at")["2"]) == (day(4), None)


def test_a_run_that_may_have_missed_postings_closes_nothing(store):
    crawl(store, 0, postings(2))
    crawl(store, 1, postings(1))
    for excuse in [{"outcome": "partial"}, {"outcome": "refused"}, {"since": day(1)}, {"is_census": False}]:
        crawl(store, 2, postings(1), **excuse)
    for number in (3, 4):
        crawl(store, number, postings(1), search="with a city removed")
    assert set(column(store, "status").values()) == {"open"}


def test_lookups_see_only_their_board_and_the_latest_detail(store):
    store.write(batch_on(0, posting(1, digest=5, is_detail=True), posting(2), posting(3, board="boss")))
    store.write(batch_on(1, posting(1, digest=2**63 - 1, is_detail=True), posting(1, digest=7)))
    assert described(store, "51job", "1234") == {"1": 2**63 - 1}
    assert known(store, "51job", map(str, range(40_000))) == {"1", "2"}
    store.write(batch_on(1, CompanyProfile(board="51job", company_id="c")))
    assert profiled(store, "51job", "cd") == {"c"}
    assert profiled(store, "boss", "cd") == known(store, "51job", []) == set()


def test_postings_stay_unlinked_until_their_lot_is_done_with(store):
    run = run_on(0)
    store.write(batch_on(0, *postings(3), run=run))
    cut_short = unlinked(store, 2)
    assert [next(cut_short), next(cut_short)] == [("51job", ["0", "1"]), ("51job", ["2"])]
    assert list(unlinked(store, 2)) == [("51job", ["2"])]
    assert list(unlinked(store, 2)) == []
    late = [posting(0), posting(1, **pay(9)), posting(2, description="职责", is_detail=True)]
    store.write(batch_on(1, *late, run=run))
    assert list(unlinked(store, 9)) == [("51job", ["1", "2"])]
    store.write(batch_on(2, *postings(3)))
    assert list(unlinked(store, 9)) == [("51job", ["1"])]


def test_a_gap_that_a_repeat_would_leave_again_does_not_hold_last_back(store):
    lossy = {"slices_capped": 2, "slices_lossy": 2}
    for number, counts in enumerate([lossy, lossy | {"slices_short": 1}, lossy | {"slices_capped": 3}]):
        store.write_run(replace(run_on(number), outcome="partial", counts=counts))
    assert begin(store, run_on(20), "last").since == day(0)


def test_postings_linked_early_are_not_linked_again_at_the_end(store):
    store.write(batch_on(0, posting(1), posting(2)))
    assert list(unlinked_among(store, "51job", ["1", "absent"])) == [("51job", ["1"])]
    assert list(unlinked(store, 9)) == [("51job", ["2"])]


def test_lookups_that_wait_together_share_one_query():
    queries = []

    async def look_up(ids):
        queries.append(ids)
        await asyncio.sleep(0.01)
        return ids

    async def pages():
        lookup = SharedLookup(look_up)
        first = asyncio.create_task(lookup.ask("a"))
        while not queries:
            await asyncio.sleep(0)
        return await asyncio.gather(first, lookup.ask("b"), lookup.ask("cd"))

    assert asyncio.run(pages()) == [{"a"}, set("bcd"), set("bcd")]
    assert len(queries) == 2
