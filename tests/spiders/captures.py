"""The boards' captured replies, and what each should lead to."""

import orjson

from jobcrawl.replies import Challenged, Refused, Reload, RequestFailed, Retry, SignedOut, UnknownReply
from tests.support.shell import SHARED

BOARDS = SHARED / "boards"
REFUSALS = [
    ("boss/captures/error_7.json", 200, [SignedOut]),
    ("boss/captures/error_17.json", 200, [UnknownReply]),
    ("boss/captures/error_35.json", 200, [Refused]),
    ("boss/captures/error_36.json", 200, [Challenged]),
    ("boss/captures/error_37.json", 200, [Reload, Challenged]),
    ("51job/captures/error_110011_bad_sign.json", 200, [UnknownReply]),
    ("51job/captures/fixture_error_110104_login.json", 200, [SignedOut]),
    ("51job/captures/fixture_waf_405.html", 405, [Refused]),
    ("51job/captures/fixture_waf_js_challenge.html", 200, [Challenged]),
    ("51job/captures/waf_slider_2024.html", 200, [Challenged]),
    ("zhilian/captures/error_code500_user_detail.json", 200, [Retry, RequestFailed]),
    ("zhilian/captures/error_isVerification.json", 200, [Challenged]),
    ("zhilian/captures/waf_edgeone_checkbox.html", 200, [Challenged]),
    ("zhilian/captures/checkToken_logged_out.json", 200, [UnknownReply]),
]
# The keys of a row's id, title, company and salary.
KEYS = {
    "boss": ("encryptJobId", "jobName", "brandName", "salaryDesc"),
    "51job": ("jobId", "jobName", "fullCompanyName", "provideSalaryString"),
    "zhilian": ("number", "name", "companyName", "salary60"),
}


def lists_of(board):
    pattern = "searchpc_*.json" if board == "51job" else "list_*.json"
    return sorted((BOARDS / board / "captures").glob(pattern))


def rows_in(reply):
    """Of a decoded reply, or of its file."""
    match reply if isinstance(reply, dict) else orjson.loads(reply.read_bytes()):
        case (
            {"zpData": {"jobList": rows}}
            | {"resultbody": {"job": {"items": rows}}}
            | {"data": {"list": rows}}
        ):
            return rows


def facts_in(board, paths):
    """Title, company and salary by id."""
    rows = ([row[key] for key in KEYS[board]] for path in paths for row in rows_in(path))
    return {job_id: tuple(facts) for job_id, *facts in rows}
