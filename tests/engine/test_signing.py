import re

import pytest

from jobcrawl.signing import job51_hmac, sign_51job, sign_boss, sign_zhilian, traceid_checksum

TRACEIDS = [
    "0019e915d241eTP0ivi0yh",
    "0019eff16bdb0fCoHPILAH",
    "0019f599211dcy9XSFS0cE",
    "0019fbe1594c1TSYAsdttW",
    "0019fbe239eebq3tvwinP5",
    "001a0d3b93bd1HsrDdvSC1",
    *(
        "0019fbc0b5778" + tail
        for tail in "H6waODZIy g9TOiaS1t SML9mnVBA 0VxrIg0bl 9AqsZAYK1 GhePXuBNN LWtUrG6Zw oiLS68uBt".split()  # noqa: SIM905
    ),
]
UNUSED = "jobArea2=&landmark=&metro=&salary=&workYear=&degree=&companyType=&companySize=&jobType=&issueDate="
AI_ENGINEER = "%E4%BA%BA%E5%B7%A5%E6%99%BA%E8%83%BD%E5%B7%A5%E7%A8%8B%E5%B8%88"


def search(keyword, area, size, end=""):
    return (
        f"keyword={keyword}&searchType=2&function=&industry=&jobArea={area}&{UNUSED}&sortType=0&pageNum=1"
        f"&requestId=&{size}&source=1&accountId=&pageCode=sou%7Csou%7Csoulb{end}"
    )


@pytest.mark.parametrize("traceid", TRACEIDS)
def test_traceid_checksum(traceid):
    assert traceid_checksum(traceid[:19]) == traceid[19:]


def test_boss_signature_holds_the_time():
    address, headers = sign_boss("https://host/a.json?b=1", b"", 1780555260.9585)
    assert address == "https://host/a.json?b=1&_=1780555260958"
    assert re.fullmatch(r"F-0019e915d241e[0-9a-zA-Z]{9}", headers["traceid"])


@pytest.mark.parametrize(
    ("path", "body", "now", "sign"),
    [
        (
            "/open/noauth/search-pc?" + search("python", "200200", "pageSize=50"),
            b"",
            1679640671,
            "e00da68e29def3725757f940ed219792d8064884bd4318d9b822114396de2383",
        ),
        (
            "/open/noauth/search-pc?" + search("python", "030200", "pageSize=50"),
            b"",
            1675240637,
            "338df9f1a1e005806422f12be541e18338eff19c4b4c27bdceb1aceeaa76f606",
        ),
        (
            "/open/noauth/jobs/company",
            b'{"pageNum":1,"pageSize":20,"coId":"4061465","jobArea":"","salaryType":"","function":""}',
            1706267404,
            "c93c9f0e35c2730ee9deec8fc36cdd728a2616c1842df9520c3824f6bd4db513",
        ),
    ],
)
def test_51job_signs_open_paths(path, body, now, sign):
    assert sign_51job("https://cupid.51job.com" + path, body, now)[1] == {"sign": sign}


@pytest.mark.parametrize(
    ("query", "now", "sign"),
    [
        (
            search("python", "020000", "keywordType=&pageSize=20", "&scene=7"),
            1762111031,
            "1f0166af5739e583dedebba6b10171a546980c2346ffee3a47e70b5dfabd2932",
        ),
        (
            search(AI_ENGINEER, "000000", "pageSize=20"),
            1730701595,
            "7999a332eb2ff27e70ae886c2399b87a876f61e8ae8edd85bea0eee094ca052f",
        ),
    ],
)
def test_51job_stamps_other_paths_as_its_page_does(query, now, sign):
    address, headers = sign_51job(f"/api/job/search-pc?{query}", b"", now)
    assert (job51_hmac(address), headers) == (sign, {})


def test_zhilian_request_ids():
    address, _ = sign_zhilian("https://host/p", b"{}", 1700000000.5)
    assert re.fullmatch(
        r"https://host/p\?_v=0\.\d{8}&x-zp-page-request-id=[0-9a-f]{32}-1700000000500-\d{1,6}", address
    )
