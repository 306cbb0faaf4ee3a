"""BOSS直聘: its search and details, and the pages on which a browser gets its session."""

import time
from functools import partial
from typing import Any
from urllib.parse import quote

from aiohttp import web

from jobcrawl.sandbox import boss_rows
from jobcrawl.sandbox.imitation import Handler, Imitation, Params, button, html, json, number, redirect
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import RECRUITER, SECRET
from jobcrawl.signing import traceid_checksum

CAP = 300
CALLS_PER_TOKEN = 5
NATIONWIDE = "100010000"
SEARCH_PAGE = "/web/geek/jobs"
SIGN_IN_PAGE = "/web/user/"
VERIFY_PAGE = "/web/passport/zp/verify.html"
SECURITY_PAGE = "/web/passport/zp/security.html"
FORBIDDEN_PAGE = "/web/passport/zp/403.html"
MESSAGES = {
    7: "当前登录状态已失效",
    17: "缺少必要参数",
    35: "您的IP地址存在异常行为.",
    36: "您的账户存在异常行为.",
    37: "您的环境存在异常.",
    121: "请求不合法",
    200404: "用户未登录",
}
CODES = (*MESSAGES, 1, 5, 9, 19, 31, 32, 38, 120, 122, 1011, 5002, 5003, 5004, 5012)
REDIRECTS = {
    "verify_page": VERIFY_PAGE,
    "security_page": SECURITY_PAGE,
    "forbidden_page": f"{FORBIDDEN_PAGE}?code=31",
    "sign_in_page": SIGN_IN_PAGE,
}
# Where the search page sends a browser while a refusal is in force.
DETOURS = REDIRECTS | {
    "31": f"{FORBIDDEN_PAGE}?code=31",
    "32": f"{FORBIDDEN_PAGE}?code=32",
    "36": VERIFY_PAGE,
    "5012": "/web/geek/safe-validate",
}
GO_BACK = f"location.replace(new URLSearchParams(location.search).get('callbackUrl') || '{SEARCH_PAGE}')"


def success(data: dict[str, Any]) -> web.Response:
    return json({"code": 0, "message": "Success", "zpData": data})


def error(code: int, message: str = "操作失败") -> web.Response:
    data = {"seed": SECRET, "name": "00000000", "ts": int(time.time() * 1000)} if code == 37 else {}
    return json({"code": code, "message": MESSAGES.get(code, message), "zpData": data})


