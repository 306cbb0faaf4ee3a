"""A forward proxy on loopback that forwards to loopback only."""

import select
import socket
import time
from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from tests.support.captures import LoopbackServer, QuietHandler


@dataclass
class Asked:
    time: float
    method: str
    target: str  # the URL, or host:port for CONNECT
    is_authorised: bool


class Proxy(LoopbackServer):
    """`url` includes the credentials. Plain requests arrive with `Via: <via>`; `stop()` also cuts tunnels."""

    def __init__(self, user="", password="", port=0):
        super().__init__(Forwarder, port)
        self.authorization = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}" if user else None
        self.via = f"1.1 proxy-{self.port}"
        self.is_stopped = False
        if user:
            self.url = f"http://{quote(user, safe='')}:{quote(password, safe='')}@127.0.0.1:{self.port}"

    def stop(self):
        self.is_stopped = True
        super().stop()


class Forwarder(QuietHandler):
    def do_GET(self):
        proxy, is_tunnel = self.server, self.command == "CONNECT"
        target, body = urlsplit(f"//{self.path}" if is_tunnel else self.path), self.read_body()
        is_authorised = proxy.authorization in (None, self.headers["Proxy-Authorization"])
        proxy.log.append(Asked(time.time(), self.command, self.path, is_authorised))
        if not is_authorised:
            return self.answer(407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
        if target.hostname not in ("127.0.0.1", "localhost"):
            return self.answer(403)
        try:
            upstream = socket.create_connection(("127.0.0.1", target.port or 80))
        except OSError:
            return self.answer(502)
        with upstream:
            if is_tunnel:
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                upstream.sendall(self.forwarded_head(target) + body)
            return self.relay(upstream)

    do_POST = do_CONNECT = do_GET

    def answer(self, status, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()

    def forwarded_head(self, target):
        path = self.path.partition(target.netloc)[2] or "/"
        hop_by_hop = ("connection", "proxy-connection", "proxy-authorization")
        headers = [
            f"{name}: {value}" for name, value in self.headers.items() if name.lower() not in hop_by_hop
        ]
        lines = [f"{self.command} {path} HTTP/1.1", *headers, f"Via: {self.server.via}", "Connection: close"]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")

    def relay(self, upstream):
        other = {self.connection: upstream, upstream: self.connection}
        while not self.server.is_stopped:
            for ready in select.select(list(other), [], [], 0.05)[0]:
                if not (data := ready.recv(65536)):
                    return
                other[ready].sendall(data)
