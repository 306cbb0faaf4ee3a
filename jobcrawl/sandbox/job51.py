"""前程无忧 (51job): its H5 and PC searches, its signed company call and its firewall."""

from datetime import timedelta
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from aiohttp import web

from jobcrawl.sandbox import job51_rows
from jobcrawl.sandbox.imitation import Handler, Imitation, Params, button, html, json, number
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.postings import Posting
from jobcrawl.signing import job51_hmac

CAP = 1000
MOST_ADS = 6
NATIONWIDE = "000000"
ORDERS = {"1": "newest", "3": "pay"}
# The dictionary and a later report disagree; this follows the report, in which 0 finds nothing.
ISSUED_WITHIN_DAYS = {"1": 1, "2": 7, "3": 30, "4": 10_000}
MESSAGES = {
    "110011": "鉴权失败，签名错误",
    "110104": "user-token 不能为空",
    "100000": "网络超时",
    "100012": "网络超时",
    "100004": "",
    "999999": "未知错误",
}
PASS = button("验证", "/sandbox/51job/pass")
FIREWALL = {
    "slider": partial(
        html,
        "滑动验证页面",
        f'<h1>访问验证</h1><div id="nocaptcha" class="nc-container">{PASS}</div>TraceID: 0',
    ),
    "js_challenge": partial(
        html, "", f'<textarea id="renderData" hidden>{{"_waf_bd8ce2ce37": "0"}}</textarea>{PASS}'
    ),
    "old_js_challenge": partial(html, "", f"<script>var arg1='00FF'; // acw_sc__v2\n</script>{PASS}"),
    "block": partial(html, "405", "访问被阻断", 405),
}


def success(body: dict[str, Any]) -> web.Response:
    return json({"status": "1", "message": "成功", "resultbody": body})


def results(rows: list[dict[str, Any]], total: int) -> web.Response:
    return success({"job": {"items": rows, "totalCount": total, "totalcount": total}, "requestId": "sandbox"})


def error(status: str) -> web.Response:
    return json({"status": status, "message": MESSAGES[status]})


class Job51(Imitation):
    name = "51job"
    keyword_field, city_field, page_field = "keyword", "jobArea", "pageNum"
    session_cookie = "acw_tc"
    replies = {
        **{status: partial(error, status) for status in MESSAGES},
        **FIREWALL,
        "empty": partial(results, [], 0),
        "empty_body": web.Response,
    }
    aliases = {
        "challenge": "slider",
        "ban": "block",
        "signed_out": "110104",
        "throttle": "empty",
        "unknown": "999999",
    }
    challenges = ("slider", "js_challenge", "old_js_challenge")

    def __init__(self, market: Market) -> None:
        super().__init__(market)
        self.filters = job51_rows.FILTERS | {"issueDate": self._was_issued_within}
        self._by_company = lru_cache(maxsize=1)(self._index_companies)

    def calls(self) -> dict[str, Handler]:
        return {
            "GET /pc/open/noauth/search-h5": partial(self.job_list, most_rows=100),
            "GET /api/job/search-pc": partial(self.job_list, most_rows=200),
            "GET /open/noauth/company-info/pc-info": self.company,
        }

    def pages(self) -> dict[str, Handler]:
        return {"GET /pc/search": self.search_page, "POST /sandbox/51job/pass": self.pass_challenge}

    def means_all(self, name: str, value: str) -> bool:
        return name == "jobArea" and value == NATIONWIDE

    def arrange(self, found: list[Posting]) -> list[Posting]:
        """Advertisements come first, whatever the order."""
        ads = list(islice((posting for posting in found if posting.is_boosted), MOST_ADS))
        lifted = {ad.job_id for ad in ads}
        return ads + [posting for posting in found if posting.job_id not in lifted]

    def job_list(self, request: web.Request, params: Params, most_rows: int) -> web.Response:
        order = ORDERS.get(params.get("sortType", ""), "relevance")
        page = self.search(params, order, min(number(params, "pageSize", 20), most_rows), CAP)
        ad = {"isAd": True, "jobType": "16", "adId": "1"}
        rows = [
            job51_rows.list_row(posting) | (ad if posting.is_boosted and place < MOST_ADS else {})
            for place, posting in enumerate(page.postings, page.start)
        ]
        return results(rows, min(page.matches, CAP))

    def company(self, request: web.Request, params: Params) -> web.Response:
        if request.headers.get("sign") != job51_hmac(request.raw_path):
            return error("110011")
        posting = self._by_company(self.market.version).get(params.get("encryCompanyId", ""))
        return success({"coinfo": job51_rows.company(posting)}) if posting else error("100004")

    def search_page(self, request: web.Request, params: Params) -> web.Response:
        kind = self.due(FIREWALL)
        return FIREWALL[kind]() if kind else html("前程无忧", '<div id="app"></div>')

    def _index_companies(self, version: int) -> dict[str, Posting]:
        postings = self.market.postings(self.name) + self.market.removed(self.name)
        return {job51_rows.company_id(posting): posting for posting in postings}

    def _was_issued_within(self, posting: Posting, code: str) -> bool:
        days = ISSUED_WITHIN_DAYS.get(code)
        return days is not None and self.market.now - posting.refreshed_at <= timedelta(days=days)
