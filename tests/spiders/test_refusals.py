import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.errors import JobcrawlError
from jobcrawl.replies import (
    HOUR,
    MINUTE,
    Challenged,
    Refused,
    Reload,
    RequestFailed,
    Retry,
    SignedOut,
    Skip,
    UnknownReply,
)
from tests.spiders.captures import BOARDS, REFUSALS
from tests.spiders.driver import SPIDERS, make_spider, reply_to
from tests.support.shell import needs_shared


def verdict_on(board, body, status=200, headers=None, *, is_list=True):
    """The verdict and what follows when its retries or its reload are used up."""
    spider = make_spider(board)
    request = next(spider.seeds())
    try:
        spider.check(reply_to(request if is_list else request.replace(cb_kwargs={}), body, status, headers))
    except (Retry, Reload) as verdict:
        return verdict, verdict.then
    except JobcrawlError as verdict:
        return (verdict,)
    return ()


def kinds(*args, **kwargs):
    return [type(verdict) for verdict in verdict_on(*args, **kwargs) if verdict]


@needs_shared
@pytest.mark.parametrize(("path", "status", "expected"), REFUSALS)
def test_captured_refusals(path, status, expected):
    assert kinds(path.split("/")[0], (BOARDS / path).read_bytes(), status) == expected


@pytest.mark.parametrize(
    ("board", "codes", "expected"),
    [
        ("boss", [7, 1011, 200404], [SignedOut]),
        ("boss", [31, 32, 35, 38, 5002, 5003, 5004], [Refused]),
        ("boss", [36, 5012], [Challenged]),
        ("boss", [37, 120, 121, 122], [Reload, Challenged]),
        ("boss", [9], [Retry, Refused]),
        ("boss", [1], [Retry, RequestFailed]),
        ("boss", [0, 5, 17, 19, None], [UnknownReply]),
        ("51job", ["110104"], [SignedOut]),
        ("51job", ["100000", "100012"], [Retry, RequestFailed]),
        ("51job", ["1", "110011", "100004", "7", None], [UnknownReply]),
        ("zhilian", [210], [SignedOut]),
        ("zhilian", [500], [Retry, RequestFailed]),
        ("zhilian", [200, 211, 404, None], [UnknownReply]),
    ],
)
def test_codes(board, codes, expected):
    for code in codes:
        assert kinds(board, {"status" if board == "51job" else "code": code}) == expected, code


@pytest.mark.parametrize("board", SPIDERS)
@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (401, b"", [SignedOut]),
        (403, b"{}", [Refused]),
        (429, b"slow down", [Refused]),
        (500, b"{}", [Retry, RequestFailed]),
        (503, b"<html>", [Retry, RequestFailed]),
        (404, b"{}", [UnknownReply]),
        (302, b"", [UnknownReply]),
        (200, b"", [Retry, RequestFailed]),
        (200, b"<html>\xff</html>", [UnknownReply]),
        (200, b"[]", [UnknownReply]),
    ],
)
def test_what_all_boards_share(board, status, body, expected):
    assert kinds(board, body, status) == expected


@pytest.mark.parametrize(
    ("board", "location", "expected"),
    [
        ("boss", "/web/passport/zp/security.html?seed=SECRET", [Reload, Challenged]),
        ("boss", "https://www.zhipin.com/web/passport/zp/verify.html?t=SECRET", [Challenged]),
        ("boss", "/web/user/safe/verify-slider", [Challenged]),
        ("boss", "/web/passport/zp/403.html?code=31", [Refused]),
        ("boss", "/web/user/?ka=SECRET", [SignedOut]),
        ("boss", "/web/geek/jobs?salary=403&token=SECRET", [UnknownReply]),
        ("boss", "http://[SECRET", [UnknownReply]),
        ("zhilian", "https://passport.zhaopin.com/login?at=SECRET", [SignedOut]),
    ],
)
def test_redirects_go_by_their_path_and_quote_no_query(board, location, expected):
    verdicts = verdict_on(board, b"", 302, {"Location": location})
    assert [type(verdict) for verdict in verdicts] == expected
    assert "SECRET" not in str(verdicts[-1])


