"""智联招聘 (Zhilian): its search and details, its sign-in and its firewall."""

from functools import partial
from itertools import islice
from typing import Any

from aiohttp import web

from jobcrawl.sandbox import zhilian_rows
from jobcrawl.sandbox.imitation import Handler, Imitation, Params, button, html, json, redirect
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import SECRET

PAGE_SIZE = 20
CAP = 100
SIGNED_IN_CAP = 1000
NATIONWIDE = "489"
# The board redirects to that host; as a path it keeps a browser on loopback.
SIGN_IN_PAGE = "/passport.zhaopin.com/login"
MESSAGES = {210: "未登录", 211: "缺少请求头", 500: "系统繁忙", 999: "未知错误"}
PASS = button("验证", "/sandbox/zhilian/pass")
CHECKBOX = partial(
    html,
    "Security Verification",
    f'<div id="TEOCaptchaWidget">{PASS}</div>Protected by Tencent Cloud EdgeOne',
)


def success(data: Any) -> web.Response:
    return json({"code": 200, "data": data})


def results(rows: list[dict[str, Any]], count: int, is_end: bool, verify: bool = False) -> web.Response:
    return success({"list": rows, "count": count, "isEndPage": int(is_end), "isVerification": int(verify)})


def error(code: int) -> web.Response:
    return json({"code": code, "message": MESSAGES[code]})


class Zhilian(Imitation):
    """With `filler`, a last page is filled up with postings that the search does not match."""

    name = "zhilian"
    keyword_field, city_field, page_field = "S_SOU_FULL_INDEX", "S_SOU_WORK_CITY", "pageIndex"
    separator = ";"
    session_cookie = "sts_sid"
    filters = zhilian_rows.FILTERS
    replies = {
        **{str(code): partial(error, code) for code in MESSAGES},
        "verification": partial(results, [], 0, True, verify=True),
        "checkbox": CHECKBOX,
        "script_challenge": partial(html, "", f"<script>/* EO_Bot_Ssid __tst_status */</script>{PASS}"),
        "sign_in_page": partial(redirect, SIGN_IN_PAGE),
        "soft_block": partial(results, [], CAP, False),
        "empty": partial(results, [], 0, True),
    }
    aliases = {
        "challenge": "verification",
        "ban": "http_403",
        "signed_out": "210",
        "throttle": "soft_block",
        "unknown": "999",
    }
    challenges = ("verification", "checkbox", "script_challenge", "soft_block")
    sign_outs = ("210", "sign_in_page")

    def __init__(self, market: Market) -> None:
        super().__init__(market)
        self.filler = False

    def calls(self) -> dict[str, Handler]:
        return {
            "POST /c/i/search/positions": self.positions,
            "GET /c/i/jobs/{version:position-detail(v2|v3|-new)}": self.detail,
        }

    def pages(self) -> dict[str, Handler]:
        sign_in = button("登录", "/sandbox/zhilian/sign-in", "location.replace('/jobs/')")
        return {
            "GET /jobs/": self.search_page,
            f"GET {SIGN_IN_PAGE}": lambda *_: html("登录", sign_in),
            "GET /c/i/checkToken": lambda request, _: success(_has_tokens(dict(request.cookies))),
            "POST /sandbox/zhilian/sign-in": self.sign_in,
            "POST /sandbox/zhilian/pass": self.pass_challenge,
        }

    def means_all(self, name: str, value: str) -> bool:
        return (name, value) in ((self.city_field, NATIONWIDE), ("S_SOU_WORK_EXPERIENCE", "-99"))

    def positions(self, request: web.Request, params: Params) -> web.Response:
        is_anonymous = params.get("anonymous") == 1
        if not is_anonymous and not _has_tokens(params):
            return self.replies["verification"]()
        cap = CAP if is_anonymous else SIGNED_IN_CAP
        page = self.search(params, _order(params), PAGE_SIZE, cap)
        postings = page.postings
        if self.filler and page.matches < cap:
            postings = postings + self._strangers(params, PAGE_SIZE - len(postings))
        rows = [zhilian_rows.list_row(posting) for posting in postings]
        return results(rows, min(page.matches, cap), is_end=not page.has_more)

    def detail(self, request: web.Request, params: Params) -> web.Response:
        posting = self.market.find(self.name, params.get("number", ""))
        if not posting or not self.market.is_listed(posting):
            return json({"code": 404, "message": "职位不存在"})
        return success(zhilian_rows.detail(posting))

    def search_page(self, request: web.Request, params: Params) -> web.Response:
        if self.due(self.challenges):
            return CHECKBOX()
        if self.due(self.sign_outs):
            return redirect(SIGN_IN_PAGE)
        return html("智联招聘", '<div id="root"></div>')

    def sign_in(self, request: web.Request, params: Params) -> web.Response:
        self.clear(self.sign_outs)
        response = web.Response()
        for name in ("at", "rt"):
            response.set_cookie(name, self.secret(), max_age=7 * 86400)
        return response

    def _strangers(self, params: Params, count: int) -> list[Posting]:
        matching = self.search(params | {self.page_field: 1}, "relevance", SIGNED_IN_CAP, SIGNED_IN_CAP)
        ids = {posting.job_id for posting in matching.postings}
        return list(
            islice((each for each in self.market.postings(self.name) if each.job_id not in ids), count)
        )


def _has_tokens(values: Params) -> bool:
    return all(str(values.get(name)).startswith(SECRET) for name in ("at", "rt"))


def _order(params: Params) -> str:
    if params.get("sortType") == "JOB_PUBLISH_TIME" or params.get("order") == 4:
        return "newest"
    return "pay" if params.get("order") == 2 else "relevance"
