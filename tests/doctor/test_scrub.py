import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.doctor.scrub import scrubbed
from jobcrawl.normalize.posting import clean
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.sandbox.wording import PERSONAL, SECRET
from jobcrawl.search.slices import Slice
from tests.spiders.captures import BOARDS, REFUSALS, lists_of
from tests.spiders.driver import SPIDERS, make_spider, reply_to, sender
from tests.support.shell import needs_shared


def first_request(spider):
    return next(spider.seeds())


def scrub(board, body, status=200):
    spider = make_spider(board)
    return scrubbed(spider, reply_to(first_request(spider), body, status))


def parsed(board, body):
    spider = make_spider(board)
    listing = spider.read_list(orjson.loads(body), Slice(keyword="python", city="上海"))
    filters = [*spider.filters, spider.place_filter]
    rows = [(clean(spider.read_row(row)), [each.codes_of(row) for each in filters]) for row in listing.rows]
    return listing.count, listing.has_more, rows


def verdict(board, body, status):
    spider = make_spider(board)
    with pytest.raises(Exception) as raised:
        spider.check(reply_to(first_request(spider), body, status))
    return raised.type, str(raised.value)


@pytest.fixture(scope="module")
def lists():
    with Sandbox(Market(size=100)) as sandbox:
        spiders = map(make_spider, SPIDERS)
        return {spider.name: sender(spider, sandbox.url)(first_request(spider)).body for spider in spiders}


@pytest.mark.parametrize("board", SPIDERS)
def test_a_list_loses_its_people_and_keeps_its_postings(board, lists):
    saved = scrub(board, lists[board])
    assert [mark for mark in PERSONAL if mark.encode() in lists[board]]
    assert not [mark for mark in (*PERSONAL, SECRET) if mark.encode() in saved]
    assert parsed(board, saved) == parsed(board, lists[board])


@needs_shared
@pytest.mark.parametrize("board", SPIDERS)
def test_captured_lists_parse_to_the_same_postings(board):
    assert lists_of(board)
    for path in lists_of(board):
        assert parsed(board, scrub(board, path.read_bytes())) == parsed(board, path.read_bytes()), path.name


@needs_shared
@pytest.mark.parametrize(("name", "status"), [refusal[:2] for refusal in REFUSALS])
def test_captured_refusals_get_the_same_verdict(name, status):
    board, body = name.partition("/")[0], (BOARDS / name).read_bytes()
    assert verdict(board, scrub(board, body, status), status) == verdict(board, body, status)


def test_fields_that_nobody_foresaw_keep_only_their_shape(lists):
    reply = orjson.loads(lists["zhilian"])
    novel = {"name": "王小明", "nick": "Ming 42", "uid": 735912, "lat": 31.2304, "age": 34, "isVip": 1}
    reply["data"]["list"][0]["mentor"] = novel | {"王小明": True, "u735912": None}
    [row, *_] = orjson.loads(scrub("zhilian", reply))["data"]["list"]
    assert row["mentor"] == {
        **{"name": "文文文", "nick": "xxxx 00", "uid": 100000, "lat": 10.0, "age": 10, "isVip": 1},
        **{"文文文#6": True, "x000000#7": None},
    }


def test_postings_stay_readable_in_a_list_that_has_moved(lists):
    rows = orjson.loads(lists["boss"])["zpData"]["jobList"]
    saved = scrub("boss", {"code": 0, "zpData": {"page": {"cards": rows}}})
    cards = orjson.loads(saved)["zpData"]["page"]["cards"]
    assert [card["jobName"] for card in cards] == [row["jobName"] for row in rows]
    assert not [mark for mark in (*PERSONAL, SECRET) if mark.encode() in saved]


def test_an_unknown_codes_message_is_kept_without_addresses_and_tokens():
    reply = {"code": 4711, "message": "IP 203.0.113.7 异常 ref a81bc81b77 电话13800138000"}
    assert orjson.loads(scrub("boss", reply)) == {
        "code": 4711,
        "message": "IP 000.0.000.0 异常 ref x00xx00x00 电话[phone]",
    }


def test_a_contact_inside_markup_is_dropped(lists):
    reply = orjson.loads(lists["51job"])
    reply["resultbody"]["job"]["items"][0]["jobDescribe"] = '<a href="mailto:ming@example.com">应聘</a>'
    assert orjson.loads(scrub("51job", reply))["resultbody"]["job"]["items"][0]["jobDescribe"] == "应聘"


def test_a_page_keeps_its_markup_and_a_firewalls_words_only():
    page = '<title>王小明，请验证</title><script src="/captcha.js">var t="Zq81a"</script><p>Ming</p>'
    expected = '<title>文文文文文验证</title><script src="/captcha.js">var x="xx00x"</script><p>xxxx</p>'
    assert scrub("boss", page.encode()).decode() == expected


KEYS = st.sampled_from(["code", "message", "data", "list", "count", "number", "name", "zpData", "x"])
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text()
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner))


@given(st.sampled_from(list(SPIDERS)), st.dictionaries(KEYS, JSON))
def test_any_object_stays_an_object_with_the_same_keys(board, reply):
    assert orjson.loads(scrub(board, reply)).keys() == reply.keys()


def test_deep_nesting_is_cut_off():
    assert scrub("boss", b"[" * 900 + b"]" * 900).count(b"[") < 50