@pytest.mark.parametrize(
    ("board", "page", "expected"),
    [
        ("boss", "<title>请稍候</title>", [Reload, Challenged]),
        ("boss", "<h1>访问受限</h1>", [Refused]),
        ("51job", "<script>var arg1='00FF'</script>", [Challenged]),
        ("51job", "请进行验证", [Challenged]),
        ("zhilian", "<script>EO_Bot_Ssid</script>", [Challenged]),
        ("zhilian", "<script>EO-Bot-Js-Token</script>", [Challenged]),
    ],
)
def test_pages(board, page, expected):
    assert kinds(board, page.encode()) == expected


def test_how_long_a_block_pauses():
    assert verdict_on("51job", b"", 405)[0].pause == 35 * MINUTE
    assert verdict_on("boss", {"code": 31})[0].pause == 24 * HOUR


def listing(board, rows, count=1):
    return {
        "boss": {"code": 0, "zpData": {"jobList": rows, "resCount": count}},
        "51job": {"status": "1", "resultbody": {"job": {"items": rows, "totalcount": count}}},
        "zhilian": {"code": 200, "data": {"list": rows, "count": count}},
    }[board]


@pytest.mark.parametrize("board", SPIDERS)
@pytest.mark.parametrize("rows", [None, {}, "none", [{"renamed": "1"}], [None]])
def test_a_success_with_no_readable_list_is_unknown(board, rows):
    assert kinds(board, listing(board, rows)) == [UnknownReply]


def test_empty_lists():
    assert kinds("boss", listing("boss", [], 0)) == kinds("zhilian", listing("zhilian", [], 0)) == []
    assert kinds("51job", listing("51job", [], 0)) == [Retry]
    assert kinds("zhilian", listing("zhilian", [], 100)) == [Challenged]


def test_markers_count_for_nothing_within_json():
    row = {"jobId": "1", "jobName": "验证工程师", "jobDescribe": "访问验证 访问被阻断 renderData"}
    assert kinds("51job", listing("51job", [row])) == []


def test_boss_counting_results_that_it_does_not_show_is_no_empty_market():
    assert kinds("boss", listing("boss", [], 450)) == [UnknownReply]


def test_boss_without_salaries_is_signed_out():
    row = {"encryptJobId": "a", "jobName": "Python", "salaryDesc": ""}
    assert kinds("boss", listing("boss", [row])) == [SignedOut]
    assert kinds("boss", listing("boss", [row, row | {"salaryDesc": "面议"}])) == []
    assert kinds("boss", {"code": 0, "zpData": {"jobInfo": row}}, is_list=False) == [SignedOut]


@pytest.mark.parametrize(
    ("board", "reply", "expected"),
    [
        ("boss", {"code": 1}, [Skip]),
        ("boss", {"code": 36}, [Challenged]),
        ("boss", {"code": 0, "zpData": {}}, [UnknownReply]),
        ("51job", {"status": "100004"}, [Skip]),
        ("51job", {"status": "1", "resultbody": {}}, [UnknownReply]),
        ("zhilian", {"code": 404}, [Skip]),
        ("zhilian", {"code": 200}, [Skip]),
        ("zhilian", {"code": 210}, [SignedOut]),
        ("zhilian", {"code": 200, "data": {"isVerification": True}}, [Challenged]),
    ],
)
def test_details(board, reply, expected):
    assert kinds(board, reply, is_list=False) == expected


anything = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 2000) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(list(SPIDERS)), anything, anything)
def test_any_list_and_count_get_a_verdict_or_pass(board, rows, count):
    assert kinds(board, listing(board, rows, count)) in ([], [UnknownReply], [Retry], [Challenged])
