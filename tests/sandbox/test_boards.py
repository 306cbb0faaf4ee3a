from datetime import timedelta
from itertools import takewhile

import pytest

from jobcrawl.sandbox.market import BOARDS, TEN_CITIES
from jobcrawl.sandbox.wording import RECRUITER, SECRET
from jobcrawl.signing import sign_51job

CAPS = {"boss": 300, "51job": 1000, "zhilian": 100}
BEIJING = {
    "boss": {"query": "AI", "city": "101010100"},
    "51job": {"keyword": "AI", "jobArea": "010000"},
    "zhilian": {"S_SOU_FULL_INDEX": "AI", "S_SOU_WORK_CITY": "530"},
}


def ids_of(postings):
    return sorted(posting.job_id for posting in postings)


@pytest.mark.parametrize("board", BOARDS)
def test_a_search_ends_at_the_cap(serve, board):
    _, client = serve(size={board: CAPS[board] + 50})
    ids = client.ids(board)
    assert len(ids) == len(set(ids)) == CAPS[board]
    assert RECRUITER in client.first_page(board).text


@pytest.mark.parametrize("board", BOARDS)
def test_a_search_lists_the_truth_until_the_board_ignores_it(serve, board):
    sandbox, client = serve(size={board: 90}, cities=["北京", "上海"], keywords=["python", "ai"])
    market = sandbox.market
    assert sorted(client.ids(board, **BEIJING[board])) == ids_of(market.postings(board, "ai", "北京"))
    market.remove(market.postings(board, "ai", "北京")[0])
    assert sorted(client.ids(board, **BEIJING[board])) == ids_of(market.postings(board, "ai", "北京"))
    sandbox.boards[board].ignored = {"city"}
    assert sorted(client.ids(board, **BEIJING[board])) == ids_of(market.postings(board, "ai"))


@pytest.mark.parametrize(
    ("board", "field", "codes", "overlaps", "misses"),
    [
        ("boss", "scale", "301 302 303 304 305 306", False, False),
        ("boss", "experience", "108 102 101 103 104 105 106 107", True, False),
        ("boss", "degree", "209 208 206 202 203 204 205", False, True),
        ("boss", "stage", "801 802 803 804 805 806 807 808", False, True),
        ("boss", "salary", "402 403 404 405 406 407", True, True),
        ("51job", "degree", "01 02 03 04 05 06 07", False, False),
        ("51job", "companySize", "01 02 03 04 05 06 07", False, True),
        ("51job", "workYear", "01 02 03 04 05 06", True, False),
        ("51job", "jobArea", "010000 020000 030000 040000 070000 080000 090000 180000 200000", True, False),
        ("zhilian", "S_SOU_COMPANY_SCALE", "1 2 3 4 5 6 7 8", False, False),
        ("zhilian", "S_SOU_EDUCATION_LOWESTLEVEL", "9 7 12 5 4 3 10 1", False, True),
        ("zhilian", "S_SOU_SALARY", "0000,8000 8001,15000 15001,9999999", True, True),
    ],
)
def test_filters_overlap_and_miss_as_on_the_boards(serve, board, field, codes, overlaps, misses):
    size = min(CAPS[board], 250)
    sandbox, client = serve(size={board: size}, cities=TEN_CITIES)
    ids = [job_id for code in codes.split() for job_id in client.ids(board, **{field: code})]
    assert (len(ids) > len(set(ids)), len(set(ids)) < size) == (overlaps, misses)
    assert set(client.ids(board, **{field: sandbox.boards[board].separator.join(codes.split())})) == set(ids)


def test_pages_can_repeat_or_shift(serve):
    sandbox, client = serve(size={"boss": 100})
    sandbox.boss.paging = "shifting"
    ids = client.ids("boss")
    assert (len(ids), len(set(ids))) == (102, 100)
    sandbox.boss.paging = "repeating"
    assert client.rows("boss", 9) == client.rows("boss", 2)
    assert client.boss(page=9).json()["zpData"]["hasMore"]


def test_boss_counts_are_not_the_market_total(serve):
    _, client = serve(size={"boss": 500})
    pages = [client.boss(page=page).json()["zpData"] for page in (9, 10)]
    assert [(each["resCount"], each["totalCount"], each["hasMore"]) for each in pages] == [
        (450, 300, True),
        (450, 300, False),
    ]


def test_boss_checks_the_traceid(serve):
    _, client = serve(size=1)
    assert client.boss(headers={"traceid": "F-0019e915d241eTP0ivi0yh"}).json()["code"] == 0
    assert client.boss(headers={"traceid": "F-0019e915d241eTP0iviSYv"}).json()["code"] == 19


