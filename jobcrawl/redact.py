"""Makes text fit for a log, a terminal or an alert: no secret in it, and no control character."""

import logging
import re

_SECRET_NAME = (
    r"(?:[\w-]{0,40}(?:token|secret|pass|password|passwd|pwd|ticket|signature|securityid|session_?id|cookies?"
    r"|authorization|(?:api|app|access|private)[_-]?key|_key)_*|key|sign|auth|lid|wt2|zp_at)"
)
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Up to the last @, as people leave a password's / and @ unescaped.
        r"(://)[^\s/:]{0,300}(?::\S{0,300})?(?=@)",
        r"(\b(?:cookie|authorization): ).+",
        rf"""((?<![\w-]){_SECRET_NAME}=['"]?)[^&\s'">]+""",
        rf"""(['"]{_SECRET_NAME}['"]: ?\[?b?(['"])).*?(?=\2)""",
        r"(/devtools/browser/|/bot/v2/hook/)[\w-]+",
    )
]
# C0 and C1 controls, and the marks that reorder text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def redact(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(r"\1***", text)
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


class RedactingFormatter(logging.Formatter):
    """Redacts whatever another formatter makes of a record, its traceback included."""

    def __init__(self, inner: logging.Formatter) -> None:
        super().__init__()
        self.inner = inner

    def format(self, record: logging.LogRecord) -> str:
        return redact(self.inner.format(record))
