from tests.store.rows import column, crawl, day, pay, posting, postings


def outcomes(store, counts, **fields):
    return [crawl(store, number, postings(count), **fields).outcome for number, count in enumerate(counts)]


def test_a_lasting_fall_becomes_normal_but_zero_never_does(store):
    assert outcomes(store, [50, 25, 25, 25], outcome="partial") == [
        "partial",
        "suspect",
        "suspect",
        "partial",
    ]
    assert outcomes(store, [50, 0, 0, 0, 0], search="blocked") == ["complete", *["suspect"] * 4]
    assert set(column(store, "status").values()) == {"open"}


def test_small_searches_and_refreshes_may_bring_few(store):
    assert outcomes(store, [6, 2, 0]) == ["complete"] * 3
    refreshes = [(1, 1, 60), (2, 1, 3), (2.1, 0.1, 0), (3.1, 1, 0)]
    runs = [crawl(store, n, postings(count), since=day(n - days)) for n, days, count in refreshes]
    assert [run.outcome for run in runs] == ["complete", "complete", "complete", "suspect"]


def test_one_keyword_or_city_cannot_hide_behind_the_others(store):
    arguments = {"keyword": "ai,python", "city": "上海,杭州"}
    ai = [posting(f"ai{number}", keyword="AI") for number in range(12)]
    hangzhou = [posting(f"hz{number}", city="杭州") for number in range(12)]
    crawl(store, 0, postings(40) + ai + hangzhou, arguments=arguments)
    for number in range(1, 5):
        cause = crawl(store, number, postings(40) + hangzhou, arguments=arguments).cause
        assert cause == "The keyword ai brought 0 postings, where recent runs brought about 12."
    assert crawl(store, 5, postings(40) + ai, arguments=arguments).cause.startswith("The city 杭州 brought 0")


def test_an_emptied_field_is_doubted_but_absent_details_are_not(store):
    listed = postings(20, **pay(9))
    crawl(store, 0, listed + postings(20, **pay(9), description="职责", is_detail=True))
    assert crawl(store, 1, listed).outcome == "complete"
    doubted = crawl(store, 2, postings(20, salary_text="\ue035\ue031K"))
    assert doubted.outcome == "suspect"
    assert doubted.cause == "The field salary is filled in 0% of rows, against a usual 100%."
    assert "description" in crawl(store, 3, listed + postings(20, **pay(9), is_detail=True)).cause