def test_boss_details_need_a_fresh_ticket(serve):
    sandbox, client = serve(size=1)
    [row], [posting] = client.rows("boss"), sandbox.market.postings("boss")
    assert client.boss_detail(row["securityId"])["zpData"]["jobInfo"]["encryptId"] == posting.job_id
    sandbox.market.remove(posting)
    assert client.boss_detail(row["securityId"])["zpData"]["jobInfo"]["invalidStatus"]
    sandbox.boss.expire_tickets()
    assert [client.boss_detail(ticket)["code"] for ticket in (row["securityId"], "")] == [1, 17]


def test_boss_hides_salaries_until_one_signs_in(serve):
    sandbox, client = serve(size=5)
    sandbox.boss.needs_sign_in = True
    user_info = f"{sandbox.url}/wapi/zpuser/wap/getUserInfo.json"
    assert not any(row["salaryDesc"] for row in client.rows("boss"))
    assert client.get(user_info).json()["code"] == 7
    assert "HttpOnly" in client.post(f"{sandbox.url}/sandbox/boss/sign-in").headers["Set-Cookie"]
    assert all(row["salaryDesc"] for row in client.rows("boss"))
    assert client.get(user_info).json()["zpData"]["userId"] > 0
    client.get(f"{sandbox.url}/web/geek/jobs")
    assert client.boss().json()["code"] == 121
    assert client.boss(headers={"zp_token": client.cookies["bst"]}).json()["code"] == 0


def test_a_boss_token_is_good_for_five_calls(serve):
    sandbox, client = serve(size=1)
    sandbox.boss.needs_token = True
    assert client.boss().json()["code"] == 37
    page = client.get(f"{sandbox.url}/web/geek/job?query=python").text
    client.cookies["__zp_stoken__"] = page.partition("__zp_stoken__=")[2].partition(";")[0]
    assert [client.boss().json()["code"] for _ in range(6)] == [0, 0, 0, 0, 0, 37]


def test_51job_puts_ads_before_the_newest(serve):
    sandbox, client = serve(size={"51job": 20})
    [old] = sandbox.market.add("51job", is_boosted=True, refreshed_at=sandbox.market.now - timedelta(999))
    rows = client.rows("51job", sortType=1)
    assert old.job_id in [row["jobId"] for row in takewhile(lambda row: row.get("isAd"), rows)]
    dates = [row["issueDateString"] for row in rows if "isAd" not in row]
    assert dates == sorted(dates, reverse=True)


def test_51job_checks_the_signature_of_a_company_call(serve):
    sandbox, client = serve(size=1)
    [row] = client.rows("51job")
    address = f"{sandbox.url}/open/noauth/company-info/pc-info?encryCompanyId={row['encCoId']}"
    url, headers = sign_51job(address, b"", 1_700_000_000)
    assert row["fullCompanyName"] in client.get(url, headers=headers).text
    assert client.get(f"{url}&more=1", headers=headers).json()["status"] == "110011"


def test_zhilian_shows_more_to_those_signed_in(serve):
    sandbox, client = serve(size={"zhilian": 150})
    assert client.zhilian(anonymous=0).json()["data"]["isVerification"] == 1
    tokens = client.post(f"{sandbox.url}/sandbox/zhilian/sign-in").cookies
    ids = client.ids("zhilian", anonymous=0, at=tokens["at"], rt=tokens["rt"], sortType="JOB_PUBLISH_TIME")
    dates = [sandbox.market.find("zhilian", job_id).refreshed_at for job_id in ids]
    assert len(dates) == 150 and dates == sorted(dates, reverse=True)


def test_zhilian_can_fill_a_page_with_strangers(serve):
    sandbox, client = serve(size={"zhilian": 40})
    sandbox.market.add("zhilian", 3, city="北京")
    sandbox.zhilian.filler = True
    data = client.zhilian(S_SOU_WORK_CITY="530").json()["data"]
    assert (data["count"], [row["workCity"] for row in data["list"]]) == (3, ["北京"] * 3 + ["上海"] * 17)


@pytest.mark.parametrize("version", ["v2", "v3", "-new"])
def test_zhilian_details_name_the_company(serve, version):
    sandbox, client = serve(size=1)
    [row] = client.rows("zhilian")
    data = client.get(f"{sandbox.url}/c/i/jobs/position-detail{version}?number={row['number']}").json()[
        "data"
    ]
    assert data["detailedCompany"]["companyNumber"] == row["companyNumber"]


@pytest.mark.parametrize("board", ["51job", "zhilian"])
def test_a_session_cookie_is_set_once(serve, board):
    _, client = serve(size=1)
    assert SECRET in client.first_page(board).headers["Set-Cookie"]
    assert "Set-Cookie" not in client.first_page(board).headers
