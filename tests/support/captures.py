"""A loopback server that replays given replies. Unlike the sandbox, it does not mark them as made up."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes | str | Path | dict | list = b""
    status: int = 200
    headers: dict = field(default_factory=dict)

    def content(self):
        if isinstance(self.body, Path):
            return self.body.read_bytes()
        text = json.dumps(self.body) if isinstance(self.body, dict | list) else self.body
        return text.encode() if isinstance(text, str) else text


@dataclass
class Received:
    time: float
    method: str
    path: str
    params: dict  # the query, and the form or JSON body
    headers: Message
    body: bytes


class LoopbackServer(ThreadingHTTPServer):
    """Serves from a thread within `with`."""

    def __init__(self, handler, port=0):
        super().__init__(("127.0.0.1", port), handler)
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Tests kill their clients, so broken connections are no news."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))


class Captures(LoopbackServer):
    """Gives `replies` in order, and the last one from then on.

    Each is a Reply, a body for one, or a function from the Received request to either.
    """

    def __init__(self, *replies):
        super().__init__(Replayer)
        self.replies = replies
        self.lock = threading.Lock()

    def reply_to(self, request):
        with self.lock:
            reply = self.replies[min(len(self.log), len(self.replies) - 1)]
            self.log.append(request)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


class Replayer(QuietHandler):
    def do_GET(self):
        address, body = urlsplit(self.path), self.read_body()
        params = dict(parse_qsl(address.query, keep_blank_values=True))
        params |= (
            json.loads(body) if body.startswith(b"{") else parse_qsl(body.decode(), keep_blank_values=True)
        )
        reply = self.server.reply_to(
            Received(time.time(), self.command, address.path, params, self.headers, body)
        )
        content = reply.content()
        kind = "application/json" if content.lstrip().startswith((b"{", b"[")) else "text/html"
        self.send_response(reply.status)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(content)} | reply.headers
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET
