"""Web sites on loopback: one made of given replies, and Debian's Python documentation."""

import json
import os
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PYTHON_DOCS = Path("/usr/share/doc/python3/html")
HANG_UP = object()


def python_docs():
    if not PYTHON_DOCS.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it is missing: apt-get install python3-doc")
    return PYTHON_DOCS


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value, ensure_ascii=False)}</script>'


def job(title="工程师", **properties):
    return {"@type": "JobPosting", "title": title, **properties}


def redirect(location):
    return 302, {"Location": location}, b""


def status(code):
    return code, {}, b""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.log.append((self.path, time.monotonic(), self.headers["User-Agent"]))
        if site.folder:
            return super().do_GET()
        reply = site.replies.get(self.path, status(404))
        reply = reply() if callable(reply) else reply
        if reply is HANG_UP:
            return None
        code, headers, body = (200, {}, reply.encode()) if isinstance(reply, str) else reply
        self.send_response(code)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


class Website(ThreadingHTTPServer):
    """A reply is HTML, (status, headers, body), HANG_UP, or a function that returns one of these."""

    request_queue_size = 64

    def __init__(self, replies=None, folder=None):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.replies, self.folder, self.log = replies, folder, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    @property
    def paths(self):
        return [path for path, _, _ in self.log if path != "/robots.txt"]

    def handle_error(self, *_):
        """The crawler hangs up on files that it does not want."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