class Boss(Imitation):
    """By default every caller counts as signed in and needs no token, so that plain HTTP works.

    With `needs_sign_in`, a caller without the sign-in page's cookies gets no salaries.
    With `needs_token`, a call without a token from the search page's script, or its sixth, gets code 37.
    """

    name = "boss"
    keyword_field, city_field, page_field = "query", "city", "page"
    filters = boss_rows.FILTERS
    replies = {
        **{str(code): partial(error, code) for code in CODES},
        **{kind: partial(redirect, path) for kind, path in REDIRECTS.items()},
        "empty": lambda: success({"resCount": 0, "totalCount": 0, "hasMore": False, "jobList": []}),
    }
    aliases = {"challenge": "36", "ban": "32", "signed_out": "7", "throttle": "9", "unknown": "5"}
    challenges = ("36", "5012", "verify_page", "security_page")
    sign_outs = ("7", "1011", "200404", "sign_in_page")

    def __init__(self, market: Market) -> None:
        super().__init__(market)
        self.needs_sign_in = False
        self.needs_token = False
        self._sessions: set[str] = set()
        self._calls_left: dict[str, int] = {}
        self._ticket_issue = 0

    def expire_tickets(self) -> None:
        """Details asked for with a securityId given out so far fail with code 1."""
        self._ticket_issue += 1

    def sign_out(self) -> None:
        self.needs_sign_in = True
        self._sessions.clear()

    def calls(self) -> dict[str, Handler]:
        return {
            "* /wapi/zpgeek/search/joblist.json": self.joblist,
            "GET /wapi/zpgeek/job/detail.json": self.detail,
        }

    def pages(self) -> dict[str, Handler]:
        verify = button("点击按钮进行验证", "/sandbox/boss/pass", GO_BACK)
        sign_in = button("登录", "/sandbox/boss/sign-in", GO_BACK)
        return {
            f"GET {SEARCH_PAGE}": self.search_page,
            "GET /web/geek/job": lambda request, _: redirect(
                f"{SEARCH_PAGE}?{request.rel_url.raw_query_string}"
            ),
            f"GET {SIGN_IN_PAGE}": lambda *_: html("BOSS直聘注册登录", sign_in),
            f"GET {VERIFY_PAGE}": lambda *_: html("安全验证", verify),
            "GET /web/geek/safe-validate": lambda *_: html("安全验证", verify),
            f"GET {SECURITY_PAGE}": self.security_page,
            f"GET {FORBIDDEN_PAGE}": lambda *_: html("访问受限", "<h1>访问受限</h1>"),
            "GET /wapi/zpuser/wap/getUserInfo.json": self.user_info,
            "POST /sandbox/boss/sign-in": self.sign_in,
            "POST /sandbox/boss/pass": self.pass_challenge,
        }

    def means_all(self, name: str, value: str) -> bool:
        return name != "query" and value in ("0", NATIONWIDE)

    def joblist(self, request: web.Request, params: Params) -> web.Response:
        if (rejection := self._rejection(request)) is not None:
            return rejection
        page = self.search(params, "relevance", min(number(params, "pageSize", 15), 30), CAP)
        is_signed_in = self._is_signed_in(request)
        rows = [
            boss_rows.list_row(posting, is_signed_in)
            | {"securityId": self._ticket(posting), "lid": f"sandbox.search.{rank}", "itemId": rank}
            for rank, posting in enumerate(page.postings, page.start + 1)
        ]
        counts = {"resCount": min(page.matches, 450), "totalCount": min(page.matches, CAP)}
        return success(counts | {"lid": "sandbox", "hasMore": page.has_more, "jobList": rows})

    def detail(self, request: web.Request, params: Params) -> web.Response:
        if (rejection := self._rejection(request)) is not None:
            return rejection
        if not (ticket := params.get("securityId")):
            return error(17)
        posting = self.market.find(self.name, ticket.rpartition(".")[2])
        if not posting or ticket != self._ticket(posting):
            return error(1)
        return success(boss_rows.detail(posting, self._is_signed_in(request), self.market.is_listed(posting)))

    def search_page(self, request: web.Request, params: Params) -> web.Response:
        if detour := DETOURS.get(self.due(DETOURS)):
            return redirect(
                f"{detour}{'&' if '?' in detour else '?'}callbackUrl={quote(request.raw_path, safe='')}"
            )
        token = f"{self.secret()}%2F%3D"
        self._calls_left[token] = CALLS_PER_TOKEN
        script = f"_PAGE = {{token: '{SECRET}-0|page'}}; document.cookie = '__zp_stoken__={token}; path=/'"
        response = html("BOSS直聘", f'<div id="app"></div><script>{script}</script>')
        if request.cookies.get("wt2") in self._sessions:
            response.set_cookie("bst", f"{request.cookies['wt2']}-bst")
        return response

    def security_page(self, request: web.Request, params: Params) -> web.Response:
        script = f"""setTimeout(async () => {{
            await fetch('/sandbox/boss/pass', {{method: 'POST'}});
            const wanted = new URLSearchParams(location.search).get('callbackUrl') || '{SEARCH_PAGE}';
            location.replace(wanted + (wanted.includes('?') ? '&' : '?') + '_security_check=1_' + Date.now());
        }}, 500)"""
        return html("请稍候", f"<script>{script}</script>")

    def sign_in(self, request: web.Request, params: Params) -> web.Response:
        session, response = self.secret(), web.Response()
        self._sessions.add(session)
        self.clear(self.sign_outs)
        for name in ("wt2", "zp_at"):
            response.set_cookie(name, session, httponly=True, max_age=10 * 86400)
        return response

    def user_info(self, request: web.Request, params: Params) -> web.Response:
        if self.due(self.sign_outs) or not self._is_signed_in(request):
            return error(7)
        return success({"userId": 1, "name": RECRUITER, "token": SECRET})

    def _is_signed_in(self, request: web.Request) -> bool:
        return not self.needs_sign_in or request.cookies.get("wt2") in self._sessions

    def _rejection(self, request: web.Request) -> web.Response | None:
        # The board is not known to check the traceid; the sandbox does, so that a wrong one is noticed.
        traceid = request.headers.get("traceid", "")
        if len(traceid) != 24 or traceid != f"F-{traceid[2:21]}{traceid_checksum(traceid[2:21])}":
            return error(19, "traceid 不正确")
        if request.headers.get("zp_token") != request.cookies.get("bst"):
            return error(121)
        if self.needs_token:
            token = request.cookies.get("__zp_stoken__", "")
            if not self._calls_left.get(token):
                return error(37)
            self._calls_left[token] -= 1
        return None

    def _ticket(self, posting: Posting) -> str:
        return f"sandbox-ticket.{self._ticket_issue}.{posting.job_id}"
