"""What each board's own page adds to a request at the moment of sending.

A signer takes the address, the body and the time, and gives the address to send and the headers to add.
"""

import hmac
import random
import string
import uuid
from collections.abc import Callable
from operator import mul
from urllib.parse import urlsplit

Signed = tuple[str, dict[str, str]]
Signer = Callable[[str, bytes, float], Signed]

BASE62 = string.digits + string.ascii_lowercase + string.ascii_uppercase
WORD = 2**32
# The page's three running sums over the 19 characters of a seed, unrolled into a weight for each.
TRACEID_WEIGHTS = [
    [31 ** (18 - place) % WORD for place in range(19)],
    [127**place * (place + 1) % WORD for place in range(19)],
    [7 ** (18 - place) * (abs(place - 9) + 1) % WORD for place in range(19)],
]
# A public constant of the site's script, used as ASCII and not hex-decoded.
JOB51_KEY = b"abfc8f9dcf8c3f3d8aa294ac5f2cf2cc7767e5592590f39c3f503271dd68562b"


def unsigned(url: str, body: bytes, now: float) -> Signed:
    return url, {}


def sign_boss(url: str, body: bytes, now: float) -> Signed:
    milliseconds = int(now * 1000)
    seed = f"{milliseconds:013x}" + "".join(random.choices(BASE62, k=6))
    return with_query(url, f"_={milliseconds}"), {"traceid": f"F-{seed}{traceid_checksum(seed)}"}


def traceid_checksum(seed: str) -> str:
    a, b, c = (sum(map(mul, seed.encode(), weights)) % WORD for weights in TRACEID_WEIGHTS)
    return (
        _scramble(a ^ b, 2654435761, 2246822507)
        + _scramble(b ^ c, 3266489909, 2654435761)
        + _scramble(c ^ a, 668265261, 2246822507)
    )


def _scramble(value: int, first: int, second: int) -> str:
    value = min(value, WORD - value)
    for factor, shift in ((first, 16), (second, 13)):
        # The page multiplies doubles, and the rounding is part of the checksum.
        value = int(float(factor) * value) % WORD
        value ^= value >> shift
    return BASE62[value % 62]


def sign_51job(url: str, body: bytes, now: float) -> Signed:
    """Every path gets the timestamp; only those under /open/ take the HMAC."""
    address, _, query = url.partition("?")
    stamped = f"?api_key=51job&timestamp={int(now)}" + (f"&{query}" if query else "")
    path = urlsplit(address).path
    headers = {"sign": job51_hmac(path + stamped, body)} if path.startswith("/open/") else {}
    return address + stamped, headers


def job51_hmac(path_and_query: str, body: bytes = b"") -> str:
    return hmac.new(JOB51_KEY, path_and_query.encode() + body, "sha256").hexdigest()


def sign_zhilian(url: str, body: bytes, now: float) -> Signed:
    request_id = f"{uuid.uuid4().hex}-{int(now * 1000)}-{random.randrange(1_000_000)}"
    return with_query(url, f"_v=0.{random.randrange(10**8):08}&x-zp-page-request-id={request_id}"), {}


def with_query(url: str, query: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{query}"
